#include "tcl/data/items.hpp"

#include <unordered_map>

#include "base/scope_exit.hpp"
#include "scale/tracker.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/data/texts.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

/// Marks a file's string, so that one such as 1.10 is saved as a string again.
const Tcl_ObjType stored_string_type{"pinion::string", nullptr, nullptr, nullptr, nullptr};

Obj object_of_item(const Item& item) {
    if (const auto* array = std::get_if<Array>(&item)) {
        return make_array(*array);
    }
    if (const auto* matrix = std::get_if<SparseMatrix>(&item)) {
        return make_sparse(*matrix);
    }
    if (const auto* string = std::get_if<std::string>(&item)) {
        Obj object = make_text_from_utf8(*string);
        object.get()->typePtr = &stored_string_type;
        return object;
    }
    if (const auto* texts = std::get_if<Texts>(&item)) {
        // A column of text has few different values, as a rule.
        std::unordered_map<std::string_view, Obj> made;
        std::vector<Obj> objects;
        objects.reserve(texts->size());
        for (const std::string& text : *texts) {
            Obj& object = made[text];
            objects.push_back(object ? object : object = make_text_from_utf8(text));
        }
        return make_text_list(objects);
    }
    Obj dict = Tcl_NewDictObj();
    for (const Member& member : std::get<Members>(item)) {
        Tcl_DictObjPut(nullptr, dict.get(), make_text_from_utf8(member.name).get(),
                       object_of_item(member.item).get());
    }
    return dict;
}

bool has_dict_form(Tcl_Obj* object) {
    static const Tcl_ObjType* const dict_type = Tcl_GetObjType("dict");
    return object->typePtr == dict_type;
}

bool holds_names(Tcl_Obj* object, int depth) {
    if (!is_cached_list(object) || find_array(object) != nullptr || depth > deepest_nesting) {
        return has_dict_form(object);
    }
    const Words words = items_of(object);
    if (words.empty() || words.size() % 2 != 0 || !starts_with_word(words[0])) {
        return false;
    }
    for (std::size_t i = 1; i < words.size(); i += 2) {
        if (find_array(words[i]) != nullptr || find_sparse(words[i]) != nullptr ||
            holds_names(words[i], depth + 1)) {
            return true;
        }
    }
    return false;
}

}  // namespace

Value value_of_item(const Item& item) {
    const auto* array = std::get_if<Array>(&item);
    return array != nullptr ? Value(*array) : Value(foreign_of(object_of_item(item).get()));
}

bool is_dict(const Value& value) {
    const bool may_be = value.get_if<Foreign>() != nullptr || value.get_if<List>() != nullptr;
    return may_be && holds_names(object_of(value).get(), 0);
}

std::vector<std::pair<Obj, Value>> pairs_of(const Value& dict) {
    const Obj object = object_of(dict);
    if (find_array(object.get()) != nullptr) {
        throw Error({"VALUE", "LIST"}, "expected a dict but got an array");
    }
    if (!has_dict_form(object.get())) {
        refuse_large_keys(object.get(), {"VALUE", "LIST"});
    }
    Tcl_DictSearch search;
    Tcl_Obj* key = nullptr;
    Tcl_Obj* value = nullptr;
    int is_done = 0;
    if (Tcl_DictObjFirst(nullptr, object.get(), &search, &key, &value, &is_done) != TCL_OK) {
        throw Error({"VALUE", "LIST"}, "expected a dict, which has a value for each name");
    }
    const ScopeExit end([&] { Tcl_DictObjDone(&search); });
    std::vector<std::pair<Obj, Value>> pairs;
    for (; is_done == 0; Tcl_DictObjNext(&search, &key, &value, &is_done)) {
        if (const Array* array = find_array(value)) {
            scale::check_untracked("a dict", *array);
        }
        pairs.emplace_back(key, value_of(value));
    }
    return pairs;
}

Item item_of(const Value& value, int depth) {
    if (const SparseMatrix* matrix = value.find_sparse()) {
        return *matrix;
    }
    if (is_dict(value)) {
        return members_of(value, depth + 1);
    }
    const Obj object = object_of(value);
    const bool is_list = is_cached_list(object.get());
    const bool is_string = object.get()->typePtr == &stored_string_type ||
                           (!is_list && object.get()->bytes != nullptr &&
                            object.get()->length == 0 && value.find_array() == nullptr);
    if (const std::optional<Array> numbers = is_string ? std::nullopt : numbers_in(value)) {
        return *numbers;
    }
    return is_list ? Item(utf8_texts_of(value)) : Item(utf8_of(value.text()));
}

Members members_of(const Value& dict, int depth) {
    check_nesting(depth);
    Members members;
    for (const auto& pair : pairs_of(dict)) {
        const std::string name = utf8_of(text_of(pair.first.get()));
        members.push_back({name, naming_item(name, [&] { return item_of(pair.second, depth); })});
    }
    return members;
}

}  // namespace pinion::tcl
