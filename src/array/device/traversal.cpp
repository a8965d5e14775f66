#include "array/device/traversal.hpp"

#include <algorithm>
#include <bit>

#include "array/machine/element_function.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

constexpr std::size_t most_lanes = 16;

// A GPU reaches its bandwidth when each work-item moves this much of each array.
constexpr std::size_t gpu_access_bytes = 16;
// A program this long is limited by arithmetic, and gains from sharing its indexing more widely.
constexpr std::size_t least_heavy_steps = 20;
constexpr std::size_t most_widened_steps = 64;
constexpr std::size_t gpu_value_bytes = 64;
constexpr std::size_t gpu_lane_step = 32;
constexpr std::size_t most_look_up_steps = 8;

// A look-up takes its lanes one by one. On a CPU, taking vectors apart for that costs more than a
// few steps on integers do.
bool is_plain_look_up(const Program& program) {
    return program.count(Step::Form::gather) > 0 && program.folded.empty() &&
           program.length() <= most_look_up_steps &&
           std::ranges::all_of(program.steps, [](const Step& step) { return is_exact(step.type); });
}

std::size_t full_width(const Program& program, const Device& device) {
    std::size_t widest_value = 1;
    std::size_t widest_access = 1;
    bool has_access = false;
    for (const Step& step : program.steps) {
        // OpenCL's vectors already hold the two parts. Lanes would take their loops in turn.
        if (is_complex(step.type) || (step.function != nullptr && step.function->has_loops())) {
            return 1;
        }
        widest_value = std::max(widest_value, size_of(step.type));
        if (step.form == Step::Form::load || step.form == Step::Form::store) {
            widest_access = std::max(widest_access, size_of(step.type));
            has_access = true;
        }
    }
    if (device.is_cpu()) {
        const std::size_t bytes = std::max<std::size_t>(device.info().vector_bytes, 32);
        return is_plain_look_up(program)
                   ? 1
                   : std::min(std::bit_floor(bytes) / widest_value, most_lanes);
    }
    const std::size_t steps = program.length();
    const bool is_heavy =
        (steps >= least_heavy_steps || program.phases() > 2) && steps <= most_widened_steps;
    const std::size_t access_bytes = (is_heavy ? 2 : 1) * gpu_access_bytes;
    return std::min({access_bytes / (has_access ? widest_access : widest_value),
                     gpu_value_bytes / widest_value, most_lanes});
}

bool is_aligned(const Traversal& traversal, const Stream& stream) {
    // Rows are closed a lane at a time.
    if (!stream.is_memory() || stream.use == Step::Form::store_row ||
        traversal.stride(stream) != 1) {
        return true;
    }
    const Layout& layout = stream.layout;
    std::int64_t bits = layout.offset;
    for (const Loops* loops : {&traversal.outer, &traversal.middle}) {
        for (std::size_t loop = 0; loop < loops->size(); ++loop) {
            bits |= loops->stride(layout, loop);
        }
    }
    return bits % static_cast<std::int64_t>(traversal.width) == 0;
}

}  // namespace

std::int64_t Traversal::slots() const {
    const auto step = static_cast<std::int64_t>(lane_step);
    return divide_up(length(), step * static_cast<std::int64_t>(width)) * step;
}

Loops loops_over(const Program& program, const Axes& axes) {
    std::vector<const Layout*> layouts;
    layouts.reserve(program.streams.size());
    for (const Stream& stream : program.streams) {
        layouts.push_back(&stream.layout);
    }
    return merge_axes(program.shape, axes, layouts);
}

Loops take_inner(Loops& loops) {
    if (loops.size() == 0) {
        return {{1}, {0}};
    }
    Loops inner{{loops.extents.back()}, {loops.axes.back()}};
    loops.erase(loops.size() - 1);
    return inner;
}

void choose_lanes(Traversal& traversal, const Program& program, const Device& device,
                  std::int64_t neighbours) {
    traversal.is_long = program.is_long();
    // A single row is always treated as long, so that its kernel does not depend on its size.
    const bool is_one_row = traversal.outer.size() + traversal.middle.size() == 0;
    const auto is_at_least = [&](std::size_t length) {
        return is_one_row || traversal.length() >= static_cast<std::int64_t>(length);
    };
    const std::size_t width = full_width(program, device);
    traversal.width = is_at_least(2 * width) ? width : 1;
    if (device.is_cpu() || traversal.width == 1) {
        return;
    }
    traversal.is_aligned =
        std::all_of(program.streams.begin(), program.streams.end(),
                    [&](const Stream& stream) { return is_aligned(traversal, stream); });
    const std::size_t step = std::min(static_cast<std::size_t>(neighbours), gpu_lane_step);
    if (!traversal.is_aligned && is_at_least(2 * width * step)) {
        traversal.lane_step = step;
    }
}

}  // namespace pinion
