#pragma once

// What the blocked algorithms share. They change views of their working matrices in place.

#include "array/linalg/blocked/blocked.hpp"
#include "array/linalg/kernel_call.hpp"

namespace pinion::blocked {

/// The kernels' GROUP and WIDTH.
std::int64_t group_size(const Device& device);
std::int64_t panel_width(const Device& device);

KernelCall call(Device& device, DType type, const KernelSource& source, std::string_view name);

/// Where to cut `count` in two, at a multiple of `unit`, which is less.
inline std::int64_t halfway(std::int64_t count, std::int64_t unit) {
    return divide_up(count, unit) / 2 * unit;
}

/// The rows or the columns before `end`, or from `first` on.
Array rows_before(const Array& array, std::int64_t end);
Array rows_from(const Array& array, std::int64_t first);
Array columns_before(const Array& matrix, std::int64_t end);
Array columns_from(const Array& matrix, std::int64_t first);

inline Array corner_from(const Array& matrix, std::int64_t first) {
    return columns_from(rows_from(matrix, first), first);
}

Array zeros(Device& device, DType type, const Shape& shape);
Array identity(Device& device, DType type, std::int64_t rows, std::int64_t columns);
/// Fills a matrix with reals that have no pattern, and are the same each time.
void fill_with_noise(Device& device, const Array& matrix);

/// The float32 exponent of two of each element: -Inf for zero, and NaN for what is not finite.
Array exponents_of(Device& device, const Array& matrix);
/// The exponents that bring the largest element along `axis` near 1.
Array normalising_powers(const Array& exponents, std::int64_t axis);

/// Powers of two for the rows and the columns, as float32 exponents; then an int32 order of rows.
struct Rescaling {
    std::optional<Array> rows;
    std::optional<Array> columns;
    std::optional<Array> order;
};

void rescale_into(Device& device, const Array& out, const Array& matrix,
                  const Rescaling& rescaling = {});
/// A new working matrix.
Array rescaled(Device& device, const Array& matrix, const Rescaling& rescaling = {});

/// a' * b
Array inner_products(Device& device, const Array& a, const Array& b);

/// The boxes of relay.cl, for the launches of one factorisation.
class Relay {
public:
    Relay(Device& device, std::int64_t letters);

    /// Adds the last four arguments, and runs that many steps.
    void run(KernelCall& call, std::int64_t groups, std::int64_t steps);

private:
    Device* device_;
    Array mail_;
    std::int64_t next_tag_ = 1;
};

}  // namespace pinion::blocked
