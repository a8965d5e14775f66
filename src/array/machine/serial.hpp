#pragma once

// Running a serial routine: on the host, or in one work-item or work-group of a device.

#include "array/machine/executable.hpp"

namespace pinion::routine {

/// The input that a routine's ticks and sweeps count down, in nanoseconds of the host or so, and
/// the one down to which an inner loop may take it. The outer loop stops at 0.
struct Fuel {
    Register left;
    Register floor;
};

/// What the caller has spent on one loop, in nanoseconds, and what it would spend to start a
/// routine.
struct Spending {
    double so_far = 0;
    /// 0 unless that was on the host.
    double on_last_run = 0;
    double to_start = 0;
};

struct SerialPlace {
    /// Why the statements are better run one by one; empty if they are not.
    std::string_view objection;
    /// Null for the host.
    Device* device = nullptr;
    Team team = Team::item;
    /// The nanoseconds that it is expected to take, but for the host's own time.
    double cost = 0;
};

/// Whether the host is the place, so plainly that `choose_place` need not be asked.
bool belongs_on_host(const Executable& executable, const Bindings& bindings, Spending spending);

/// The routine has been analysed. The choice follows from sizes alone, so that a script repeats.
SerialPlace choose_place(const Executable& executable, const Bindings& bindings, Spending spending);

struct SerialRun {
    ExitId exit;
    std::int64_t fuel_used;
};

/// Runs for some milliseconds at most. The outputs are then in the registers, and the scratch that
/// it used is among the arrays.
SerialRun run_serial(Executable& executable, Bindings& bindings, const SerialPlace& place,
                     const Fuel& fuel);

}  // namespace pinion::routine
