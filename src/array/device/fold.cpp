#include "array/device/fold.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "array/device/fold.cl.hpp"
#include "array/device/launch.hpp"
#include "array/device/spelling.hpp"
#include "array/graph/defer.hpp"
#include "array/host/fold.hpp"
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

// A CPU that walks down a column keeps this many rows in its caches and its address translation.
constexpr std::int64_t cpu_rows_at_once = 64;

// How the work for each result is divided; fold.cl explains the terms.
struct Division {
    std::int64_t team = 1;
    std::int64_t parts = 1;
    std::int64_t share = 0;
};

std::int64_t floor_to_power(std::int64_t value) {
    return static_cast<std::int64_t>(
        std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(value, 1))));
}

// Divides `work` steps for each of `results`, so as to fill the device.
Division divide(const Device& device, std::int64_t results, std::int64_t work,
                std::int64_t largest_team, std::int64_t cpu_run) {
    Division division;
    std::int64_t run = cpu_run;
    if (!device.is_cpu()) {
        division.team = std::min(largest_team, floor_to_power(work / 2));
        const auto items =
            static_cast<std::int64_t>(device.info().compute_units) * gpu_items_per_unit;
        run = std::clamp(divide_up(results * work, items), shortest_run, longest_run);
        // A second pass costs more than a somewhat longer run.
        if (work <= division.team * std::min(4 * run, longest_run)) {
            run = divide_up(work, division.team);
        }
    }
    division.share = run * division.team;
    division.parts = divide_up(work, division.share);
    return division;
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
    for (const Stream& stream : program.streams()) {
        if (stream.is_memory()) {
            const std::int64_t stride = stream.array.strides()[static_cast<std::size_t>(axis)];
            const auto size = static_cast<std::int64_t>(size_of(stream.array.type()));
            cost += std::min(std::abs(stride) * size, cache_line);
        }
    }
    return cost;
}

class Folder {
public:
    Folder(Device& device, const Fold& fold, const Array& array, const Axes& axes)
        : device_(device), fold_(fold), program_(array.shape()) {
        folded_ = {program_.add(array), &fold.operation};
        program_.keep_wanted();
        choose_loops(axes);
        choose_lanes(traversal_, program_, device, gpu_neighbours);
    }

    Array run() {
        const std::int64_t outers = traversal_.outer.extents.product();
        const std::int64_t middles = traversal_.middle.extents.product();
        const std::int64_t slots = traversal_.slots();
        const auto group = static_cast<std::int64_t>(group_size());
        const std::int64_t units = along_rows_ ? outers : outers * slots;
        const std::int64_t results = along_rows_ ? outers : outers * traversal_.length();
        const Division division =
            along_rows_
                ? divide(device_, units, middles * slots, group, longest_run)
                : divide(device_, units, middles, team_across(group, slots), cpu_rows_at_once);

        const Array partial(fold_.identity.type(), along_rows_ ? Shape{results, division.parts}
                                                               : Shape{division.parts, results});
        const Kernel& kernel = find_kernel();
        Launch launch(device_, program_, traversal_);
        launch.add(partial.output(device_));
        launch.add(KernelArg::bytes(fold_.identity.data(), size_of(fold_.identity.type())));
        for (const std::int64_t count : {outers, middles, slots, traversal_.length(),
                                         division.parts, division.share, division.team}) {
            launch.add_index(count);
        }
        const auto items = static_cast<std::size_t>(units * division.parts * division.team);
        launch.run(kernel, Range::groups(divide_up(items, group_size()), group_size()));

        if (division.parts == 1) {
            return partial.view(Layout::row_major({results}));
        }
        // A single result is about to be read, and its parts come down as quickly as it would.
        const Axes parts_axis{along_rows_ ? 1 : 0};
        return results == 1 ? fold_on_host(fold_.operation, partial, parts_axis)
                            : fold_on_device(device_, fold_, partial, parts_axis);
    }

private:
    bool is_short() const { return program_.steps().size() <= most_unrolled_steps; }

    std::size_t group_size() const {
        if (device_.is_cpu()) {
            return device_.group_size(cpu_group);
        }
        const bool has_one_result = along_rows_ && traversal_.outer.size() == 0;
        return device_.group_size(has_one_result && is_short() ? gpu_streaming_group : gpu_group);
    }

    // The row is whichever is closer in memory: the last kept axis, or the best folded one.
    void choose_loops(const Axes& axes) {
        Axes kept;
        for (const std::int64_t axis : all_axes(program_.shape().size())) {
            if (!axes.contains(axis)) {
                kept.push_back(axis);
            }
        }
        Axes folded = axes;
        std::stable_sort(folded.begin(), folded.end(), [&](std::int64_t a, std::int64_t b) {
            return step_cost(program_, a) > step_cost(program_, b);
        });
        traversal_.outer = loops_over(program_, kept);
        traversal_.middle = loops_over(program_, folded);
        along_rows_ =
            traversal_.outer.size() == 0 || step_cost(program_, traversal_.middle.axes.back()) <=
                                                step_cost(program_, traversal_.outer.axes.back());
        traversal_.inner = take_inner(along_rows_ ? traversal_.middle : traversal_.outer);
    }

    const Kernel& find_kernel() {
        const std::string_view name = along_rows_ ? "fold_along" : "fold_across";
        std::string key = source_key(program_, traversal_, folded_).append(name);
        if (const Kernel* kernel = device_.recall(key)) {
            return * kernel;
        }
        const DType type = fold_.identity.type();
        Defines defines = generate_source(program_, traversal_, folded_);
        defines.add("TOTAL", opencl_name(type))
            .add("TOTALS", vector_type(type, traversal_.width))
            .add("GROUP", device_.is_cpu() ? 0 : static_cast<long long>(group_size()))
            .add("UNROLL", !device_.is_cpu() && is_short() ? 4 : 1)
            .add("ONE_MIDDLE", traversal_.middle.size() == 0 ? 1 : 0)
            .add("ALONG_ROWS", along_rows_ ? 1 : 0);
        const Kernel& kernel = device_.kernel(fold_cl, name, defines);
        device_.remember(std::move(key), kernel);
        return kernel;
    }

    Device& device_;
    const Fold& fold_;
    Program program_;
    FoldedStep folded_{};
    Traversal traversal_;
    bool along_rows_ = true;
};

// The shape in which a deferred array was first computed, before any reshaping.
const Shape& natural_shape(const Array& array) {
    const Node* node = array.storage().node();
    if (node != nullptr && array.is_dense() && array.size() == array.storage().count()) {
        for (const Array& operand : node->operands) {
            if (operand.is_deferred() && operand.is_dense() && operand.size() == array.size() &&
                node->form != Node::Form::gather) {
                return natural_shape(operand);
            }
        }
        return node->shape;
    }
    return array.shape();
}

}  // namespace

Array fold_on_device(Device& device, const Fold& fold, const Array& array, const Axes& axes) {
    const Reason reason("a reduction closes the kernel");
    // When everything is folded, `flat` of a view that strides cannot flatten need not be stored.
    const bool reshapes = axes.size() == array.rank() && natural_shape(array) != array.shape();
    const Array values = reshapes ? array.view(Layout::row_major(natural_shape(array))) : array;
    make_room(std::span(&values, 1));
    return Folder(device, fold, values, reshapes ? all_axes(values.rank()) : axes).run();
}

}  // namespace pinion
