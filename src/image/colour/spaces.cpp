#include "image/colour/spaces.hpp"

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "base/arithmetic.hpp"
#include "image/checks.hpp"
#include "image/colour/colour.hpp"
#include "image/colour/spaces.cl.hpp"
#include "image/image.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

// Three rows, each of three weights and an offset.
using Matrix = std::array<double, 12>;

// CIE XYZ of linear RGB, as shares of the white point.
constexpr double white_x = 0.95047;
constexpr double white_z = 1.08883;
// clang-format off
constexpr Matrix xyz_of_rgb{
    0.412453 / white_x, 0.357580 / white_x, 0.180423 / white_x, 0,
    0.212671,           0.715160,           0.072169,           0,
    0.019334 / white_z, 0.119193 / white_z, 0.950227 / white_z, 0};
constexpr Matrix ycbcr_of_rgb{
     65.481, 128.553,  24.966,  16,
    -37.797, -74.203, 112.0,   128,
    112.0,   -93.786, -18.214, 128};
// clang-format on

constexpr Matrix inverse(const Matrix& matrix) {
    const auto at = [&](std::size_t row, std::size_t column) {
        return matrix[row % 3 * 4 + column % 3];
    };
    const auto cofactor = [&](std::size_t row, std::size_t column) {
        return at(row + 1, column + 1) * at(row + 2, column + 2) -
               at(row + 1, column + 2) * at(row + 2, column + 1);
    };
    const double determinant =
        at(0, 0) * cofactor(0, 0) + at(0, 1) * cofactor(0, 1) + at(0, 2) * cofactor(0, 2);
    Matrix result{};
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 3; ++j) {
            result[i * 4 + j] = cofactor(j, i) / determinant;
            result[i * 4 + 3] -= result[i * 4 + j] * matrix[j * 4 + 3];
        }
    }
    return result;
}

// The formulas below are twins of those in spaces.cl, operation for operation.
template <class Real>
using Colour = std::array<Real, 3>;

template <class Real>
struct Constants {
    std::array<Real, 12> matrix;
    // For the three colour channels, and for alpha.
    Real in_scale;
    Real out_scale;
    Real alpha_in_scale;
    Real alpha_out_scale;
};

template <class Real>
Colour<Real> linear(Colour<Real> c, const std::array<Real, 12>& m) {
    return {c[0] * m[0] + c[1] * m[1] + c[2] * m[2] + m[3],
            c[0] * m[4] + c[1] * m[5] + c[2] * m[6] + m[7],
            c[0] * m[8] + c[1] * m[9] + c[2] * m[10] + m[11]};
}

template <class Real>
Colour<Real> rgb_to_hsv(Colour<Real> rgb, const std::array<Real, 12>& /*matrix*/) {
    const auto [red, green, blue] = rgb;
    const Real value = std::fmax(std::fmax(red, green), blue);
    const Real chroma = value - std::fmin(std::fmin(red, green), blue);
    if (chroma == 0) {
        return {0, 0, value};
    }
    const Real rise = blue == value ? red - green : green == value ? blue - red : green - blue;
    const Real sector = blue == value ? 4 : green == value ? 2 : rise < 0 ? 6 : 0;
    return {(sector + rise / chroma) * Real(1.0 / 6), chroma / value, value};
}

template <class Real>
Colour<Real> hsv_to_rgb(Colour<Real> hsv, const std::array<Real, 12>& /*matrix*/) {
    const auto primary = [&](Real shift) {
        const Real turned = (hsv[0] - std::floor(hsv[0])) * 6 + shift;
        const Real sector = turned < 6 ? turned : turned - 6;
        const Real lack = std::clamp<Real>(std::fmin(sector, 4 - sector), 0, 1);
        return hsv[2] - hsv[2] * hsv[1] * lack;
    };
    return {primary(5), primary(3), primary(1)};
}

template <class Real>
Colour<Real> rgb_to_lab(Colour<Real> rgb, const std::array<Real, 12>& matrix) {
    for (Real& c : rgb) {
        c = c > Real(0.04045) ? std::pow((c + Real(0.055)) * Real(1 / 1.055), Real(2.4))
                              : c * Real(1 / 12.92);
    }
    Colour<Real> xyz = linear(rgb, matrix);
    for (Real& c : xyz) {
        c = c > Real(0.008856) ? std::cbrt(c) : c * Real(7.787) + Real(16.0 / 116);
    }
    return {xyz[1] * 116 - 16, (xyz[0] - xyz[1]) * 500, (xyz[1] - xyz[2]) * 200};
}

