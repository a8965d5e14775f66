#pragma once

// What the reader and the writer of MATLAB's files share.

#include <matio.h>

#include <array>
#include <memory>

#include "array/core/array.hpp"
#include "base/optional_library.hpp"

namespace pinion::mat {

inline constexpr OptionalLibrary matio{"matio", PINION_MATIO_FILE, PINION_MATIO_VERSION,
                                       "libmatio-dev"};

struct Release {
    void operator()(mat_t* file) const { PINION_FROM(matio, Mat_Close)(file); }
    void operator()(matvar_t* variable) const { PINION_FROM(matio, Mat_VarFree)(variable); }
};
using Handle = std::unique_ptr<mat_t, Release>;
using Variable = std::unique_ptr<matvar_t, Release>;

struct NumericClass {
    DType type;
    matio_classes kind;
    matio_types encoding;
};

inline constexpr std::array<NumericClass, 10> numeric_classes{{
    {DType::int8, MAT_C_INT8, MAT_T_INT8},
    {DType::int16, MAT_C_INT16, MAT_T_INT16},
    {DType::int32, MAT_C_INT32, MAT_T_INT32},
    {DType::int64, MAT_C_INT64, MAT_T_INT64},
    {DType::uint8, MAT_C_UINT8, MAT_T_UINT8},
    {DType::uint16, MAT_C_UINT16, MAT_T_UINT16},
    {DType::uint32, MAT_C_UINT32, MAT_T_UINT32},
    {DType::uint64, MAT_C_UINT64, MAT_T_UINT64},
    {DType::float32, MAT_C_SINGLE, MAT_T_SINGLE},
    {DType::float64, MAT_C_DOUBLE, MAT_T_DOUBLE},
}};

/// A view with the axes in the other order. MATLAB's first axis runs fastest.
Array with_reversed_axes(const Array& array);

/// From now on, notes what matio logs on this thread: it goes on after many a failure.
void start_listening();

/// The first thing that it has logged since then, or nothing.
const std::string& complaint();

}  // namespace pinion::mat
