#pragma once

#include "lang/parse/symbols.hpp"
#include "lang/parse/syntax.hpp"

namespace pinion {

/// Whose variables a script uses: those of the caller of `vexpr`, or the locals of a `vproc`.
enum class Scope : std::uint8_t { caller, procedure };

/// Throws `PINION SYNTAX line column`, or `PINION LIMIT DEPTH`.
Ref<Script> parse(std::string_view source, Scope scope, const Dialect& dialect,
                  const FunctionTable& functions, MakeText make_text);

}  // namespace pinion
