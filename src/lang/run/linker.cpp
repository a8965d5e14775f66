#include "lang/run/linker.hpp"

#include <algorithm>

#include "runtime/settings.hpp"
#include "scale/tracker.hpp"

namespace pinion {
namespace {

// A tiled job follows its slab through Tcl's values.
bool may_inline() {
    return is_enabled(Mechanism::inlining) && scale::Tracker::current() == nullptr;
}

// Any other call is left to Tcl, for its error.
bool suits(const FunctionCall& call, const Callee& callee) {
    if (callee.kind == Callee::Kind::function) {
        return true;
    }
    if (callee.kind == Callee::Kind::command || !call.named.empty()) {
        return false;
    }
    return callee.kind == Callee::Kind::list || callee.procedure->takes(call.arguments.size());
}

}  // namespace

std::uint64_t Procedure::next_serial() {
    thread_local std::uint64_t made = 0;
    return ++made;
}

bool Procedure::takes(std::size_t arguments) const {
    const auto has_default = [](const Parameter& one) { return one.default_value.has_value(); };
    const auto fixed_end = parameters.end() - (takes_rest ? 1 : 0);
    const auto fixed = static_cast<std::size_t>(fixed_end - parameters.begin());
    if (arguments >= fixed) {
        return arguments == fixed || takes_rest;
    }
    return std::all_of(parameters.begin() + static_cast<std::ptrdiff_t>(arguments), fixed_end,
                       has_default);
}

const Linked* Linker::link(const Script& script) {
    return may_inline() ? link_all({}, script) : nullptr;
}

Linked::Target Linker::target_of(const FunctionCall& call, Environment::Command command) {
    if (const auto found = targets_.find(&call); found != targets_.end()) {
        return found->second;
    }
    const Linked::Target target = find_target(call, command);
    // A command is about to run, and would have all this forgotten.
    return target.kind == Callee::Kind::command ? target : targets_[&call] = target;
}

Linked::Target Linker::find_target(const FunctionCall& call, Environment::Command command) {
    if (command == nullptr || !may_inline()) {
        return {Callee::Kind::command};
    }
    const Callee callee = environment_.identify(command);
    Linked::Target target{suits(call, callee) ? callee.kind : Callee::Kind::command};
    if (target.kind == Callee::Kind::procedure) {
        target.linked = link_all(callee.procedure, *callee.procedure->script);
        target.kind = target.linked != nullptr ? target.kind : Callee::Kind::command;
    }
    return target;
}

void Linker::forget(bool is_in_use) {
    targets_.clear();
    forgotten_.push_back(std::exchange(linked_, {}));
    if (!is_in_use) {
        forgotten_.clear();
    }
}

// A vproc is closed if all that it can reach are. What was linked before is closed, and stays.
const Linked* Linker::link_all(const Ref<Procedure>& procedure, const Script& script) {
    const auto [root, is_new] = linked_.try_emplace(procedure.get(), Linked{procedure});
    unlinked_.assign(is_new ? 1 : 0, &root->second);
    std::size_t next = 0;
    while (next < unlinked_.size()) {
        Linked& linked = *unlinked_[next++];
        const Procedure* own = linked.procedure.get();
        if (!link_calls(own != nullptr ? *own->script : script,
                        own != nullptr ? own->space : nullptr, linked)) {
            for (const Linked* open : unlinked_) {
                linked_.erase(open->procedure.get());
            }
            return nullptr;
        }
    }
    return &root->second;
}

bool Linker::link_calls(const Script& script, Environment::Space space, Linked& linked) {
    const auto is_local = [](const std::unique_ptr<Symbol>& symbol) { return symbol->is_local; };
    if (!std::all_of(script.symbols.begin(), script.symbols.end(), is_local)) {
        return false;
    }
    linked.targets.reserve(script.calls.size());
    for (const FunctionCall* call : script.calls) {
        Callee callee{call->builtin != nullptr ? Callee::Kind::function : Callee::Kind::command};
        if (Environment::Command command = environment_.find_command(*call, space)) {
            callee = environment_.identify(command);
        }
        if (!suits(*call, callee)) {
            return false;
        }
        Linked::Target& target = linked.targets.emplace_back(Linked::Target{callee.kind});
        if (callee.kind == Callee::Kind::procedure) {
            const auto [entry, is_new] =
                linked_.try_emplace(callee.procedure.get(), Linked{callee.procedure});
            target.linked = &entry->second;
            if (is_new) {
                unlinked_.push_back(&entry->second);
            }
        }
    }
    return true;
}

}  // namespace pinion
