#include "tcl/core/guard.hpp"
#include "tcl/kernel/array_kernels.hpp"
#include "tcl/packages.hpp"
#include "tcl/pinion/device_commands.hpp"
#include "tcl/pinion/function_commands.hpp"
#include "tcl/pinion/help_command.hpp"
#include "tcl/pinion/scripts.hpp"
#include "tcl/plot/plot_command.hpp"
#include "tcl/scale/tiled_command.hpp"
#include "tcl/selftest/selftest_command.hpp"

namespace pinion::tcl {

void install_pinion(Tcl_Interp* interp) {
    for (const Builtin& builtin : function_table().all()) {
        create_function_command(interp, "::pinion", builtin, pinion_dialect);
    }
    install_help(interp);
    install_script_commands(interp, pinion_dialect);
    install_device_commands(interp);
    install_trace_commands(interp);
    install_selftest_command(interp);
    install_tiled_command(interp);
    install_plot_command(interp);
    install_kernel_commands(interp);
    check_tcl(Tcl_Export(interp, Tcl_FindNamespace(interp, "::pinion", nullptr, 0), "kernel", 0));
}

}  // namespace pinion::tcl