template <class Real>
Colour<Real> lab_to_rgb(Colour<Real> lab, const std::array<Real, 12>& matrix) {
    const Real y = (lab[0] + 16) * Real(1.0 / 116);
    Colour<Real> xyz{y + lab[1] * Real(0.002), y, std::fmax(y - lab[2] * Real(0.005), Real(0))};
    for (Real& c : xyz) {
        c = c > Real(0.2068966) ? c * c * c : (c - Real(16.0 / 116)) * Real(1 / 7.787);
    }
    Colour<Real> rgb = linear(xyz, matrix);
    for (Real& c : rgb) {
        c = c > Real(0.0031308) ? std::pow(c, Real(1 / 2.4)) * Real(1.055) - Real(0.055)
                                : c * Real(12.92);
        c = std::clamp<Real>(c, 0, 1);
    }
    return rgb;
}

template <class Real>
struct Formula {
    std::string_view name;
    Colour<Real> (*host)(Colour<Real>, const std::array<Real, 12>&);
    Matrix matrix;
    // Whether each side runs from 0 to full scale.
    bool takes_shares;
    bool gives_shares;
};

// In the order of Conversion.
template <class Real>
constexpr std::array<Formula<Real>, 6> formulas{{
    {"rgb_to_hsv", rgb_to_hsv<Real>, {}, true, true},
    {"hsv_to_rgb", hsv_to_rgb<Real>, {}, true, true},
    {"rgb_to_lab", rgb_to_lab<Real>, xyz_of_rgb, true, false},
    {"lab_to_rgb", lab_to_rgb<Real>, inverse(xyz_of_rgb), false, true},
    {"linear", linear<Real>, ycbcr_of_rgb, true, false},
    {"linear", linear<Real>, inverse(ycbcr_of_rgb), false, true},
}};

template <class Real>
Array convert_on_host(const Array& image, const Formula<Real>& formula,
                      const Constants<Real>& constants) {
    const Array samples = dense_on_host(cast(image, dtype_of<Real>()));
    Array result = new_image_like(image, dtype_of<Real>());
    const Real* in = samples.host_data<Real>();
    Real* out = result.writable_host_data<Real>();
    const std::int64_t channels = channel_count(image);
    for (const Real* const end = in + image.size(); in != end; in += channels, out += channels) {
        const Real scale = constants.in_scale;
        const Colour<Real> colour =
            formula.host({in[0] * scale, in[1] * scale, in[2] * scale}, constants.matrix);
        std::transform(colour.begin(), colour.end(), out,
                       [&](Real c) { return c * constants.out_scale; });
        if (channels == 4) {
            out[3] = in[3] * constants.alpha_in_scale * constants.alpha_out_scale;
        }
    }
    return result;
}

Array convert_on_device(Device& device, const Array& image, std::string_view formula,
                        const KernelArg& constants, DType real, DType type) {
    // PoCL's maths functions are fast only on vectors.
    const std::size_t width = device.is_cpu() ? 8 : 4;
    const Array input = dense_on_device(image, device);
    Array result = new_image_like(image, stored_type(type, real));
    Defines defines = sample_defines(image.type(), real, result.type(), width);
    defines.add("FORMULA", formula).add("CHANNELS", channel_count(image));
    const auto pixels = static_cast<std::size_t>(image.size() / channel_count(image));
    device.launch(device.kernel(spaces_cl, "convert_colours", defines),
                  Range::covering(divide_up(pixels, width), device.group_size(128)),
                  {result.output(device), input.input(device), image.size(), constants});
    return result;
}

template <class Real>
Array convert_as(const Array& image, Conversion conversion, DType type) {
    const Formula<Real>& formula = formulas<Real>[static_cast<std::size_t>(conversion)];
    if (formula.takes_shares) {
        check_full_scale(image);
    }
    const Real in_scale = 1 / full_scale(image.type()).as<Real>();
    const Real out_scale = full_scale(type).as<Real>();
    Constants<Real> constants{{},
                              formula.takes_shares ? in_scale : 1,
                              formula.gives_shares ? out_scale : 1,
                              in_scale,
                              out_scale};
    std::copy(formula.matrix.begin(), formula.matrix.end(), constants.matrix.begin());
    if (Device* device = choose_device(image.size(), dtype_of<Real>(), {&image}, HostCost{30})) {
        return convert_on_device(*device, image, formula.name, KernelArg::record(constants),
                                 dtype_of<Real>(), type);
    }
    return convert_on_host(image, formula, constants);
}

}  // namespace

Array convert_colours(const Array& image, Conversion conversion, std::optional<DType> type) {
    check_colour(image);
    const DType result = result_type_for(image, type.value_or(working_type(image.type())));
    return round_to(computing_type(image, result) == DType::float32
                        ? convert_as<float>(image, conversion, result)
                        : convert_as<double>(image, conversion, result),
                    result);
}

}  // namespace pinion
