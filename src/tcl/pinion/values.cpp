#include "tcl/pinion/values.hpp"

#include "tcl/core/array_value.hpp"
#include "tcl/core/list_reader.hpp"
#include "tcl/core/number_text.hpp"
#include "tcl/core/turns.hpp"

namespace pinion::tcl {
namespace {

Tcl_Obj* as_object(void* object) {
    return static_cast<Tcl_Obj*>(object);
}

void retain(void* object) {
    Tcl_IncrRefCount(as_object(object));
}

void release(void* object) {
    Tcl_DecrRefCount(as_object(object));
}

const Array* array_in(void* object) {
    return find_array(as_object(object));
}

const SparseMatrix* sparse_in(void* object) {
    return find_sparse(as_object(object));
}

const Array* numeric(void* object, Scalar& number, std::optional<Array>& copy) {
    return array_or_number(as_object(object), number, copy);
}

std::string_view text(void* object) {
    return text_of(as_object(object));
}

List items(void* object) {
    List values;
    for (Tcl_Obj* item : items_of(as_object(object))) {
        values.push_back(value_of(item));
    }
    return values;
}

List parts(void* object) {
    static const Tcl_ObjType* const dict = Tcl_GetObjType("dict");
    Tcl_Obj* const value = as_object(object);
    Tcl_Size count = 0;
    if (value->typePtr == dict) {
        Tcl_DictObjSize(nullptr, value, &count);
    } else if (is_cached_list(value)) {
        Tcl_ListObjLength(nullptr, value, &count);
    }
    return count > 0 && count <= Tcl_Size{max_rank} ? items(object) : List{};
}

bool is_words(void* object) {
    Tcl_Obj* const value = as_object(object);
    const std::string_view all = is_text(value) ? text_of(value) : "";
    const std::size_t start = std::min(all.find_first_not_of(" \t\n{"), all.size());
    const std::string_view first = all.substr(start, all.find_first_of(" \t\n}", start) - start);
    return !first.empty() && !is_number(make_text(first).get());
}

constexpr Foreign::Methods methods{retain, release, numeric, array_in, sparse_in,
                                   parts,  text,    items,   is_words};

// A list cannot change while it is held, so a mirror that was current then needs no second look.
const Array* mirrored_numeric(void* object, Scalar& number, std::optional<Array>& copy) {
    const ListMirror* mirror = known_mirror(as_object(object));
    return mirror != nullptr ? &copy.emplace(mirror->held()->array) : numeric(object, number, copy);
}

constexpr Foreign::Methods mirrored_methods{
    retain, release, mirrored_numeric, array_in, sparse_in, parts, text, items, is_words};

}  // namespace

Foreign foreign_of(Tcl_Obj* object) {
    return {methods, object};
}

Value value_of(Tcl_Obj* object) {
    if (Scalar number(0); object->bytes == nullptr && read_cached_number(object, number)) {
        return number;
    }
    if (const Array* array = find_deferred_array(object)) {
        const bool is_known = array->is_number() && array->storage().is_on_host();
        return is_known ? Value(array->item()) : Value(*array);
    }
    return foreign_of(object);
}

Value value_in_variable(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* object) {
    if (known_mirror(object) == nullptr) {
        return value_of(object);
    }
    const Obj kept = object;
    return Foreign(current_mirror(interp, name, object) ? mirrored_methods : methods, object);
}

Obj deferred_object_of(const Value& value) {
    if (const auto* number = value.get_if<Scalar>()) {
        // Read back as Tcl numbers, these would be an int64 and a rounded float64.
        const bool needs_type = number->type() == DType::boolean || number->type() == DType::uint64;
        return needs_type ? make_array(Array(*number)) : make_number(*number);
    }
    if (const auto* foreign = value.get_if<Foreign>()) {
        return as_object(foreign->object());
    }
    if (const auto* array = value.get_if<Array>()) {
        return make_deferred_array(*array);
    }
    if (const auto* matrix = value.get_if<SparseMatrix>()) {
        return make_sparse(*matrix);
    }
    if (value.get_if<SelectionPtr>() != nullptr) {
        return make_array(value.array());
    }
    if (const auto* list = value.get_if<List>()) {
        ListBuilder builder;
        for (const Value& item : *list) {
            builder.add(object_of(item));
        }
        return builder.list();
    }
    return make_text(value.text());
}

Obj object_of(const Value& value) {
    const auto* array = value.get_if<Array>();
    return array != nullptr ? make_array(*array) : deferred_object_of(value);
}

}  // namespace pinion::tcl
