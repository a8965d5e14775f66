#include "array/machine/work.hpp"

namespace pinion::routine {
namespace {

struct OpenLoop {
    Label end;
    /// How often its body runs, and how often that of the script's innermost loop does.
    double runs;
    double statement_runs;
};

}  // namespace

Work estimate_work(const Routine& routine, const Facts& facts) {
    using Form = Instruction::Form;
    Work work;
    work.single_accesses.resize(routine.buffers.size());
    work.is_swept.resize(routine.buffers.size());
    std::vector<OpenLoop> loops{{none, 1, 1}};
    bool is_in_sweep = false;
    double lanes = 0;
    for (std::size_t i = 0; i < routine.body.size(); ++i) {
        const Instruction& instruction = routine.body[i];
        const OpenLoop loop = loops.back();
        const double count = facts.instructions[i].usual_count;
        const double runs = facts.instructions[i].is_reached ? loop.runs : 0;
        const auto is_moving = [&] {
            const bool is_in_rows = loop.runs != loop.statement_runs;
            return !is_in_rows && !routine.is_invariant(instruction.operands[0]);
        };
        if (instruction.form == Form::loop || instruction.form == Form::rows) {
            const bool is_scripts = instruction.form == Form::loop;
            loops.push_back({instruction.subject, runs * count,
                             is_scripts ? runs * count : loop.statement_runs});
        } else if (instruction.form == Form::label && instruction.subject == loop.end) {
            loops.pop_back();
        } else if (instruction.form == Form::sweep) {
            is_in_sweep = true;
            lanes = runs * count;
            work.array_statements += std::min(runs, loop.statement_runs);
            work.sweeps += runs;
            work.lanes += lanes;
            work.has_moving_sweep = work.has_moving_sweep || is_moving();
        } else if (instruction.form == Form::end_sweep) {
            is_in_sweep = false;
        } else if (is_in_sweep) {
            work.lane_steps += lanes;
            if (instruction.is_access() &&
                routine.buffers[instruction.subject].role != Buffer::Role::scratch) {
                work.is_swept[instruction.subject] = true;
                work.has_moving_sweep = work.has_moving_sweep || is_moving();
            }
        } else {
            work.instructions += runs;
            if (instruction.is_access()) {
                work.single_accesses[instruction.subject] += runs;
            }
        }
    }
    return work;
}

std::int64_t weigh(const Work& work, std::int64_t runs) {
    constexpr double steps_per_element = 4;
    constexpr double steps_per_sweep = 20;
    const double steps = work.instructions + work.lane_steps + steps_per_sweep * work.sweeps;
    const double elements = std::max(steps / steps_per_element, 1.0) * static_cast<double>(runs);
    return static_cast<std::int64_t>(std::min(elements, 0x1p40));
}

}  // namespace pinion::routine
