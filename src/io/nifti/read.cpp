#include <cmath>
#include <cstring>

#include "base/system_files.hpp"
#include "io/nifti/library.hpp"
#include "io/nifti/nifti.hpp"
#include "io/samples.hpp"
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

class NiftiSource final : public ImageSource {
public:
    NiftiSource(InputFile& file, const ImageChoice& choice) : file_(&file) {
        if (starts_header<nifti_1_header>(file.head())) {
            read_header(1, PINION_NIFTI(nifti_convert_n1hdr2nim));
        } else {
            read_header(2, PINION_NIFTI(nifti_convert_n2hdr2nim));
        }
        describe_samples();
        describe_space();
        describe_time_and_tags();
        if (choice.page) {
            keep_page(*choice.page);
        }
    }

private:
    template <class Stored>
    void read_header(int version, nifti_image* (*convert)(Stored, const char*)) {
        is_swapped_ = starts_header<Stored>(file_->head(), true);
        Stored stored{};
        file_->read(&stored, sizeof stored);
        if (is_swapped_) {
            PINION_NIFTI(swap_nifti_header)(&stored, version);
        }
        check_header(stored);
        header_.reset(convert(stored, nullptr));
        if (!header_) {
            throw damaged_file("NIfTI", "its header is not valid");
        }
        has_spacing_ = stored.pixdim[1] != 0 && stored.pixdim[2] != 0;
        has_depth_ = stored.dim[0] > 2 && stored.pixdim[3] != 0;
        has_interval_ = stored.pixdim[4] > 0;
        precision_ = version == 1 ? float32_tolerance : 0;
        start_ = static_cast<std::size_t>(stored.vox_offset);
        if (NIFTI_ONEFILE(stored)) {
            // Four bytes after the header tell of extensions.
            start_ = std::max(start_, sizeof stored + 4);
        } else {
            const auto samples = system_path(file_->path()).replace_extension(".img");
            file_ = &samples_file_.emplace(path_string(samples));
        }
    }

    void describe_samples() {
        const NiftiType& stored = nifti_type(header_->datatype);
        stored_type_ = stored.type;
        std::int64_t rank = header_->ndim;
        while (rank > 3 && header_->dim[rank] == 1) {
            --rank;
        }
        ArrayForm form{stored.type, {}, stored.channels > 1, stored.channels == 4};
        for (std::int64_t axis = rank; axis > 0; --axis) {
            form.shape.push_back(header_->dim[axis]);
        }
        height_ = form.shape[std::max<std::int64_t>(rank - 2, 0)];
        width_ = rank > 1 ? form.shape.back() : 1;
        if (form.has_channels) {
            form.shape.push_back(stored.channels);
        }
        const std::size_t bytes = checked_size(form.shape) * size_of(stored.type);
        file_->expect(start_ - file_->position() + bytes);

        if (header_->scl_slope != 0 && !form.has_channels) {
            rescaling_ = {header_->scl_slope, header_->scl_inter};
        }
        if (rescaling_.changes_values() && is_complex(stored.type)) {
            throw Error({"FILE", "FORMAT"}, "complex NIfTI with a slope is not supported");
        }
        form.type = rescaling_.changes_values() ? inexact_type(stored.type) : stored.type;
        info_ = ImageInfo::plain("NIfTI", form);
        std::string& axes = info_.calibration.axes;
        for (std::int64_t axis = 3; axis <= std::min<std::int64_t>(rank, 4); ++axis) {
            axes[rank - axis] = axis == 3 ? 'z' : 't';
        }
    }

    void describe_space() {
        Calibration& calibration = info_.calibration;
        const bool is_placed = header_->sform_code > 0 || header_->qform_code > 0;
        if (!calibration.has_axis('x') || !(is_placed || has_spacing_)) {
            return;
        }
        const auto& matrix = (header_->sform_code > 0 ? header_->sto_xyz : header_->qto_xyz).m;
        const bool has_z = calibration.has_axis('z') && (is_placed || has_depth_);
        for (int column = has_z ? 2 : 1; column >= 0; --column) {
            const double length =
                std::hypot(matrix[0][column], matrix[1][column], matrix[2][column]);
            if (!std::isfinite(length) || length == 0) {
                throw damaged_file("NIfTI", "its matrix gives a voxel no size");
            }
            const double stated = std::abs(header_->pixdim[column + 1]);
            const bool agrees = std::abs(stated - length) < 1e-5 * length;
            calibration.spacing.push_back(plainest_near(agrees ? stated : length, precision_));
            if (is_placed) {
                Vector3& along = calibration.direction.emplace_back();
                for (std::size_t i = 0; i < 3; ++i) {
                    along[i] =
                        plainest_near(nifti_signs[i] * matrix[2 - i][column] / length, precision_);
                }
            }
        }
        for (std::size_t i = 0; is_placed && i < 3; ++i) {
            calibration.origin.push_back(
                plainest_near(nifti_signs[i] * matrix[2 - i][3], precision_));
        }
        const auto unit = static_cast<std::size_t>(header_->xyz_units);
        calibration.unit = unit < nifti_lengths.size() ? nifti_lengths[unit] : "";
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

    void keep_page(std::int64_t page) {
        const std::int64_t channels = form().has_channels ? form().shape.back() : 1;
        first_plane_ = resolve_page(page, form().shape.product() / (height_ * width_ * channels));
        Calibration& calibration = info_.calibration;
        const std::size_t leading = calibration.axes.find('y');
        Cutout box = Cutout().within(form().shape);
        if (calibration.has_axis('z')) {
            box.start[leading - 1] = first_plane_ % box.count[leading - 1];
        }
        info_ = info_.part(box);
        for (std::size_t axis = 0; axis < leading; ++axis) {
            info_.form.shape.erase(0);
        }
        calibration.axes.erase(0, leading);
        calibration.interval.reset();
        calibration.keep_space_axes(2);
    }

    void read_plane(std::int64_t plane, Extent rows, Extent columns, std::byte* pixels) override {
        const std::int64_t channels = form().has_channels ? form().shape.back() : 1;
        const Array stored = allocate(image_form(stored_type_, rows.size(), width_, channels));
        const std::size_t row_bytes = stored.bytes() / rows.size();
        file_->seek(start_ + ((first_plane_ + plane) * height_ + rows.first) * row_bytes);
        file_->read(stored.writable_host_bytes(), stored.bytes());
        if (is_swapped_) {
            swap_byte_order(stored);
        }
        copy_plane_part(rescaling_.applied_to(stored), {0, rows.size()}, columns, form().type,
                        pixels);
    }

    InputFile* file_;
    /// The .img beside a header that stands alone.
    std::optional<InputFile> samples_file_;
    NiftiHeader header_;
    bool is_swapped_ = false;
    /// The library puts 1 in the place of a step of 0.
    bool has_spacing_ = false;
    bool has_depth_ = false;
    bool has_interval_ = false;
    double precision_ = 0;
    std::size_t start_ = 0;
    DType stored_type_ = DType::uint8;
    SampleScale rescaling_;
    std::int64_t height_ = 0;
    std::int64_t width_ = 0;
    std::int64_t first_plane_ = 0;
};

}  // namespace

bool is_nifti(std::string_view head) {
    return starts_header<nifti_1_header>(head) || starts_header<nifti_2_header>(head);
}

std::unique_ptr<ImageSource> open_nifti(InputFile& file, const ImageChoice& choice) {
    return std::make_unique<NiftiSource>(file, choice);
}

}  // namespace pinion
