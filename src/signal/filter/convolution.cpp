#include "signal/filter/convolution.hpp"

#include <algorithm>
#include <bit>

#include "array/fft/fft.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "signal/filter/polyphase.hpp"
#include "signal/samples.hpp"

namespace pinion::signals {
namespace {

// Near these sizes, adding up the terms takes as long as the Fourier transforms.
constexpr std::int64_t most_direct_taps = 1024;
constexpr std::int64_t most_direct_shifts = 32;

// A signal that is several times as long as this many of its filters is transformed in blocks.
constexpr std::int64_t filters_in_block = 8;

/// The results that are wanted along one axis.
struct Reach {
    std::size_t axis;
    std::int64_t first;
    std::int64_t count;
};

Reach reach_of(std::size_t axis, std::int64_t a_length, std::int64_t b_length, Overlap overlap) {
    switch (overlap) {
        case Overlap::full:
            return {axis, 0, a_length + b_length - 1};
        case Overlap::same:
            return {axis, (b_length - 1) / 2, a_length};
        default:
            return {axis, std::min(a_length, b_length) - 1, std::abs(a_length - b_length) + 1};
    }
}

std::int64_t terms_of(const Array& operand, std::span<const Reach> reaches) {
    std::int64_t terms = 1;
    for (const Reach& reach : reaches) {
        terms *= operand.extent(reach.axis);
    }
    return terms;
}

// The sum of a shifted `a` for each position of `b`.
Array by_shifts(const Array& a, const Array& b, std::span<const Reach> reaches) {
    if (reaches.empty()) {
        return a * b;
    }
    const auto [axis, first, count] = reaches.front();
    const std::int64_t margin = b.extent(axis) - 1;
    const Array padded = with_margins(a, axis, margin, margin);
    const auto term = [&, along = axis, start = first + margin, length = count](std::int64_t k) {
        return by_shifts(narrow(padded, along, start - k, length), narrow(b, along, k, 1),
                         reaches.subspan(1));
    };
    Array sum = term(0);
    for (std::int64_t k = 1; k <= margin; ++k) {
        sum = sum + term(k);
    }
    return sum;
}

std::int64_t power_of_two_from(std::int64_t least) {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::size_t>(least)));
}

Array by_whole_transforms(Array a, Array b, std::span<const Reach> reaches) {
    const bool is_real = !is_complex(a.type()) && !is_complex(b.type());
    Axes axes;
    double scale = 1;
    for (const auto& [axis, first, count] : reaches) {
        // What wraps round may spoil the results before `first`. Powers of two need few plans.
        const std::int64_t whole = a.extent(axis) + b.extent(axis) - 1;
        const std::int64_t length = power_of_two_from(
            std::max({first + count, whole - first, a.extent(axis), b.extent(axis)}));
        a = with_length(a, axis, length);
        b = with_length(b, axis, length);
        axes.push_back(static_cast<std::int64_t>(axis));
        scale /= static_cast<double>(length);
    }
    const Array product = fourier_transform(a, axes, Direction::forward) * scale *
                          fourier_transform(b, axes, Direction::forward);
    Array sums = fourier_transform(product, axes, Direction::inverse);
    for (const auto& [axis, first, count] : reaches) {
        sums = narrow(sums, axis, first, count);
    }
    return is_real ? apply(op::real, sums) : sums;
}

// Overlapping blocks take less time and memory, and keep each sample's rounding errors near it.
Array by_transforms(const Array& a, const Array& b, std::span<const Reach> reaches) {
    const auto [axis, first, count] = reaches.front();
    const std::int64_t overlap = b.extent(axis) - 1;
    const std::int64_t block = power_of_two_from(filters_in_block * b.extent(axis));
    if (reaches.size() > 1 || count < 2 * block) {
        return by_whole_transforms(a, b, reaches);
    }
    const std::int64_t hop = block - overlap;
    const std::int64_t covered = round_up(count, hop);
    const Array padded =
        narrow(with_margins(a, axis, overlap, block), axis, first, covered + overlap);
    const Array sums =
        by_whole_transforms(in_segments(padded, axis, block, hop), insert_axis(b, axis),
                            std::array{Reach{axis + 1, overlap, hop}});
    Shape shape = sums.shape();
    shape.erase(axis);
    shape[axis] = covered;
    return narrow(reshape(sums, shape), axis, 0, count);
}

// A transform would spread one NaN over every result. So such samples are left out, and a second
// convolution counts them in each result.
Array by_guarded_transforms(const Array& a, const Array& b, std::span<const Reach> reaches) {
    const Array is_good_a = apply(op::is_finite, a);
    const Array is_good_b = apply(op::is_finite, b);
    if (!any_of(!is_good_a) && !any_of(!is_good_b)) {
        return by_transforms(a, b, reaches);
    }
    const auto meetings = [&](const Array& is_bad, const Array& other) {
        return by_transforms(widened(is_bad), stretch(1.0, other.shape()), reaches);
    };
    const Array is_spoiled = meetings(!is_good_a, b) + meetings(!is_good_b, a) > 0.5;
    return where(is_spoiled, std::numeric_limits<double>::quiet_NaN(),
                 by_transforms(where(is_good_a, a, 0.0), where(is_good_b, b, 0.0), reaches));
}

