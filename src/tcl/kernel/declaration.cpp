#include "tcl/kernel/declaration.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "tcl/kernel/checks/tokens.hpp"

namespace pinion::tcl::opencl {
namespace {

[[noreturn]] void refuse(Tokens tokens, std::string_view cause) {
    throw Error({"SYNTAX"}, "bad parameter {}: {}", quote(spelling_of(tokens)), cause);
}

/// What the words before a parameter's name say.
struct ParameterWords {
    std::string_view space = "private";
    std::string_view type;
    bool is_unsigned = false;
    bool is_const = false;
    std::size_t stars = 0;

    /// Gives false for a token that has no place here.
    bool take(std::string_view token) {
        const std::string_view word = token.substr(token.starts_with("__") ? 2 : 0);
        if (word == "global" || word == "constant" || word == "local" || word == "private") {
            space = word;
        } else if (word == "const") {
            // After the star it fixes the pointer, not the elements.
            is_const = is_const || stars == 0;
        } else if (word == "unsigned") {
            is_unsigned = true;
        } else if (word == "*") {
            ++stars;
        } else if (word == "restrict" || word == "restrict__" || word == "volatile" ||
                   word == "signed") {
            return true;
        } else if (type.empty() && stars == 0) {
            type = token;
        } else {
            return word == "int" && (type == "long" || type == "short");
        }
        return true;
    }

    std::string type_name() const {
        return is_unsigned ? fmt::format("u{}", type.empty() ? "int" : type) : std::string(type);
    }
};

DeclaredParameter parse_parameter(Tokens tokens) {
    using Role = DeclaredParameter::Role;
    ParameterWords specifiers;
    const bool is_well_formed =
        tokens.size() >= 2 && is_identifier(tokens.back().text) &&
        std::all_of(tokens.begin(), tokens.end() - 1,
                    [&](const Token& token) { return specifiers.take(token.text); });
    if (!is_well_formed || specifiers.stars > 1) {
        refuse(tokens, "expected a type and a name, as in \"float a\" or \"global float *x\"");
    }
    const std::optional<ElementType> type = find_builtin_type(specifiers.type_name());
    if (!type || type->is_half) {
        refuse(tokens, "its type must be an integer type, float or double, or a vector of one");
    }
    const bool is_pointer = specifiers.stars == 1;
    if (is_pointer == (specifiers.space == "private")) {
        refuse(tokens, "a pointer must be global, constant or local, and only a pointer may be");
    }
    Role role = Role::value;
    if (specifiers.space == "local") {
        role = Role::local;
    } else if (is_pointer) {
        role = specifiers.is_const || specifiers.space == "constant" ? Role::input : Role::output;
    }
    return {tokens.back().text, *type, role};
}

}  // namespace

std::vector<DeclaredParameter> parse_parameters(std::string_view text) {
    const std::vector<Token> tokens = tokens_of(text);
    std::vector<DeclaredParameter> parameters;
    if (tokens.empty()) {
        return parameters;
    }
    for (auto start = tokens.begin();;) {
        const auto end = std::find(start, tokens.end(), ",");
        parameters.push_back(parse_parameter({start, end}));
        if (end == tokens.end()) {
            return parameters;
        }
        start = end + 1;
    }
}

}  // namespace pinion::tcl::opencl
