#pragma once

#include <map>
#include <set>
#include <tuple>

#include "array/random/draw.hpp"
#include "array/routine/routine.hpp"

namespace pinion::routine {

/// Thrown for a check that is sure to fail. No code after it could run.
struct CertainFailure {
    Failure failure;
};

/// The error for what no routine can do. `reason` completes "it ...".
Error unsupported(std::string_view reason);

/// A failure that has no details.
Failure failing_with(const Error& error);

/// Writes a routine.
///
/// Each computation goes where it runs least often: into the prologue if its operands are
/// invariants, and before the sweep if they are the same in each lane. One that has been made
/// already gives the same register. The prologue runs as it is written, on the values of the first
/// run.
class Builder {
public:
    explicit Builder(Mode mode) { routine_.mode = mode; }

    Routine& routine() { return routine_; }
    bool is_serial() const { return routine_.mode == Mode::serial; }
    DType type_of(Register number) const { return routine_.type_of(number); }
    Life life_of(Register number) const { return routine_.lives[number]; }
    bool is_invariant(Register number) const { return routine_.is_invariant(number); }

    Register constant(const Scalar& value);
    Register integer(std::int64_t value) { return constant(Scalar(value)); }
    /// An invariant that the caller will set, and that is `value` this time.
    Register invariant(const Scalar& value) { return add_register(value, Life::invariant); }
    Register variable(DType type) { return add_register(Scalar(type), Life::variable); }
    /// A variable that the caller will set.
    Register input(DType type);
    /// Lets the caller read the register after an exit. It may be `none`.
    void export_register(Register number);
    /// A register that keeps the value that this one has now.
    Register snapshot(Register number);

    /// Whether an invariant `bool` is true. The routine then serves only where it is so.
    bool holds(Register condition);
    /// The constant if the register is an invariant with that value, which it must then keep.
    Register expecting(Register number, std::int64_t value);
    /// An invariant as a constant, whatever its value.
    Register pinned(Register number);
    const Scalar& value_of(Register number) const { return routine_.initial[number]; }

    Register apply(const Operation& operation, Register a, Register b = none, Register c = none);
    Register cast(Register number, DType type);
    Register draw(Draw kind, DType type, Register key, Register block, Register choice);
    void move(Register variable, Register value);

    /// For int64 registers.
    Register add(Register a, Register b);
    Register subtract(Register a, Register b);
    Register multiply(Register a, Register b);

    BufferId add_buffer(const Buffer& buffer);
    const Buffer& buffer(BufferId id) const { return routine_.buffers[id]; }
    /// `stride` is `none` outside a sweep, and for a position that has lanes.
    Register load(BufferId id, Register position, Register stride);
    /// Adds the value instead if the buffer is a tally.
    void store(BufferId id, Register position, Register stride, Register value);
    void touch(BufferId id, bool is_write, std::vector<Reach> reaches);

    Label new_label() { return routine_.labels++; }
    void label(Label here);
    void jump(Label to);
    void jump_unless(Register condition, Label to);
    void note_loop(Instruction::Form form, const std::array<Register, 3>& range, Label end);

    /// The exits from here on belong to this statement.
    void set_place(std::size_t place) { place_ = place; }
    std::size_t place() const { return place_; }
    void exit(const Failure& failure);
    /// Exits unless the condition holds.
    void require(Register condition, const Failure& failure = {});
    Register index(Register position, Register extent, const Failure& failure);
    void tick(Register count, Register amount, Register floor, const Failure& failure = {});

    /// Each sweep takes its lanes from this variable.
    void set_fuel(Register fuel) { fuel_ = fuel; }
    void begin_sweep(Register count);
    Register lane();
    void fold(const Operation& operation, Register total, Register value);
    void end_sweep();

    std::size_t size() const { return routine_.body.size(); }
    /// Takes back the instructions after the first `size`.
    void truncate(std::size_t size);

    Routine finish();

private:
    using Key = std::tuple<Instruction::Form, const Operation*, std::uint32_t, DType,
                           std::array<Register, max_arity>>;

    Register add_register(const Scalar& value, Life life);
    Register compute_once(Instruction instruction, DType type, Life least = Life::constant);
    Register compute_invariant(Instruction instruction, DType type, Life life);
    Key key_of(const Instruction& instruction, DType type) const;
    bool is_integer(Register number, std::int64_t value) const;
    /// An int64 as the sum of a register and an invariant.
    std::pair<Register, Register> base_and_offset(Register number);
    void test(Instruction::Form form, Register condition, std::uint32_t subject);
    void overwrite(Register variable);
    ExitId exit_for(const Failure& failure);

    Routine routine_;
    std::map<std::pair<DType, std::array<std::uint64_t, 2>>, Register> constants_;
    std::map<Key, Register> invariants_;
    std::set<Register> guards_;
    /// The latest computations, as long as computing them again would give the same.
    std::vector<Instruction> known_;
    /// The conditions that have been checked since the last label.
    std::set<Register> checked_;
    /// The sweep that is being written. It joins the body at its end.
    std::vector<Instruction> sweep_;
    Register fuel_ = none;
    std::size_t place_ = 0;
};

}  // namespace pinion::routine
