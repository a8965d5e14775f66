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

Value Frame::read(const Variable& variable) {
    const Symbol& symbol = *variable.symbol;
    if (variable.is_last && !batch_.empty() && may_stay_deferred(deferred_array(symbol))) {
        forget(symbol);
    }
    if (!has_slots()) {
        return environment_.get(symbol.name);
    }
    std::optional<Value>& slot = slots_[symbol.slot];
    if (!slot) {
        throw Error::with_code(
            {"TCL", "READ", "VARNAME"},
            fmt::format("can't read \"{}\": no such variable", Value(symbol.name).text()));
    }
    if (is_known_number(*slot)) {
        slot = slot->number();
    }
    // Left in its slot, the array could not be overwritten by what it goes into.
    return variable.is_last ? *std::exchange(slot, std::nullopt) : *slot;
}

std::optional<Value> Frame::find(const Symbol& symbol) {
    return has_slots() ? slots_[symbol.slot] : environment_.find(symbol.name);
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
