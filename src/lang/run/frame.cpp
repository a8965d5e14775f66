#include "lang/run/frame.hpp"

#include "array/graph/node.hpp"
#include "base/error.hpp"
#include "lang/run/selection.hpp"

namespace pinion {
namespace {

// Copying fewer takes about as long as a launch.
constexpr std::int64_t least_elements_to_spare = std::int64_t{1} << 16;

// A number that has come to the host is a plain one again.
bool is_known_number(const Value& value) {
    const auto* array = value.get_if<Array>();
    return array != nullptr && array->is_number() && array->storage().is_on_host();
}

}  // namespace

Error unset_variable(const Symbol& symbol) {
    const std::string hint = symbol.known != nullptr ? fmt::format(": {}", symbol.known->hint) : "";
    return Error::with_code(
        {"TCL", "READ", "VARNAME"},
        fmt::format("can't read \"{}\": no such variable{}", Value(symbol.name).text(), hint));
}

Frame::Frame(const Script& script, Place place, Environment& environment, Batch& batch)
    : place_(place),
      environment_(environment),
      batch_(batch),
      slots_(place == Place::slots ? script.symbols.size() : 0) {}

Frame::~Frame() {
    for (std::size_t slot = 0; slot < slots_.size() && !batch_.empty(); ++slot) {
        batch_.drop(&slots_[slot]);
    }
}

Batch::Owner Frame::owner_of(const Symbol& symbol) const {
    return has_slots() ? Batch::Owner{&slots_[symbol.slot]} : &symbol;
}

// One of Tcl's variables keeps its value after the last read. A deferred part of a large array
// would keep that array too, so that a write to it would have to copy it. Computing the part costs
// less.
bool Frame::may_stay_deferred(const Array* dead) const {
    const Node* node = dead != nullptr ? dead->storage().node() : nullptr;
    return has_slots() || node == nullptr || node->largest_source < least_elements_to_spare ||
           node->largest_source < 2 * dead->storage().count();
}

void Frame::note(const Variable& variable, const Array* array) {
    if ((array != nullptr && array->is_deferred()) || !batch_.empty()) {
        const bool is_needless = variable.is_last && may_stay_deferred(array);
        batch_.put(owner_of(*variable.symbol), is_needless ? nullptr : array);
    }
}

void Frame::forget_if_last(const Variable& variable) {
    if (variable.is_last && !batch_.empty() &&
        may_stay_deferred(deferred_array(*variable.symbol))) {
        forget(*variable.symbol);
    }
}

Value Frame::read(const Variable& variable) {
    const Symbol& symbol = *variable.symbol;
    forget_if_last(variable);
    if (!has_slots() && symbol.known == nullptr) {
        return environment_.get(symbol.name);
    }
    if (!has_slots() || !slots_[symbol.slot]) {
        std::optional<Value> value = find(symbol);
        return value ? std::move(*value) : throw unset_variable(symbol);
    }
    std::optional<Value>& slot = slots_[symbol.slot];
    if (is_known_number(*slot)) {
        slot = slot->number();
    }
    // Left in its slot, the array could not be overwritten by what it goes into.
    return variable.is_last ? *std::exchange(slot, std::nullopt) : *slot;
}

// Asking first would slow every read of an element.
std::optional<Value> Frame::read_unless_tcl_array(const Variable& variable) {
    std::optional<Value> value =
        has_slots() ? std::nullopt : environment_.find(variable.symbol->name);
    if (value) {
        forget_if_last(variable);
        return value;
    }
    return is_tcl_array(*variable.symbol) ? std::nullopt : std::optional(read(variable));
}

std::optional<Value> Frame::read_target(const Symbol& symbol) {
    std::optional<Value> value = has_slots() ? std::nullopt : environment_.find_target(symbol.name);
    return value || is_tcl_array(symbol) ? std::move(value) : read({&symbol});
}

std::optional<Value> Frame::find(const Symbol& symbol) {
    std::optional<Value> value = has_slots() ? slots_[symbol.slot] : environment_.find(symbol.name);
    if (!value && symbol.known != nullptr && symbol.known->value) {
        return *symbol.known->value;
    }
    return value;
}

bool Frame::is_tcl_array(const Symbol& symbol) {
    return !has_slots() && environment_.is_tcl_array(symbol.name);
}

Value Frame::write(const Variable& variable, Value value) {
    if (value.get_if<SelectionPtr>() != nullptr && !has_slots()) {
        value = value.array();
    }
    note(variable, value.get_if<Array>());
    if (!has_slots()) {
        return environment_.set(variable.symbol->name, value);
    }
    if (value.get_if<List>() != nullptr || value.get_if<std::string>() != nullptr ||
        value.is_absent()) {
        value = environment_.exported(value);
    }
    has_selections_ = has_selections_ || value.get_if<SelectionPtr>() != nullptr;
    slots_[variable.symbol->slot] = variable.is_last ? std::nullopt : std::optional(value);
    return value;
}

void Frame::write_deferred(const Symbol& symbol, const Array& array) {
    write({&symbol}, array);
    forget(symbol);
}

Value Frame::update(const Variable& variable, Value current, std::span<const Index> part,
                    const std::function<void(Array&)>& change) {
    const auto change_and_note = [&](Array& array) {
        // An entry for an array that has been computed since would keep it from changing in place.
        if (!array.is_deferred() && !batch_.empty()) {
            forget(*variable.symbol);
        }
        change(array);
        note(variable, &array);
    };
    if (!has_slots()) {
        return environment_.update(variable.symbol->name, std::move(current), part,
                                   change_and_note);
    }
    // After a failure nothing reads the slots, so the value need not be put back.
    std::optional<Value>& slot = slots_[variable.symbol->slot];
    Array array = std::exchange(current, {}).array();
    slot.reset();
    change_and_note(array);
    slot = array;
    return array;
}

void Frame::settle() {
    if (!std::exchange(has_selections_, false)) {
        return;
    }
    for (std::optional<Value>& slot : slots_) {
        if (slot && slot->get_if<SelectionPtr>() != nullptr) {
            slot = slot->array();
        }
    }
}

}  // namespace pinion
