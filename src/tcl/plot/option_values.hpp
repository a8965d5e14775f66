#pragma once

// Options as a script gave them. They are kept, so that `cget` can give them back, and so that
// changing some leaves the others.

#include <map>
#include <optional>

#include "array/core/array.hpp"
#include "lang/functions/function.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

class OptionValues {
public:
    /// The names, with their dashes, and their defaults.
    OptionValues(std::initializer_list<std::pair<std::string_view, std::string_view>> defaults);

    bool has(std::string_view name) const { return values_.contains(name); }
    void set(std::string_view name, const Obj& value) { values_.find(name)->second = value; }
    const std::map<std::string_view, Obj>& all() const { return values_; }

    /// The option must be one of these.
    Tcl_Obj* operator[](std::string_view name) const { return values_.at(name).get(); }

    /// Null if its value is empty, or if it is not one of these.
    Tcl_Obj* given(std::string_view name) const;

    /// As UTF-8.
    std::string text(std::string_view name) const;

    /// Nothing unless it is given.
    std::optional<double> real(std::string_view name, double least, double most) const;
    std::optional<std::int64_t> integer(std::string_view name, std::int64_t least,
                                        std::int64_t most) const;

    /// The choices are in the order of the enumeration.
    template <class Choice>
    Choice choice(std::string_view name, std::initializer_list<std::string_view> choices) const {
        return static_cast<Choice>(choose(name, text_of((*this)[name]), choices));
    }

private:
    std::map<std::string_view, Obj> values_;
};

bool is_empty_word(Tcl_Obj* word);

/// How many of the words come before the first option. It makes no text of an array or a list.
std::size_t count_before_options(Words words);

/// The first of `owners` that has the option.
OptionValues& owner_of(std::string_view name, std::span<OptionValues* const> owners);

/// Gives each `-option value` pair to its owner.
void set_options(Words pairs, std::span<OptionValues* const> owners);

}  // namespace pinion::tcl
