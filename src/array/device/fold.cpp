#include "array/device/fold.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "array/device/fold.cl.hpp"
#include "array/device/team.cl.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

// A running float32 sum of more terms than this would lose too much.
constexpr std::int64_t longest_run = 1024;
constexpr std::int64_t shortest_run = 8;

constexpr std::size_t gpu_group = 256;
// One long sum streams faster from memory in larger groups, which only a short program can afford.
constexpr std::size_t gpu_streaming_group = 1024;
constexpr std::size_t cpu_group = 16;
constexpr std::int64_t gpu_items_per_unit = 2048;
constexpr std::int64_t gpu_neighbours = 32;

// Arithmetic hides the wait for memory in any longer program.
constexpr std::size_t most_unrolled_steps = 16;
constexpr std::int64_t unrolled_slots = 4;
constexpr std::size_t most_steps_in_large_group = 64;

// A CPU that walks down a column keeps this many rows in its caches and its address translation.
constexpr std::int64_t cpu_rows_at_once = 64;

// One team sweeps a row of this length in about the time of a launch, and finds it in its cache
// the next time.
constexpr std::int64_t gpu_longest_whole_row = 32768;
constexpr std::int64_t cpu_longest_whole_row = 8192;

std::int64_t floor_to_power(std::int64_t value) {
    return static_cast<std::int64_t>(
        std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(value, 1))));
}

// The largest team that leaves a group enough work-items side by side along a row of `slots`.
std::int64_t team_across(std::int64_t group, std::int64_t slots) {
    const std::int64_t side_by_side = std::min(gpu_neighbours, floor_to_power(2 * slots - 1));
    return std::max<std::int64_t>(group / side_by_side, 1);
}

// The bytes that a step along `axis` brings into the cache.
std::int64_t step_cost(const Program& program, std::int64_t axis) {
    constexpr std::int64_t cache_line = 128;
    std::int64_t cost = 0;
    for (const Stream& stream : program.streams) {
        if (stream.use == Step::Form::load) {
            const std::int64_t stride = stream.layout.strides[static_cast<std::size_t>(axis)];
            const auto size = static_cast<std::int64_t>(size_of(stream.type));
            cost += std::min(std::abs(stride) * size, cache_line);
        }
    }
    return cost;
}

std::int64_t widest_total(const Program& program) {
    std::size_t size = 1;
    for (const Step& step : program.steps) {
        size = step.form == Step::Form::fold ? std::max(size, size_of(step.type)) : size;
    }
    return static_cast<std::int64_t>(size);
}

}  // namespace

bool suits_one_team(const Device& device, std::int64_t length) {
    return length <= (device.is_cpu() ? cpu_longest_whole_row : gpu_longest_whole_row);
}

Folding::Folding(const Device& device, const Program& program)
    : device_(device), program_(program) {
    choose_loops();
    choose_lanes(traversal_, program, device, gpu_neighbours);
    if (along_rows_ && leaves_gpu_idle() && program.length() > most_unrolled_steps) {
        traversal_.width = traversal_.lane_step = 1;
    }
    const auto group = static_cast<std::int64_t>(group_size());
    if (along_rows_) {
        divide(group, longest_run);
    } else {
        divide(team_across(group, traversal_.slots()), cpu_rows_at_once);
    }
}

// The traversal's row is whichever is closer in memory: the last kept axis, or the best folded one.
void Folding::choose_loops() {
    Axes kept;
    for (const std::int64_t axis : all_axes(program_.shape.size())) {
        if (!program_.folded.contains(axis)) {
            kept.push_back(axis);
        }
    }
    Axes folded = program_.folded;
    std::stable_sort(folded.begin(), folded.end(), [&](std::int64_t a, std::int64_t b) {
        return step_cost(program_, a) > step_cost(program_, b);
    });
    traversal_.outer = loops_over(program_, kept);
    traversal_.middle = loops_over(program_, folded);
    // Along the rows, more work-items can share the work.
    const std::int64_t bias = leaves_gpu_idle() ? 2 : 1;
    along_rows_ = traversal_.outer.size() == 0 ||
                  step_cost(program_, traversal_.middle.axes.back()) <=
                      bias * step_cost(program_, traversal_.outer.axes.back());
    traversal_.inner = take_inner(along_rows_ ? traversal_.middle : traversal_.outer);
}

