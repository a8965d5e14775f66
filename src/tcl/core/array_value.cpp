#include "tcl/core/array_value.hpp"

#include <array>
#include <cstring>

#include "array/core/placement.hpp"
#include "scale/tracker.hpp"
#include "tcl/core/array_text.hpp"
#include "tcl/core/guard.hpp"
#include "tcl/core/interp_data.hpp"
#include "tcl/core/list_reader.hpp"
#include "tcl/core/real_vectcl.hpp"
#include "tcl/core/registry.hpp"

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
}

void make_array_text(Tcl_Obj* object) {
    if (scale::Tracker* tracker = scale::Tracker::current()) {
        tracker->object_to("Tcl code", holder_of(object)->array);
    }
    const std::string text = array_text(holder_of(object)->array);
    object->bytes = static_cast<char*>(Tcl_Alloc(text.size() + 1));
    object->length = static_cast<Tcl_Size>(text.size());
    std::memcpy(object->bytes, text.c_str(), text.size() + 1);
}

const Tcl_ObjType array_type{"pinion::array", free_array, duplicate_array, make_array_text,
                             nullptr};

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

HeldArray* find_held(Tcl_Obj* object) {
    return object->typePtr == &array_type ? holder_of(object).get() : find_registered(object);
}

struct ConstantQuery {
    Obj command = make_text("::tcl::info::constant");
};

// Tcl 9's C API tells of a constant only by refusing to set it, when it would have changed already.
bool is_constant(Tcl_Interp* interp, Tcl_Obj* name) {
    if (TCL_MAJOR_VERSION < 9) {
        return false;
    }
    const std::array words{interp_data<ConstantQuery>(interp, "pinion::constant").command.get(),
                           name};
    check_tcl(Tcl_EvalObjv(interp, words.size(), words.data(), 0));
    return boolean_of(Tcl_GetObjResult(interp));
}

}  // namespace

Obj make_deferred_array(const Array& array) {
    if (array.is_number() && !scale::is_tracked(array)) {
        return make_number(array.item());
    }
    Obj object = Tcl_NewObj();
    Tcl_InvalidateStringRep(object.get());
    attach(object.get(), make_ref<HeldArray>(array));
    register_if_needed(object.get());
    return object;
}

Obj make_array(const Array& array) {
    evaluate(array);
    return make_deferred_array(array);
}

const Array* find_array(Tcl_Obj* object) {
    const HeldArray* held = find_held(object);
    return held != nullptr && !held->is_list ? &held->array : nullptr;
}

const Array* find_deferred_array(Tcl_Obj* object) {
    const bool found = object->typePtr == &array_type && holder_of(object)->array.is_deferred();
    return found ? &holder_of(object)->array : nullptr;
}

const Array* array_or_number(Tcl_Obj* object, Scalar& number, std::optional<Array>& copy) {
    if (const HeldArray* held = find_held(object)) {
        return &held->array;
    }
    if (read_number(object, number)) {
        return nullptr;
    }
    // With the registry as a second holder, VecTcl could not change its array in place.
    if (is_vectcl_array(object)) {
        return &copy.emplace(copy_from_vectcl(object));
    }
    // A list is read once, and so is uploaded once.
    const Holder held = make_ref<HeldArray>(read_nested_lists(object));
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

Obj read_variable(Tcl_Interp* interp, Tcl_Obj* name) {
    Tcl_Obj* value = Tcl_ObjGetVar2(interp, name, nullptr, TCL_LEAVE_ERR_MSG);
    check_tcl(value != nullptr ? TCL_OK : TCL_ERROR);
    return value;
}

VariableUpdate::VariableUpdate(Tcl_Interp* interp, Tcl_Obj* name)
    : VariableUpdate(interp, name, read_variable(interp, name)) {
    scale::check_untracked("a command that changes a variable", *array_);
}

VariableUpdate::VariableUpdate(Tcl_Interp* interp, Tcl_Obj* name, Obj value)
    : interp_(interp), name_(name) {
    const bool may_change = !is_constant(interp, name);
    Tcl_Obj* const object = value.get();
    HeldArray* const entry = find_registered(object);
    // The variable holds it, and so do `value` and perhaps the registry.
    const bool is_ours = may_change && object->refCount == (entry != nullptr ? 3 : 2);
    if (is_ours && entry != nullptr && !entry->is_list && object->typePtr != &array_type) {
        attach(object, Holder(entry));
    }
    if (is_ours && object->typePtr == &array_type) {
        array_ = &holder_of(object)->array;
        reused_ = std::move(value);
    } else {
        const HeldArray* held = find_held(object);
        array_ = &copy_.emplace(held != nullptr ? held->array : read_nested_lists(object));
    }
}

Obj VariableUpdate::finish() {
    evaluate(*array_);
    if (reused_) {
        Tcl_InvalidateStringRep(reused_.get());
        register_if_needed(reused_.get());
    }
    return reused_ ? std::move(reused_) : make_array(*array_);
}

Obj VariableUpdate::commit() {
    const Obj value = finish();
    Tcl_Obj* result = Tcl_ObjSetVar2(interp_, name_, nullptr, value.get(), TCL_LEAVE_ERR_MSG);
    check_tcl(result != nullptr ? TCL_OK : TCL_ERROR);
    return result;
}

}  // namespace pinion::tcl
