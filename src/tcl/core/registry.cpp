#include "tcl/core/registry.hpp"

#include <unordered_map>
#include <vector>

#include "array/core/placement.hpp"
#include "tcl/core/turns.hpp"

namespace pinion::tcl {
namespace {

class Registry {
public:
    void add(Tcl_Obj* object, const Ref<HeldArray>& held) {
        if (arrays_.size() >= next_sweep_) {
            sweep();
        }
        const Storage& storage = held->array.storage();
        const bool is_costly = !storage.is_on_host() || storage.bytes() >= least_bytes_to_reclaim;
        (is_costly ? costly_ : cheap_).emplace_back(object);
        arrays_.emplace(object, held);
    }

    HeldArray* find(Tcl_Obj* object) const {
        const auto found = arrays_.find(object);
        return found != arrays_.end() ? found->second.get() : nullptr;
    }

    void sweep_costly() { sweep(costly_); }

    // Waiting for the entries to double makes the cost of sweeping constant for each.
    void sweep() {
        sweep(costly_);
        sweep(cheap_);
        next_sweep_ = 2 * arrays_.size() + least_sweep;
    }

private:
    static constexpr std::size_t least_sweep = 32;

    // From the newest back, because a list is newer than the arrays that it holds.
    void sweep(std::vector<Obj>& objects) {
        for (std::size_t i = objects.size(); i-- > 0;) {
            if (!Tcl_IsShared(objects[i].get())) {
                arrays_.erase(objects[i].get());
                objects[i] = {};
            }
        }
        std::erase_if(objects, [](const Obj& object) { return !object; });
    }

    std::unordered_map<Tcl_Obj*, Ref<HeldArray>> arrays_;
    // Those that are worth looking through before each allocation, and the rest.
    std::vector<Obj> costly_;
    std::vector<Obj> cheap_;
    std::size_t next_sweep_ = least_sweep;
};

// A plain pointer, so that nothing calls Tcl or the driver from a destructor at exit.
thread_local Registry* registry = nullptr;

}  // namespace

void open_registry() {
    if (registry == nullptr) {
        registry = new Registry;
        set_reclaimer([] {
            sweep_mirrors();
            registry->sweep_costly();
        });
    }
}

void register_array(Tcl_Obj* object, const Ref<HeldArray>& held) {
    open_registry();
    registry->add(object, held);
}

HeldArray* find_registered(Tcl_Obj* object) {
    return registry != nullptr && Tcl_IsShared(object) ? registry->find(object) : nullptr;
}

void sweep_registry() {
    if (registry != nullptr) {
        sweep_mirrors();
        registry->sweep();
    }
}

void close_registry() {
    set_reclaimer(nullptr);
    close_mirrors();
    delete std::exchange(registry, nullptr);
}

}  // namespace pinion::tcl
