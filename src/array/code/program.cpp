#include "array/code/program.hpp"

#include <algorithm>

namespace pinion {

StepId Program::add(Step step) {
    for (const StepId operand : step.operands) {
        if (operand != no_step) {
            step.phase = std::max(step.phase, static_cast<std::uint8_t>(phase_after(operand)));
        }
    }
    steps.push_back(step);
    return static_cast<StepId>(steps.size() - 1);
}

StepId Program::add(const Stream& stream, StepId operand) {
    streams.push_back(stream);
    return add({stream.use,
                stream.type,
                static_cast<std::uint16_t>(streams.size() - 1),
                {operand, no_step, no_step}});
}

StepId Program::add_fold(const Operation& operation, const Scalar& identity, StepId operand) {
    constants.push_back({identity});
    return add({Step::Form::fold,
                identity.type(),
                static_cast<std::uint16_t>(constants.size() - 1),
                {operand, no_step, no_step},
                &operation});
}

std::size_t Program::phase_after(StepId step) const {
    return steps[step].phase + (steps[step].form == Step::Form::fold ? 1U : 0U);
}

std::size_t Program::phases() const {
    std::size_t last = 0;
    for (const Step& step : steps) {
        if (step.form == Step::Form::fold || step.form == Step::Form::store) {
            last = std::max<std::size_t>(last, step.phase);
        }
    }
    return last + 1;
}

std::size_t Program::count(Step::Form form) const {
    const auto has_form = [&](const Step& step) { return step.form == form; };
    return static_cast<std::size_t>(std::count_if(steps.begin(), steps.end(), has_form));
}

std::size_t Program::length() const {
    const auto is_work = [](const Step& step) {
        return step.form != Step::Form::inside && step.form != Step::Form::choose &&
               step.form != Step::Form::fold && step.form != Step::Form::store_row;
    };
    return static_cast<std::size_t>(std::count_if(steps.begin(), steps.end(), is_work));
}

std::int64_t Program::rows() const {
    return row_layout().highest() + 1;
}

Layout Program::row_layout() const {
    Layout layout{shape, Strides::filled(shape.size(), 0), 0};
    std::int64_t stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        if (!folded.contains(static_cast<std::int64_t>(axis))) {
            layout.strides[axis] = stride;
            stride *= shape[axis];
        }
    }
    return layout;
}

bool Program::is_long() const {
    // Launches are rounded up, to tiles at most twice the size in each direction.
    constexpr std::int64_t most_elements = std::int64_t{1} << 29;
    constexpr std::int64_t most_positions = (std::int64_t{1} << 31) - 1;
    // Where a stream leaves its array, the lanes past the end of a row count too.
    constexpr std::int64_t farthest_stray = std::int64_t{1} << 29;
    const auto is_far = [](const Stream& stream) {
        const std::int64_t reach = std::max(-stream.layout.lowest(), stream.layout.highest());
        const bool may_stray = stream.use == Step::Form::inside || stream.strays();
        return std::max(stream.limit, reach) > (may_stray ? farthest_stray : most_positions);
    };
    return shape.product() > most_elements || std::any_of(streams.begin(), streams.end(), is_far);
}

}  // namespace pinion
