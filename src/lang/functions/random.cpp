#include "array/random/random.hpp"

#include "lang/functions/function.hpp"

namespace pinion {
namespace {

void seed(std::int64_t number) {
    seed_random(static_cast<std::uint64_t>(number));
}

constexpr std::array random_rows{
    function<random_uniform>("rand", R"(extent..., type="float64")",
                             "Uniform random numbers, at least 0 and less than 1."),
    function<random_normal>("randn", R"(extent..., type="float64")",
                            "Normal random numbers, with mean 0 and variance 1."),
    function<random_integers>("randint", R"(low, high, extent..., type="int64")",
                              "Uniform random integers from low to high, both included."),
    function<seed>("seed", "number", "Restarts the random numbers, so that a run repeats."),
};

}  // namespace

extern const FunctionGroup random_functions{"Random numbers", random_rows, Nature::impure};

}  // namespace pinion
