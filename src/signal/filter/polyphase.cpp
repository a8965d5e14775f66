#include "signal/filter/polyphase.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "signal/filter/polyphase.cl.hpp"
#include "signal/samples.hpp"

namespace pinion::signals {
namespace {

// The sum of `terms` products, with the samples going back in time.
template <class T>
double dot_backwards(const T* taps, std::int64_t tap_step, const T* newest,
                     std::int64_t sample_step, std::int64_t terms) {
    // Several sums, so that an addition need not wait for the last.
    std::array<double, 4> sums{};
    const auto term = [&](std::int64_t k) {
        return static_cast<double>(taps[k * tap_step]) * newest[-k * sample_step];
    };
    std::int64_t k = 0;
    for (; k + 4 <= terms; k += 4) {
        sums = {sums[0] + term(k), sums[1] + term(k + 1), sums[2] + term(k + 2),
                sums[3] + term(k + 3)};
    }
    for (; k < terms; ++k) {
        sums[0] += term(k);
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <class T>
void polyphase_on_host(const Array& samples, const Array& taps, const Lines& lines,
                       const Rates& rates, const Array& result) {
    const T* in = samples.host_data<T>();
    const T* const weights = taps.host_data<T>();
    const std::int64_t tap_count = taps.size();
    T* out = result.writable_host_data<T>();
    for (std::int64_t outer = 0; outer < lines.outer; ++outer, in += lines.length * lines.inner) {
        for (std::int64_t i = 0; i < rates.count; ++i) {
            const std::int64_t time = rates.first + i * rates.down;
            const std::int64_t newest = std::min(time / rates.up, lines.length - 1);
            const std::int64_t tap = std::min(time - newest * rates.up, tap_count);
            const std::int64_t terms = std::min(divide_up(tap_count - tap, rates.up), newest + 1);
            for (std::int64_t channel = 0; channel < lines.inner; ++channel) {
                *out++ = static_cast<T>(dot_backwards(weights + tap, rates.up,
                                                      in + newest * lines.inner + channel,
                                                      lines.inner, terms));
            }
        }
    }
}

void polyphase_on_device(Device& device, const Array& samples, const Array& taps, Lines lines,
                         Rates rates, const Array& result) {
    const bool is_flat = device.is_cpu() && rates.up == 1 && rates.down == 1;
    const std::int64_t gap = is_flat ? std::exchange(lines.inner, 1) : 1;
    lines.length *= gap;
    rates.first *= gap;
    rates.count *= gap;

    const std::int64_t run = is_flat ? 32 : device.is_cpu() ? 8 : 16;
    constexpr std::int64_t warp = 32;
    const auto group = static_cast<std::int64_t>(device.group_size(device.is_cpu() ? 64 : 128));
    const std::int64_t stride = device.is_cpu() || lines.inner >= 8 ? 1 : rates.down / rates.up;
    const auto team = static_cast<std::int64_t>(std::bit_floor(
        static_cast<std::size_t>(std::clamp<std::int64_t>(stride, 1, std::min(warp, group)))));
    // Results that are a multiple of `up` apart have the same taps.
    const std::int64_t cycles =
        device.is_cpu() ? 1 : divide_up(warp, rates.up * lines.inner * team);
    const std::int64_t period = std::min(cycles * rates.up, rates.count);
    const std::int64_t advance = period < rates.count ? cycles * rates.down : 0;
    const std::int64_t blocks = divide_up(rates.count, run * period);
    const std::int64_t teams = lines.outer * blocks * period * lines.inner;

    const std::int64_t farthest =
        std::max({lines.size(), teams * run, rates.first + period * rates.down,
                  blocks * run * advance, taps.size() * gap + team * rates.up});
    const bool is_long = farthest > std::numeric_limits<cl_int>::max() / 2;
    Defines defines;
    defines.add("T", opencl_name(samples.type()))
        .add("INDEX", is_long ? "long" : "int")
        .add("RUN", run)
        .add("TEAM", team)
        .add("GROUP", group)
        .add("FLAT", is_flat ? 1 : 0);
    std::vector<KernelArg> arguments{result.output(device), samples.input(device),
                                     taps.input(device)};
    for (const std::int64_t number :
         {taps.size(), lines.length, lines.inner, rates.up, rates.down, rates.first, rates.count,
          period, advance, blocks, teams, gap}) {
        arguments.push_back(is_long ? KernelArg(number) : KernelArg(static_cast<cl_int>(number)));
    }
    device.launch(device.kernel(polyphase_cl, "polyphase", defines),
                  group_range(divide_up(teams * team, group), group), arguments);
}

}  // namespace

Array polyphase_filter(const Array& samples, const Array& taps, std::size_t axis,
                       const Rates& rates) {
    if (is_complex(taps.type())) {
        const auto by = [&](const Operation& part) {
            return polyphase_filter(samples, apply(part, taps), axis, rates);
        };
        return by(op::real) + Array(Scalar::complex(0, 1)) * by(op::imag);
    }
    if (is_complex(samples.type())) {
        const auto of = [&](const Operation& part) {
            return polyphase_filter(apply(part, samples), taps, axis, rates);
        };
        return complex_of(of(op::real), of(op::imag));
    }
    Shape shape = samples.shape();
    shape[axis] = rates.count;
    if (checked_size(shape) == 0 || samples.size() == 0) {
        return full(Scalar(samples.type()), shape);
    }
    const Lines lines = Lines::along(samples.shape(), axis);
    const std::int64_t terms = divide_up(taps.size(), rates.up);
    check_work_size({shape.product(), divide_up(terms, 64)});
    const Array weights = cast(taps, samples.type());
    Array result(samples.type(), shape);
    // A few terms cost about as much as an element of elementwise work.
    const std::int64_t work = result.size() * divide_up(terms, 8);
    if (Device* device = choose_device(work, samples.type(), {&samples, &weights})) {
        polyphase_on_device(*device, dense_on_device(samples, *device),
                            dense_on_device(weights, *device), lines, rates, result);
    } else {
        const auto filter =
            needs_float64(samples.type()) ? polyphase_on_host<double> : polyphase_on_host<float>;
        filter(dense_on_host(samples), dense_on_host(weights), lines, rates, result);
    }
    return result;
}

}  // namespace pinion::signals
