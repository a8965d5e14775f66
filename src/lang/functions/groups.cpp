#include "lang/functions/groups.hpp"

namespace pinion {

extern const FunctionGroup creation_functions;
extern const FunctionGroup inspection_functions;
extern const FunctionGroup rearranging_functions;
extern const FunctionGroup operator_functions;
extern const FunctionGroup maths_functions;
extern const FunctionGroup scalar_code_functions;
extern const FunctionGroup conversion_functions;
extern const FunctionGroup reduction_functions;
extern const FunctionGroup scan_functions;
extern const FunctionGroup sorting_functions;
extern const FunctionGroup pair_functions;
extern const FunctionGroup fourier_functions;
extern const FunctionGroup filter_design_functions;
extern const FunctionGroup signal_filter_functions;
extern const FunctionGroup spectrum_functions;
extern const FunctionGroup signal_measuring_functions;
extern const FunctionGroup linear_algebra_functions;
extern const FunctionGroup sparse_functions;
extern const FunctionGroup solver_functions;
extern const FunctionGroup random_functions;
extern const FunctionGroup linear_filter_functions;
extern const FunctionGroup object_functions;
extern const FunctionGroup morphology_functions;
extern const FunctionGroup feature_functions;
extern const FunctionGroup packed_functions;
extern const FunctionGroup intensity_functions;
extern const FunctionGroup display_functions;
extern const FunctionGroup colour_functions;
extern const FunctionGroup geometry_functions;
extern const FunctionGroup curve_functions;
extern const FunctionGroup motion_functions;

std::vector<const FunctionGroup*> language_functions() {
    // clang-format off
    return {
        &creation_functions,
        &inspection_functions,
        &rearranging_functions,
        &operator_functions,
        &maths_functions,
        &scalar_code_functions,
        &conversion_functions,
        &reduction_functions,
        &scan_functions,
        &sorting_functions,
        &pair_functions,
        &fourier_functions,
        &filter_design_functions,
        &signal_filter_functions,
        &spectrum_functions,
        &signal_measuring_functions,
        &linear_algebra_functions,
        &sparse_functions,
        &solver_functions,
        &random_functions,
        &linear_filter_functions,
        &object_functions,
        &morphology_functions,
        &feature_functions,
        &packed_functions,
        &intensity_functions,
        &display_functions,
        &colour_functions,
        &geometry_functions,
        &curve_functions,
        &motion_functions,
    };
    // clang-format on
}

}  // namespace pinion
