#pragma once

// Rewrites expressions, so that each access to memory goes through a check of bounds.cl.

#include "tcl/kernel/checks/steering.hpp"
#include "tcl/kernel/checks/symbols.hpp"

namespace pinion::tcl::opencl {

/// Each function gives new code for its tokens, or refuses a form that it cannot check.
class Accesses {
public:
    Accesses(const Symbols& symbols, Steering& steering) : symbols_(symbols), steering_(steering) {}

    /// An expression that is no part of another.
    std::string whole_expression(Tokens tokens);

    /// A whole expression that gives a pointer to `type` its value.
    std::string whole_pointer(Tokens tokens, const Specifiers& type);

    /// A pointer to the array of that name, which is at `start` and has so many `bytes`.
    std::string pointer_to(const std::string& name, const Specifiers& type, std::string_view start,
                           std::string_view bytes);

    /// The arrays' names. A failure gives one's place here, counted from 1.
    const std::vector<std::string>& arrays() const { return arrays_; }

    /// Whether some access needs spare memory in the address space.
    bool needs_spare(const std::string& space) const { return spaces_.contains(space); }

private:
    struct Pointer {
        /// Gives the struct of bounds.cl.
        std::string code;
        Specifiers type;
    };

    std::string expression(Tokens tokens);
    std::string pointer_assignment(Tokens tokens);
    std::string operand(Tokens tokens);
    std::string chain(Tokens tokens);
    std::string suffixes(std::string code, std::string specimen, const std::string& name,
                         Tokens tokens);
    std::string call(const Token& name, Tokens list);
    std::string index(Tokens tokens);
    std::string address(const Pointer& pointer, std::string_view index = "0", int count = 1);

    Pointer pointer(Tokens tokens);
    Pointer chosen_pointer(Tokens tokens);
    Pointer pointer_operand(Tokens tokens);
    Pointer address_of(Tokens tokens);
    Pointer into_variable(Tokens tokens, std::size_t axes_left);
    static Pointer moved(Pointer pointer, std::string_view distance);
    static Pointer converted(Pointer pointer, const Specifiers& type, Tokens tokens);

    std::size_t number_of(const std::string& array);

    const Symbols& symbols_;
    Steering& steering_;
    std::vector<std::string> arrays_;
    std::set<std::string> spaces_;
};

/// The name under which `Steering` knows an argument of a function.
std::string argument_name(const std::string& function, std::size_t index);

}  // namespace pinion::tcl::opencl
