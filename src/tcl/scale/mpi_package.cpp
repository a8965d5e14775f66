// The commands of pinion::mpi. library/mpi.tcl calls the internal ones.

#include <atomic>

#include "array/operations/table.hpp"
#include "base/bounds.hpp"
#include "base/scope_exit.hpp"
#include "runtime/device_scope.hpp"
#include "scale/collectives.hpp"
#include "tcl/core/command.hpp"
#include "tcl/core/variable_update.hpp"
#include "tcl/packages.hpp"
#include "tcl/scale/ranks.hpp"

namespace pinion::tcl {
namespace {

// A plain pointer, so that nothing calls MPI from a destructor at exit.
thread_local scale::World* thread_world = nullptr;
thread_local long owning_process = 0;
thread_local bool exits_in_failure = false;

// A rank that fails must not wait for the others, which may be waiting for it. When it ends
// without ending MPI, the launcher ends them all.
void leave_world(ClientData /*data*/) {
    if (thread_world == nullptr || exits_in_failure || process_id() != owning_process) {
        return;
    }
    scale::World* const leaving = std::exchange(thread_world, nullptr);
    try {
        if (const std::size_t unread = leaving->leave(); unread > 0) {
            fmt::print(stderr, "pinion::mpi: rank {} never received {} of the arrays sent to it\n",
                       leaving->rank(), unread);
        }
        delete leaving;
    } catch (const std::exception& error) {
        fmt::print(stderr, "pinion::mpi: {}\n", error.what());
    }
}

void start(Tcl_Interp* interp, Tcl_Obj* module) {
    static std::atomic<bool> has_started = false;
    if (thread_world != nullptr) {
        return;
    }
    const std::array<const char*, 2> symbols{scale::start_transport_symbol, nullptr};
    scale::StartTransport start_transport = nullptr;
    // The module stays loaded for good.
    thread_local Tcl_LoadHandle handle = nullptr;
    // Some MPI libraries load plug-ins that expect their symbols to be global.
    if (Tcl_LoadFile(interp, module, symbols.data(), TCL_LOAD_GLOBAL,
                     static_cast<void*>(&start_transport), &handle) != TCL_OK) {
        throw Error({"LIBRARY", "MPI"},
                    "couldn't load MPI (Debian: openmpi-bin and pinion-mpi, or to build it, "
                    "libopenmpi-dev): {}",
                    text_of(Tcl_GetObjResult(interp)));
    }
    if (has_started.exchange(true)) {
        throw Error({"MPI", "THREAD"}, "pinion::mpi belongs to the thread that loaded it first");
    }
    thread_world = new scale::World(std::unique_ptr<scale::Transport>(start_transport()));
    owning_process = process_id();
    take_turn_at_devices(static_cast<std::size_t>(thread_world->transport().node_rank()));
    Tcl_CreateExitHandler(leave_world, nullptr);
}

void note_exit(bool is_failure) {
    exits_in_failure = is_failure;
}

std::int64_t rank() {
    return world().rank();
}

std::int64_t size() {
    return world().size();
}

std::int64_t node_rank() {
    return world().transport().node_rank();
}

void send(const Array& array, std::int64_t to) {
    world().send(array, world().checked_rank(to));
}

Array receive(std::int64_t from) {
    return world().receive(world().checked_rank(from));
}

void barrier() {
    world().agree("barrier");
}

int root_of(const Options& options) {
    return world().checked_rank(options.get<std::int64_t>("-root").value_or(0));
}

scale::Halo halo_of(Tcl_Obj* rows, const Options& options) {
    return {rows != nullptr ? check_at_least("halo", integer_of(rows), 0) : 0,
            options.get<bool>("-wrap").value_or(false)};
}

// What the other ranks give is not looked at, so they can pass the same variable, empty.
std::optional<Array> array_on(int root, std::optional<Tcl_Obj*> word) {
    return word && world().rank() == root ? std::optional(array_of(*word)) : std::nullopt;
}

Array broadcast(std::optional<Tcl_Obj*> array, const Options& options) {
    const int root = root_of(options);
    return scale::broadcast(world(), array_on(root, array), root);
}

Array scatter(std::optional<Tcl_Obj*> array, const Options& options) {
    const int root = root_of(options);
    return scale::scatter(world(), array_on(root, array), root,
                          halo_of(options.find("-halo"), options));
}

Obj gather(const Array& part, const Options& options) {
    const std::optional<Array> whole =
        scale::gather(world(), part, root_of(options), halo_of(options.find("-halo"), options));
    return whole ? make_array(*whole) : Obj();
}

Array all_reduce(std::string_view reduction, const Array& array) {
    constexpr std::pair<std::string_view, const Operation*> reductions[] = {
        {"max", &op::maximum}, {"min", &op::minimum}, {"prod", &op::multiply}, {"sum", &op::add}};
    std::vector<std::string_view> names;
    for (const auto& [name, operation] : reductions) {
        if (name == reduction) {
            return scale::all_reduce(world(), array, *operation);
        }
        names.push_back(name);
    }
    throw Error({"VALUE", "CHOICE"}, "bad reduction {}: must be {}", quote(reduction),
                list_choices(names));
}

void halo(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* rows, const Options& options) {
    const scale::Halo wanted = halo_of(rows, options);
    VariableUpdate variable(interp, name);
    scale::exchange_halo(world(), variable.array(), wanted);
    variable.commit();
}

/// Even a mistake in the words of such a command must reach the other ranks.
template <auto handler>
constexpr Subcommand collective(std::string_view name, std::string_view usage) {
    return {name, usage, [](const Call& call) {
                return collectively(call.interp, [&] { return binding::run<handler>(call); });
            }};
}

constexpr Subcommand commands[] = {
    subcommand<rank>("rank", ""),
    subcommand<size>("size", ""),
    subcommand<node_rank>("node_rank", ""),
    subcommand<send>("send", "array rank"),
    subcommand<receive>("receive", "rank"),
    collective<barrier>("barrier", ""),
    collective<broadcast>("broadcast", "?array? ?-root rank?"),
    collective<scatter>("scatter", "?array? ?-root rank? ?-halo rows? ?-wrap boolean?"),
    collective<gather>("gather", "part ?-root rank? ?-halo rows? ?-wrap boolean?"),
    collective<all_reduce>("allreduce", "reduction array"),
    collective<halo>("halo", "varName rows ?-wrap boolean?"),
};

constexpr Subcommand internal_commands[] = {
    subcommand<start>("start_mpi", "module"),
    subcommand<note_exit>("note_exit", "isFailure"),
};

}  // namespace

scale::World& world() {
    if (thread_world == nullptr || process_id() != owning_process) {
        throw Error({"MPI", "ABSENT"},
                    "MPI has not started in this process and thread: package require pinion::mpi");
    }
    return *thread_world;
}

Obj collectively(Tcl_Interp* interp, const std::function<Obj()>& action) {
    scale::World& ranks = world();
    ranks.begin_call();
    const ScopeExit end([&] { ranks.end_call(); });
    try {
        return action();
    } catch (const scale::SharedError&) {
        throw;
    } catch (...) {
        const int code = report_exception(interp);
        if (ranks.is_in_call()) {
            ranks.announce_failure(text_of(Tcl_GetObjResult(interp)));
        }
        throw Unwind{code};
    }
}

void install_mpi(Tcl_Interp* interp) {
    create_commands(interp, "::pinion::mpi", commands);
    create_commands(interp, "::pinion::internal", internal_commands);
}

}  // namespace pinion::tcl
