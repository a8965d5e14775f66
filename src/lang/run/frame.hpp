#pragma once

#include <optional>
#include <vector>

#include "array/graph/batch.hpp"
#include "lang/parse/syntax.hpp"
#include "lang/run/environment.hpp"

namespace pinion {

Error unset_variable(const Symbol& symbol);

/// The variables of one run of a script. Those of a closed vproc are in slots that Tcl does not
/// see, and any other script's are Tcl's own. Deferred arrays that they get go into the batch.
class Frame {
public:
    enum class Place : bool { environment, slots };

    Frame(const Script& script, Place place, Environment& environment, Batch& batch);
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame();

    bool has_slots() const { return place_ == Place::slots; }

    Value read(const Variable& variable);
    /// The same, but nothing for one of Tcl's arrays.
    std::optional<Value> read_unless_tcl_array(const Variable& variable);
    /// The same for a variable that an assignment is about to change.
    std::optional<Value> read_target(const Symbol& symbol);
    /// The value, or nothing if the variable is not set.
    std::optional<Value> find(const Symbol& symbol);
    /// This fires no trace.
    bool is_tcl_array(const Symbol& symbol);

    /// Gives the variable's new value.
    Value write(const Variable& variable, Value value);

    /// Gives the variable a deferred array that no kernel is to store.
    void write_deferred(const Symbol& symbol, const Array& array);

    /// Changes the array that `read_target` has just given, in place if only the variable holds it.
    /// `part` selects the elements that will change. Gives the variable's new value.
    Value update(const Variable& variable, Value current, std::span<const Index> part,
                 const std::function<void(Array&)>& change);

    /// The variable's array, if the batch has yet to compute it; else null.
    const Array* deferred_array(const Symbol& symbol) const {
        return batch_.find(owner_of(symbol));
    }

    /// Notes that the variable is about to lose its value, which need not be computed.
    void forget(const Symbol& symbol) { batch_.drop(owner_of(symbol)); }

    /// Compacts the selections in its slots, before a loop goes over them again and again.
    void settle();

private:
    Batch::Owner owner_of(const Symbol& symbol) const;
    bool may_stay_deferred(const Array* dead) const;
    void forget_if_last(const Variable& variable);
    void note(const Variable& variable, const Array* array);

    Place place_;
    Environment& environment_;
    Batch& batch_;
    std::vector<std::optional<Value>> slots_;
    bool has_selections_ = false;
};

}  // namespace pinion
