#pragma once

// A thread's warm-up: the start of a script, in which the host does work that would otherwise wait
// for a driver and its compiler. It ends for good once that work has cost about as much as the wait
// would have, so a small job never waits and a long one loses little.
//
// The host's bits are not always a device's. So the cost comes from sizes, and never from a clock
// or from what the cache holds: a script must run each statement in the same place every time.

namespace pinion {

/// Counts work that the host would take about this long over. Gives whether the warm-up goes on.
bool spend_warm_up(double nanoseconds);

/// Counts a script's wait for its devices. One that keeps waiting for them is timing or pacing work
/// that repeats.
void spend_warm_up_on_wait();

void end_warm_up();

}  // namespace pinion
