#include "tcl/plot/option_values.hpp"

#include <algorithm>

#include "base/bounds.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/core/list_reader.hpp"

namespace pinion::tcl {

OptionValues::OptionValues(
    std::initializer_list<std::pair<std::string_view, std::string_view>> defaults) {
    for (const auto& [name, value] : defaults) {
        values_.emplace(name, make_text(value));
    }
}

Tcl_Obj* OptionValues::given(std::string_view name) const {
    return has(name) && !is_empty_word((*this)[name]) ? (*this)[name] : nullptr;
}

std::string OptionValues::text(std::string_view name) const {
    return utf8_of(text_of((*this)[name]));
}

std::optional<double> OptionValues::real(std::string_view name, double least, double most) const {
    Tcl_Obj* word = given(name);
    return word != nullptr ? std::optional(check_between(name, real_of(word), least, most))
                           : std::nullopt;
}

std::optional<std::int64_t> OptionValues::integer(std::string_view name, std::int64_t least,
                                                  std::int64_t most) const {
    Tcl_Obj* word = given(name);
    return word != nullptr ? std::optional(check_between(name, integer_of(word), least, most))
                           : std::nullopt;
}

bool is_empty_word(Tcl_Obj* word) {
    return is_text(word) && text_of(word).empty();
}

std::size_t count_before_options(Words words) {
    const auto names_an_option = [](Tcl_Obj* word) {
        const std::string_view text = is_text(word) ? text_of(word) : "";
        return text.starts_with('-') && text.find_first_of(" \t\n") == std::string_view::npos &&
               !is_number(word);
    };
    return std::ranges::find_if(words, names_an_option) - words.begin();
}

OptionValues& owner_of(std::string_view name, std::span<OptionValues* const> owners) {
    std::vector<std::string_view> known;
    for (OptionValues* owner : owners) {
        if (owner->has(name)) {
            return *owner;
        }
        for (const auto& [option, value] : owner->all()) {
            known.push_back(option);
        }
    }
    std::ranges::sort(known);
    throw Error({"USAGE"}, "bad option {}: must be {}", quote(name), list_choices(known));
}

void set_options(Words pairs, std::span<OptionValues* const> owners) {
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
        const std::string_view name = text_of(pairs[i]);
        OptionValues& owner = owner_of(name, owners);
        if (i + 1 == pairs.size()) {
            throw Error({"USAGE"}, "value for {} missing", quote(name));
        }
        owner.set(name, pairs[i + 1]);
    }
}

}  // namespace pinion::tcl
