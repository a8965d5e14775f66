#include "array/routine/builder.hpp"

#include <algorithm>

#include "array/operations/table.hpp"

namespace pinion::routine {
namespace {

// Looking further back for a computation would find little, and take quadratic time.
constexpr std::size_t most_known = 64;

bool is_comparison(const Instruction& instruction) {
    return instruction.form == Instruction::Form::apply && instruction.operation->arity == 2 &&
           instruction.operation->rule == TypeRule::predicate;
}

}  // namespace

Error unsupported(std::string_view reason) {
    return Error({"PARALLEL", "UNSUPPORTED"}, "it {}", reason);
}

Failure failing_with(const Error& error) {
    return {[error](const Failure::Details& /*details*/) { return error; }};
}

Register Builder::add_register(const Scalar& value, Life life) {
    routine_.initial.push_back(value);
    routine_.lives.push_back(life);
    return static_cast<Register>(routine_.lives.size() - 1);
}

Register Builder::constant(const Scalar& value) {
    std::array<std::uint64_t, 2> bits{};
    std::memcpy(bits.data(), value.data(), size_of(value.type()));
    const auto [found, is_new] = constants_.try_emplace({value.type(), bits});
    if (is_new) {
        found->second = add_register(value, Life::constant);
    }
    return found->second;
}

Register Builder::input(DType type) {
    return routine_.inputs.emplace_back(variable(type));
}

void Builder::export_register(Register number) {
    if (number == none) {
        return;
    }
    std::vector<Register>& exported = is_invariant(number) ? routine_.kept : routine_.outputs;
    if (std::ranges::find(exported, number) == exported.end()) {
        exported.push_back(number);
    }
}

Register Builder::snapshot(Register number) {
    if (is_invariant(number)) {
        return number;
    }
    const Register copy = variable(type_of(number));
    move(copy, number);
    return copy;
}

bool Builder::holds(Register condition) {
    const bool is_true = value_of(condition).as<bool>();
    if (life_of(condition) != Life::constant && guards_.insert(condition).second) {
        const Register guard = is_true ? condition : apply(op::logical_not, condition);
        routine_.prologue.push_back({Instruction::Form::check, none, {guard, none, none}});
    }
    return is_true;
}

Register Builder::expecting(Register number, std::int64_t value) {
    const Register expected = integer(value);
    return is_invariant(number) && holds(apply(op::equal, number, expected)) ? expected : number;
}

Register Builder::pinned(Register number) {
    return expecting(number, value_of(number).as<std::int64_t>());
}

Builder::Key Builder::key_of(const Instruction& instruction, DType type) const {
    const bool has_subject = instruction.form != Instruction::Form::index;
    return {instruction.form, instruction.operation, has_subject ? instruction.subject : 0, type,
            instruction.operands};
}

Register Builder::compute_invariant(Instruction instruction, DType type, Life life) {
    const auto [found, is_new] = invariants_.try_emplace(key_of(instruction, type));
    if (is_new) {
        Scalar value(type);
        compute(instruction, routine_.initial, value);
        instruction.result = life == Life::constant ? constant(value) : invariant(value);
        if (life != Life::constant) {
            routine_.prologue.push_back(instruction);
        }
        found->second = instruction.result;
    }
    return found->second;
}

Register Builder::compute_once(Instruction instruction, DType type, Life least) {
    Life life = least;
    for (const Register operand : instruction.operands) {
        life = operand != none ? std::max(life, life_of(operand)) : life;
    }
    if (life <= Life::invariant) {
        return compute_invariant(instruction, type, life);
    }
    for (const Instruction& earlier : known_) {
        if (key_of(earlier, type_of(earlier.result)) == key_of(instruction, type)) {
            return earlier.result;
        }
    }
    const bool has_lanes = life == Life::lanes;
    instruction.result = add_register(Scalar(type), has_lanes ? Life::lanes : Life::temporary);
    (has_lanes ? sweep_ : routine_.body).push_back(instruction);
    if (known_.size() == most_known) {
        known_.erase(known_.begin());
    }
    return known_.emplace_back(instruction).result;
}

Register Builder::apply(const Operation& operation, Register a, Register b, Register c) {
    const DType computed = type_of(b != none ? b : a);
    return compute_once({Instruction::Form::apply, none, {a, b, c}, &operation},
                        result_type(operation.rule, computed));
}

Register Builder::cast(Register number, DType type) {
    return type_of(number) == type
               ? number
               : compute_once({Instruction::Form::cast, none, {number, none, none}}, type);
}

Register Builder::draw(Draw kind, DType type, Register key, Register block, Register choice) {
    const auto subject = static_cast<std::uint32_t>(kind);
    return compute_once({Instruction::Form::draw, none, {key, block, choice}, nullptr, subject},
                        type);
}

void Builder::overwrite(Register variable) {
    std::erase_if(known_, [&](const Instruction& earlier) {
        return std::ranges::find(earlier.operands, variable) != earlier.operands.end();
    });
}

void Builder::move(Register variable, Register value) {
    if (variable != value) {
        routine_.body.push_back({Instruction::Form::move, variable, {value, none, none}});
        overwrite(variable);
    }
}

bool Builder::is_integer(Register number, std::int64_t value) const {
    return life_of(number) == Life::constant && value_of(number).as<std::int64_t>() == value;
}

Register Builder::add(Register a, Register b) {
    if (is_integer(a, 0) || is_integer(b, 0)) {
        return is_integer(a, 0) ? b : a;
    }
    return apply(op::add, a, b);
}

std::pair<Register, Register> Builder::base_and_offset(Register number) {
    const auto found = std::ranges::find(known_, number, &Instruction::result);
    if (found != known_.end() &&
        (found->operation == &op::add || found->operation == &op::subtract)) {
        const Register base = found->operands[0];
        const Register offset = found->operands[1];
        if (is_invariant(offset)) {
            return {base, found->operation == &op::add ? offset : apply(op::negate, offset)};
        }
    }
    return {number, integer(0)};
}

// The length of `x[i - 1:i + 1]` does not depend on `i`.
Register Builder::subtract(Register a, Register b) {
    if (is_integer(b, 0)) {
        return a;
    }
    const auto [base, offset] = base_and_offset(a);
    const auto [other_base, other_offset] = base_and_offset(b);
    return base == other_base ? apply(op::subtract, offset, other_offset)
                              : apply(op::subtract, a, b);
}

Register Builder::multiply(Register a, Register b) {
    if (is_integer(a, 0) || is_integer(b, 1)) {
        return a;
    }
    return is_integer(b, 0) || is_integer(a, 1) ? b : apply(op::multiply, a, b);
}

BufferId Builder::add_buffer(const Buffer& buffer) {
    routine_.buffers.push_back(buffer);
    return static_cast<BufferId>(routine_.buffers.size() - 1);
}

Register Builder::load(BufferId id, Register position, Register stride) {
    if (buffer(id).role == Buffer::Role::tally) {
        throw Error({"PARALLEL", "RACE"}, "it reads an array that other passes add to");
    }
    const bool is_strided = stride != none && !is_integer(stride, 0);
    return compute_once(
        {Instruction::Form::load, none, {position, is_strided ? stride : none, none}, nullptr, id},
        buffer(id).type, is_strided ? Life::lanes : Life::temporary);
}

void Builder::store(BufferId id, Register position, Register stride, Register value) {
    const bool adds = buffer(id).role == Buffer::Role::tally;
    (stride != none ? sweep_ : routine_.body)
        .push_back({adds ? Instruction::Form::accumulate : Instruction::Form::store,
                    none,
                    {position, stride, value},
                    nullptr,
                    id});
    std::erase_if(known_, [&](const Instruction& earlier) {
        return earlier.form == Instruction::Form::load && earlier.subject == id;
    });
}

void Builder::touch(BufferId id, bool is_write, std::vector<Reach> reaches) {
    if (!is_serial() && buffer(id).role == Buffer::Role::target) {
        const auto subject = static_cast<std::uint32_t>(routine_.touches.size());
        routine_.touches.push_back({id, is_write, place_, std::move(reaches)});
        routine_.body.push_back({.form = Instruction::Form::touch, .subject = subject});
    }
}

void Builder::label(Label here) {
    routine_.body.push_back({.form = Instruction::Form::label, .subject = here});
    known_.clear();
    checked_.clear();
}

void Builder::jump(Label to) {
    routine_.body.push_back({.form = Instruction::Form::jump, .subject = to});
}

// Taking a condition apart spares the host a step, and lets an analysis learn from it.
void Builder::test(Instruction::Form form, Register condition, std::uint32_t subject) {
    if (is_integer(condition, 1)) {
        return;
    }
    const auto found = std::ranges::find(known_, condition, &Instruction::result);
    if (found != known_.end() && found->operation == &op::logical_and) {
        const Instruction both = *found;
        test(form, both.operands[0], subject);
        test(form, both.operands[1], subject);
    } else if (found != known_.end() && is_comparison(*found)) {
        routine_.body.push_back({form, none, found->operands, found->operation, subject});
    } else {
        routine_.body.push_back({form, none, {condition, none, none}, nullptr, subject});
    }
}

void Builder::jump_unless(Register condition, Label to) {
    test(Instruction::Form::branch, condition, to);
}

void Builder::note_loop(Instruction::Form form, const std::array<Register, 3>& range, Label end) {
    routine_.body.push_back({form, none, range, nullptr, end});
}

// The caller of a serial routine runs the statement again, and so needs no word of what failed.
ExitId Builder::exit_for(const Failure& failure) {
    std::vector<Exit>& exits = routine_.exits;
    if (!is_serial() || exits.size() == 1 || exits.back().place != place_) {
        exits.push_back({place_, is_serial() ? Failure{} : failure});
    }
    return static_cast<ExitId>(exits.size() - 1);
}

void Builder::exit(const Failure& failure) {
    routine_.body.push_back({.form = Instruction::Form::exit, .subject = exit_for(failure)});
}

void Builder::require(Register condition, const Failure& failure) {
    if (!is_invariant(condition)) {
        if (life_of(condition) == Life::variable || checked_.insert(condition).second) {
            test(Instruction::Form::check, condition, exit_for(failure));
        }
    } else if (!holds(condition)) {
        throw CertainFailure{failure};
    }
}

Register Builder::index(Register position, Register extent, const Failure& failure) {
    if (!is_invariant(position) || !is_invariant(extent)) {
        return compute_once(
            {Instruction::Form::index, none, {position, extent, none}, nullptr, exit_for(failure)},
            DType::int64);
    }
    const bool is_from_back = holds(apply(op::less, position, integer(0)));
    const Register resolved = is_from_back ? add(position, extent) : position;
    require(is_from_back ? apply(op::greater_equal, resolved, integer(0))
                         : apply(op::less, resolved, extent),
            failure);
    return resolved;
}

void Builder::tick(Register count, Register amount, Register floor, const Failure& failure) {
    routine_.body.push_back(
        {Instruction::Form::tick, count, {count, amount, floor}, nullptr, exit_for(failure)});
    overwrite(count);
}

void Builder::begin_sweep(Register count) {
    if (fuel_ != none) {
        move(fuel_, subtract(fuel_, count));
    }
    sweep_ = {{Instruction::Form::sweep, none, {count, none, none}}};
}

Register Builder::lane() {
    return compute_once({Instruction::Form::lane}, DType::int64, Life::lanes);
}

void Builder::fold(const Operation& operation, Register total, Register value) {
    sweep_.push_back({Instruction::Form::fold, total, {total, value, none}, &operation});
    overwrite(total);
}

void Builder::end_sweep() {
    sweep_.push_back({Instruction::Form::end_sweep});
    routine_.body.insert(routine_.body.end(), sweep_.begin(), sweep_.end());
    std::erase_if(
        known_, [&](const Instruction& earlier) { return life_of(earlier.result) == Life::lanes; });
}

void Builder::truncate(std::size_t size) {
    routine_.body.erase(routine_.body.begin() + static_cast<std::ptrdiff_t>(size),
                        routine_.body.end());
    known_.clear();
    checked_.clear();
}

Routine Builder::finish() {
    routine_.body.push_back({.form = Instruction::Form::exit, .subject = finished});
    tidy(routine_);
    return std::move(routine_);
}

}  // namespace pinion::routine