// Then the time is that of the work-item with most to do.
bool Folding::leaves_gpu_idle() const {
    const auto items = static_cast<std::int64_t>(device_.info().compute_units) * gpu_items_per_unit;
    return !device_.is_cpu() && program_.shape.product() <= items;
}

// The number of totals, or of slots of them, that are computed apart.
std::int64_t Folding::units() const {
    return traversal_.outer.extents.product() * (along_rows_ ? 1 : traversal_.slots());
}

// The calls of the generated code for each of those.
std::int64_t Folding::work() const {
    return traversal_.middle.extents.product() * (along_rows_ ? traversal_.slots() : 1);
}

// Divides the work so as to fill the device.
void Folding::divide(std::int64_t largest_team, std::int64_t cpu_run) {
    std::int64_t run = cpu_run;
    if (!device_.is_cpu()) {
        const auto items =
            static_cast<std::int64_t>(device_.info().compute_units) * gpu_items_per_unit;
        // Each member pays for sharing the totals of each phase, so with rows to spare take fewer.
        // With over two phases the slots are wider already, and the rows must stay in the cache.
        const bool has_rows_to_spare = program_.phases() > 1 && units() * work() > 16 * items;
        const std::int64_t least_run = has_rows_to_spare && program_.phases() == 2 ? 4 : 2;
        team_ = std::min(largest_team,
                         floor_to_power(leaves_gpu_idle() ? 2 * work() - 1 : work() / least_run));
        run = std::clamp(divide_up(units() * work(), items), shortest_run, longest_run);
        // A second pass costs more than a somewhat longer run.
        if (work() <= team_ * std::min(4 * run, longest_run)) {
            run = divide_up(work(), team_);
        }
    }
    share_ = run * team_;
    parts_ = divide_up(work(), share_);
}

bool Folding::can_keep_rows_whole() const {
    if (!along_rows_) {
        return parts_ == 1 && program_.phases() == 1;
    }
    return suits_one_team(device_, program_.shape.product() / units());
}

void Folding::keep_rows_whole() {
    share_ = work();
    parts_ = 1;
}

std::size_t Folding::group_size() const {
    if (device_.is_cpu()) {
        return device_.group_size(cpu_group);
    }
    const bool is_one_team = suits_one_team(device_, program_.shape.product());
    const bool is_short =
        program_.length() <= (is_one_team ? most_steps_in_large_group : most_unrolled_steps);
    const bool has_one_result = along_rows_ && traversal_.outer.size() == 0;
    return device_.group_size(has_one_result && is_short ? gpu_streaming_group : gpu_group);
}

Launch Folding::launch(Device& device) const {
    const auto group = static_cast<std::int64_t>(group_size());
    // Members with runs of unequal length would take turns in the unrolled loop and the plain one.
    const bool unrolls = !device.is_cpu() &&
                         program_.length() <= most_unrolled_steps * program_.phases() &&
                         (program_.phases() == 1 || share_ >= 4 * unrolled_slots * team_);
    const auto lanes = static_cast<std::int64_t>(along_rows_ ? 1 : traversal_.width);
    const auto shared_bytes = lanes * widest_total(program_);
    std::vector<Macro> macros{
        {"GROUP", device.is_cpu() ? 0 : group},
        {"SHARED_BYTES", group * shared_bytes},
        {"USES_PTX", device.info().driver.runs_ptx && group >= gpu_neighbours},
        {"UNROLL", unrolls ? unrolled_slots : 1},
        {"ONE_MIDDLE", traversal_.middle.size() == 0},
        {"ALONG_ROWS", along_rows_},
        {"PHASES", static_cast<std::int64_t>(program_.phases())},
    };
    const Dims counts{traversal_.outer.extents.product(),
                      traversal_.middle.extents.product(),
                      traversal_.slots(),
                      traversal_.length(),
                      parts_,
                      share_,
                      team_};
    const Demands demands{static_cast<std::size_t>(units() * parts_ * team_),
                          static_cast<std::size_t>(team_), static_cast<std::size_t>(shared_bytes)};
    return {device,
            program_,
            traversal_,
            {&fold_cl, "fold", std::move(macros), counts, demands, &team_cl},
            Range::groups(divide_up(demands.items, group_size()), group_size())};
}

}  // namespace pinion
