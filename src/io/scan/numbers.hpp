#pragma once

// Numbers in the text of images' headers.

#include <array>
#include <cmath>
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

inline double length_of_vector(const Vector3& v) {
    return std::hypot(v[0], v[1], v[2]);
}

inline Vector3 moved_along(const Vector3& start, const Vector3& step, double times) {
    return {start[0] + step[0] * times, start[1] + step[1] * times, start[2] + step[2] * times};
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

/// The stated interval of a series if the measured one bears it out, or else that, if it is above
/// 0.
std::optional<double> agreed_interval(std::optional<double> stated, std::optional<double> measured);

/// One step of a float32, relative to its value.
inline constexpr double float32_tolerance = 1.2e-7;

}  // namespace pinion
