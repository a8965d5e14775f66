#include "array/device/source.hpp"

#include <algorithm>

#include "array/device/end_of_type.cl.hpp"
#include "array/device/lanes.cl.hpp"
#include "array/device/macros.cl.hpp"
#include "array/device/slots.cl.hpp"
#include "array/device/spelling.hpp"

namespace pinion {
namespace {

std::string value_name(std::size_t step) {
    return fmt::format("v{}", step);
}

class Generator {
public:
    Generator(const Program& program, const Traversal& traversal)
        : program_(program), traversal_(traversal), width_(traversal.width) {}

    Defines generate(const std::optional<FoldedStep>& fold) {
        defines_.add("WIDTH", static_cast<long long>(width_))
            .add("LANE_STEP", static_cast<long long>(traversal_.lane_step))
            .add("ALIGNED", traversal_.is_aligned ? 1 : 0)
            .add("INDEX", traversal_.is_long ? "long" : "int")
            .add("COUNT", traversal_.is_long ? "ulong" : "uint")
            .add(macros_cl)
            .add(slots_cl);

        // The parameters are declared in the order in which Launch binds them.
        split_index("outer", traversal_.outer);
        split_index("middle", traversal_.middle);
        for (std::size_t i = 0; i < program_.streams().size(); ++i) {
            locate(i);
        }
        declare_constants_and_tables();

        write_accesses(Step::Form::load);
        write_steps();
        write_accesses(Step::Form::store);

        std::string result = "void";
        std::string combiners;
        if (fold) {
            const DType type = program_.steps()[fold->step].type;
            result = vector_type(type, width_);
            line(fmt::format("return {};", value_name(fold->step)));
            combiners = combiner("combine", *fold->operation, type, width_) +
                        combiner("combine_lanes", *fold->operation, type, 1);
        }
        defines_.add("PARAMETERS", parameters_).add("ARGUMENTS", arguments_);
        defines_.add_generated(fmt::format(
            "INLINE {} compute(PARAMETERS COUNT outer, COUNT middle, COUNT start, int lanes) {{\n"
            "{}}}\n{}",
            result, body_, combiners));
        return defines_;
    }

private:
    void line(const std::string& text) { body_ += "    " + text + "\n"; }

    std::string parameter(const std::string& type, const std::string& name) {
        parameters_ += fmt::format("{} {}, ", type, name);
        arguments_ += name + ", ";
        return name;
    }

    void include(const KernelSource& helpers, DType type) {
        const std::pair entry(helpers.file, type);
        if (std::find(included_.begin(), included_.end(), entry) != included_.end()) {
            return;
        }
        included_.push_back(entry);
        defines_.add("T", opencl_name(type))
            .add("V", vector_type(type, width_))
            .add("U", opencl_name(integer_type(size_of(part_type(type)), false)))
            .add("M", vector_type(integer_type(size_of(part_type(type)), true), width_))
            .add("SIZE", static_cast<long long>(size_of(type)))
            .add("R", opencl_name(part_type(type)))
            .add("SIGNED", is_signed(type) ? 1 : 0)
            .add("F(name)", fmt::format("name##_{}", name_of(type)))
            .add(helpers)
            .add(end_of_type_cl);
    }

    // Turns a count through several loops into the indices NAME0, NAME1 and so on.
    void split_index(const std::string& name, const Loops& loops) {
        for (std::size_t loop = loops.size(); loop-- > 1;) {
            const std::string extent = parameter("COUNT", fmt::format("{}{}_extent", name, loop));
            line(fmt::format("const INDEX {0}{1} = {0} % {2};", name, loop, extent));
            line(fmt::format("{} /= {};", name, extent));
        }
        if (loops.size() > 0) {
            line(fmt::format("const INDEX {0}0 = {0};", name));
        }
    }

    // Sets pN to the address, or the position, of the slot's first lane in stream N.
    void locate(std::size_t index) {
        const Stream& stream = program_.streams()[index];
        const std::string name = fmt::format("a{}", index);
        const std::string pointer =
            fmt::format("global {}{}*", stream.use == Step::Form::load ? "const " : "",
                        opencl_name(stream.array.type()));
        if (stream.is_memory()) {
            parameter(pointer, name);
        }
        std::string position = parameter("INDEX", name + "_offset");
        for (const auto& [loop_name, loops] :
             {std::pair("outer", &traversal_.outer), std::pair("middle", &traversal_.middle)}) {
            for (std::size_t loop = 0; loop < loops->size(); ++loop) {
                const std::string counter = fmt::format("{}{}", loop_name, loop);
                position += fmt::format(" + {} * {}", counter,
                                        parameter("INDEX", fmt::format("{}_{}", name, counter)));
            }
        }
        if (row_stride(traversal_, stream) == RowStride::strided) {
            position += " + (INDEX)start * " + parameter("INDEX", stride_of(index));
        } else if (row_stride(traversal_, stream) == RowStride::unit) {
            position += " + (INDEX)start";
        }
        line(stream.is_memory() ? fmt::format("{} p{} = {} + ({});", pointer, index, name, position)
                                : fmt::format("const long p{} = {};", index, position));
    }

    std::string stride_of(std::size_t stream) const {
        switch (row_stride(traversal_, program_.streams()[stream])) {
            case RowStride::none:
                return "0";
            case RowStride::unit:
                return "1";
            default:
                return fmt::format("a{}_stride", stream);
        }
    }

