#include "tcl/core/array_value.hpp"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "array/core/placement.hpp"
#include "base/error.hpp"
#include "scale/tracker.hpp"
#include "tcl/core/array_text.hpp"
#include "tcl/core/list_reader.hpp"
#include "tcl/core/number_text.hpp"
#include "tcl/core/real_vectcl.hpp"
#include "tcl/core/registry.hpp"
#include "tcl/core/sparse_text.hpp"
#include "tcl/core/summary.hpp"
#include "tcl/core/turns.hpp"

namespace pinion::tcl {
namespace {

using Holder = Ref<HeldArray>;
static_assert(sizeof(Holder) <= sizeof(Tcl_Obj::internalRep));

Holder& holder_of(Tcl_Obj* object) {
    return *std::launder(reinterpret_cast<Holder*>(&object->internalRep));
}

void attach(Tcl_Obj* object, Holder holder);

void free_array(Tcl_Obj* object) {
    holder_of(object).~Holder();
    object->typePtr = nullptr;
}

void duplicate_array(Tcl_Obj* source, Tcl_Obj* copy) {
    copy->typePtr = nullptr;
    attach(copy, make_ref<HeldArray>(holder_of(source)->array));
    holder_of(copy)->sparse = holder_of(source)->sparse;
    if (holder_of(source)->pending) {
        holder_of(copy)->pending.emplace();
    }
}

void print_array(Tcl_Obj* object) {
    if (const std::optional<SparseMatrix>& matrix = holder_of(object)->sparse) {
        set_sparse_text(object, *matrix);
        return;
    }
    if (scale::Tracker* tracker = scale::Tracker::current()) {
        tracker->object_to("Tcl code", holder_of(object)->array);
    }
    set_array_text(object, holder_of(object)->array);
}

const Tcl_ObjType array_type{"pinion::array", free_array, duplicate_array, print_array, nullptr};

void attach(Tcl_Obj* object, Holder holder) {
    if (object->typePtr != nullptr && object->typePtr->freeIntRepProc != nullptr) {
        object->typePtr->freeIntRepProc(object);
    }
    new (&object->internalRep) Holder(std::move(holder));
    object->typePtr = &array_type;
}

void register_if_needed(Tcl_Obj* object) {
    const Holder& holder = holder_of(object);
    if (holder->holders() == 1 && !text_is_faithful(holder->array)) {
        register_array(object, holder);
    }
}

// Adds the values whose texts Tcl would make for that of a list or a dict. The items of Tcl 9's
// abstract lists are not made yet.
void add_unprinted_parts(Tcl_Obj* object, std::vector<Tcl_Obj*>& parts) {
    static const Tcl_ObjType* const list_type = Tcl_GetObjType("list");
    static const Tcl_ObjType* const dict_type = Tcl_GetObjType("dict");
    const auto add = [&](Tcl_Obj* part) {
        const Tcl_ObjType* const type = part->typePtr;
        if (part->bytes == nullptr &&
            (type == &array_type || type == list_type || type == dict_type)) {
            parts.push_back(part);
        }
    };
    if (object->typePtr == list_type) {
        Tcl_Size count = 0;
        Tcl_Obj** items = nullptr;
        Tcl_ListObjGetElements(nullptr, object, &count, &items);
        std::for_each(items, items + count, add);
    } else if (object->typePtr == dict_type) {
        Tcl_DictSearch search;
        Tcl_Obj* value = nullptr;
        int is_done = 0;
        Tcl_DictObjFirst(nullptr, object, &search, nullptr, &value, &is_done);
        for (; is_done == 0; Tcl_DictObjNext(&search, nullptr, &value, &is_done)) {
            add(value);
        }
    }
}

HeldArray* find_holder(Tcl_Obj* object) {
    return object->typePtr == &array_type ? holder_of(object).get() : find_registered(object);
}

const HeldArray* as_large_array(Tcl_Obj* object) {
    const HeldArray* held = find_holder(object);
    return held != nullptr && !held->is_list && is_large(held->array) ? held : nullptr;
}

}  // namespace

Obj make_deferred_array(const Array& array) {
    const bool is_number = array.is_number() && !scale::is_tracked(array);
    if (is_number && (array.storage().is_on_host() || !PendingNumber::has_room())) {
        return make_number(array.item());
    }
    Obj object = Tcl_NewObj();
    Tcl_InvalidateStringRep(object.get());
    attach(object.get(), make_ref<HeldArray>(array));
    if (is_number) {
        holder_of(object.get())->pending.emplace();
    } else {
        register_if_needed(object.get());
    }
    return object;
}

Obj make_array(const Array& array) {
    if (array.is_number() && !scale::is_tracked(array)) {
        return make_number(array.item());
    }
    evaluate(array);
    return make_deferred_array(array);
}

const Array* find_array(Tcl_Obj* object) {
    const HeldArray* held = find_held(object);
    return held != nullptr && !held->is_list ? &held->array : nullptr;
}

// It is always registered: reading its text again would lose what it keeps, such as its factors.
Obj make_sparse(const SparseMatrix& matrix) {
    Obj object = Tcl_NewObj();
    Tcl_InvalidateStringRep(object.get());
    attach(object.get(), make_ref<HeldArray>(matrix));
    register_array(object.get(), holder_of(object.get()));
    return object;
}

const SparseMatrix* find_sparse(Tcl_Obj* object) {
    if (object->typePtr != &array_type && !looks_sparse(object)) {
        return nullptr;
    }
    if (const HeldArray* held = find_holder(object)) {
        return held->sparse ? &*held->sparse : nullptr;
    }
    const std::optional<SparseMatrix> matrix = read_sparse_dict(object);
    if (!matrix) {
        return nullptr;
    }
    const Holder held = make_ref<HeldArray>(*matrix);
    held->is_list = true;
    register_array(object, held);
    return &*held->sparse;
}

const Array* find_deferred_array(Tcl_Obj* object) {
    const HeldArray* held = object->typePtr == &array_type ? holder_of(object).get() : nullptr;
    return held != nullptr && (held->pending || held->array.is_deferred()) ? &held->array : nullptr;
}

const Array* array_or_number(Tcl_Obj* object, Scalar& number, std::optional<Array>& copy) {
    if (const HeldArray* held = find_held(object)) {
        return &held->array;
    }
    if (read_number(object, number)) {
        return nullptr;
    }
    if (const Ref<ListMirror> mirror = current_mirror(object)) {
        return &copy.emplace(mirror->held()->array);
    }
    // A mirror that has long been idle has just been registered.
    if (const HeldArray* held = find_held(object)) {
        return &held->array;
    }
    // With the registry as a second holder, VecTcl could not change its array in place.
    if (is_vectcl_array(object)) {
        return &copy.emplace(copy_from_vectcl(object));
    }
    const Holder held = make_ref<HeldArray>(read_nested_lists(object));
    if (const Ref<ListMirror> mirror = mirror_if_taking_turns(object, held->array)) {
        return &copy.emplace(mirror->held()->array);
    }
    // A list is read once, and so is uploaded once.
    held->is_list = true;
    register_array(object, held);
    return &held->array;
}

Array array_of(Tcl_Obj* object) {
    const Obj kept = object;
    if (is_vectcl_array(object)) {
        return copy_from_vectcl(object);
    }
    Scalar number(0);
    std::optional<Array> copy;
    const Array* array = array_or_number(object, number, copy);
    if (array == nullptr) {
        return Array(number);
    }
    scale::check_untracked("a Tcl list or command", *array);
    return *array;
}

HeldArray* find_held(Tcl_Obj* object) {
    HeldArray* const held = find_holder(object);
    // To all but the evaluator, a pending number is a number like any other.
    return held == nullptr || held->pending || held->sparse ? nullptr : held;
}

void become_array(Tcl_Obj* object, HeldArray& held) {
    if (object->typePtr != &array_type) {
        attach(object, Holder(&held));
    }
}

void note_changed_array(Tcl_Obj* object) {
    Tcl_InvalidateStringRep(object);
    register_if_needed(object);
}

const HeldArray* find_large_array(Tcl_Obj* object) {
    if (object->bytes != nullptr) {
        return nullptr;
    }
    // Lists may nest too deep for recursion, and may hold one list many times.
    std::vector<Tcl_Obj*> waiting;
    std::unordered_set<Tcl_Obj*> seen;
    add_unprinted_parts(object, waiting);
    while (as_large_array(object) == nullptr && !waiting.empty()) {
        object = waiting.back();
        waiting.pop_back();
        if (seen.insert(object).second) {
            add_unprinted_parts(object, waiting);
        }
    }
    return as_large_array(object);
}

std::string describe_held(const HeldArray& held) {
    return held.sparse ? describe(*held.sparse) : "an array, " + type_and_shape(held.array);
}

void refuse_large_array(Tcl_Obj* object, std::initializer_list<std::string_view> code,
                        std::string_view expected) {
    if (const HeldArray* held = find_large_array(object)) {
        throw Error(code, "expected {} but got {}{}", expected,
                    held == find_holder(object) ? "" : "a list that holds ", describe_held(*held));
    }
}

void refuse_large_keys(Tcl_Obj* dict, std::initializer_list<std::string_view> code) {
    if (find_large_array(dict) == nullptr) {
        return;
    }
    const Words words = items_of(dict);
    for (std::size_t i = 0; i < words.size(); i += 2) {
        refuse_large_array(words[i], code, "the key of a dict");
    }
}

}  // namespace pinion::tcl
