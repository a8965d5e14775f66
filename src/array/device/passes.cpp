#include "array/device/passes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "array/device/handwritten.hpp"
#include "array/device/macros.cl.hpp"
#include "array/device/passes.cl.hpp"
#include "array/device/progress.cl.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

// Each kind of stage adds to the time that the kernel takes to build.
constexpr std::size_t most_kinds = 16;
constexpr std::size_t usual_group = 256;
constexpr std::size_t most_shared_bytes = 32768;

// A level takes some microseconds, so a launch takes some milliseconds.
constexpr std::size_t levels_in_launch = 2048;
// More groups than this on each processor would only compete for the count that they wait on.
constexpr std::size_t items_for_each_unit = 1024;
// One group does the work of this many in the time of a launch.
constexpr std::size_t most_groups_for_one = 3;

constexpr std::size_t progress_bytes = 256;

const std::size_t* buffer_in(const Stage::Operand& operand) {
    return std::get_if<std::size_t>(&operand);
}

// A stage's level is one more than the highest that it reads from. Those of a level run at once.
std::vector<std::size_t> levels_of(const std::vector<Stage>& stages) {
    std::map<std::size_t, std::size_t> level_after;
    std::vector<std::size_t> levels;
    for (const Stage& stage : stages) {
        std::size_t level = 0;
        for (const Stage::Operand& operand : stage.operands) {
            if (const std::size_t* buffer = buffer_in(operand)) {
                level = std::max(level, level_after[*buffer]);
            }
        }
        for (std::size_t i = 0; i < stage.operands.size(); ++i) {
            if (stage.launch->bindings()[i].kind == Binding::Kind::output) {
                level_after[*buffer_in(stage.operands[i])] = level + 1;
            }
        }
        levels.push_back(level);
    }
    return levels;
}

// Stages of one kind differ only in their buffers, and share their code and arguments.
bool is_same_kind(const Stage& a, const Stage& b) {
    const auto match = [](const Stage::Operand& one, const Stage::Operand& other) {
        return buffer_in(one) != nullptr || one == other;
    };
    return a.launch == b.launch && std::ranges::equal(a.operands, b.operands, match);
}

// Writes the kernel's source, and collects the arguments that do not change.
class PassWriter {
public:
    PassWriter(const std::vector<std::size_t>& next, std::size_t group)
        : next_(next), group_(group) {
        for (std::size_t i = 0; i < next.size(); ++i) {
            declare("global uchar*", fmt::format("b{}", i), sizeof(cl_mem));
        }
    }

    void add_level(const std::vector<const Stage*>& stages) {
        const std::string level_start = end_;
        for (const Stage* stage : stages) {
            add_stage(*stage, level_start);
        }
    }

    std::size_t kinds() const { return kinds_.size(); }
    std::size_t argument_bytes() const { return argument_bytes_; }
    std::vector<KernelArg> take_arguments() { return std::move(arguments_); }

    void write(Defines& defines) const {
        for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
            kinds_[kind]->launch->write_stage(defines, kind);
        }
        std::string pointers;
        for (std::size_t i = 0; i < most_pointers_; ++i) {
            pointers += fmt::format("    global uchar* p{} = 0;\n", i);
        }
        defines.add("PASS_PARAMETERS", parameters_)
            .add("PASS_ARGUMENTS", names_)
            .add("GROUPS_IN_PASS", end_)
            .add("NEXT_PASS", rotation())
            .add_generated(fmt::format(
                "INLINE void run_place(PASS_PARAMETERS global uint* progress, uint earlier,\n"
                "                      uint place, long counter, local uchar* shared) {{\n"
                "    uint kind = 0, first = 0, awaited = 0;\n{}    {}{{}}\n"
                "    await_done(progress, earlier + awaited);\n"
                "    switch (kind) {{\n{}    }}\n}}\n",
                pointers, choices_, calls_));
    }

