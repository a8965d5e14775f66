#pragma once

// Running the passes of a parallel routine.
//
// The passes form rows and columns. The routine's first two inputs are the row and the column, from
// 0. Its other inputs are also its outputs: totals, which each pass hands on to some other.

#include "array/machine/executable.hpp"

namespace pinion::routine {

struct Passes {
    std::int64_t rows;
    std::int64_t columns;

    std::int64_t count() const { return rows * columns; }
};

/// The error of the first pass that fails, with the place of its exit.
struct PassFailure {
    Error error;
    std::size_t place;
    std::int64_t pass;
};

/// The assumptions that hold for the row and the column.
std::array<Assumption, 2> assumptions_for(const Routine& routine, Passes passes);

/// One run of a routine that has been analysed under those.
class ParallelRun {
public:
    /// Chooses where it will be. The bindings have the inputs, and for a target or a tally, an
    /// array of its shape.
    ParallelRun(Executable& executable, Bindings& bindings, Passes passes);

    void stay_on_host() { device_ = nullptr; }

    /// Whether it changes the targets that it is given, which the caller must then own. Otherwise
    /// it replaces them, and only if no pass fails.
    bool works_in_place() const;

    /// Gives, for each total, a vector of its parts. The tallies are then among the arrays.
    /// `interrupt` is called now and then in a long run that is not in place. Throws `PassFailure`.
    std::vector<Array> run(const std::function<void()>& interrupt);

private:
    std::vector<Array> run_on_host(const std::function<void()>& interrupt);
    std::vector<Array> run_on_device(const std::function<void()>& interrupt);
    std::vector<Array> run_phase(int phase, const std::function<void()>& interrupt);
    std::vector<Array> launch(std::int64_t first, std::int64_t count, int phase,
                              const Array& report);
    [[noreturn]] void explain_failure(std::int64_t pass, int phase, const Array& report);
    void copy_targets();
    const Kernel& kernel() const;

    Executable& executable_;
    const Routine& routine_;
    Bindings& bindings_;
    Passes passes_;
    Device* device_;
    /// The arrays as they were given.
    std::vector<std::optional<Array>> given_;
};

}  // namespace pinion::routine
