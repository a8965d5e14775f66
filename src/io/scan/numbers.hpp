#pragma once

// Numbers in the text of images' headers.

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pinion {

using Numbers = std::vector<double>;

/// A place or a direction in space.
using Vector3 = std::array<double, 3>;

inline double dot_product(const Vector3& a, const Vector3& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Vector3 cross_product(const Vector3& a, const Vector3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Finite numbers between separators, with any spaces around them. None, if one is not a number.
Numbers finite_numbers(std::string_view text, char separator);

std::optional<double> finite_number(std::string_view text);

/// The number with the fewest digits that is within `tolerance` of `value`, relative to it. That
/// undoes the noise of a narrow type or of arithmetic, as in 0.800000012.
double plainest_near(double value, double tolerance);

/// The mean step of two or more places, if each is within `tolerance` of an even run. It must also
/// be within a fifth of a step, since a missing place moves some by a quarter or more.
std::optional<double> even_step(const Numbers& places,
                                double tolerance = std::numeric_limits<double>::infinity());

/// One step of a float32, relative to its value.
inline constexpr double float32_tolerance = 1.2e-7;

}  // namespace pinion
