#pragma once

// A thread's last moments. Tcl has finished with it, and its devices are gone, but its stack may
// have yet to unwind through commands that were at work.

namespace pinion {

void set_thread_ended(bool has_ended);
bool thread_has_ended();

/// Throws where no device may be used: in a thread that has ended, or in a forked child.
void check_devices_usable();

}  // namespace pinion
