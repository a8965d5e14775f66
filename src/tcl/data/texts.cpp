#include "tcl/data/texts.hpp"

#include <algorithm>

#include "io/csv/text.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/core/list_reader.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

/// Reading text as a list would change its form, which tells a string from a list of them.
Obj as_list(Tcl_Obj* object) {
    const bool is_string = holds_characters(object) && !is_cached_list(object);
    return is_string ? make_text(text_of(object)) : Obj(object);
}

bool is_identifier(Tcl_Obj* item) {
    return holds_characters(item) && csv::is_identifier(text_of(item));
}

bool is_array(Tcl_Obj* item) {
    return find_array(item) != nullptr;
}

/// Nothing if it is no array, unless it has arrays in it that do not fit together.
std::optional<Array> array_in_list(Tcl_Obj* list) {
    try {
        return array_of(list);
    } catch (const Error& error) {
        const std::string& cause = error.code().back();
        if (cause == "LIST" || ((cause == "NUMBER" || cause == "SHAPE") &&
                                std::ranges::none_of(items_of(list), is_array))) {
            return std::nullopt;
        }
        throw;
    }
}

std::optional<Array> numbers_in_list(Tcl_Obj* list) {
    const bool is_quoted = holds_characters(list) && text_of(list).starts_with('"');
    std::optional<Array> numbers = is_quoted ? std::nullopt : array_in_list(list);
    if (numbers && (numbers->is_scalar() ? is_identifier(list)
                                         : std::ranges::any_of(items_of(list), is_identifier))) {
        numbers.reset();
    }
    return numbers;
}

}  // namespace

bool starts_with_word(Tcl_Obj* item) {
    const Foreign foreign = foreign_of(item);
    return foreign.methods().is_words(foreign.object());
}

std::optional<Array> numbers_in(const Value& value) {
    const bool may_be_text = value.get_if<Foreign>() != nullptr ||
                             value.get_if<List>() != nullptr ||
                             value.get_if<std::string>() != nullptr;
    if (!may_be_text || value.find_array() != nullptr) {
        return value.array();
    }
    return numbers_in_list(as_list(object_of(value).get()).get());
}

Obj make_text_list(std::span<const Obj> items) {
    Obj list = make_list(items);
    if (items.empty() || starts_with_word(items.front().get()) || !array_in_list(list.get())) {
        return list;
    }
    std::string text;
    for (const Obj& item : items) {
        text += text.empty() ? "\"" : " \"";
        for (const char c : text_of(item.get())) {
            text.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
        }
        text += '"';
    }
    list = make_text(text);
    items_of(list.get());
    return list;
}

std::vector<Obj> words_of(const Value& list) {
    const Obj parsed = as_list(object_of(list).get());
    const Words words = items_of(parsed.get());
    return {words.begin(), words.end()};
}

Texts texts_of(const Value& list) {
    Texts texts;
    for (const Obj& word : words_of(list)) {
        texts.emplace_back(text_of(word.get()));
    }
    return texts;
}

Texts utf8_texts_of(const Value& list) {
    Texts texts = texts_of(list);
    std::ranges::transform(texts, texts.begin(), utf8_of);
    return texts;
}

std::vector<Obj> words_among(const Value& list,
                             const std::function<bool(std::string_view)>& is_known) {
    const Obj whole = object_of(list);
    const bool is_one = holds_characters(whole.get()) && is_known(text_of(whole.get()));
    return is_one ? std::vector{whole} : words_of(list);
}

}  // namespace pinion::tcl
