#include "tcl/core/turns.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace pinion::tcl {
namespace {

// An address here may be that of a value long gone, and since then of another.
struct Turns {
    /// Of the values that replaced lists, and of a few items of each list that was read.
    std::unordered_set<const Tcl_Obj*> clues;
    std::unordered_map<const Tcl_Obj*, Ref<ListMirror>> mirrors;
    std::size_t next_sweep = 0;
};

// A plain pointer, so that nothing calls Tcl or the driver from a destructor at exit.
thread_local Turns* thread_turns = nullptr;

Turns& turns() {
    if (thread_turns == nullptr) {
        open_registry();
        thread_turns = new Turns;
    }
    return *thread_turns;
}

// Gives whether the clue was known already.
bool add_clue(const Tcl_Obj* object) {
    constexpr std::size_t most_clues = 1 << 14;
    if (turns().clues.size() == most_clues) {
        turns().clues.clear();
    }
    return !turns().clues.insert(object).second;
}

bool is_watched(const ListMirror& mirror) {
    return mirror.watch && mirror.watch->is_live();
}

bool is_spare(const ListMirror& mirror) {
    return mirror.holders() == 1 && !is_watched(mirror);
}

// Where Tcl has changed a copy of a list, as `lreplace` does, the copy takes over its mirror.
ListMirror* known_or_inherited_mirror(Tcl_Obj* list) {
    ListMirror* const known = known_mirror(list);
    if (known != nullptr || !is_cached_list(list) || thread_turns == nullptr ||
        find_registered(list) != nullptr) {
        return known;
    }
    auto& mirrors = thread_turns->mirrors;
    const Words items = items_of(list);
    // The search must cost less than reading the list would.
    if (items.size() < std::max<std::size_t>(mirrors.size(), least_kept_as_list)) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(mirrors, [&](const auto& entry) {
        return is_spare(*entry.second) && entry.second->resembles(items);
    });
    if (found == mirrors.end()) {
        return nullptr;
    }
    auto entry = mirrors.extract(found);
    entry.key() = list;
    return mirrors.insert(std::move(entry)).position->second.get();
}

bool bring_up_to_date(Tcl_Obj* object, ListMirror& mirror,
                      std::optional<std::size_t> replacements) {
    bool is_current = false;
    try {
        is_current = find_registered(object) == nullptr && mirror.refresh(object, replacements);
    } catch (...) {
        forget_mirror(object);
        throw;
    }
    if (is_current && !mirror.is_idle()) {
        if (mirror.watch) {
            mirror.watch->reset();
        }
        return true;
    }
    forget_mirror(object);
    if (is_current) {
        register_array(object, mirror.held());
    }
    return false;
}

}  // namespace

void expect_turn(Tcl_Obj* object) {
    add_clue(object);
}

Ref<ListMirror> mirror_if_taking_turns(Tcl_Obj* list, const Array& array) {
    if (array.size() < least_kept_as_list || !is_cached_list(list)) {
        return {};
    }
    // A change may have replaced one of the two items.
    const Words items = items_of(list);
    Tcl_Obj* const other = items[std::min<std::size_t>(items.size(), least_kept_as_list) / 2];
    const bool knows_first = add_clue(items[0]);
    const bool knows_other = other != items[0] && add_clue(other);
    if (!knows_first && !knows_other && turns().clues.erase(list) == 0) {
        return {};
    }
    if (turns().mirrors.size() >= turns().next_sweep) {
        constexpr std::size_t least_between_sweeps = 256;
        sweep_mirrors();
        turns().next_sweep = 2 * turns().mirrors.size() + least_between_sweeps;
    }
    Ref<ListMirror> mirror = ListMirror::of(list, array);
    if (mirror) {
        forget_mirror(list);
        turns().mirrors.emplace(list, mirror);
    }
    return mirror;
}

Ref<ListMirror> current_mirror(Tcl_Obj* object) {
    Ref<ListMirror> mirror(known_or_inherited_mirror(object));
    return mirror && bring_up_to_date(object, *mirror, std::nullopt) ? mirror : Ref<ListMirror>();
}

Ref<ListMirror> current_mirror(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* value) {
    Ref<ListMirror> mirror(known_or_inherited_mirror(value));
    if (!mirror) {
        return {};
    }
    const std::optional<std::size_t> replacements =
        mirror->watch ? mirror->watch->replacements(interp, name) : std::nullopt;
    if (!bring_up_to_date(value, *mirror, replacements)) {
        return {};
    }
    if (!is_watched(*mirror)) {
        mirror->watch = VariableWatch::start(interp, name, value);
    }
    return mirror;
}

ListMirror* known_mirror(Tcl_Obj* object) {
    if (!is_cached_list(object) || thread_turns == nullptr) {
        return nullptr;
    }
    const auto found = thread_turns->mirrors.find(object);
    return found != thread_turns->mirrors.end() ? found->second.get() : nullptr;
}

void forget_mirror(Tcl_Obj* object) {
    const auto entry = turns().mirrors.extract(object);
    if (entry && entry.mapped()->watch) {
        entry.mapped()->watch->end();
    }
}

void sweep_mirrors() {
    if (thread_turns != nullptr) {
        std::erase_if(thread_turns->mirrors,
                      [](const auto& entry) { return is_spare(*entry.second); });
    }
}

void close_mirrors() {
    delete std::exchange(thread_turns, nullptr);
}

}  // namespace pinion::tcl
