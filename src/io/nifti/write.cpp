#include <cmath>
#include <cstring>
#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "io/gzip.hpp"
#include "io/nifti/library.hpp"
#include "io/nifti/nifti.hpp"
#include "io/scan/units.hpp"

namespace pinion {
namespace {

int nifti_code(const Array& samples) {
    for (const NiftiType& type : nifti_types) {
        if (type.type == samples.type() && type.channels == channel_count(samples) &&
            has_alpha(samples) == (type.channels == 4)) {
            return type.code;
        }
    }
    throw Error({"VALUE", "SHAPE"},
                "can't write {} as NIfTI, whose only channels are 8-bit RGB or RGBA: write each "
                "alone, or use OME-TIFF",
                describe(ArrayForm::of(samples)));
}

/// The rank, and then the extents from x outwards. Time is always the fourth.
std::array<std::int64_t, 8> nifti_extents(const Array& samples, const Calibration& calibration) {
    Shape shape;
    for (std::size_t axis = calibration.axes.size(); axis-- > 0;) {
        const char letter = calibration.axes[axis];
        if (letter == 't' && shape.size() == 2) {
            shape.push_back(1);
        }
        if (letter != 'c') {
            shape.push_back(samples.extent(axis));
        }
    }
    if (shape.size() > 7 || samples.size() == 0) {
        throw Error(
            {"VALUE", "SHAPE"},
            "can't write an array of shape {} as NIfTI: it may have 7 axes, and not be empty",
            describe(samples.shape()));
    }
    std::array<std::int64_t, 8> extents{};
    extents.fill(1);
    extents[0] = std::ssize(shape);
    std::copy(shape.begin(), shape.end(), extents.begin() + 1);
    return extents;
}

/// Gives the factor from the calibration's unit to the header's.
double set_length_unit(nifti_image& header, const std::string& unit) {
    const std::optional<double> millimetres = in_unit(1, unit, "mm");
    if (!unit.empty() && !millimetres) {
        throw Error({"VALUE", "CHOICE"}, "NIfTI has no unit {}", quote(unit));
    }
    if (millimetres) {
        header.xyz_units = *millimetres < 1 ? NIFTI_UNITS_MICRON : NIFTI_UNITS_MM;
    }
    return in_unit(1, unit, nifti_lengths[header.xyz_units]).value();
}

void set_place(nifti_image& header, const Calibration& calibration, double scale) {
    std::vector<Vector3> direction = calibration.direction;
    if (direction.empty()) {
        direction = {{0, 1, 0}, {0, 0, 1}};
    }
    if (direction.size() == 2) {
        const Vector3 normal = cross_product(direction[0], direction[1]);
        direction.insert(direction.begin(), normal);
    }
    Numbers origin = calibration.origin;
    origin.insert(origin.begin(), 3 - origin.size(), 0);

    auto& matrix = header.sto_xyz.m;
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            matrix[2 - i][2 - axis] = nifti_signs[i] * direction[axis][i] * header.pixdim[3 - axis];
        }
        matrix[2 - i][3] = nifti_signs[i] * origin[i] * scale;
    }
    header.sform_code = NIFTI_XFORM_SCANNER_ANAT;

    // The second form can only turn, and is left out where the axes are not square to each other.
    const auto is_square = [&](std::size_t a, std::size_t b) {
        return std::abs(dot_product(direction[a], direction[b])) < 1e-4;
    };
    if (is_square(0, 1) && is_square(0, 2) && is_square(1, 2)) {
        header.qform_code = NIFTI_XFORM_SCANNER_ANAT;
        PINION_NIFTI(nifti_dmat44_to_quatern)
        (header.sto_xyz, &header.quatern_b, &header.quatern_c, &header.quatern_d, &header.qoffset_x,
         &header.qoffset_y, &header.qoffset_z, nullptr, nullptr, nullptr, &header.qfac);
    }
}

void set_calibration(nifti_image& header, const Calibration& calibration) {
    const Numbers& spacing = calibration.spacing;
    if (spacing.size() == 2 && header.nz > 1) {
        throw Error({"VALUE", "SHAPE"}, "NIfTI needs a spacing for z too, or axes=\"t y x\"");
    }
    const double scale = set_length_unit(header, calibration.unit);
    std::fill(std::begin(header.pixdim), std::end(header.pixdim), 1);
    for (std::size_t entry = 0; entry < spacing.size(); ++entry) {
        header.pixdim[spacing.size() - entry] = spacing[entry] * scale;
    }
    header.dx = header.pixdim[1];
    header.dy = header.pixdim[2];
    header.dz = header.pixdim[3];
    header.dt = calibration.interval.value_or(1);
    header.time_units = calibration.interval ? NIFTI_UNITS_SEC : NIFTI_UNITS_UNKNOWN;
    if (!calibration.origin.empty() || !calibration.direction.empty()) {
        set_place(header, calibration, scale);
    }
}

/// With the four bytes that say that no extensions follow.
template <class Stored>
std::string header_bytes(const nifti_image& header, int (*convert)(const nifti_image*, Stored*),
                         const char* magic) {
    Stored stored{};
    if (convert(&header, &stored) != 0) {
        throw Error({"FILE", "FORMAT"}, "can't make a NIfTI header for the image");
    }
    std::memcpy(stored.magic, magic, sizeof stored.magic);
    stored.vox_offset = sizeof stored + 4;
    return std::string(reinterpret_cast<const char*>(&stored), sizeof stored).append(4, 0);
}

}  // namespace

void write_nifti(AtomicFile& file, const Array& image, const Calibration& calibration,
                 bool compresses) {
    // Other tools multiply a scan by a mask, so that holds ones, and is not made visible.
    const bool is_mask = image.type() == DType::boolean;
    const Array samples = dense_on_host(is_mask ? cast(image, DType::uint8) : image);
    const auto extents = nifti_extents(samples, calibration);
    const NiftiHeader header(
        PINION_NIFTI(nifti_make_new_nim)(extents.data(), nifti_code(samples), 0));
    if (!header) {
        throw std::bad_alloc();
    }
    set_calibration(*header, calibration);

    const bool is_long = *std::max_element(extents.begin(), extents.end()) >
                         std::numeric_limits<std::int16_t>::max();
    const std::string head =
        is_long ? header_bytes(*header, PINION_NIFTI(nifti_convert_nim2n2hdr), "n+2\0\r\n\32\n")
                : header_bytes(*header, PINION_NIFTI(nifti_convert_nim2n1hdr), "n+1");
    const std::string_view bytes(samples.host_data<char>(), samples.bytes());
    if (compresses) {
        write_gzip(file, {head, bytes});
    } else {
        file.write(head);
        file.write(bytes);
    }
}

}  // namespace pinion
