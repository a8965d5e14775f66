#include "array/sparse_solve/iterative.hpp"
#include "lang/functions/function.hpp"
#include "lang/run/evaluator.hpp"

namespace pinion {
namespace {

LinearMap linear_map(const Callable& function, const List& extras) {
    return [&function, &extras](const Array& x) {
        List arguments{x};
        arguments.insert(arguments.end(), extras.begin(), extras.end());
        return function(std::move(arguments)).array();
    };
}

Coefficients coefficients_of(const ValueOrCallable& a, const List& extras) {
    if (a.function) {
        return linear_map(*a.function, extras);
    }
    return std::visit([](const auto& matrix) { return Coefficients(matrix); }, a.value.matrix());
}

Preconditioner preconditioner_of(const ValueOrCallable& given, const ValueOrCallable& a,
                                 const List& extras) {
    if (given.value.is_absent()) {
        return a.function ? Preconditioner() : OwnDiagonal();
    }
    if (!given.function) {
        return given.value.array();
    }
    if (given.function->name() == "diagonal") {
        return OwnDiagonal();
    }
    return given.function->name() == "none" ? Preconditioner()
                                            : linear_map(*given.function, extras);
}

template <IterativeMethod Method>
Array with_restart(const ValueOrCallable& a, const Array& b, const std::optional<List>& arguments,
                   std::optional<double> tolerance, std::optional<std::int64_t> max_steps,
                   const std::optional<Array>& guess, const ValueOrCallable& preconditioner,
                   std::optional<std::int64_t> restart) {
    const List extras = arguments.value_or(List());
    const IterationOptions options{
        preconditioner_of(preconditioner, a, extras), tolerance, max_steps, guess, restart, [&] {
            a.caller->run().tick();
        }};
    if (!extras.empty() && !a.function &&
        !std::holds_alternative<LinearMap>(options.preconditioner)) {
        throw Error(
            {"USAGE"},
            "arguments after b are for a function: give options by name, as in tolerance=1e-6");
    }
    return solve_by_iteration(Method, coefficients_of(a, extras), b, options);
}

template <IterativeMethod Method>
Array without_restart(const ValueOrCallable& a, const Array& b,
                      const std::optional<List>& arguments, std::optional<double> tolerance,
                      std::optional<std::int64_t> max_steps, const std::optional<Array>& guess,
                      const ValueOrCallable& preconditioner) {
    return with_restart<Method>(a, b, arguments, tolerance, max_steps, guess, preconditioner,
                                std::nullopt);
}

constexpr std::array solver_rows{
    function<without_restart<IterativeMethod::cg>>(
        "cg", "a, b, argument...=, tolerance=, max_steps=, guess=, preconditioner=",
        "The x with a * x = b, by conjugate gradients; a is symmetric and positive definite."),
    function<without_restart<IterativeMethod::bicgstab>>(
        "bicgstab", "a, b, argument...=, tolerance=, max_steps=, guess=, preconditioner=",
        "The x with a * x = b for any square a, by stabilised biconjugate gradients."),
    function<with_restart<IterativeMethod::gmres>>(
        "gmres", "a, b, argument...=, tolerance=, max_steps=, guess=, preconditioner=, restart=",
        "The x with a * x = b for any square a, by least residuals over a growing basis."),
};

}  // namespace

extern const FunctionGroup solver_functions{"Solving by iteration", solver_rows};

}  // namespace pinion
