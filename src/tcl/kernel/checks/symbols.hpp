#pragma once

// What the declarations of OpenCL C say, and what each name means where it is used.

#include <map>

#include "tcl/kernel/checks/tokens.hpp"

namespace pinion::tcl::opencl {

/// The words before the first declared name or star.
struct Specifiers {
    Tokens tokens;
    std::string space = "private";
    /// The type without qualifiers, such as "unsigned int".
    std::string base;
    bool is_typedef = false;
    bool is_volatile = false;

    /// Removes them from the front of `tokens`.
    static Specifiers take_from(Tokens& tokens);

    /// Whether it is a built-in scalar or vector that belongs to one work-item.
    bool is_private_number() const;

    /// The type as a cast to a pointer needs it, less the star.
    std::string pointee() const { return (is_volatile ? "volatile " : "") + space + ' ' + base; }
};

/// One of the things that a declaration declares, as `*p = x` or `tile[4][4]`.
struct Declarator {
    /// All before the "=".
    Tokens tokens;
    /// Empty in a cast, and perhaps in a prototype.
    std::string name;
    bool is_pointer = false;
    std::size_t rank = 0;
    Tokens initializer;

    static Declarator of(Tokens tokens);
};

struct Symbol {
    enum class Kind : std::uint8_t { variable, pointer, function, type };

    Kind kind = Kind::variable;
    /// Of a variable, or of what a pointer points to.
    Specifiers type;
    /// How many axes a variable has.
    std::size_t rank = 0;
    std::vector<Symbol> parameters;
};

class Symbols {
public:
    Symbols() { open_scope(); }

    void open_scope() { scopes_.emplace_back(); }
    void close_scope() { scopes_.pop_back(); }

    void add(const std::string& name, Symbol symbol) { scopes_.back()[name] = std::move(symbol); }

    /// Null unless the name is now of that kind.
    const Symbol* find(const Token& name, Symbol::Kind kind) const;

    bool starts_declaration(Tokens tokens) const;
    /// Whether the tokens start with a type in parentheses.
    bool starts_cast(Tokens tokens) const;

    /// The length of the first operand, with its prefixes, casts and suffixes.
    std::size_t operand_length(Tokens tokens) const;

private:
    const Symbol* find(const Token& name) const;
    bool starts_type(const Token& token) const;

    std::vector<std::map<std::string, Symbol>> scopes_;
};

}  // namespace pinion::tcl::opencl
