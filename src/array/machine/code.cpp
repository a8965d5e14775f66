#include "array/machine/code.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "array/device/helpers.hpp"
#include "array/device/source_text.hpp"
#include "array/machine/group.cl.hpp"
#include "array/machine/tallies.cl.hpp"
#include "array/operations/table.hpp"
#include "array/random/draw.hpp"

namespace pinion::routine {
namespace {

constexpr int lanes_in_batch = 8;

std::string spell_real(double value, DType type) {
    const bool is_wide = type == DType::float64;
    if (std::isfinite(value)) {
        return fmt::format("({:a}{})", value, is_wide ? "" : "F");
    }
    return is_wide ? fmt::format("as_double({:#x}UL)", std::bit_cast<std::uint64_t>(value))
                   : fmt::format("as_float({:#x}U)",
                                 std::bit_cast<std::uint32_t>(static_cast<float>(value)));
}

std::string spell_constant(const Scalar& value, DType type) {
    if (is_complex(type)) {
        return fmt::format("({})({}, {})", opencl_name(type),
                           spell_real(value.as<double>(), part_type(type)),
                           spell_real(value.imaginary(), part_type(type)));
    }
    if (!is_exact(type)) {
        return spell_real(value.as<double>(), type);
    }
    const auto number = value.as<std::int64_t>();
    if (type == DType::int32 && number >= 0) {
        return std::to_string(number);
    }
    return number == INT64_MIN ? fmt::format("({})LONG_MIN", opencl_name(type))
                               : fmt::format("({})({}L)", opencl_name(type), number);
}

std::string pointer_type(const Buffer& buffer) {
    return fmt::format("global {}{}*", buffer.role == Buffer::Role::input ? "const " : "",
                       buffer.role == Buffer::Role::tally ? "long" : opencl_name(buffer.type));
}

class Writer : SourceText {
public:
    Writer(Defines& defines, const Routine& routine, const Facts& facts, Team team,
           std::string_view name)
        : defines_(defines),
          routine_(routine),
          facts_(facts),
          team_(team),
          name_(name),
          helpers_(defines, 1, fmt::format("_{}", name)) {}

    void write() {
        defines_.add("WIDTH", 1);
        if (routine_.has(Form::accumulate)) {
            defines_.add(tallies_cl);
        }
        write_result_type();
        write_head();
        for (std::size_t i = 0; i < routine_.body.size(); ++i) {
            if (facts_.instructions[i].is_reached) {
                write(i);
            }
        }
        line("done:");
        for (const Register output : routine_.outputs) {
            line("result.r{} = {};", output, read(output));
        }
        line("return result;");
        close();
        defines_.add_generated(text()).remove("WIDTH");
    }

private:
    using Form = Instruction::Form;

    // The type that the register has in the kernel.
    DType held_type(Register number) const {
        const DType type = routine_.type_of(number);
        return type == DType::int64 && facts_.fits_int32(number) ? DType::int32 : type;
    }

    std::string read(Register number, DType type) const {
        if (routine_.lives[number] == Life::constant) {
            return spell_constant(routine_.initial[number], type);
        }
        return type == held_type(number) ? fmt::format("r{}", number)
                                         : fmt::format("({})r{}", opencl_name(type), number);
    }
    std::string read(Register number) const { return read(number, held_type(number)); }
    std::string wide(Register number) const { return read(number, routine_.type_of(number)); }

    void assign(Register result, const std::string& expression) {
        if (routine_.lives[result] == Life::lanes) {
            line("const {} r{} = {};", opencl_name(held_type(result)), result, expression);
        } else {
            line("r{} = {};", result, expression);
        }
    }

    void write_result_type() {
        std::string members;
        for (const Register output : routine_.outputs) {
            members += fmt::format("{} r{}; ", opencl_name(routine_.type_of(output)), output);
        }
        line("typedef struct {{ int exit; {}long details[{}]; }} {}_result;", members,
             Failure::most_details, name_);
    }

