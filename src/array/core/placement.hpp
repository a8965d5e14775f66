#pragma once

// Where work runs, and getting arrays there in the form that the work needs.

#include <initializer_list>
#include <span>

#include "array/core/array.hpp"

namespace pinion {

/// Refuses a shape with more elements than one kernel may visit. A view, or what is reduced, need
/// never be stored, so memory alone would not stop a kernel that runs for days.
void check_work_size(const Shape& shape);

/// The device for work of about `elements` steps that computes in `type`, or null for the host.
/// Work goes to the device if it reaches the host limit or if an operand is not on the host; but
/// never if there is no device, no work, or a float64 that the device lacks. Work on the
/// whole of an operand is subject to `check_work_size`.
Device* choose_device(std::int64_t elements, DType type, std::span<const Array* const> operands);

inline Device* choose_device(std::int64_t elements, DType type,
                             std::initializer_list<const Array*> operands) {
    return choose_device(elements, type, std::span(operands.begin(), operands.size()));
}

/// For work in proportion to one array.
inline Device* choose_device(const Array& array) {
    return choose_device(array.size(), array.type(), {&array});
}

/// The array in row-major order on the host, copied only if it has to be.
Array dense_on_host(const Array& array);

/// The array in row-major order from offset 0 on `device`, copied only if it has to be.
Array dense_on_device(const Array& array, Device& device);

/// A copy that lives on the host alone.
Array to_host(const Array& array);

/// A copy that lives on the current device alone; or on the host, if no device can take it.
Array to_device(const Array& array);

/// Copies the elements in row-major order to memory that holds `array.bytes()`.
void copy_to_memory(const Array& array, void* destination);

/// Copying an array of this size costs more than looking for holders of it that are dead.
inline constexpr std::size_t least_bytes_to_reclaim = 4096;

/// Makes `array` dense from offset 0 and the only holder of its storage, copying if it is not.
void make_writable(Array& array);

/// Computes deferred arrays. Those of one shape share a kernel.
void evaluate(std::span<const Array> arrays);

inline void evaluate(const Array& array) {
    if (array.is_deferred()) {
        evaluate(std::span(&array, 1));
    }
}

}  // namespace pinion
