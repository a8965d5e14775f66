#include "tcl/core/variable_update.hpp"

#include <array>

#include "array/core/placement.hpp"
#include "scale/tracker.hpp"
#include "tcl/core/array_text.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/core/guard.hpp"
#include "tcl/core/interp_data.hpp"
#include "tcl/core/list_reader.hpp"
#include "tcl/core/turns.hpp"

namespace pinion::tcl {
namespace {

struct ConstantQuery {
    Obj command = make_text("::tcl::info::constant");
};

}  // namespace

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

Obj read_variable(Tcl_Interp* interp, Tcl_Obj* name) {
    refuse_large_array(name, {"VALUE", "TEXT"}, "a variable's name");
    Tcl_Obj* value = Tcl_ObjGetVar2(interp, name, nullptr, TCL_LEAVE_ERR_MSG);
    check_tcl(value != nullptr ? TCL_OK : TCL_ERROR);
    return value;
}

VariableUpdate::VariableUpdate(Tcl_Interp* interp, Tcl_Obj* name, std::span<const Index> part)
    : VariableUpdate(interp, name, read_variable(interp, name), part) {
    scale::check_untracked("a command that changes a variable", *array_);
}

VariableUpdate::VariableUpdate(Tcl_Interp* interp, Tcl_Obj* name, Obj value,
                               std::span<const Index> part)
    : interp_(interp), name_(name) {
    const bool may_change = !is_constant(interp, name);
    Tcl_Obj* const object = value.get();
    mirror_ = current_mirror(interp, name, object);
    if (!mirror_ && find_held(object) == nullptr) {
        array_ = &copy_.emplace(read_nested_lists(object));
        mirror_ = part.empty() ? Ref<ListMirror>() : mirror_if_taking_turns(object, *array_);
    }
    HeldArray* const held = mirror_ ? mirror_->held().get() : find_held(object);
    // The variable holds it, and so do `value` and perhaps the registry.
    const bool is_ours =
        may_change && object->refCount == (find_registered(object) != nullptr ? 3 : 2);
    if (is_ours && held != nullptr && is_cached_list(object) && plan_patch(*held, part)) {
        array_ = &held->array;
        reused_ = std::move(value);
    } else if (is_ours && held != nullptr && !held->is_list) {
        become_array(object, *held);
        array_ = &held->array;
        reused_ = std::move(value);
    } else {
        array_ = held != nullptr ? &copy_.emplace(held->array) : array_;
        replaces_list_ = is_cached_list(object);
        mirror_ = {};
    }
}

// Writes that have cost as much as a new list may be all that is to come, so they end the list.
bool VariableUpdate::plan_patch(HeldArray& held, std::span<const Index> part) {
    // A plain list has only its items to say what array it is.
    if (held.is_list && !(mirror_ && text_is_faithful(held.array))) {
        return false;
    }
    const std::optional<std::int64_t> size = ListPatch::size_if_small(held.array, part);
    if (!size || held.patched_elements + *size > held.array.size()) {
        held.patched_elements = 0;
        return false;
    }
    held.patched_elements += *size;
    patched_ = Ref<HeldArray>(&held);
    listed_type_ = held.array.type();
    part_.assign(part.begin(), part.end());
    return true;
}

bool VariableUpdate::patch_list() {
    if (array_->type() != listed_type_) {
        return false;
    }
    try {
        evaluate(*array_);
        const ListPatch patch(*array_, part_);
        if (mirror_) {
            mirror_->write_back(reused_.get(), patch);
        } else {
            patch.apply(reused_.get());
        }
    } catch (const std::exception&) {
        // The array has changed, and is the value whatever has become of the list.
        return false;
    }
    return true;
}

void VariableUpdate::drop_list() {
    if (std::exchange(mirror_, {})) {
        forget_mirror(reused_.get());
        reused_ = {};
        replaces_list_ = true;
    } else {
        become_array(reused_.get(), *patched_);
    }
}

Obj VariableUpdate::finish(Elements elements) {
    if (patched_) {
        if (patch_list()) {
            return std::move(reused_);
        }
        drop_list();
    }
    if (elements == Elements::computed) {
        evaluate(*array_);
    }
    if (reused_) {
        note_changed_array(reused_.get());
        return std::move(reused_);
    }
    Obj value = elements == Elements::computed ? make_array(*array_) : make_deferred_array(*array_);
    if (replaces_list_) {
        expect_turn(value.get());
    }
    return value;
}

Obj VariableUpdate::commit(Elements elements) {
    const Obj value = finish(elements);
    Tcl_Obj* result = Tcl_ObjSetVar2(interp_, name_, nullptr, value.get(), TCL_LEAVE_ERR_MSG);
    check_tcl(result != nullptr ? TCL_OK : TCL_ERROR);
    if (mirror_ && mirror_->watch) {
        // The mirror knows of this write already.
        mirror_->watch->discount_write();
    }
    return result;
}

}  // namespace pinion::tcl
