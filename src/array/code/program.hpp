#pragma once

// What one kernel does for each element of its shape, as a list of steps.

#include <vector>

#include "array/graph/graph.hpp"

namespace pinion {

using StepId = std::uint16_t;
inline constexpr StepId no_step = 0xFFFF;

struct Step {
    enum class Form : std::uint8_t {
        /// These two give the element of a stream, or its position.
        load,
        position,
        constant,
        /// The element of a table at the operand's offset.
        gather,
        cast,
        operation,
        /// The first operand, after the arguments that the second has, if there is one.
        argument,
        /// `function` of those arguments, and the result of such a call that `source` counts.
        call,
        result,
        /// Whether a stream's position is from 0 to below its limit, and the operand, if any,
        /// holds.
        inside,
        /// The second operand where the first, an `inside`, holds; and the third elsewhere.
        choose,
        /// Combines the operand over a row, starting from a constant. Later phases read the total.
        fold,
        /// These two write the operand to a stream: for each element, and once for each row.
        store,
        store_row,
    };

    Form form;
    DType type;
    /// The stream, constant or table.
    std::uint16_t source = 0;
    /// Earlier steps, and then `no_step`.
    std::array<StepId, max_arity> operands{no_step, no_step, no_step};
    const Operation* operation = nullptr;
    /// How many folds, one after another, its operands wait for.
    std::uint8_t phase = 0;
    const routine::FusedFunction* function = nullptr;
};

/// A position for each element of the program's shape.
struct Stream {
    /// The form of the step that uses it.
    Step::Form use;
    DType type;
    /// The array that a load or a store reaches.
    VertexId vertex;
    Layout layout;
    /// The number of elements in that array, or the limit of an `inside`.
    std::int64_t limit;

    bool is_store() const { return use == Step::Form::store || use == Step::Form::store_row; }
    bool is_memory() const { return use == Step::Form::load || is_store(); }

    /// Whether a load leaves its array. It does so only for elements that a `choose` passes over.
    bool strays() const {
        return use == Step::Form::load && (layout.lowest() < 0 || layout.highest() >= limit);
    }
};

/// A number that the kernel gets as an argument: an element of a vertex, or else `value` itself.
struct Constant {
    Scalar value;
    VertexId vertex = no_vertex;
    std::int64_t position = 0;
};

/// An array that a gather reads.
struct Table {
    DType type;
    VertexId vertex;
    std::int64_t offset;
    std::int64_t count;
};

/// The elements that differ only along the `folded` axes are a row. A kernel with folds sweeps each
/// row once for each phase, and then closes it with the `store_row` steps.
struct Program {
    Shape shape;
    Axes folded;
    std::vector<Step> steps;
    std::vector<Stream> streams;
    std::vector<Constant> constants;
    std::vector<Table> tables;

    /// Adds a step, and works out its phase.
    StepId add(Step step);
    StepId add(const Stream& stream, StepId operand = no_step);
    StepId add_fold(const Operation& operation, const Scalar& identity, StepId operand);

    /// The first phase in which a step's value is known.
    std::size_t phase_after(StepId step) const;
    /// The number of sweeps. Elements are stored in the last.
    std::size_t phases() const;
    std::size_t count(Step::Form form) const;
    /// The number of steps that move or compute an element, as a measure of the work for each.
    std::size_t length() const;

    /// The number of rows, and the layout that gives each element the number of its row.
    std::int64_t rows() const;
    Layout row_layout() const;

    /// Whether some count or position needs 64 bits.
    bool is_long() const;

    /// Visits each vertex that it reads, perhaps more than once.
    template <class Visit>
    void for_each_input(const Visit& visit) const {
        for (const Stream& stream : streams) {
            if (stream.use == Step::Form::load) {
                visit(stream.vertex);
            }
        }
        for (const Table& table : tables) {
            visit(table.vertex);
        }
        for (const Constant& constant : constants) {
            if (constant.vertex != no_vertex) {
                visit(constant.vertex);
            }
        }
    }
};

}  // namespace pinion