    void write_head() {
        std::vector<std::string> declarations;
        for (const BufferId buffer : buffer_parameters(routine_)) {
            declarations.push_back(
                fmt::format("{} b{}", pointer_type(routine_.buffers[buffer]), buffer));
        }
        const std::vector<Register> parameters = routine_.parameters();
        for (const Register number : parameters) {
            declarations.push_back(fmt::format("{} r{}", opencl_name(held_type(number)), number));
        }
        if (team_ == Team::group || tallies_reals(routine_)) {
            declarations.emplace_back(team_ == Team::group ? "local ulong2* shared" : "int phase");
        }
        open("INLINE {0}_result {0}({1})", name_, fmt::join(declarations, ", "));
        line("{}_result result = {{0}};", name_);
        declare_locals({parameters.begin(), parameters.end()});
    }

    void declare_locals(std::set<Register> declared) {
        const auto declare = [&](Register number) {
            const Life life = number != none ? routine_.lives[number] : Life::constant;
            if (life != Life::constant && life != Life::lanes && declared.insert(number).second) {
                line("{0} r{1} = ({0})(0);", opencl_name(held_type(number)), number);
            }
        };
        std::ranges::for_each(routine_.outputs, declare);
        std::set<BufferId> used;
        for (const Instruction& instruction : routine_.body) {
            declare(instruction.result);
            routine_.for_each_read(instruction, declare);
            if (instruction.is_access() && routine_.mode == Mode::parallel &&
                used.insert(instruction.subject).second) {
                const Buffer& buffer = routine_.buffers[instruction.subject];
                if (buffer.role == Buffer::Role::scratch) {
                    line("{} b{}[{}];", opencl_name(buffer.type), instruction.subject,
                         buffer.capacity);
                }
            }
        }
    }

    // An operation on int64 registers, in 32 bits if they all fit that and it gives the same.
    std::string operation(const Instruction& instruction, bool may_narrow) {
        const Operation& operation = *instruction.operation;
        const auto operands = std::span(instruction.operands).first(operation.arity);
        DType type = routine_.type_of(operands.back());
        const auto is_narrow = [&](Register number) {
            return number == none || held_type(number) != DType::int64;
        };
        if (type == DType::int64 && may_narrow && is_narrow(instruction.result) &&
            std::ranges::all_of(operands, is_narrow)) {
            type = DType::int32;
        }
        std::vector<std::string> spelt;
        for (const Register operand : operands) {
            spelt.push_back(read(operand, operand_type(operation.rule, type, spelt.size())));
        }
        // Told that it does not wrap, as the form for reals tells it, a compiler does more.
        const bool is_plain =
            may_narrow && size_of(type) >= 4 && is_signed(type) &&
            (&operation == &op::add || &operation == &op::subtract || &operation == &op::multiply);
        return helpers_.call(operation, is_plain && is_exact(type) ? DType::float32 : type, 1,
                             spelt);
    }

    std::string condition(const Instruction& test) {
        return test.operation != nullptr ? operation(test, true) : read(test.operands[0]);
    }

    std::string leave(ExitId exit) const {
        std::string text = fmt::format("{{ result.exit = {}; ", exit);
        const std::vector<Register>& details = routine_.exits[exit].failure.details;
        for (std::size_t i = 0; i < details.size(); ++i) {
            text += fmt::format("result.details[{}] = {}; ", i, read(details[i]));
        }
        return text + "goto done; }";
    }

    std::string position(const Instruction& access) const {
        const auto [start, stride, value] = access.operands;
        if (stride == none) {
            return read(start);
        }
        const bool is_unit = read(stride) == "1";
        return is_unit ? fmt::format("{} + lane", wide(start))
                       : fmt::format("{} + lane * {}", wide(start), wide(stride));
    }

    void write_index(const Instruction& instruction, const Facts::OfInstruction& facts) {
        const auto [given, extent, unused] = instruction.operands;
        const bool is_narrow =
            held_type(given) == DType::int32 && held_type(extent) == DType::int32;
        const DType type = is_narrow ? DType::int32 : DType::int64;
        const std::string resolved =
            facts.is_general
                ? fmt::format("({0} < 0 ? {0} + {1} : {0})", read(given, type), read(extent, type))
                : read(given, type);
        if (facts.may_leave) {
            line("if ((u{0}){1} >= (u{0}){2}) {3}", opencl_name(type), resolved, read(extent),
                 leave(instruction.subject));
        }
        assign(instruction.result, resolved);
    }

