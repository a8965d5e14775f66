// A model as a parallel routine, with a pass for each point of each fit.

#include "array/core/placement.hpp"
#include "array/machine/parallel.hpp"
#include "array/operations/table.hpp"
#include "array/routine/derivative.hpp"
#include "lang/compile/lowerer.hpp"
#include "lang/run/evaluator.hpp"
#include "tcl/fit/model.hpp"

namespace pinion::fit {
namespace {

using routine::Buffer;
using routine::BufferId;
using routine::Register;
using routine::Term;

// That of rounding, with room for a long formula.
constexpr double slope_precision = 1e-14;

/// Writes the routine, and then runs it.
class PointRoutine {
public:
    /// Throws `Error` or `Refusal` for a function that does not suit.
    PointRoutine(const Callable& function, const Procedure& procedure, const Points& points,
                 std::int64_t parameters)
        : run_(function.caller().run()), shape_{0, parameters + 1, points.y.extent(1)} {
        const compile::Surroundings surroundings{run_.environment, procedure.space};
        compile::Lowerer lowerer(routine::Mode::parallel, surroundings);
        write(lowerer, run_.environment.exported(function.name()), procedure, points);
        if (lowerer.randomness().is_used || lowerer.has_measured_number()) {
            throw routine::unsupported("draws random numbers, or takes the shape of a number");
        }
        places_ = lowerer.places();
        bindings_ = executable_.emplace(lowerer.builder().finish()).start();
        if (!lowerer.imports().bind(surroundings, executable_->routine(), bindings_)) {
            throw routine::unsupported("has variables that change as they are read");
        }
        compile::check_slabs("curve_fit", bindings_, false);
        for (const auto& [buffer, array] : data_) {
            bindings_.arrays[buffer] = array;
        }
    }

    Array linearise(const Trials& trials) {
        routine::Bindings bindings = bindings_;
        bindings.registers[first_] = Scalar(trials.first);
        bindings.arrays[which_] = trials.which;
        bindings.arrays[trial_] = trials.trial;
        bindings.arrays[result_] = Array(DType::float64, {trials.count, shape_[1], shape_[2]});
        const routine::Passes passes{trials.count, shape_[2]};
        executable_->analyse(bindings.registers, assumptions_for(executable_->routine(), passes));
        try {
            const Reason reason("it is the model of curve_fit");
            routine::ParallelRun(*executable_, bindings, passes).run([&] {
                run_.check_interrupt();
            });
        } catch (const routine::PassFailure& failure) {
            const std::string point = fmt::format("at point {}", failure.pass % passes.columns);
            places_[failure.place].raise(failure.error.within(point), run_.environment, nullptr);
        }
        return *bindings.arrays[result_];
    }

private:
    // As an element of an array, which does not adopt the width of a float32.
    static Term wide_term(routine::Builder& builder, Register value) {
        return plain(builder, term_of(builder, builder.cast(value, DType::float64)));
    }

    /// Gives what loads an element of the array, as a float64.
    auto reader(routine::Builder& builder, const Array& array) {
        const BufferId buffer = builder.add_buffer({Buffer::Role::input, array.type()});
        data_.emplace_back(buffer, array);
        std::vector<Register> strides;
        for (const std::int64_t stride : array.strides()) {
            strides.push_back(builder.invariant(Scalar(stride)));
        }
        const Register offset = builder.invariant(Scalar(array.offset()));
        return [&builder, buffer, strides, offset](const std::vector<Register>& indices) {
            Register position = offset;
            for (std::size_t axis = 0; axis < indices.size(); ++axis) {
                position = builder.add(position, builder.multiply(indices[axis], strides[axis]));
            }
            return builder.cast(builder.load(buffer, position, routine::none), DType::float64);
        };
    }

    Term load_variables(routine::Builder& builder, const Points& points, Register fit,
                        Register point) {
        const auto read = reader(builder, points.x);
        std::vector<Term> variables;
        for (std::int64_t k = 0; k < points.x.extent(0); ++k) {
            variables.push_back(wide_term(builder, read({builder.integer(k), fit, point})));
        }
        return points.has_several ? compile::vector_of(builder, variables) : variables[0];
    }

