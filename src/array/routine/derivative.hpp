#pragma once

// Exact derivatives of a routine's code, by the chain rule.

#include "array/routine/builder.hpp"

namespace pinion::routine {

/// Adds to the instructions from `start` on, so that they also compute the slope of `output` along
/// each of `inputs`, and gives the registers of those. All are float64, and the inputs are set
/// before `start`. A step that has no finite slope, as `sqrt` at 0, counts as flat there.
///
/// Throws `PINION PARALLEL UNSUPPORTED` if the way from an input leads through another inexact
/// type, or through a fold other than a sum.
std::vector<Register> differentiate(Builder& builder, std::size_t start,
                                    std::span<const Register> inputs, Register output);

}  // namespace pinion::routine
