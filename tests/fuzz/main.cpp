// libFuzzer's entry points, for the target that PINION_FUZZ_TARGET names. scripts/fuzz runs this.

#include "target.hpp"
#include "tcl/core/object.hpp"

// These come before there is an interpreter to give the stubs.
#undef Tcl_FindExecutable
#undef Tcl_CreateInterp

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int Pinion_Init(Tcl_Interp* interp);

namespace pinion::fuzz {
namespace {

Target chosen;

Tcl_Interp* start_tcl() {
    Tcl_FindExecutable(nullptr);
    Tcl_Interp* const interp = Tcl_CreateInterp();
    const bool has_started = Pinion_Init(interp) == TCL_OK &&
                             Tcl_Eval(interp, "::pinion::internal::install pinion") == TCL_OK &&
                             Tcl_EvalFile(interp, CHECKS) == TCL_OK;
    require(has_started, Tcl_GetStringResult(interp));
    return interp;
}

// Runs a procedure of checks.tcl.
Target script_target(Tcl_Interp* interp, std::string_view name) {
    return [interp, check = "::check::" + std::string(name)](std::string_view bytes) {
        const auto* const first = reinterpret_cast<const unsigned char*>(bytes.data());
        const tcl::Obj input = Tcl_NewByteArrayObj(first, static_cast<Tcl_Size>(bytes.size()));
        const tcl::Obj call = tcl::ListBuilder().add(tcl::make_text(check)).add(input).list();
        const int code = Tcl_EvalObjEx(interp, call.get(), 0);
        require(code == TCL_OK, Tcl_GetStringResult(interp));
    };
}

Target find_target(std::string_view name) {
    Tcl_Interp* const interp = start_tcl();
    return name == "cache" ? fuzz_cache : script_target(interp, name);
}

}  // namespace
}  // namespace pinion::fuzz

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
    const char* const name = std::getenv("PINION_FUZZ_TARGET");
    pinion::fuzz::require(name != nullptr, "PINION_FUZZ_TARGET is not set");
    pinion::fuzz::chosen = pinion::fuzz::find_target(name);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    pinion::fuzz::chosen({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