    std::string draw(const Instruction& instruction) {
        const DType type = routine_.type_of(instruction.result);
        const DType real = is_exact(type) ? DType::float32 : type;
        if (drawn_.insert(real).second) {
            define_draws(defines_, real);
        }
        const auto [key, block, choice] = instruction.operands;
        return fmt::format("{}({}, {}, {})",
                           draw_function(static_cast<Draw>(instruction.subject), real), read(key),
                           read(block), read(choice));
    }

    // A group waits wherever one of its items could otherwise overtake another's use of a buffer.
    void wait_if_needed(std::span<const Instruction> code) {
        std::set<BufferId> reads;
        std::set<BufferId> writes;
        bool must_wait = false;
        for (const Instruction& access : code) {
            const bool is_write = access.form == Form::store;
            if ((is_write || access.form == Form::load) &&
                routine_.buffers[access.subject].role != Buffer::Role::input) {
                (is_write ? writes : reads).insert(access.subject);
                must_wait = must_wait || unseen_writes_.contains(access.subject) ||
                            (is_write && unfinished_reads_.contains(access.subject));
            }
        }
        if (must_wait) {
            wait();
        }
        unfinished_reads_.merge(reads);
        unseen_writes_.merge(writes);
    }

    void wait() {
        if (team_ == Team::group && !(unseen_writes_.empty() && unfinished_reads_.empty())) {
            line("barrier(CLK_GLOBAL_MEM_FENCE);");
        }
        unseen_writes_.clear();
        unfinished_reads_.clear();
    }

    // In a long sweep, each item of a group computes several lanes before it stores or folds any,
    // so that their loads are in flight together. A lane past the end repeats the item's first.
    void begin_sweep(std::size_t start) {
        const auto rest = std::span(routine_.body).subspan(start);
        const std::span code(rest.begin(),
                             std::ranges::find(rest, Form::end_sweep, &Instruction::form));
        wait_if_needed(code);
        sweep_ = {&code.back(), read(code[0].operands[0])};
        const std::string_view type = opencl_name(held_type(code[0].operands[0]));
        if (team_ == Team::item) {
            open("for ({} lane = 0; lane < {}; ++lane)", type, sweep_->count);
            return;
        }
        const Register value = value_of(code.back());
        if (!facts_.instructions[start].is_general || value == none ||
            routine_.lives[value] != Life::lanes) {
            open("for ({} lane = get_local_id(0); lane < {}; lane += GROUP)", type, sweep_->count);
            return;
        }
        sweep_->is_batched = true;
        open("for ({} first = get_local_id(0); first < {}; first += {} * GROUP)", type,
             sweep_->count, lanes_in_batch);
        line("{} values[{}];", opencl_name(held_type(value)), lanes_in_batch);
        open_batch();
        line("const int lane = first + k * GROUP < {} ? first + k * GROUP : first;", sweep_->count);
    }

    // What the last instruction of a sweep stores or folds.
    static Register value_of(const Instruction& last) {
        return last.operands[last.form == Form::fold ? 1 : 2];
    }

    void open_batch() {
        line("#pragma unroll");
        open("for (int k = 0; k < {}; ++k)", lanes_in_batch);
    }

    void use_batch() {
        const Register value = value_of(*sweep_->last);
        line("values[k] = r{};", value);
        close();
        open_batch();
        line("const int lane = first + k * GROUP;");
        assign(value, "values[k]");
        open("if (lane < {})", sweep_->count);
    }

    void end_sweep() {
        const Instruction& last = *std::exchange(sweep_, std::nullopt)->last;
        while (depth() > 1) {
            close();
        }
        if (team_ == Team::group && last.form == Form::fold) {
            const DType type = routine_.type_of(last.result);
            const std::string ending = fmt::format("r{}", last.result);
            const std::array<std::string, 2> operands{"a", "b"};
            const std::string combined = helpers_.call(*last.operation, type, 1, operands);
            defines_.add("COMBINE", combined);
            helpers_.include(group_cl, type, ending);
            defines_.remove("COMBINE");
            line("r{0} = share_{1}(r{0}, shared);", last.result, ending);
        }
    }

    void write_store(const Instruction& store) {
        const std::string value = wide(store.operands[2]);
        if (store.form == Form::accumulate) {
            const bool is_real = !is_exact(routine_.buffers[store.subject].type);
            line("add_{}(b{}, {}, {}{});", is_real ? "real" : "integer", store.subject,
                 position(store), value, is_real ? ", phase" : "");
        } else {
            const bool is_shared = team_ == Team::group && !sweep_;
            line("{}b{}[{}] = {};", is_shared ? "if (get_local_id(0) == 0) " : "", store.subject,
                 position(store), value);
        }
    }

