#include "tcl/gl/mirror.hpp"
#include "tcl/packages.hpp"

namespace pinion::tcl {
namespace {

bool share() {
    return gl::device_sharing_with(GlContext::current()) != nullptr;
}

constexpr Subcommand commands[] = {
    subcommand<gl::new_texture_2d>("texture2d", "?-name name?"),
    subcommand<gl::new_texture_3d>("texture3d", "?-name name?"),
    subcommand<gl::new_buffer>("buffer", "?-name name?"),
    subcommand<share>("share", ""),
};

}  // namespace

void install_gl(Tcl_Interp* interp) {
    if (Tcl_PkgRequire(interp, "pinion", PINION_VERSION, 1) == nullptr) {
        throw Unwind{};
    }
    create_commands(interp, "::pinion::gl", commands);
}

}  // namespace pinion::tcl
