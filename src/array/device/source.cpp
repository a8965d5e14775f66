#include "array/device/source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "array/code/blocks.hpp"
#include "array/device/helpers.hpp"
#include "array/device/lanes.cl.hpp"
#include "array/device/signature.hpp"
#include "array/device/slots.cl.hpp"
#include "array/device/source_text.hpp"
#include "array/device/total.cl.hpp"
#include "array/machine/element_function.hpp"

namespace pinion {
namespace {

std::string value_name(StepId step) {
    return fmt::format("v{}", step);
}

class Generator : SourceText {
public:
    Generator(Defines& defines, const Program& program, const Traversal& traversal,
              std::string_view suffix)
        : defines_(defines),
          program_(program),
          traversal_(traversal),
          signature_(program, traversal),
          suffix_(suffix),
          width_(traversal.width),
          helpers_(defines, width_, std::string(suffix)) {}

    void generate() {
        write_functions();
        defines_.add("WIDTH", static_cast<long long>(width_))
            .add("LANE_STEP", static_cast<long long>(traversal_.lane_step))
            .add("ALIGNED", traversal_.is_aligned ? 1 : 0)
            .add("INDEX", traversal_.is_long ? "long" : "int")
            .add("COUNT", traversal_.is_long ? "ulong" : "uint")
            .add(slots_cl);
        declare_parameters();

        const bool folds = !program_.folded.empty();
        if (folds) {
            write_totals();
        }
        open("INLINE void compute(PARAMETERS COUNT outer, COUNT middle, COUNT start, int lanes{})",
             folds ? ",\n                    int phase, COUNT part_offset, Totals* totals" : "");
        write_walks();
        for (std::size_t phase = 0; folds && phase <= program_.phases(); ++phase) {
            open("if (phase == {})", phase);
            write_block(Blocks(program_, phase), Blocks::outermost, phase);
            close();
        }
        if (!folds) {
            write_block(Blocks(program_, 0), Blocks::outermost, 0);
        }
        close();
        defines_.add_generated(text());
    }

private:
    std::string name(std::size_t parameter) const {
        return signature_.name_of(static_cast<ParameterId>(parameter));
    }

    // What the names of helpers end in: those for a type, and those for a fold's total.
    std::string ending(DType type) const { return helpers_.ending(type); }
    std::string ending(StepId fold) const { return fmt::format("{}{}", fold, suffix_); }

    std::string type_of(const Step& step) const {
        return step.form == Step::Form::inside ? "uint" : vector_type(step.type, width_);
    }

    void declare_parameters() {
        std::string parameters;
        std::string arguments;
        for (std::size_t i = 0; i < signature_.parameters().size(); ++i) {
            parameters +=
                fmt::format("{} {}, ", signature_.type_of(signature_.parameters()[i]), name(i));
            arguments += name(i) + ", ";
        }
        defines_.add("PARAMETERS", parameters).add("ARGUMENTS", arguments);
    }

    std::string function_name(const routine::FusedFunction* function) const {
        return fmt::format("each{}{}", std::ranges::find(functions_, function) - functions_.begin(),
                           suffix_);
    }

    void write_functions() {
        for (const Step& step : program_.steps) {
            if (step.form == Step::Form::call &&
                std::ranges::find(functions_, step.function) == functions_.end()) {
                functions_.push_back(step.function);
                step.function->write(defines_, function_name(step.function));
            }
        }
    }

    // Each lane has a call of its own.
    void write_call(StepId id) {
        const Step& call = program_.steps[id];
        for (std::size_t lane = 0; lane < width_; ++lane) {
            std::string arguments;
            for (StepId next = call.operands[0]; next != no_step;) {
                const Step& argument = program_.steps[next];
                arguments.insert(0, spell_lane(value_name(argument.operands[0]), width_, lane) +
                                        (arguments.empty() ? "" : ", "));
                next = argument.operands[1];
            }
            line("const {0}_result {1}_{2} = {0}({3});", function_name(call.function),
                 value_name(id), lane, arguments);
        }
    }

    std::string spell_result(const Step& step) const {
        const routine::Routine& called = program_.steps[step.operands[0]].function->routine();
        return spell_lanes(step.type, width_, [&](std::size_t lane) {
            return fmt::format("{}_{}.r{}", value_name(step.operands[0]), lane,
                               called.outputs[step.source]);
        });
    }

    void define_combiner(const std::string& function, const Step& fold, std::size_t width) {
        const std::array<std::string, 2> operands{"a", "b"};
        const std::string result = helpers_.call(*fold.operation, fold.type, width, operands);
        defines_.add_generated(fmt::format("INLINE {0} {1}({0} a, {0} b) {{ return {2}; }}\n",
                                           vector_type(fold.type, width), function, result));
    }

