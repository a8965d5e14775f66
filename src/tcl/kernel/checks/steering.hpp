#pragma once

// Finds what steers a kernel: the values that reach an index, or a decision of what to run.
//
// If no array's contents do, then two launches with the same sizes and numbers use the same
// indices. The analysis goes by names alone, without scopes or order, so it errs toward "steers".

#include <map>
#include <optional>
#include <set>

#include "tcl/kernel/checks/tokens.hpp"

namespace pinion::tcl::opencl {

class Steering {
public:
    /// The expression is an index or a condition.
    void add_steering(Tokens expression);

    /// The value of `name` may come from the expression, or from another name.
    void add_source(const std::string& name, Tokens expression);
    void add_source(const std::string& name, const std::string& source);

    /// `name` is a pointer, or one points to it, or it starts with whatever was in its memory.
    void add_memory(const std::string& name) { memory_.insert(name); }

    /// Notes the assignments in a whole expression, and its decisions by `?`, `&&` and `||`.
    void add_effects(Tokens expression);

    /// The names that steer; or nothing, if memory is among them.
    std::optional<std::set<std::string>> names() const;

private:
    bool has_effect(Tokens expression) const;

    std::set<std::string> steering_;
    std::set<std::string> memory_;
    std::map<std::string, std::set<std::string>> sources_;
};

}  // namespace pinion::tcl::opencl
