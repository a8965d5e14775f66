#pragma once

#include <limits>
#include <optional>

#include "lang/run/value.hpp"

namespace pinion {

struct CounterRange {
    std::int64_t least = std::numeric_limits<std::int64_t>::min();
    std::int64_t greatest = std::numeric_limits<std::int64_t>::max();
};

/// A loop's counter in a pass that is being recorded. It is a pending number, so whatever kernels
/// make of it holds for any value of one input; and should the host read it, that shows.
class SymbolicCounter {
public:
    /// While it lives, it is in `active`.
    SymbolicCounter(std::int64_t value, SymbolicCounter*& active);
    SymbolicCounter(const SymbolicCounter&) = delete;
    SymbolicCounter& operator=(const SymbolicCounter&) = delete;
    ~SymbolicCounter() { active_ = outer_; }

    const Array& number() const { return number_; }
    Storage& input() const { return input_.storage(); }

    /// Whether `array` is that number, and nothing has read it.
    bool is_unread(const Array& array) const;

    /// The values for which the subscripts that it has served are in range.
    const CounterRange& range() const { return range_; }

    /// For a subscript of `vector` that is the counter plus or minus a number, and in range: the
    /// element, and the mask that selects it. Neither reads the counter.
    std::optional<Array> element_at(const Array& vector, const Value& subscript);
    std::optional<Array> mask_for(const Array& vector, const Value& subscript);

private:
    std::optional<std::int64_t> offset_in(const Array& position) const;
    const Array* position_in(const Array& vector, const Value& subscript);

    Array input_;
    Array number_;
    CounterRange range_;
    SymbolicCounter*& active_;
    SymbolicCounter* outer_;
};

}  // namespace pinion
