#include "lang/compile/each.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "array/machine/element_function.hpp"
#include "array/routine/sweeps.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/views.hpp"
#include "lang/compile/lowerer.hpp"
#include "lang/compile/variants.hpp"
#include "lang/run/evaluator.hpp"

namespace pinion::compile {
namespace {

/// How a function gets an operand: as an element of that type, or if there is none, as an
/// invariant.
struct Operand {
    std::optional<DType> element;
    /// Whether it is a single value that is still on a device.
    bool is_pending = false;

    bool operator==(const Operand& other) const = default;
};

struct CompiledFunction {
    std::vector<Operand> operands;
    Imports imports;
    std::optional<routine::ElementFunction> function;
    std::vector<Place> places;
    Randomness randomness{};
};

Operand operand_for(const Value& value) {
    const auto* array = value.get_if<Array>();
    if (array == nullptr || (array->is_scalar() && array->storage().is_on_host())) {
        return {};
    }
    return {array->type(), array->is_scalar()};
}

// Its type holds all that the function may give, where numbers adopt the width of elements.
Register unify(Lowerer& lowerer, Locals::Local result, const Place& place) {
    routine::Builder& builder = lowerer.builder();
    const std::vector<routine::Sort> sorts = lowerer.locals().sorts_of(result);
    routine::Sort common = sorts.front();
    for (const routine::Sort& sort : sorts) {
        if (!sort.is_scalar()) {
            throw Refusal{
                routine::unsupported("gives an array: give a list of numbers, or use parfor"),
                place};
        }
        common = {.type = common_type(common, sort),
                  .is_firm = !common.is_number() || !sort.is_number()};
    }
    const Register output = builder.variable(common.type);
    lowerer.for_each_form(std::array{result}, [&] {
        builder.move(output, adopt(builder, lowerer.locals().read(result), common.type).value);
    });
    return output;
}

std::shared_ptr<CompiledFunction> compile(const Foreign& name, const Procedure& procedure,
                                          const Surroundings& surroundings,
                                          const std::vector<Operand>& operands) {
    Lowerer lowerer(routine::Mode::parallel, surroundings);
    routine::Builder& builder = lowerer.builder();
    std::vector<Term> arguments;
    for (const Operand& operand : operands) {
        if (!operand.element) {
            const Source source{.argument = arguments.size()};
            const Imports::Import& import =
                lowerer.imports().add(builder, surroundings, source, Use::read);
            if (!import.form) {
                throw Error({"VALUE", "RANGE"},
                            "each takes no number beyond int64: convert it with double()");
            }
            arguments.push_back(import.term);
            continue;
        }
        const Term element = term_of(builder, builder.input(*operand.element));
        arguments.push_back(operand.is_pending ? element : plain(builder, element));
    }
    const Register position = builder.variable(DType::int64);
    lowerer.start_pass(position);
    try {
        const std::vector<Locals::Local> results =
            lowerer.lower_call(name, procedure, std::move(arguments));
        const Place last = lowerer.places().back();
        builder.set_place(lowerer.places().size() - 1);
        if (results.empty()) {
            const routine::Exit& exit = builder.routine().exits.back();
            throw Refusal{exit.failure.error ? exit.failure.error_for(builder.routine().initial)
                                             : routine::unsupported("never ends"),
                          lowerer.places()[exit.place]};
        }
        for (const Locals::Local result : results) {
            builder.export_register(unify(lowerer, result, last));
        }
    } catch (const Refusal& refusal) {
        refusal.place.raise(refusal.error, surroundings.environment, nullptr);
    }
    if (lowerer.randomness().is_used) {
        builder.routine().inputs.push_back(position);
        builder.routine().counters.push_back(position);
    }
    auto compiled = std::make_shared<CompiledFunction>(
        CompiledFunction{operands, std::move(lowerer.imports())});
    compiled->function.emplace(builder.finish());
    compiled->places = lowerer.places();
    compiled->randomness = lowerer.randomness();
    return compiled;
}

// As in "at element 3" or "at element 2, 0".
std::string describe_element(std::int64_t position, const Shape& shape) {
    Dims index = shape;
    for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis]) {
        index[axis] = position % shape[axis];
    }
    return fmt::format("at element {}", fmt::join(index, ", "));
}

Value apply_to_elements(const Foreign& name, Procedure& procedure, const List& values, Run& run) {
    std::vector<Operand> operands;
    std::vector<const Array*> arrays;
    for (const Value& value : values) {
        if (operands.emplace_back(operand_for(value)).element) {
            arrays.push_back(value.get_if<Array>());
        }
    }
    const Shape shape = broadcast_shape(arrays);
    const Surroundings surroundings{run.environment, procedure.space, nullptr, values};
    routine::Bindings bindings;
    const auto binds = [&](const CompiledFunction& one) {
        bindings = one.function->start();
        one.randomness.bind(bindings.registers);
        return one.operands == operands &&
               one.imports.bind(surroundings, one.function->routine(), bindings);
    };
    auto& variants = kept_in<Variants<CompiledFunction>>(procedure.compiled);
    std::shared_ptr<CompiledFunction> compiled = variants.find(binds);
    if (compiled == nullptr) {
        variants.add(compiled = compile(name, procedure, surroundings, operands));
        if (!binds(*compiled)) {
            throw Error({"PARALLEL", "UNSUPPORTED"},
                        "the variables of a function change as they are read");
        }
    }

    check_slabs("each", bindings, compiled->randomness.is_used);

    std::vector<Array> elements;
    elements.reserve(arrays.size());
    for (const Array* array : arrays) {
        elements.push_back(array->is_scalar() ? *array : stretch(*array, shape));
    }
    List results;
    try {
        for (const Array& result : compiled->function->apply(std::move(bindings), elements, shape,
                                                             [&] { run.check_interrupt(); })) {
            results.emplace_back(result.with_mark(broadcast_mark(arrays)));
        }
    } catch (const routine::PassFailure& failure) {
        compiled->places[failure.place].raise(
            failure.error.within(describe_element(failure.pass, shape)), run.environment, nullptr);
    }
    if (compiled->randomness.is_used) {
        ++run.effects;
        thread_stream().next_block += static_cast<std::uint64_t>(shape.product());
    }
    return results.size() == 1 ? std::move(results[0]) : Value(std::move(results));
}

}  // namespace

Value each(const Callable& function, const List& operands) {
    Run& run = function.caller().run();
    List values;
    for (const Value& operand : operands) {
        values.push_back(operand.numeric());
    }
    const auto is_single = [](const Value& value) {
        return value.get_if<Array>() == nullptr || value.get_if<Array>()->is_scalar();
    };
    const Caller::Found found = function.caller().find(function.name(), values.size());
    const bool is_builtin = found.command == nullptr && found.builtin != nullptr;
    if (is_builtin && found.builtin->nature() == Nature::elementwise) {
        return function(std::move(values));
    }
    if (std::ranges::all_of(values, is_single)) {
        for (Value& value : values) {
            const Array* array = value.get_if<Array>();
            value = array != nullptr && is_exact(array->type()) ? plain(*array) : value;
        }
        return function(std::move(values));
    }
    const Callee callee = found.command != nullptr ? run.environment.identify(found.command)
                                                   : Callee{Callee::Kind::command};
    if (callee.kind != Callee::Kind::procedure) {
        throw Error({"VALUE", "FUNCTION"},
                    "each takes a vproc that has no trace, and {} is not one",
                    quote(function.name()));
    }
    return apply_to_elements(found.name, *callee.procedure, values, run);
}

}  // namespace pinion::compile
