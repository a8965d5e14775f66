#include "signal/filter/recursion.hpp"

#include <algorithm>

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "signal/filter/convolution.hpp"
#include "signal/filter/device_recursion.hpp"

namespace pinion::signals {
namespace {

Stream run_cascade(const Cascade& cascade, const Stream& stream, Heading heading);

template <class T, std::int64_t Order>
void recurse_lines(const Cascade& cascade, const Array& samples, const Array& result,
                   double* states, Heading heading) {
    // Channels that lie side by side take turns, while their rows are in the cache.
    constexpr std::int64_t turn = 512;
    const Lines lines = Lines::along(samples.shape(), 1);
    const T* const in = samples.host_data<T>();
    T* const out = result.writable_host_data<T>();
    for (std::int64_t outer = 0; outer < lines.outer; ++outer) {
        for (std::int64_t first = 0; first < lines.length; first += turn) {
            for (std::int64_t channel = 0; channel < lines.inner; ++channel) {
                double* const state = states + (outer * lines.inner + channel) * cascade.states();
                for (std::int64_t i = first; i < std::min(first + turn, lines.length); ++i) {
                    const std::int64_t row =
                        heading == Heading::forwards ? i : lines.length - 1 - i;
                    const std::int64_t at = (outer * lines.length + row) * lines.inner + channel;
                    out[at] = static_cast<T>(cascade.advance<Order, double>(state, in[at]));
                }
            }
        }
    }
}

Stream recurse_on_host(const Cascade& cascade, const Stream& stream, Heading heading) {
    const Array samples = dense_on_host(stream.samples);
    const Array result(samples.type(), samples.shape());
    const Array state = to_host(stream.state.value_or(
        stretch(0.0, {samples.extent(0), samples.extent(2), cascade.states()})));
    const bool is_wide = needs_float64(samples.type());
    const auto recurse = cascade.order == 2
                             ? (is_wide ? recurse_lines<double, 2> : recurse_lines<float, 2>)
                             : (is_wide ? recurse_lines<double, 0> : recurse_lines<float, 0>);
    recurse(cascade, samples, result, state.writable_host_data<double>(), heading);
    return {result, stream.state ? std::optional(state) : std::nullopt};
}

template <class Change>
std::optional<Array> changed(const std::optional<Array>& state, const Change& change) {
    return state ? std::optional(change(*state)) : std::nullopt;
}

Stream run_on_parts(const Cascade& cascade, const Stream& stream, Heading heading) {
    const auto run = [&](const Operation& part) {
        const auto take = [&](const Array& array) { return apply(part, array); };
        return run_cascade(cascade, {take(stream.samples), changed(stream.state, take)}, heading);
    };
    const Stream real = run(op::real);
    const Stream imaginary = run(op::imag);
    return {complex_of(real.samples, imaginary.samples),
            changed(real.state,
                    [&](const Array& state) { return complex_of(state, *imaginary.state); })};
}

// Between the halves the samples are float64, since the first section may hold a tiny gain.
Stream run_in_halves(const Cascade& cascade, const Stream& stream, Heading heading) {
    const auto run = [&](const Array& samples, std::int64_t first, std::int64_t count) {
        const auto take = [&](const Array& state) {
            return narrow(state, 2, first * cascade.order, count * cascade.order);
        };
        return run_cascade(cascade.part(first, count), {samples, changed(stream.state, take)},
                           heading);
    };
    const std::int64_t half = cascade.sections() / 2;
    const Stream first = run(widened(stream.samples), 0, half);
    const Stream second = run(first.samples, half, cascade.sections() - half);
    return {cast(second.samples, stream.samples.type()),
            changed(first.state, [&](const Array& state) {
                return joined({state, *second.state}, 2);
            })};
}

bool has_feedback(const Cascade& cascade) {
    const auto first = cascade.coefficients.begin() + cascade.order + 1;
    return std::any_of(first, cascade.coefficients.end(), [](double a) { return a != 0; });
}

// Without feedback, a filter is a convolution, and its state is what overhangs the samples.
Stream run_as_convolution(const Cascade& cascade, const Stream& stream, Heading heading) {
    const auto headed = [&](const Array& array) {
        return heading == Heading::forwards ? array : flip(array, {1});
    };
    const std::int64_t length = stream.samples.extent(1);
    const std::int64_t count = length + (stream.state ? cascade.order : 0);
    const Array taps =
        vector_of(Numbers(cascade.section(0), cascade.section(0) + cascade.order + 1));
    Array sums = convolve_along(headed(stream.samples), taps, 1, 0, count);
    if (!stream.state) {
        return {headed(sums)};
    }
    sums = sums + with_length(cast(swap_axes(*stream.state, 1, 2), sums.type()), 1, count);
    return {headed(narrow(sums, 1, 0, length)),
            widened(swap_axes(narrow(sums, 1, length, cascade.order), 1, 2))};
}

Stream run_cascade(const Cascade& cascade, const Stream& stream, Heading heading) {
    const Array& samples = stream.samples;
    if (samples.size() == 0) {
        return stream;
    }
    if (is_complex(samples.type())) {
        return run_on_parts(cascade, stream, heading);
    }
    if (cascade.sections() == 1 && !has_feedback(cascade)) {
        return run_as_convolution(cascade, stream, heading);
    }
    const HostCost cost{2 + static_cast<double>(cascade.states())};
    Device* device = choose_device(samples.size(), DType::float64, {&samples}, cost);
    if (device != nullptr && cascade.order <= most_device_states) {
        if (cascade.states() > most_device_states) {
            return run_in_halves(cascade, stream, heading);
        }
        if (std::optional<Stream> result = recurse_on_device(*device, cascade, stream, heading)) {
            return *result;
        }
    }
    return recurse_on_host(cascade, stream, heading);
}

Array as_lines(const Array& samples, std::size_t axis) {
    const Lines lines = Lines::along(samples.shape(), axis);
    return reshape(samples, {lines.outer, lines.length, lines.inner});
}

Array extended(const Array& lines, Extension extension, std::int64_t margin) {
    if (margin == 0) {
        return lines;
    }
    const auto beyond_start = [&](const Array& samples) {
        const Array mirrored = narrow(samples, 1, margin, margin, -1);
        const Array end = stretch(narrow(samples, 1, 0, 1), mirrored.shape());
        return extension == Extension::odd    ? 2 * end - mirrored
               : extension == Extension::even ? mirrored
                                              : end;
    };
    return joined({beyond_start(lines), lines, flip(beyond_start(flip(lines, {1})), {1})}, 1);
}

}  // namespace

Shape state_shape(const Cascade& cascade, const Array& samples, std::size_t axis) {
    Shape shape = samples.shape();
    shape[axis] = cascade.order;
    shape.insert(0, cascade.sections());
    return shape;
}

Filtered filter(const Cascade& cascade, const Array& samples, std::size_t axis,
                const std::optional<Array>& state) {
    Stream stream{as_lines(inexact(samples), axis)};
    if (!state) {
        return {reshape(run_cascade(cascade, stream, Heading::forwards).samples, samples.shape())};
    }
    if (is_complex(state->type())) {
        stream.samples = cast(stream.samples, complex_type(samples.type()));
    }
    const Shape shape = state_shape(cascade, samples, axis);
    const std::int64_t outer = stream.samples.extent(0);
    const std::int64_t inner = stream.samples.extent(2);
    const Array given =
        stretch(cast(*state, promote(stream.samples.type(), DType::float64)), shape);
    const Array by_section = reshape(given, {cascade.sections(), outer, cascade.order, inner});
    const Array by_line = permute(by_section, {1, 3, 0, 2});
    stream.state = reshape(by_line, {outer, inner, cascade.states()});
    stream = run_cascade(cascade, stream, Heading::forwards);
    const Array left = permute(reshape(*stream.state, by_line.shape()), {2, 0, 3, 1});
    return {reshape(stream.samples, samples.shape()), reshape(left, shape)};
}

Array filter_both_ways(const Cascade& cascade, const Array& samples, std::size_t axis,
                       Extension extension, std::int64_t margin) {
    if (check_at_least("padlen", margin, 0) >= samples.extent(axis)) {
        throw Error({"VALUE", "SHAPE"},
                    "filtering both ways needs more samples along axis {} than padlen, which is "
                    "{}, but got shape {}",
                    axis, margin, describe(samples.shape()));
    }
    const Array steady = vector_of(cascade.steady_state());
    Array lines = extended(as_lines(inexact(samples), axis), extension, margin);
    for (const Heading heading : {Heading::forwards, Heading::backwards}) {
        evaluate(lines);
        const Array first = layer(lines, 1, heading == Heading::forwards ? 0 : lines.extent(1) - 1);
        lines = run_cascade(cascade, {lines, insert_axis(first, 2) * steady}, heading).samples;
    }
    return reshape(narrow(lines, 1, margin, samples.extent(axis)), samples.shape());
}

}  // namespace pinion::signals
