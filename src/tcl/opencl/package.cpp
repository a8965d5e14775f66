#include "tcl/opencl/tables.hpp"
#include "tcl/packages.hpp"

namespace pinion::tcl {

void install_opencl(Tcl_Interp* interp) {
    using namespace opencl;
    for (const Table& table : {device_commands, context_commands, queue_commands, event_commands,
                               buffer_commands, image_commands, sampler_commands, type_commands,
                               program_commands, kernel_commands, gl_commands}) {
        create_commands(interp, "::opencl", table);
    }
}

}  // namespace pinion::tcl