    void write_totals() {
        std::vector<StepId> folds;
        const auto count = static_cast<StepId>(program_.steps.size());
        for (StepId id = 0; id < count; ++id) {
            if (const Step& step = program_.steps[id]; step.form == Step::Form::fold) {
                folds.push_back(id);
                define_combiner("combine_" + ending(id), step, width_);
                define_combiner("combine_lanes_" + ending(id), step, 1);
                helpers_.include(total_cl, step.type, ending(id));
            }
        }
        std::string members;
        for (const StepId id : folds) {
            members += fmt::format("{} t{}; ", type_of(program_.steps[id]), id);
        }
        line("typedef struct {{ {}}} Totals;", members);
        open("INLINE void start_totals(PARAMETERS Totals* totals)");
        for (const StepId id : folds) {
            line("totals->t{} = {};", id, spell_constant(program_.steps[id]));
        }
        close();
        open("INLINE void share_totals(int phase, Totals* totals, Team team)");
        for (const StepId id : folds) {
            line("if (phase == {1}) totals->t{0} = share_{2}(totals->t{0}, team);", id,
                 program_.steps[id].phase, ending(id));
        }
        close();
    }

    // Turns a count through several loops into the indices NAME0, NAME1 and so on.
    void split_count(std::string_view count, const Loops& loops, std::size_t first_extent) {
        for (std::size_t loop = loops.size(); loop-- > 1;) {
            const std::string extent = name(first_extent + loop - 1);
            line("const INDEX {0}{1} = {0} % {2};", count, loop, extent);
            line("{} /= {};", count, extent);
        }
        if (loops.size() > 0) {
            line("const INDEX {0}0 = {0};", count);
        }
    }

    // Sets wN to how far the slot's first lane has come in walk N.
    void write_walks() {
        const std::size_t outers = traversal_.outer.size();
        split_count("outer", traversal_.outer, 0);
        split_count("middle", traversal_.middle, outers > 0 ? outers - 1 : 0);
        for (std::size_t index = 0; index < signature_.walks().size(); ++index) {
            const Walk& walk = signature_.walks()[index];
            std::string distance = fmt::format("(INDEX)start * {}", row_stride(walk));
            for (std::size_t loop = 0; loop + 1 < walk.strides.size(); ++loop) {
                distance += fmt::format(" + {}{} * {}", loop < outers ? "outer" : "middle",
                                        loop < outers ? loop : loop - outers,
                                        name(walk.first_stride + loop));
            }
            line("const INDEX w{} = {};", index, distance);
        }
    }

    std::string row_stride(const Walk& walk) const {
        if (walk.along_row == RowStride::strided) {
            return name(walk.first_stride + walk.strides.size() - 1);
        }
        return walk.along_row == RowStride::unit ? "1" : "0";
    }

    const Address& address_of(const Step& step) const { return signature_.stream(step.source); }
    const Walk& walk_of(const Step& step) const {
        return signature_.walks()[address_of(step).walk];
    }

    // The position of the slot's first lane in a step's stream.
    std::string position_of(const Step& step) const {
        return fmt::format("(w{} + {})", address_of(step).walk, name(address_of(step).offset));
    }

    // A load or a store of a slot that is whole and inside its array, or of any slot.
    std::string access(StepId id, bool is_whole) const {
        const Step& step = program_.steps[id];
        const Address& address = address_of(step);
        const std::string type = ending(step.type);
        const std::string first = fmt::format("{} + {}", name(address.buffer), position_of(step));
        const std::string stride = row_stride(walk_of(step));
        std::string call =
            fmt::format("_some_{}({}, {}, {}", type, first, stride, is_whole ? "WIDTH" : "lanes");
        if (is_whole && walk_of(step).along_row == RowStride::unit) {
            call = fmt::format("_{}({}", type, first);
        } else if (!is_whole && address.is_clamped) {
            call = fmt::format("_clamped_{}({}, {}, {}, {}", type, name(address.buffer),
                               position_of(step), stride, name(address.limit));
        }
        return step.form == Step::Form::load
                   ? fmt::format("{} = load{});", value_name(id), call)
                   : fmt::format("store{}, {});", call, value_name(step.operands[0]));
    }

    // One branch around all the loads keeps them together, so that they are in flight at once.
    void write_accesses(const std::vector<StepId>& steps, Step::Form form) {
        std::vector<StepId> accesses;
        std::string is_whole = "(WIDTH == 1 || lanes == WIDTH)";
        for (const StepId id : steps) {
            const Step& step = program_.steps[id];
            if (step.form != form) {
                continue;
            }
            helpers_.include_once(lanes_cl, step.type);
            accesses.push_back(id);
            if (form == Step::Form::load) {
                line("{} {};", type_of(step), value_name(id));
            }
            if (address_of(step).is_clamped) {
                is_whole += fmt::format(" & is_within({}, {}, {})", position_of(step),
                                        row_stride(walk_of(step)), name(address_of(step).limit));
            }
        }
        if (accesses.empty()) {
            return;
        }
        for (const bool whole : {true, false}) {
            open("{}", whole ? fmt::format("if ({})", is_whole) : "else");
            for (const StepId id : accesses) {
                line("{}", access(id, whole));
            }
            close();
        }
    }

