#include "array/random/random.hpp"

#include "lang/functions/function.hpp"

namespace pinion {
namespace {

void seed(std::int64_t number) {
    seed_random(static_cast<std::uint64_t>(number));
}

// Without a shape, there is one number.
Value shaped(const Array& drawn, const std::optional<Shape>& shape) {
    return shape ? drawn : drawn.with_mark(Mark::scalar);
}

template <auto Draw>
Value reals(const std::optional<Shape>& shape, DType type) {
    return shaped(Draw(shape.value_or(Shape{1}), type), shape);
}

Value integers(std::int64_t low, std::int64_t high, const std::optional<Shape>& shape, DType type) {
    return shaped(random_integers(low, high, shape.value_or(Shape{1}), type), shape);
}

constexpr std::array random_rows{
    function<reals<random_uniform>>("rand", R"(extent...=, type="float64")",
                                    "Uniform random numbers, at least 0 and less than 1."),
    function<reals<random_normal>>("randn", R"(extent...=, type="float64")",
                                   "Normal random numbers, with mean 0 and variance 1."),
    function<integers>("randint", R"(low, high, extent...=, type="int64")",
                       "Uniform random integers from low to high, both included."),
    function<seed>("seed", "number", "Restarts the random numbers, so that a run repeats."),
};

}  // namespace

extern const FunctionGroup random_functions{"Random numbers", random_rows, Nature::impure};

}  // namespace pinion
