#include "tcl/core/internal_commands.hpp"

#include "tcl/core/command.hpp"
#include "tcl/core/conversions.hpp"

namespace pinion::tcl {
namespace {

Obj conversion_totals() {
    return ListBuilder()
        .put("printed", make_integer(conversions().printed))
        .put("read", make_integer(conversions().read))
        .put("compared", make_integer(conversions().compared))
        .list();
}

// The value itself, unless comparing or quoting it would make a large array's text. What stands
// for it then is a name that nothing has.
Obj word_for(Tcl_Obj* value) {
    const HeldArray* held = find_large_array(value);
    return held != nullptr ? make_text("<" + describe_held(*held) + ">") : Obj(value);
}

constexpr Subcommand internal_commands[] = {
    subcommand<conversion_totals>("conversions", ""),
    subcommand<word_for>("word", "value"),
};

}  // namespace

void install_internal_commands(Tcl_Interp* interp) {
    create_commands(interp, "::pinion::internal", internal_commands);
}

}  // namespace pinion::tcl
