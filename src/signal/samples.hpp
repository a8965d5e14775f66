#pragma once

// What the operations on signals share. A signal lies along one axis of an array, and each position
// on the other axes is a channel.

#include <vector>

#include "array/shape/rearrange.hpp"

namespace pinion::signals {

/// Coefficients, as the host designs and checks them.
using Numbers = std::vector<double>;

/// The most samples of a window, and taps of a designed filter.
inline constexpr std::int64_t most_taps = std::int64_t{1} << 26;

/// The elements in row-major order, which must be real and finite. `what` names them in an error.
Numbers numbers_of(const Array& array, std::string_view what);

/// In the type that results have: integers become reals, as they do for `sqrt`.
Array inexact(const Array& samples);

/// In float64 or complex128.
Array widened(const Array& samples);

/// From real parts of one type.
Array complex_of(const Array& real, const Array& imaginary);

/// A vector laid along an axis of `samples`, in their precision.
Array spread_along(const Array& vector, std::size_t axis, const Array& samples);

/// The same view with `axis` moved to the place `to`, and the other axes in their order.
Array move_axis(const Array& array, std::size_t axis, std::size_t to);

Array with_margins(const Array& samples, std::size_t axis, std::int64_t before, std::int64_t after,
                   Border border = Border::constant, double value = 0);

/// Cut short, or with zeros after them.
Array with_length(const Array& samples, std::size_t axis, std::int64_t length);

/// As many segments of `width` samples as fit, `hop` apart; at least one must. They take the place
/// of `axis`, and their samples are the next axis. It is a view of a dense array.
Array in_segments(const Array& samples, std::size_t axis, std::int64_t width, std::int64_t hop);

/// Arrays of one type, end to end.
Array joined(std::initializer_list<Array> pieces, std::size_t axis);

/// The least-squares line of each channel. Both have an extent of 1 along the axis.
struct Trend {
    Array level;
    /// The rise for each step; absent for a line that is held flat.
    std::optional<Array> slope;
};

enum class TrendKind : std::uint8_t { constant, linear };

/// Of inexact samples, which must not be empty.
Trend trend_of(const Array& samples, std::size_t axis, TrendKind kind);
Array without_trend(const Array& samples, std::size_t axis, TrendKind kind);

/// Gives `value`, which must be finite and above 0.
double check_positive(std::string_view name, double value);

/// Gives `count`, which must be from 1 to `most_taps`.
std::int64_t check_taps(std::string_view name, std::int64_t count);

/// Refuses a signal that is too short for `function`.
void check_length(std::string_view function, const Array& samples, std::size_t axis,
                  std::int64_t least);

}  // namespace pinion::signals
