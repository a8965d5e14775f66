#pragma once

// The graph of deferred arrays, flattened into the steps that a kernel takes for one element.

#include <vector>

#include "array/graph/node.hpp"
#include "base/arena.hpp"

namespace pinion {

/// Whether every element is one value that the host has, so that it can be a kernel argument.
inline bool is_constant(const Array& array) {
    return array.storage().is_on_host() && array.layout().is_uniform();
}

struct Step {
    enum class Form : std::uint8_t { load, position, constant, gather, cast, operation, store };

    Form form;
    DType type;
    /// The stream of a load, position or store; the constant; or the table of a gather.
    std::uint16_t source = 0;
    /// Earlier steps.
    std::array<std::uint16_t, max_arity> operands{};
    const Operation* operation = nullptr;
};

/// An array that the kernel walks, with the program's shape.
struct Stream {
    /// A load, position or store.
    Step::Form use;
    Array array;
    /// Whether the store ends the deferral of its storage.
    bool resolves = false;

    bool is_memory() const { return use != Step::Form::position; }
};

class Program {
public:
    explicit Program(const Shape& shape);

    /// Adds the steps that give the elements of `array`, and gives the last. What cannot be
    /// computed along the way is computed now, by a kernel of its own.
    std::uint16_t add(const Array& array);

    /// Adds the steps that compute and keep a deferred storage, which `whole` views entirely.
    void add_output(const Array& whole);

    void add_store(const Array& target, std::uint16_t step);

    /// Also keeps the wanted arrays that are computed along the way, while there is room.
    void keep_wanted();

    const Shape& shape() const { return shape_; }
    const std::pmr::vector<Step>& steps() const { return steps_; }
    const std::pmr::vector<Stream>& streams() const { return streams_; }
    const std::pmr::vector<Scalar>& constants() const { return constants_; }
    const std::pmr::vector<Array>& tables() const { return tables_; }
    Complexity complexity() const;

    /// Visits every reference that the program holds.
    template <class Visit>
    void for_each_array(const Visit& visit) const {
        for (const Stream& stream : streams_) {
            visit(stream.array);
        }
        for (const Known& known : known_) {
            visit(known.array);
        }
        for (const Array& table : tables_) {
            visit(table);
        }
    }

private:
    struct Known {
        Array array;
        std::uint16_t step;
    };

    std::uint16_t add_new(const Array& array);
    std::optional<std::uint16_t> add_inline(const Array& array, const Node& node);
    std::uint16_t add_stream(Step::Form use, const Array& array, std::uint16_t operand = 0);
    std::uint16_t push(const Step& step);
    void keep(const Array& whole, std::uint16_t step);

    Shape shape_;
    Arena<10240> arena_;
    std::pmr::vector<Step> steps_{arena_.get()};
    std::pmr::vector<Stream> streams_{arena_.get()};
    std::pmr::vector<Scalar> constants_{arena_.get()};
    std::pmr::vector<Array> tables_{arena_.get()};
    std::pmr::vector<Known> known_{arena_.get()};
};

}  // namespace pinion
