#pragma once

#include "lang/parse/syntax.hpp"

namespace pinion {

/// Throws `PINION SYNTAX line column`, or `PINION LIMIT DEPTH`.
Ref<Script> parse(std::string_view source, Scope scope, const Dialect& dialect,
                  const FunctionTable& functions, MakeText make_text);

}  // namespace pinion
