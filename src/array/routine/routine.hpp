#pragma once

// Typed code over registers: what a compiled loop, or a function under `each`, becomes.

#include <functional>
#include <span>
#include <vector>

#include "array/core/scalar.hpp"
#include "array/operations/operation.hpp"
#include "base/error.hpp"

namespace pinion::routine {

using Register = std::uint32_t;
using Label = std::uint32_t;
using BufferId = std::uint32_t;
using ExitId = std::uint32_t;

/// Stands for no register, and no buffer.
inline constexpr std::uint32_t none = ~std::uint32_t{0};

/// The exit that a routine takes when it has run to its end.
inline constexpr ExitId finished = 0;

/// The value of each register.
using Registers = std::vector<Scalar>;

/// How a register gets its value.
enum class Life : std::uint8_t {
    constant,
    /// From the caller or the prologue, before the body runs.
    invariant,
    /// From one instruction, which runs before all that read it.
    temporary,
    variable,
    /// One for each lane of a sweep, from one instruction inside it.
    lanes,
};

/// Below, a, b and c are the operands.
struct Instruction {
    enum class Form : std::uint8_t {
        move,
        cast,
        /// `operation` of the operands, which have the types that it computes in.
        apply,
        /// A random number: the `Draw` that is the subject, from key a and block b.
        draw,

        /// These reach position a of the buffer that is the subject. In a sweep, each lane goes b
        /// further. The last two store c, and add it.
        load,
        store,
        accumulate,

        /// The subject of these is a label. A branch jumps unless the comparison `operation` holds
        /// for a and b, or without one, unless a does.
        label,
        jump,
        branch,

        /// The subject of these is an exit. A check takes it where a branch would jump.
        exit,
        check,
        /// Gives the index a as a position from 0, or exits if an axis of extent b has none such.
        index,
        /// Takes b from the variable a, and exits if that leaves less than c.
        tick,

        /// What lies between these two runs for a lanes, in any order. It cannot jump or exit, and
        /// ends with one store or fold.
        sweep,
        end_sweep,
        /// The number of the lane.
        lane,
        /// Combines the variable a, which is the identity of `operation`, with b in each lane.
        fold,

        /// These do nothing, but tell an analysis what follows. A script's loop goes from a to b in
        /// steps of c, if it has them, and ends at the label that is the subject. `rows` is the
        /// same for a loop around a sweep.
        loop,
        rows,
        /// The subject is a `Touch`.
        touch,
    };

    Form form;
    Register result = none;
    std::array<Register, max_arity> operands{none, none, none};
    const Operation* operation = nullptr;
    std::uint32_t subject = 0;

    bool may_exit() const {
        return form == Form::exit || form == Form::check || form == Form::index ||
               form == Form::tick;
    }
    bool is_access() const {
        return form == Form::load || form == Form::store || form == Form::accumulate;
    }
    bool operator==(const Instruction& other) const = default;
};

struct Buffer {
    enum class Role : std::uint8_t {
        input,
        /// An array that the routine changes. It is row-major, and nothing else holds it.
        target,
        /// Zeros at first, to which any pass may add.
        tally,
        /// The routine's own memory.
        scratch,
    };

    Role role;
    DType type;
    /// The elements of scratch.
    std::int64_t capacity = 0;
};

/// What went wrong at an exit: an error that is made of the values of some int64 registers.
struct Failure {
    static constexpr std::size_t most_details = 3;
    using Details = std::array<std::int64_t, most_details>;

    std::function<Error(const Details&)> error;
    std::vector<Register> details;

    Error error_for(const Registers& registers) const;
};

struct Exit {
    /// The statement, by a number that the routine's maker gave it.
    std::size_t place = 0;
    Failure failure;
};

/// The indices along one axis of an array that a subscript selects; without `first`, all of them.
struct Reach {
    Register extent;
    Register first = none;
    Register last = none;
    /// Whether it is one index, which may count from the back.
    bool is_position = false;
};

/// A read or a write of a target, by one of several passes that run at once.
struct Touch {
    BufferId buffer;
    bool is_write;
    std::size_t place;
    std::vector<Reach> reaches;
};

/// How a routine is run, which decides what an exit means.
enum class Mode : std::uint8_t {
    /// Once. Its caller can carry on from any exit, and so it may take one for anything rare.
    serial,
    /// For many passes at once. Any exit but `finished` is an error.
    parallel,
};

struct Routine {
    Mode mode = Mode::serial;
    /// These give the type of each register, and the value of each constant.
    Registers initial;
    std::vector<Life> lives;

    /// It computes the invariants on the host. Its checks are *guards*: the body was made for
    /// values that pass them.
    std::vector<Instruction> prologue;
    /// The last instruction is the exit `finished`.
    std::vector<Instruction> body;

    /// The variables that the caller sets, and the registers that it reads after an exit.
    std::vector<Register> inputs;
    std::vector<Register> outputs;
    /// The invariants that the caller reads.
    std::vector<Register> kept;

    /// In a parallel routine, the variables that tell one pass from another. Each is set once.
    std::vector<Register> counters;

    std::vector<Buffer> buffers;
    std::vector<Exit> exits{1};
    std::vector<Touch> touches;
    Label labels = 0;

    DType type_of(Register number) const { return initial[number].type(); }
    bool is_invariant(Register number) const { return lives[number] <= Life::invariant; }

    void for_each_read(const Instruction& instruction,
                       const std::function<void(Register)>& visit) const;

    /// The invariants that the body reads, and then the inputs.
    std::vector<Register> parameters() const;

    bool has(Instruction::Form form) const;
    bool uses_float64() const;

    /// Computes the invariants from those that the caller has set. Gives whether the guards hold.
    bool prepare(Registers& registers) const;
};

/// The host's form of an instruction that only computes: a cast, an operation or a draw.
HostLoop host_loop(const Instruction& instruction, DType operand, DType result);

/// Runs such an instruction once.
void compute(const Instruction& instruction, const Registers& registers, Scalar& result);

/// Drops the instructions whose results nothing reads, and the moves that are not needed.
void tidy(Routine& routine);

}  // namespace pinion::routine