private:
    std::string declare(std::string_view type, const std::string& name, std::size_t size) {
        parameters_ += fmt::format("{} {}, ", type, name);
        names_ += name + ", ";
        argument_bytes_ = round_up(argument_bytes_, size) + size;
        return name;
    }

    std::string add_argument(std::string_view type, const KernelArg& argument) {
        arguments_.push_back(argument);
        return declare(type, fmt::format("a{}", arguments_.size()), argument.size());
    }

    void add_stage(const Stage& stage, const std::string& level_start) {
        const auto found = std::ranges::find_if(
            kinds_, [&](const Stage* other) { return is_same_kind(stage, *other); });
        const auto kind = static_cast<std::size_t>(found - kinds_.begin());
        if (found == kinds_.end()) {
            add_kind(stage);
        }
        groups_ += static_cast<cl_uint>(divide_up(stage.launch->demands().items, group_));
        const std::string start = std::exchange(end_, add_argument("uint", groups_));
        choices_ +=
            fmt::format("if (place < {}) {{\n        kind = {}, first = {}, awaited = {};\n", end_,
                        kind, start, level_start);
        std::size_t pointers = 0;
        for (const Stage::Operand& operand : stage.operands) {
            if (const std::size_t* buffer = buffer_in(operand)) {
                choices_ += fmt::format("        p{} = b{};\n", pointers++, *buffer);
            }
        }
        choices_ += "    } else ";
        most_pointers_ = std::max(most_pointers_, pointers);
    }

    void add_kind(const Stage& stage) {
        const Launch& launch = *stage.launch;
        const std::vector<std::string> types = launch.argument_types();
        std::string call;
        std::size_t binding = 0;
        std::size_t pointers = 0;
        for (std::size_t i = 0; i < types.size(); ++i) {
            const bool is_bound =
                binding < stage.operands.size() && launch.bindings()[binding].argument == i;
            const Stage::Operand* operand = is_bound ? &stage.operands[binding++] : nullptr;
            if (operand == nullptr) {
                call += add_argument(types[i], launch.arguments()[i]);
            } else if (const auto* bytes = std::get_if<std::string>(operand)) {
                call += add_argument(types[i], KernelArg::bytes(bytes->data(), bytes->size()));
            } else {
                call += buffer_in(*operand) != nullptr
                            ? fmt::format("({})p{}", types[i], pointers++)
                            : "counter";
            }
            call += ", ";
        }
        calls_ +=
            fmt::format("        case {0}: run_group_s{0}({1}place - first, shared); break;\n",
                        kinds_.size(), call);
        kinds_.push_back(&stage);
    }

    std::string rotation() const {
        std::string reads;
        std::string writes;
        for (std::size_t i = 0; i < next_.size(); ++i) {
            if (next_[i] != i) {
                reads += fmt::format("global uchar* const n{} = b{}; ", i, next_[i]);
                writes += fmt::format("b{0} = n{0}; ", i);
            }
        }
        return reads + writes;
    }

    const std::vector<std::size_t>& next_;
    std::size_t group_;
    std::vector<const Stage*> kinds_;
    std::vector<KernelArg> arguments_;
    /// With those that passes.cl adds.
    std::size_t argument_bytes_ = 32;
    std::string parameters_;
    std::string names_;
    std::string choices_;
    std::string calls_;
    std::size_t most_pointers_ = 0;
    cl_uint groups_ = 0;
    /// The parameter that holds `groups_`.
    std::string end_ = "0";
};

}  // namespace

std::optional<PassKernel> PassKernel::make(Device& device, std::vector<Stage> stages,
                                           const std::vector<std::size_t>& next) {
    std::size_t group = device.group_size(usual_group);
    std::size_t shared_per_item = 1;
    for (const Stage& stage : stages) {
        group = std::max(group, stage.launch->demands().team);
        shared_per_item = std::max(shared_per_item, stage.launch->demands().shared_bytes);
    }
    const std::vector<std::size_t> levels = levels_of(stages);
    const std::size_t level_count = *std::ranges::max_element(levels) + 1;
    PassWriter writer(next, group);
    std::size_t widest_level = 0;
    std::size_t all_groups = 0;
    for (std::size_t level = 0; level < level_count; ++level) {
        std::vector<const Stage*> members;
        std::size_t groups = 0;
        for (std::size_t i = 0; i < stages.size(); ++i) {
            if (levels[i] == level) {
                members.push_back(&stages[i]);
                groups += divide_up(stages[i].launch->demands().items, group);
            }
        }
        writer.add_level(members);
        widest_level = std::max(widest_level, groups);
        all_groups += groups;
    }

    const bool uses_tickets = runs_ptx(device) && widest_level > 1;
    const std::size_t resident = device.info().compute_units * items_for_each_unit / group;
    const auto most_argument_bytes = query<std::size_t>(
        "clGetDeviceInfo", clGetDeviceInfo, device.info().id, CL_DEVICE_MAX_PARAMETER_SIZE);
    if (writer.kinds() > most_kinds || writer.argument_bytes() > most_argument_bytes ||
        group * shared_per_item >= most_shared_bytes ||
        all_groups > (uses_tickets ? resident : most_groups_for_one) * stages.size()) {
        return std::nullopt;
    }

    const std::size_t shared_bytes = group * shared_per_item;
    Defines defines;
    defines.add("PASS_GROUP", static_cast<long long>(group))
        .add("PASS_SHARED_BYTES", static_cast<long long>(shared_bytes))
        .add("USES_TICKETS", uses_tickets ? 1 : 0)
        .add("FENCE", runs_hopper_ptx(device) ? "\"fence.acq_rel.gpu;\"" : "\"membar.gl;\"")
        .add(macros_cl)
        .add(progress_cl);
    writer.write(defines);

    PassKernel result;
    result.kernel_ = &device.kernel(passes_cl, "passes", defines);
    // While one level runs, the groups of the next take their tickets.
    result.range_ = Range::groups(uses_tickets ? std::min(2 * widest_level, resident) : 1, group);
    if (!groups_fit(*result.kernel_, result.range_)) {
        return std::nullopt;
    }
    result.most_passes_ = std::max<std::size_t>(levels_in_launch / level_count, 1);
    result.arguments_ = writer.take_arguments();
    return result;
}

void PassKernel::run(Device& device, std::span<const cl_mem> buffers, std::size_t passes,
                     std::int64_t counter, std::int64_t step) const {
    const Block progress = device.allocate(progress_bytes);
    const cl_uint zero = 0;
    device.fill(progress.buffer(), 0, progress_bytes, &zero, sizeof(zero));
    std::vector<KernelArg> arguments(buffers.begin(), buffers.end());
    arguments.insert(arguments.end(), arguments_.begin(), arguments_.end());
    arguments.insert(arguments.end(),
                     {progress.buffer(), static_cast<cl_uint>(passes), counter, step});
    device.launch(*kernel_, range_, arguments);
}

}  // namespace pinion
