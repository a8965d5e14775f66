#include <cmath>
#include <cstring>

#include "io/nifti/analyze.hpp"
#include "io/nifti/library.hpp"
#include "io/nifti/nifti.hpp"
#include "io/scan/derived_source.hpp"
#include "io/scan/raw_source.hpp"
#include "io/scan/units.hpp"

namespace pinion {
namespace {

/// A header starts with its own size, in its own byte order.
template <class Stored>
bool starts_header(std::string_view head, bool is_swapped) {
    const std::uint32_t size = sizeof(Stored);
    const std::uint32_t expected = is_swapped ? __builtin_bswap32(size) : size;
    return head.size() >= sizeof expected &&
           std::memcmp(head.data(), &expected, sizeof expected) == 0;
}

template <class Stored>
bool starts_header(std::string_view head) {
    return starts_header<Stored>(head, false) || starts_header<Stored>(head, true);
}

const NiftiType& nifti_type(int code) {
    for (const NiftiType& type : nifti_types) {
        if (type.code == code) {
            return type;
        }
    }
    throw Error({"FILE", "FORMAT"}, "a NIfTI file of data type {} is not supported", code);
}

/// The library would print its complaints, or put other values in the place of wrong ones.
template <class Stored>
void check_header(const Stored& stored) {
    const std::int64_t rank = stored.dim[0];
    if (rank < 1 || rank > 7) {
        throw damaged_file("NIfTI", fmt::format("it claims {} axes", rank));
    }
    Shape shape;
    for (std::int64_t axis = 1; axis <= rank; ++axis) {
        shape.push_back(stored.dim[axis]);
    }
    if (*std::min_element(shape.begin(), shape.end()) < 1) {
        throw damaged_file("NIfTI", fmt::format("it claims a shape of {}", describe(shape)));
    }
    checked_size(shape);
    nifti_type(stored.datatype);
    if (std::is_same_v<Stored, nifti_2_header> && NIFTI_VERSION(stored) != 2) {
        throw damaged_file("NIfTI", "its header has no version");
    }
    if (!(stored.vox_offset >= 0 && stored.vox_offset < 1e15)) {
        throw damaged_file("NIfTI", "it does not say where its samples start");
    }
}

class NiftiReader {
public:
    explicit NiftiReader(InputFile& file) : file_(file) {
        if (starts_header<nifti_1_header>(file.head())) {
            read_header(1, PINION_NIFTI(nifti_convert_n1hdr2nim));
        } else {
            read_header(2, PINION_NIFTI(nifti_convert_n2hdr2nim));
        }
        describe_samples();
        describe_space();
        describe_time_and_tags();
    }

    std::unique_ptr<ImageSource> open(const ImageChoice& choice) const {
        RawRun run{start_, info_.form.shape.product(), info_.form.type, fields_.is_big_endian};
        if (is_analyze_ && !info_.form.has_channels && !is_complex(run.type)) {
            run.scale = analyze_scale(fields_);
        } else if (header_->scl_slope != 0 && !info_.form.has_channels) {
            run.scale = {header_->scl_slope, header_->scl_inter};
        }
        return is_pair_ ? open_raw_image(nifti_pair.samples_path(file_, choice), info_, {run})
                        : open_raw_image(file_, info_, {run});
    }

private:
    template <class Stored>
    void read_header(int version, nifti_image* (*convert)(Stored, const char*)) {
        const bool is_swapped = starts_header<Stored>(file_.head(), true);
        fields_ = Fields::read(file_, sizeof(Stored), is_swapped == host_is_little_endian);
        Stored stored{};
        std::memcpy(&stored, fields_.bytes.data(), sizeof stored);
        if (is_swapped) {
            PINION_NIFTI(swap_nifti_header)(&stored, version);
        }
        check_header(stored);
        header_.reset(convert(stored, nullptr));
        if (!header_) {
            throw damaged_file("NIfTI", "its header is not valid");
        }
        is_analyze_ = NIFTI_VERSION(stored) == 0;
        is_pair_ = is_analyze_ || !NIFTI_ONEFILE(stored);
        has_spacing_ = stored.pixdim[1] != 0 && stored.pixdim[2] != 0;
        has_depth_ = stored.dim[0] > 2 && stored.pixdim[3] != 0;
        has_interval_ = stored.pixdim[4] > 0;
        precision_ = version == 1 ? float32_tolerance : 0;
        // Four bytes after the header tell of extensions.
        start_ =
            std::max(static_cast<std::size_t>(stored.vox_offset), is_pair_ ? 0 : sizeof stored + 4);
    }

