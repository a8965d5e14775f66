#include "array/linalg/blocked/panels.hpp"

#include <limits>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/linalg/blocked/prepare.cl.hpp"
#include "array/linalg/blocked/reflection.cl.hpp"
#include "array/linalg/blocked/relay.cl.hpp"
#include "array/linalg/matrix.hpp"
#include "array/linalg/product.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/views.hpp"
#include "runtime/settings.hpp"

namespace pinion::blocked {
namespace {

// The host limit counts elements of elementwise work, and this many multiplications weigh as one.
constexpr std::int64_t steps_for_element = 256;
constexpr std::int64_t least_longer_side = 17;

// Singular vectors take the most memory, and one of their arrays takes a quarter of this.
constexpr std::size_t most_working_copies = 32;

// A GPU that also drives a display ends any launch that takes seconds.
constexpr std::int64_t most_steps_at_once = 256;

void run_for_each_element(Device& device, KernelCall& call, const Array& matrix) {
    call.counts({matrix.size(), matrix.extent(1)})
        .run(Range::covering(static_cast<std::size_t>(matrix.size()), device.group_size(256)));
}

}  // namespace

Device* device_for(const Array& matrix, std::initializer_list<const Array*> operands) {
    // Solving takes a step for each element of the matrix and each column of the sides.
    std::int64_t elements = 0;
    for (const Array* operand : operands) {
        elements = std::max(elements, operand->size());
    }
    const std::int64_t side = shorter_side(matrix);
    if (matrix.size() / side < least_longer_side ||
        elements * side / steps_for_element < settings().host_limit) {
        return nullptr;
    }
    const HostCost cost{25 + 0.05 * static_cast<double>(side)};
    Device* device = choose_device(elements, DType::float64, operands, cost);
    if (device == nullptr || device->is_cpu() || group_size(*device) > tile_group_size(*device)) {
        return nullptr;
    }
    const std::size_t bytes =
        static_cast<std::size_t>(elements) * size_of(working_type(matrix.type()));
    const bool has_room = bytes <= usable_memory(device->info().memory) / most_working_copies;
    return has_room || elements > most_lapack_elements ? device : nullptr;
}

// Where each step is a launch, it loads the panel again, and nothing is gained by having few
// groups.
std::int64_t group_size(const Device& device) {
    return runs_ptx(device) ? 256 : 64;
}

std::int64_t panel_width(const Device& device) {
    return runs_ptx(device) ? 32 : 16;
}

KernelCall call(Device& device, DType type, const KernelSource& source, std::string_view name) {
    Defines defines = field_defines(device, type);
    defines.add("GROUP", group_size(device))
        .add("WIDTH", panel_width(device))
        .add(relay_cl)
        .add(reflection_cl);
    return {device, source, name, defines};
}

Array rows_before(const Array& array, std::int64_t end) {
    return narrow(array, 0, 0, end);
}

Array rows_from(const Array& array, std::int64_t first) {
    return narrow(array, 0, first, array.extent(0) - first);
}

Array columns_before(const Array& matrix, std::int64_t end) {
    return narrow(matrix, 1, 0, end);
}

Array columns_from(const Array& matrix, std::int64_t first) {
    return narrow(matrix, 1, first, matrix.extent(1) - first);
}

Array zeros(Device& device, DType type, const Shape& shape) {
    Array result(type, shape);
    clear_on_device(result, device);
    return result;
}

Array identity(Device& device, DType type, std::int64_t rows, std::int64_t columns) {
    Array result = zeros(device, type, {rows, columns});
    const Array diagonal = insert_axis(diagonals_of(result), 1);
    const Array one(type, {1});
    const Scalar value = Scalar(1.0).cast(type);
    device.fill(one.writable_buffer(device), 0, size_of(type), value.data(), size_of(type));
    rescale_into(device, diagonal, stretch(one, diagonal.shape()));
    return result;
}

void fill_with_noise(Device& device, const Array& matrix) {
    run_for_each_element(
        device, call(device, matrix.type(), prepare_cl, "fill_with_noise").writes(matrix), matrix);
}

Array exponents_of(Device& device, const Array& matrix) {
    const DType type = working_type(matrix.type());
    Array exponents(DType::float32, matrix.shape());
    run_for_each_element(device,
                         call(device, type, prepare_cl, "find_exponents")
                             .with(exponents.output(device))
                             .reads(cast(matrix, type)),
                         matrix);
    return exponents;
}

Array normalising_powers(const Array& exponents, std::int64_t axis) {
    const Array largest = reduce(Reduction::maximum, exponents, {axis});
    Array powers = where(largest == -std::numeric_limits<double>::infinity(), 0, -largest);
    evaluate(powers);
    return powers;
}

void rescale_into(Device& device, const Array& out, const Array& matrix,
                  const Rescaling& rescaling) {
    run_for_each_element(device,
                         call(device, out.type(), prepare_cl, "rescale")
                             .writes(out)
                             .reads(cast(matrix, out.type()))
                             .may_read(rescaling.rows)
                             .may_read(rescaling.columns)
                             .may_read(rescaling.order),
                         out);
}

Array rescaled(Device& device, const Array& matrix, const Rescaling& rescaling) {
    Array result(working_type(matrix.type()), matrix.shape());
    rescale_into(device, result, matrix, rescaling);
    return result;
}

Array inner_products(Device& device, const Array& a, const Array& b) {
    Array result(a.type(), {a.extent(1), b.extent(1)});
    multiply_into(&device, result, transposed_matrices(a), b, {.conjugate_left = true});
    return result;
}

Relay::Relay(Device& device, std::int64_t letters)
    : device_(&device), mail_(zeros(device, DType::uint64, {2 * letters})) {}

void Relay::run(KernelCall& call, std::int64_t groups, std::int64_t steps) {
    // Groups can wait for each other only if all of them run at once.
    const auto units = static_cast<std::int64_t>(device_->info().compute_units);
    const std::int64_t at_once =
        groups <= (runs_ptx(*device_) ? units : 1) ? most_steps_at_once : 1;
    call.with(mail_.output(*device_)).counts({next_tag_});
    for (std::int64_t step = 0; step < steps; step += at_once) {
        KernelCall(call)
            .counts({step, std::min(step + at_once, steps)})
            .run(group_range(groups, group_size(*device_)));
    }
    next_tag_ += steps;
}

}  // namespace pinion::blocked