    void declare_constants_and_tables() {
        for (std::size_t i = 0; i < program_.constants().size(); ++i) {
            parameter(vector_type(program_.constants()[i].type(), 1), fmt::format("c{}", i));
        }
        for (std::size_t i = 0; i < program_.tables().size(); ++i) {
            parameter(fmt::format("global const {}*", opencl_name(program_.tables()[i].type())),
                      fmt::format("t{}", i));
            parameter("long", fmt::format("t{}_offset", i));
        }
    }

    std::string access(std::size_t index, bool is_whole) const {
        const Step& step = program_.steps()[index];
        const RowStride stride = row_stride(traversal_, program_.streams()[step.source]);
        const std::string place =
            is_whole && stride == RowStride::unit
                ? fmt::format("_{}(p{}", name_of(step.type), step.source)
                : fmt::format("_some_{}(p{}, {}, {}", name_of(step.type), step.source,
                              stride_of(step.source), is_whole ? "WIDTH" : "lanes");
        if (step.form == Step::Form::store) {
            return fmt::format("store{}, {});", place, value_name(step.operands[0]));
        }
        return fmt::format("{} = load{});", value_name(index), place);
    }

    // One branch around all the loads keeps them together, so that they are in flight at once.
    void write_accesses(Step::Form form) {
        std::vector<std::size_t> accesses;
        for (std::size_t i = 0; i < program_.steps().size(); ++i) {
            const Step& step = program_.steps()[i];
            if (step.form == form) {
                include(lanes_cl, step.type);
                accesses.push_back(i);
                if (form == Step::Form::load) {
                    line(fmt::format("{} {};", vector_type(step.type, width_), value_name(i)));
                }
            }
        }
        if (accesses.empty()) {
            return;
        }
        for (const bool is_whole : {true, false}) {
            line(is_whole ? "if (WIDTH == 1 || lanes == WIDTH) {" : "} else {");
            for (const std::size_t index : accesses) {
                line("    " + access(index, is_whole));
            }
        }
        line("}");
    }

    void write_steps() {
        for (std::size_t i = 0; i < program_.steps().size(); ++i) {
            const Step& step = program_.steps()[i];
            if (step.form != Step::Form::load && step.form != Step::Form::store) {
                line(fmt::format("const {} {} = {};", vector_type(step.type, width_), value_name(i),
                                 expression(step)));
            }
        }
    }

    std::string expression(const Step& step) {
        const std::string first = value_name(step.operands[0]);
        switch (step.form) {
            case Step::Form::constant:
                return fmt::format("({})(c{})", vector_type(step.type, width_), step.source);
            case Step::Form::position:
                return spell_lanes(step.type, width_, [&](std::size_t lane) {
                    return fmt::format("p{} + (long)min({}, lanes - 1) * LANE_STEP * {}",
                                       step.source, lane, stride_of(step.source));
                });
            case Step::Form::gather:
                return spell_lanes(step.type, width_, [&](std::size_t lane) {
                    return fmt::format("t{0}[t{0}_offset + {1}]", step.source,
                                       spell_lane(first, width_, lane));
                });
            case Step::Form::cast:
                return spell_cast(program_.steps()[step.operands[0]].type, step.type, width_,
                                  first);
            default: {
                const std::array operands{first, value_name(step.operands[1]),
                                          value_name(step.operands[2])};
                const std::size_t arity = step.operation->arity;
                const DType computed = program_.steps()[step.operands[arity - 1]].type;
                return call(*step.operation, computed, width_, std::span(operands).first(arity));
            }
        }
    }

    std::string call(const Operation& operation, DType type, std::size_t width,
                     std::span<const std::string> operands) {
        if (const KernelSource* helpers = operation.device.of(type).helpers) {
            include(*helpers, type);
        }
        return spell_operation(operation, type, width, operands);
    }

    std::string combiner(std::string_view name, const Operation& operation, DType type,
                         std::size_t width) {
        const std::array<std::string, 2> operands{"a", "b"};
        return fmt::format("INLINE {0} {1}({0} a, {0} b) {{ return {2}; }}\n",
                           vector_type(type, width), name, call(operation, type, width, operands));
    }

    const Program& program_;
    const Traversal& traversal_;
    std::size_t width_;
    Defines defines_;
    std::string parameters_;
    std::string arguments_;
    std::string body_;
    std::vector<std::pair<std::string_view, DType>> included_;
};

template <class... Fields>
void append_bytes(std::string& key, const Fields&... fields) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an operation is known by its address
    (key.append(reinterpret_cast<const char*>(&fields), sizeof(fields)), ...);
}

}  // namespace

Defines generate_source(const Program& program, const Traversal& traversal,
                        const std::optional<FoldedStep>& fold) {
    return Generator(program, traversal).generate(fold);
}

std::string source_key(const Program& program, const Traversal& traversal,
                       const std::optional<FoldedStep>& fold) {
    std::string key;
    key.reserve(64 + program.steps().size() * (sizeof(Step) + 1));
    append_bytes(key, traversal.outer.size(), traversal.middle.size(), traversal.width,
                 traversal.lane_step, traversal.is_aligned, traversal.is_long,
                 program.steps().size());
    for (const Step& step : program.steps()) {
        append_bytes(key,
                     std::array{step.operands[0], step.operands[1], step.operands[2],
                                static_cast<std::uint16_t>(step.form),
                                static_cast<std::uint16_t>(step.type)},
                     step.operation);
    }
    for (const Stream& stream : program.streams()) {
        key += static_cast<char>(row_stride(traversal, stream));
    }
    if (fold) {
        append_bytes(key, fold->step, fold->operation);
    }
    return key;
}

}  // namespace pinion