    void write_control(const Instruction& instruction, const Facts::OfInstruction& facts) {
        const auto [a, b, c] = instruction.operands;
        switch (instruction.form) {
            case Form::label:
                wait();
                line("l{}:;", instruction.subject);
                break;
            case Form::jump:
                wait();
                line("goto l{};", instruction.subject);
                break;
            case Form::branch:
                if (facts.may_leave) {
                    wait();
                    line("if (!({})) goto l{};", condition(instruction), instruction.subject);
                }
                break;
            case Form::check:
                if (facts.may_leave) {
                    line("if (!({})) {}", condition(instruction), leave(instruction.subject));
                }
                break;
            case Form::tick:
                line("if ((r{} -= {}) < {}) {}", a, read(b), read(c), leave(instruction.subject));
                break;
            case Form::exit:
                line("{}", leave(instruction.subject));
                break;
            default:
                break;
        }
    }

    void write(std::size_t place) {
        const Instruction& instruction = routine_.body[place];
        const Facts::OfInstruction& facts = facts_.instructions[place];
        const Register result = instruction.result;
        const Register a = instruction.operands[0];
        if (!sweep_) {
            wait_if_needed(std::span(&instruction, 1));
        } else if (sweep_->is_batched && sweep_->last == &instruction) {
            use_batch();
        }
        switch (instruction.form) {
            case Form::move:
                return assign(result, read(a));
            case Form::cast:
                return assign(result,
                              spell_cast(held_type(a), routine_.type_of(result), 1, read(a)));
            case Form::apply:
                return assign(result, operation(instruction, !facts.is_general));
            case Form::fold:
                return line("{{ {}r{} = {}; }}", team_ == Team::item ? "ANY_ORDER " : "", result,
                            operation(instruction, false));
            case Form::draw:
                return assign(result, draw(instruction));
            case Form::lane:
                return assign(result, "lane");
            case Form::load:
                return assign(result,
                              fmt::format("b{}[{}]", instruction.subject, position(instruction)));
            case Form::store:
            case Form::accumulate:
                return write_store(instruction);
            case Form::index:
                return write_index(instruction, facts);
            case Form::sweep:
                return begin_sweep(place);
            case Form::end_sweep:
                return end_sweep();
            default:
                return write_control(instruction, facts);
        }
    }

    Defines& defines_;
    const Routine& routine_;
    const Facts& facts_;
    Team team_;
    std::string_view name_;
    Helpers helpers_;
    std::set<DType> drawn_;

    struct Sweep {
        /// The store or the fold.
        const Instruction* last;
        std::string count;
        bool is_batched = false;
    };
    std::optional<Sweep> sweep_;
    /// The buffers that a group has used since its last barrier.
    std::set<BufferId> unfinished_reads_;
    std::set<BufferId> unseen_writes_;
};

}  // namespace

void write_code(Defines& defines, const Routine& routine, const Facts& facts, Team team,
                std::string_view name) {
    Writer(defines, routine, facts, team, name).write();
}

std::vector<BufferId> buffer_parameters(const Routine& routine) {
    std::set<BufferId> used;
    for (const Instruction& instruction : routine.body) {
        if (instruction.is_access() &&
            (routine.mode == Mode::serial ||
             routine.buffers[instruction.subject].role != Buffer::Role::scratch)) {
            used.insert(instruction.subject);
        }
    }
    return {used.begin(), used.end()};
}

// With `restrict`, a compiler may keep an element in a register across a barrier.
std::string declare_buffer(const Routine& routine, BufferId buffer, Team team) {
    const bool is_input = routine.buffers[buffer].role == Buffer::Role::input;
    return fmt::format("{} {}b{}", pointer_type(routine.buffers[buffer]),
                       is_input || team == Team::item ? "restrict " : "", buffer);
}

bool tallies_reals(const Routine& routine) {
    return std::ranges::any_of(routine.buffers, [](const Buffer& buffer) {
        return buffer.role == Buffer::Role::tally && buffer.type == DType::float64;
    });
}

}  // namespace pinion::routine
