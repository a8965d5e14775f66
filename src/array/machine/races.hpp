#pragma once

#include <optional>

#include "array/machine/facts.hpp"

namespace pinion::routine {

/// A write, and another touch that may reach the same element in another pass. They may be one.
struct Race {
    const Touch& write;
    const Touch& other;
};

/// Nothing if it is proved that no pass reads or writes an element that another writes.
std::optional<Race> find_race(const Routine& routine, const Facts& facts);

}  // namespace pinion::routine