    /// CIFTI keeps a matrix in the axes after those of space and time.
    bool is_cifti() const {
        const auto* const extents = header_->dim + 1;
        return header_->intent_code / 100 == 30 && header_->ndim > 5 &&
               std::count(extents, extents + 4, 1) == 4;
    }

    void describe_samples() {
        const NiftiType& stored = nifti_type(header_->datatype);
        std::int64_t rank = header_->ndim;
        while (rank > 3 && header_->dim[rank] == 1 && !is_cifti()) {
            --rank;
        }
        ArrayForm form{stored.type, {}, stored.channels > 1, stored.channels == 4};
        for (std::int64_t axis = rank; axis > (is_cifti() ? 4 : 0); --axis) {
            form.shape.push_back(header_->dim[axis]);
        }
        if (form.has_channels) {
            form.shape.push_back(stored.channels);
        }
        checked_size(form.shape);
        info_ = ImageInfo::plain("NIfTI", form);
        std::string& axes = info_.calibration.axes;
        for (std::int64_t axis = 3; axis <= std::min<std::int64_t>(rank, 4) && !is_cifti();
             ++axis) {
            axes[rank - axis] = axis == 3 ? 'z' : 't';
        }
    }

    VoxelGrid stated_grid(bool has_z) const {
        const auto& matrix = (header_->sform_code > 0 ? header_->sto_xyz : header_->qto_xyz).m;
        const auto column = [&](int i) {
            return Vector3{matrix[0][i], matrix[1][i], matrix[2][i]};
        };
        const auto unit = static_cast<std::size_t>(header_->xyz_units);
        VoxelGrid grid{.anchor = column(3), .precision = precision_};
        grid.unit = unit < nifti_lengths.size() ? nifti_lengths[unit] : "";
        for (int axis = has_z ? 2 : 1; axis >= 0; --axis) {
            grid.steps.push_back(column(axis));
            grid.lengths.push_back(header_->pixdim[axis + 1]);
        }
        return grid;
    }

    void describe_space() {
        Calibration& calibration = info_.calibration;
        const bool has_z = calibration.has_axis('z');
        if (!calibration.has_axis('x') || is_cifti()) {
            return;
        }
        if (header_->sform_code > 0 || header_->qform_code > 0) {
            stated_grid(has_z).place(info_);
        } else if (const auto grid =
                       is_analyze_ && has_z ? analyze_grid(fields_, file_.path()) : std::nullopt) {
            grid->place(info_);
        } else if (has_spacing_) {
            stated_grid(has_z && has_depth_).place(info_);
            calibration.origin.clear();
            calibration.direction.clear();
            calibration.unit = is_analyze_ ? analyze_unit(fields_) : calibration.unit;
        }
    }

    void describe_time_and_tags() {
        const int code = header_->time_units;
        if (info_.calibration.has_axis('t') && has_interval_ && code >= NIFTI_UNITS_SEC &&
            code <= NIFTI_UNITS_USEC) {
            constexpr std::array names{"s", "ms", "us"};
            info_.calibration.interval = in_unit(plainest_near(header_->dt, precision_),
                                                 names[code / NIFTI_UNITS_SEC - 1], "s");
        }
        info_.tags = {{"descrip", std::string(header_->descrip)},
                      {"intent_code", Array(header_->intent_code)},
                      {"intent_name", std::string(header_->intent_name)},
                      {"qform_code", Array(header_->qform_code)},
                      {"sform_code", Array(header_->sform_code)},
                      {"scl_slope", Array(header_->scl_slope)},
                      {"scl_inter", Array(header_->scl_inter)}};
    }

    InputFile& file_;
    Fields fields_;
    NiftiHeader header_;
    bool is_analyze_ = false;
    bool is_pair_ = false;
    /// The library puts 1 in the place of a step of 0.
    bool has_spacing_ = false;
    bool has_depth_ = false;
    bool has_interval_ = false;
    double precision_ = 0;
    std::size_t start_ = 0;
    ImageInfo info_{};
};

}  // namespace

bool is_nifti(std::string_view head) {
    return starts_header<nifti_1_header>(head) || starts_header<nifti_2_header>(head);
}

std::unique_ptr<ImageSource> open_nifti(InputFile& file, const ImageChoice& choice) {
    return page_of(NiftiReader(file).open(choice), choice.page);
}

}  // namespace pinion
