#pragma once

#include <vector>

#include "array/device/spelling.hpp"
#include "runtime/kernel.hpp"

namespace pinion {

/// Adds to a kernel the files of helpers that its generated code calls. source.hpp lists the macros
/// that they get.
class Helpers {
public:
    /// Their names end in `suffix`, and their vectors have `width` lanes.
    Helpers(Defines& defines, std::size_t width, std::string suffix)
        : defines_(defines), width_(width), suffix_(std::move(suffix)) {}

    /// What the names of the helpers for a type end in.
    std::string ending(DType type) const { return std::string(name_of(type)) + suffix_; }

    void include(const KernelSource& helpers, DType type, std::string_view ending);
    void include_once(const KernelSource& helpers, DType type);

    /// As `spell_operation`.
    std::string call(const Operation& operation, DType type, std::size_t width,
                     std::span<const std::string> operands);

private:
    Defines& defines_;
    std::size_t width_;
    std::string suffix_;
    std::vector<std::pair<std::string_view, DType>> included_;
};

}  // namespace pinion
