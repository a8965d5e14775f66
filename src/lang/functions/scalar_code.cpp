#include "lang/compile/each.hpp"
#include "lang/functions/function.hpp"

namespace pinion {
namespace {

constexpr std::array scalar_code_rows{
    function<compile::each>("each", "f, a...",
                            "The result of the vproc f for each element, or its several results."),
};

}  // namespace

extern const FunctionGroup scalar_code_functions{"Your own functions", scalar_code_rows};

}  // namespace pinion