    void write_block(const Blocks& blocks, Blocks::BlockId block, std::size_t phase) {
        const std::vector<StepId> steps = blocks.steps_of(block);
        write_accesses(steps, Step::Form::load);
        for (const StepId id : steps) {
            const Step& step = program_.steps[id];
            if (step.form == Step::Form::choose) {
                write_choice(blocks, id, phase);
            } else if (step.form == Step::Form::fold && step.phase == phase) {
                line("totals->t{0} = accumulate_{1}(totals->t{0}, {2}, lanes, {3});", id,
                     ending(id), value_name(step.operands[0]),
                     name(signature_.constant(step.source)));
            } else if (step.form == Step::Form::store_row) {
                helpers_.include_once(lanes_cl, step.type);
                line("store_some_{}({} + part_offset + {}, {}, lanes, {});", ending(step.type),
                     name(address_of(step).buffer), position_of(step), row_stride(walk_of(step)),
                     value_name(step.operands[0]));
            } else if (step.form == Step::Form::call) {
                write_call(id);
            } else if (step.form != Step::Form::load && step.form != Step::Form::store &&
                       step.form != Step::Form::argument) {
                line("const {} {} = {};", type_of(step), value_name(id), expression(id));
            }
        }
        write_accesses(steps, Step::Form::store);
    }

    void write_choice(const Blocks& blocks, StepId id, std::size_t phase) {
        const Step& step = program_.steps[id];
        const std::string inside = value_name(step.operands[0]);
        helpers_.include_once(lanes_cl, step.type);
        line("{0} {1} = ({0})(0);", type_of(step), value_name(id));
        open("if ({} != 0)", inside);
        write_block(blocks, blocks.first_side_of(id), phase);
        line("{} = {};", value_name(id), value_name(step.operands[1]));
        close();
        open("if ({} != ALL_LANES)", inside);
        write_block(blocks, static_cast<Blocks::BlockId>(blocks.first_side_of(id) + 1), phase);
        line("{0} = blend_{1}({2}, {0}, {3});", value_name(id), ending(step.type), inside,
             value_name(step.operands[2]));
        close();
    }

    std::string spell_constant(const Step& step) const {
        return fmt::format("({})({})", type_of(step), name(signature_.constant(step.source)));
    }

    std::string spell_gather(const Step& step) const {
        const Address& table = signature_.table(step.source);
        return spell_lanes(step.type, width_, [&](std::size_t lane) {
            std::string position =
                fmt::format("{} + {}", name(table.offset),
                            spell_lane(value_name(step.operands[0]), width_, lane));
            if (table.is_clamped) {
                position = fmt::format("clamp({}, 0L, {} - 1)", position, name(table.limit));
            }
            return fmt::format("{}[{}]", name(table.buffer), position);
        });
    }

    std::string expression(StepId id) {
        const Step& step = program_.steps[id];
        const std::array operands{value_name(step.operands[0]), value_name(step.operands[1]),
                                  value_name(step.operands[2])};
        switch (step.form) {
            case Step::Form::constant:
                return spell_constant(step);
            case Step::Form::fold:
                return fmt::format("totals->t{}", id);
            case Step::Form::position:
                return spell_lanes(step.type, width_, [&](std::size_t lane) {
                    return fmt::format("{} + (long)min({}, lanes - 1) * LANE_STEP * {}",
                                       position_of(step), lane, row_stride(walk_of(step)));
                });
            case Step::Form::inside:
                return fmt::format("lanes_within({}, {}, {}){}", position_of(step),
                                   row_stride(walk_of(step)), name(address_of(step).limit),
                                   step.operands[0] != no_step ? " & " + operands[0] : "");
            case Step::Form::gather:
                return spell_gather(step);
            case Step::Form::result:
                return spell_result(step);
            case Step::Form::cast:
                return spell_cast(program_.steps[step.operands[0]].type, step.type, width_,
                                  operands[0]);
            default: {
                const std::size_t arity = step.operation->arity;
                const DType computed = program_.steps[step.operands[arity - 1]].type;
                return helpers_.call(*step.operation, computed, width_,
                                     std::span(operands).first(arity));
            }
        }
    }

    Defines& defines_;
    const Program& program_;
    const Traversal& traversal_;
    Signature signature_;
    std::string_view suffix_;
    std::size_t width_;
    Helpers helpers_;
    /// Those of `each` that it calls.
    std::vector<const routine::FusedFunction*> functions_;
};

}  // namespace

void generate_source(Defines& defines, const Program& program, const Traversal& traversal,
                     std::string_view suffix) {
    Generator(defines, program, traversal, suffix).generate();
}

}  // namespace pinion
