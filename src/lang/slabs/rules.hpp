#pragma once

// The rules say what each function makes of a slab. A function that has none needs the whole array.

#include "lang/slabs/call.hpp"

namespace pinion::slabs {

/// Runs the call and notes the cut of its result, or refuses it.
using Follow = Value (*)(Call& call);

struct Rule {
    Follow follow;
    /// The functions and operators that follow it, with a space between them.
    std::string_view names;
};

std::span<const Rule> array_rules();
std::span<const Rule> image_rules();

/// The cut of elementwise work on those arguments; absent ones do not count.
Cut elementwise_cut(Call& call, std::span<const Value* const> operands);

/// Refuses work along `axes`, of `rank`, if the cut axis is among them. Gives them from 0.
Axes check_across(const Call& call, const Cut& cut, const Axes& axes, std::size_t rank);

/// Notes and gives a part without its axes of extent 1. The cut axis stays, however short it is.
Array squeezed(Tracker& tracker, std::string_view operation, Array part, Cut cut);

/// The cut of `array[indices]`, where the array has the cut `base`.
Cut cut_of_selection(Tracker& tracker, const Array& array, const Cut& base,
                     std::span<const Index> indices);

}  // namespace pinion::slabs
