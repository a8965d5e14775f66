#pragma once

// Functions as arguments of other functions. A script gives one by its name, with or without
// quotes.

#include <optional>
#include <string>

#include "lang/run/value.hpp"

namespace pinion {

class Caller;

/// A vproc, a proc or one of Pinion's functions. It is valid during the call that was given it.
class Callable {
public:
    Callable(std::string name, Caller& caller) : name_(std::move(name)), caller_(&caller) {}

    const std::string& name() const { return name_; }
    Caller& caller() const { return *caller_; }

    /// The work of a closed vproc stays deferred, and so fuses with the work around it.
    Value operator()(List arguments) const;

private:
    std::string name_;
    Caller* caller_;
};

/// An argument that is either, such as a matrix or a function that multiplies by one.
struct ValueOrCallable {
    Value value;
    /// Set if the value is one word that is not a number.
    std::optional<Callable> function;
    /// Whoever gave it, so that long work on either can let Tcl interrupt.
    Caller* caller;
};

/// Whether the value is one word that is not a number. It makes no text of an array or a list.
bool is_name(const Value& value);

}  // namespace pinion
