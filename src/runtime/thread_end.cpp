#include "runtime/thread_end.hpp"

#include "runtime/opencl.hpp"

namespace pinion {
namespace {

thread_local bool this_thread_has_ended = false;

}  // namespace

void set_thread_ended(bool has_ended) {
    this_thread_has_ended = has_ended;
}

bool thread_has_ended() {
    return this_thread_has_ended;
}

void check_devices_usable() {
    check_not_forked();
    if (this_thread_has_ended) {
        throw Error({"DEVICE", "NONE"}, "this thread is ending, and has let go of its devices");
    }
}

}  // namespace pinion
