#pragma once

// Where work runs, and getting arrays there in the form that the work needs.

#include <initializer_list>
#include <span>

#include "array/core/array.hpp"

namespace pinion {

/// Refuses a shape with more elements than one kernel may visit. A view, or what is reduced, need
/// never be stored, so memory alone would not stop a kernel that runs for days.
void check_work_size(const Shape& shape);

/// Roughly how long the host takes over each step of some work. By default it is elementwise.
struct HostCost {
    double nanoseconds = 5;
};

/// The device for work of about `elements` steps that computes in `type`, or null for the host.
/// Work goes to the device if an operand is not on the host, other than a pending number; or if it
/// reaches the host limit and the thread's warm-up does not take it. It never does if there is no
/// device, no work, or a float64 that the device lacks. Work on the whole of an operand is subject
/// to `check_work_size`.
///
/// Each call counts against the warm-up, so a second one may give another answer.
Device* choose_device(std::int64_t elements, DType type, std::span<const Array* const> operands,
                      HostCost cost = {});

inline Device* choose_device(std::int64_t elements, DType type,
                             std::initializer_list<const Array*> operands, HostCost cost = {}) {
    return choose_device(elements, type, std::span(operands.begin(), operands.size()), cost);
}

/// For work in proportion to one array.
inline Device* choose_device(const Array& array, HostCost cost = {}) {
    return choose_device(array.size(), array.type(), {&array}, cost);
}

/// The same for work that belongs on a device whatever its size.
Device* capable_device(DType type, std::span<const Array* const> operands = {});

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

/// Whether `array` is the whole of its storage, and its only holder.
bool is_owned(const Array& array);

/// Makes it so, copying if need be.
void make_writable(Array& array);

/// Computes deferred arrays, by one plan.
void evaluate(std::span<const Array> arrays);

inline void evaluate(const Array& array) {
    if (array.is_deferred()) {
        evaluate(std::span(&array, 1));
    }
}

/// The same for an array that the host is about to read, and may finish computing itself.
void evaluate_for_host(const Array& array);

}  // namespace pinion