    static Register call_model(compile::Lowerer& lowerer, const Foreign& name,
                               const Procedure& procedure, std::vector<Term> arguments) {
        routine::Builder& builder = lowerer.builder();
        const std::vector results = lowerer.lower_call(name, procedure, std::move(arguments));
        if (results.empty() && builder.routine().exits.back().failure.error) {
            throw builder.routine().exits.back().failure.error_for(builder.routine().initial);
        }
        if (results.size() != 1) {
            throw routine::unsupported("does not give one value");
        }
        const Register value = builder.variable(DType::float64);
        lowerer.for_each_form(results, [&] {
            const Term result = lowerer.locals().read(results[0]);
            if (!result.is_scalar()) {
                throw routine::unsupported("gives an array");
            }
            builder.move(value, cast(builder, result, DType::float64).value);
        });
        return value;
    }

    void write(compile::Lowerer& lowerer, const Foreign& name, const Procedure& procedure,
               const Points& points) {
        routine::Builder& builder = lowerer.builder();
        const auto within = [&](Register row, Register width, Register column) {
            return builder.add(builder.multiply(row, width), column);
        };
        const Register row = builder.input(DType::int64);
        const Register point = builder.input(DType::int64);
        lowerer.start_pass(point);

        first_ = builder.invariant(Scalar(DType::int64));
        which_ = builder.add_buffer({Buffer::Role::input, DType::int64});
        trial_ = builder.add_buffer({Buffer::Role::input, DType::float64});
        const Register place = builder.add(first_, row);
        const Register fit = builder.load(which_, place, routine::none);
        std::vector<Term> arguments{load_variables(builder, points, fit, point)};
        std::vector<Register> parameters;
        for (std::int64_t j = 0, count = shape_[1] - 1; j < count; ++j) {
            const Register position = within(place, builder.integer(count), builder.integer(j));
            parameters.push_back(builder.load(trial_, position, routine::none));
            arguments.push_back(wide_term(builder, parameters.back()));
        }

        const std::size_t start = builder.size();
        const Register value = call_model(lowerer, name, procedure, std::move(arguments));
        std::vector<Register> columns = differentiate(builder, start, parameters, value);
        columns.push_back(
            builder.apply(op::subtract, reader(builder, points.y)({fit, point}), value));

        result_ = builder.add_buffer({Buffer::Role::target, DType::float64});
        const Register weight = reader(builder, points.weights)({fit, point});
        const Register zero = builder.constant(Scalar(0.0));
        const Register is_left_out = builder.apply(op::equal, weight, zero);
        const Register length = builder.invariant(Scalar(shape_[2]));
        for (std::int64_t j = 0; const Register column : columns) {
            const Register line = within(row, builder.integer(shape_[1]), builder.integer(j++));
            const Register weighted = builder.apply(op::multiply, weight, column);
            builder.store(result_, within(line, length, point), routine::none,
                          builder.apply(op::where, is_left_out, zero, weighted));
        }
    }

    Run& run_;
    /// That of a result, but for the number of fits.
    Shape shape_;
    std::optional<routine::Executable> executable_;
    routine::Bindings bindings_;
    std::vector<compile::Place> places_;
    std::vector<std::pair<BufferId, Array>> data_;

    Register first_ = routine::none;
    BufferId which_ = routine::none;
    BufferId trial_ = routine::none;
    BufferId result_ = routine::none;
};

}  // namespace

Ref<Procedure> find_vproc(const Callable& function) {
    Caller& caller = function.caller();
    const Environment::Command command = caller.find(function.name(), 0).command;
    return command != nullptr ? caller.run().environment.identify(command).procedure
                              : Ref<Procedure>();
}

std::variant<Model, std::string> compiled_model(const Callable& function, const Points& points,
                                                std::int64_t parameters) {
    const Ref<Procedure> procedure = find_vproc(function);
    if (!procedure) {
        return "it is not a vproc";
    }
    try {
        const auto made = std::make_shared<PointRoutine>(function, *procedure, points, parameters);
        return Model{[made, procedure](const Trials& trials) { return made->linearise(trials); },
                     slope_precision};
    } catch (const compile::Refusal& refusal) {
        return fmt::format("{}: {}", refusal.place.describe(), refusal.error.what());
    } catch (const Error& error) {
        return error.what();
    }
}

}  // namespace pinion::fit
