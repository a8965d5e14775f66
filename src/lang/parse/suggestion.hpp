#pragma once

// What a script may have meant, where it is written as in NumPy or MATLAB, or misspelt.

#include <optional>
#include <string>

#include "base/error.hpp"
#include "lang/functions/function_table.hpp"

namespace pinion {

/// What to write for a call of `name`, which is no function; empty if nothing is near.
std::string suggest_function(const FunctionTable& functions, std::string_view name);

/// The same for a name that another language has, and Tcl may have too; else empty.
std::string_view translate_function(std::string_view name);

/// The same for the operator or word that `text` starts with.
std::string_view translate_syntax(std::string_view text);

/// An error from that line of a script, with what to write if a power may be its cause.
Error with_hint(const Error& error, std::string_view source, std::size_t line);

/// A name that means something while no variable has it.
struct KnownName {
    std::string_view name;
    /// Its value; or else what to write in its place.
    std::optional<double> value;
    std::string_view hint;
};

/// Null for any other name.
const KnownName* find_known_name(std::string_view name);

}  // namespace pinion
