#include "array/code/program.hpp"

#include <algorithm>
#include <cstdlib>

#include "array/core/loops.hpp"
#include "array/core/placement.hpp"

namespace pinion {
namespace {

// A node's operand as seen through a view of the node's elements. Each axis of the view must run
// along one of the operand's evenly spaced runs, and stay inside it.
std::optional<Layout> compose(const Layout& operand, const Layout& view) {
    const Loops runs = merge_axes(operand.shape, all_axes(operand.rank()), std::array{&operand});
    const Strides spacing = Layout::row_major(runs.extents).strides;
    Layout result{view.shape, Strides::filled(view.rank(), 0), operand.offset};
    Dims lowest;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        lowest.push_back(view.offset / spacing[run] % runs.extents[run]);
        result.offset += lowest[run] * runs.stride(operand, run);
    }
    Dims highest = lowest;
    for (std::size_t axis = 0; axis < view.rank(); ++axis) {
        const std::int64_t stride = view.strides[axis];
        if (view.shape[axis] == 1 || stride == 0) {
            continue;
        }
        std::size_t run = 0;
        while (spacing[run] > std::abs(stride)) {
            ++run;
        }
        const std::int64_t step = stride / spacing[run];
        (step < 0 ? lowest : highest)[run] += step * (view.shape[axis] - 1);
        if (stride % spacing[run] != 0 || lowest[run] < 0 || highest[run] >= runs.extents[run]) {
            return std::nullopt;
        }
        result.strides[axis] = step * runs.stride(operand, run);
    }
    return result;
}

// Whether the view has each element of its storage once.
bool covers_storage(const Array& array) {
    return array.size() == array.storage().count() && !array.layout().is_stretched();
}

template <class T>
std::uint16_t append(std::pmr::vector<T>& list, const T& item) {
    list.push_back(item);
    return static_cast<std::uint16_t>(list.size() - 1);
}

}  // namespace

Program::Program(const Shape& shape) : shape_(shape) {
    constexpr std::size_t usual_steps = 16;
    steps_.reserve(usual_steps);
    known_.reserve(usual_steps);
    streams_.reserve(usual_steps / 2);
}

std::uint16_t Program::add(const Array& array) {
    for (const Known& known : known_) {
        if (&known.array.storage() == &array.storage() &&
            known.array.layout().same_as(array.layout())) {
            return known.step;
        }
    }
    const std::uint16_t step = add_new(array);
    known_.push_back({array, step});
    return step;
}

std::uint16_t Program::add_new(const Array& array) {
    if (const Node* node = array.storage().node()) {
        // Through a slice or a stretch, elements would be computed more than once.
        if ((node->is_formula || covers_storage(array)) && !node->is_stranded()) {
            if (const std::optional<std::uint16_t> step = add_inline(array, *node)) {
                return *step;
            }
        }
        const Reason reason("a later step reads its result sliced, stretched or reshaped");
        evaluate(array);
    }
    if (is_constant(array)) {
        return push({Step::Form::constant, array.type(), append(constants_, array.item())});
    }
    return add_stream(Step::Form::load, array);
}

std::optional<std::uint16_t> Program::add_inline(const Array& array, const Node& node) {
    if (node.form == Node::Form::position) {
        return add_stream(Step::Form::position, array);
    }
    const bool gathers = node.form == Node::Form::gather;
    const std::size_t count = gathers ? 1 : node.operands.size();
    const bool is_plain = array.shape() == node.shape && array.is_dense();
    std::vector<Array> viewed;
    for (std::size_t i = 0; i < count && !is_plain; ++i) {
        const std::optional<Layout> layout = compose(node.operands[i].layout(), array.layout());
        if (!layout) {
            return std::nullopt;
        }
        viewed.push_back(node.operands[i].view(*layout));
    }

    Step step{node.operation != nullptr ? Step::Form::operation : Step::Form::cast, array.type()};
    step.operation = node.operation;
    for (std::size_t i = 0; i < count; ++i) {
        step.operands[i] = add(is_plain ? node.operands[i] : viewed[i]);
    }
    if (gathers) {
        step.form = Step::Form::gather;
        step.source = append(tables_, node.operands[1]);
    } else if (step.form == Step::Form::cast && steps_[step.operands[0]].type == step.type) {
        return step.operands[0];
    }
    return push(step);
}

std::uint16_t Program::add_stream(Step::Form use, const Array& array, std::uint16_t operand) {
    return push({use, array.type(), append(streams_, Stream{use, array}), {operand}});
}

std::uint16_t Program::push(const Step& step) {
    return append(steps_, step);
}

void Program::add_output(const Array& whole) {
    keep(whole, add(whole));
}

void Program::add_store(const Array& target, std::uint16_t step) {
    add_stream(Step::Form::store, target, step);
}

void Program::keep(const Array& whole, std::uint16_t step) {
    const auto keeps_it = [&](const Stream& stream) {
        return stream.resolves && &stream.array.storage() == &whole.storage();
    };
    if (whole.is_deferred() && std::none_of(streams_.begin(), streams_.end(), keeps_it)) {
        add_store(whole, step);
        streams_.back().resolves = true;
    }
}

void Program::keep_wanted() {
    for (const Known& known : known_) {
        if (known.array.storage().is_wanted() && covers_storage(known.array)) {
            Complexity with_store = complexity();
            ++with_store.streams;
            if (with_store.fits_one_kernel(shape_.size())) {
                keep(known.array, known.step);
            }
        }
    }
}

Complexity Program::complexity() const {
    const std::size_t inputs = streams_.size() + constants_.size();
    return {streams_.size() + tables_.size(), constants_.size(),
            std::max(steps_.size(), known_.size()) - inputs};
}

}  // namespace pinion
