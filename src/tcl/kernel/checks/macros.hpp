#pragma once

// Expands a kernel's macros, so that none hides an access from the checks.

#include <map>

#include "tcl/kernel/checks/tokens.hpp"

namespace pinion::tcl::opencl {

/// Only the device's compiler can decide an `#if`. So every directive stays in the code, as one
/// token, and a macro that is defined under a condition is left for the compiler to expand.
class Macros {
public:
    /// The definitions among the tokens hold for later calls too.
    std::vector<Token> expand(Tokens tokens);

    /// Whether the compiler will see names that `expand` did not give.
    bool hides_code() const { return hides_code_; }

private:
    struct Macro {
        std::vector<Token> definition;
        bool takes_arguments = false;
        bool is_variadic = false;
        std::vector<std::string> parameters;
        std::vector<Token> body;
    };

    Token obey(Tokens directive);
    void leave_to_compiler(const Macro& macro);
    static Macro parse_macro(Tokens definition);

    const Macro* invoked_by(Tokens tokens) const;
    void append_expanded(Tokens tokens, std::vector<Token>& output);
    std::vector<Token> substitute(const Macro& macro, Tokens arguments);

    std::map<std::string, Macro> macros_;
    std::size_t open_conditions_ = 0;
    std::size_t depth_ = 0;
    std::size_t tokens_made_ = 0;
    bool hides_code_ = false;
};

}  // namespace pinion::tcl::opencl