// The operands are inexact, and have one rank and one precision.
Array convolve_within(const Array& a, const Array& b, std::span<const Reach> reaches,
                      Method method) {
    const std::int64_t terms = terms_of(b, reaches);
    if (terms > terms_of(a, reaches)) {
        return convolve_within(b, a, reaches, method);
    }
    const bool is_filter = reaches.size() == 1 && terms == b.size();
    const std::int64_t most_terms = is_filter ? most_direct_taps : most_direct_shifts;
    if (method == Method::fft || (method == Method::automatic && terms > most_terms)) {
        return by_guarded_transforms(a, b, reaches);
    }
    if (!is_filter) {
        return by_shifts(a, b, reaches);
    }
    return polyphase_filter(a, flat(b), reaches[0].axis,
                            {.first = reaches[0].first, .count = reaches[0].count});
}

Array in_precision_of(const Array& samples, const Array& other) {
    const DType type = part_type(samples.type());
    return cast(other, is_complex(other.type()) ? complex_type(type) : type).with_mark(Mark::none);
}

Array laid_along(const Array& vector, std::size_t axis, std::size_t rank) {
    Shape shape = Shape::filled(rank, 1);
    shape[axis] = vector.size();
    return reshape(vector, shape);
}

void check_operands(const Array& a, const Array& b, const Axes& axes, Overlap overlap) {
    bool matches = a.rank() == b.rank();
    bool holds_b = true;
    bool holds_a = true;
    for (std::size_t axis = 0; matches && axis < a.rank(); ++axis) {
        const std::int64_t first = a.extent(axis);
        const std::int64_t second = b.extent(axis);
        if (axes.contains(static_cast<std::int64_t>(axis))) {
            holds_b = holds_b && first >= second;
            holds_a = holds_a && second >= first;
        } else {
            matches = first == second || first == 1 || second == 1;
        }
    }
    if (!matches || (overlap == Overlap::valid && !holds_a && !holds_b)) {
        throw Error({"VALUE", "SHAPE"}, "can't convolve shapes {} and {}: {}", describe(a.shape()),
                    describe(b.shape()),
                    matches ? "neither lies within the other" : "their channels do not pair up");
    }
    if (a.size() == 0 || b.size() == 0 || axes.empty()) {
        throw Error({"VALUE", "EMPTY"},
                    "a convolution needs an axis, and operands that are not empty");
    }
}

Axes convolved_axes(const Array& a, const Array& b, const std::optional<Axes>& axes) {
    const Axes usual = b.rank() == 1 ? Axes{a.is_row() ? 1 : 0} : all_axes(a.rank());
    return resolve_axes(axes.value_or(usual), a.rank());
}

}  // namespace

Array convolve(const Array& a, const Array& b, Overlap overlap, const std::optional<Axes>& axes,
               Method method) {
    const Axes along = convolved_axes(a, b, axes);
    const bool is_whole = is_exact(a.type()) && is_exact(b.type());
    const Array first = is_whole ? widened(a) : inexact(a);
    Array second = in_precision_of(first, b);
    if (b.rank() == 1 && along.size() == 1) {
        second = laid_along(second, static_cast<std::size_t>(along[0]), a.rank());
    }
    check_operands(first, second, along, overlap);
    std::vector<Reach> reaches;
    for (const std::int64_t resolved : along) {
        const auto axis = static_cast<std::size_t>(resolved);
        reaches.push_back(reach_of(axis, first.extent(axis), second.extent(axis), overlap));
    }
    const Array sums = convolve_within(first, second, reaches, method);
    return is_whole ? apply(op::round, sums) + 0.0 : sums;
}

Array correlate(const Array& a, const Array& b, Overlap overlap, const std::optional<Axes>& axes,
                Method method) {
    const bool is_vector = b.rank() == 1 || b.rank() != a.rank();
    const Array reversed = flip(b, is_vector ? Axes{0} : convolved_axes(a, b, axes));
    return convolve(a, is_complex(b.type()) ? apply(op::conj, reversed) : reversed, overlap, axes,
                    method);
}

Array correlation_lags(std::int64_t a_length, std::int64_t b_length, Overlap overlap) {
    checked_size({check_at_least("in1_len", a_length, 1)});
    checked_size({check_at_least("in2_len", b_length, 1)});
    const Reach reach = reach_of(0, a_length, b_length, overlap);
    return positions(reach.count) + (reach.first - (b_length - 1));
}

Array convolve_along(const Array& samples, const Array& taps, std::size_t axis, std::int64_t first,
                     std::int64_t count) {
    const Array laid = laid_along(in_precision_of(samples, taps), axis, samples.rank());
    return convolve_within(samples, laid, std::array{Reach{axis, first, count}}, Method::automatic);
}

}  // namespace pinion::signals
