// The library's entry point. All the packages live in one library, so that they share one array
// type and one runtime; `pkgIndex.tcl` loads it and then names the package to install.

#include <array>
#include <atomic>

#include "base/error.hpp"
#include "runtime/compiler.hpp"
#include "runtime/current_device.hpp"
#include "runtime/settings.hpp"
#include "runtime/thread_end.hpp"
#include "tcl/core/guard.hpp"
#include "tcl/core/internal_commands.hpp"
#include "tcl/core/registry.hpp"
#include "tcl/packages.hpp"
#include "tcl/selftest/examiner.hpp"

namespace pinion::tcl {
namespace {

struct Package {
    std::string_view name;
    void (*install)(Tcl_Interp* interp);
};

constexpr std::array packages{
    Package{"opencl", install_opencl},   Package{"pinion", install_pinion},
    Package{"pinion::mpi", install_mpi}, Package{"vectcl", install_vectcl},
#ifdef PINION_WITH_TK
    Package{"pinion::tk", install_tk},
#endif
#ifdef PINION_WITH_GL
    Package{"pinion::gl", install_gl},
#endif
};

int install_command(ClientData /*data*/, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
    return guard(interp, [&] {
        for (const Package& package : packages) {
            if (count == 2 && text_of(words[1]) == package.name) {
                package.install(interp);
                return;
            }
        }
        throw Error({"USAGE"}, "this build of Pinion lacks the package {}",
                    quote(text_of(words[count - 1])));
    });
}

// An application may finalize Tcl, in one thread or in all, and start it again.
std::atomic<bool> process_is_prepared = false;
thread_local bool thread_is_prepared = false;

// Tcl calls this before the handlers of the thread that exits.
void end_process(ClientData /*data*/) {
    wait_for_builds();
    process_is_prepared = false;
}

// `thread::exit` does not delete its interpreter, whose arrays would keep their devices' memory for
// good. When the process ends they may keep it, and so later handlers, such as Tk's, can use them.
void end_thread(ClientData /*data*/) {
    close_registry();
    close_devices(process_is_prepared);
    thread_is_prepared = false;
}

void prepare_thread() {
    if (!process_is_prepared.exchange(true)) {
        Tcl_CreateExitHandler(end_process, nullptr);
        set_examiner(selftest::examine);
    }
    if (!thread_is_prepared) {
        // Reports a bad environment variable now, not in the middle of some later command.
        settings();
        set_thread_ended(false);
        Tcl_CreateThreadExitHandler(end_thread, nullptr);
        thread_is_prepared = true;
    }
}

}  // namespace

void prepare_interpreter(Tcl_Interp* interp) {
    prepare_thread();
    install_internal_commands(interp);
    Tcl_CreateObjCommand(interp, "::pinion::internal::install", install_command, nullptr, nullptr);
}

}  // namespace pinion::tcl

// NOLINTNEXTLINE(readability-identifier-naming): Tcl's `load` looks for this name
extern "C" DLLEXPORT int Pinion_Init(Tcl_Interp* interp) {
    using namespace pinion::tcl;
    if (Tcl_InitStubs(interp, TCL_VERSION, 0) == nullptr) {
        return TCL_ERROR;
    }
    return guard(interp, [&] { prepare_interpreter(interp); });
}
