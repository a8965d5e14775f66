#include "image/geometry/blocks.hpp"

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "base/bounds.hpp"
#include "image/geometry/blocks.cl.hpp"
#include "image/image.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

// Up to here float32 holds a sum of 16-bit samples, and rounds its mean as exact arithmetic would.
// Larger blocks leave so little that the reductions' passes are as quick.
constexpr std::int64_t most_small_cells = 64;
constexpr std::int64_t most_small_samples = std::int64_t{1} << 30;

Reduction reduction_of(BlockMethod method) {
    if (method == BlockMethod::maximum || method == BlockMethod::minimum) {
        return method == BlockMethod::maximum ? Reduction::maximum : Reduction::minimum;
    }
    return Reduction::sum;
}

DType usual_type(BlockMethod method, DType type) {
    if (method == BlockMethod::mean) {
        return averaged_type(type);
    }
    return method == BlockMethod::sum ? total_type(type) : type;
}

Array reduce_groups(const Array& array, std::size_t axis, std::int64_t group, Reduction reduction) {
    const Lines lines = Lines::along(array.shape(), axis);
    const Array rows = reshape(array, {lines.outer, lines.length, lines.inner});
    const auto reduce_run = [&](std::int64_t start, std::int64_t groups, std::int64_t length) {
        const Array run = narrow(rows, 1, start, groups * length);
        return reduce(reduction, reshape(run, {lines.outer, groups, length, lines.inner}), {2});
    };
    const std::int64_t rest = lines.length % group;
    Array result = reduce_run(0, lines.length / group, group);
    if (rest > 0) {
        result = concatenate(result, reduce_run(lines.length - rest, 1, rest), 1);
    }
    Shape shape = array.shape();
    shape[axis] = result.extent(1);
    return reshape(result, shape);
}

Array reduce_axis_by_axis(const Array& image, const Dims& size, BlockMethod method) {
    Array result = image.with_channels(false);
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        if (size[axis] > 1) {
            result = reduce_groups(result, axis, size[axis], reduction_of(method));
        }
    }
    if (method != BlockMethod::mean) {
        return result;
    }
    const DType real = is_exact(image.type()) ? DType::float64 : image.type();
    Array cells = 1;
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        if (image.extent(axis) % size[axis] == 0) {
            cells = cells * size[axis];
        } else {
            const Array left = image.extent(axis) - grid(result.shape(), axis) * size[axis];
            cells = cells * minimum(left, size[axis]);
        }
    }
    return cast(result, real) / cast(cells, real);
}

Array reduce_small_blocks(Device& device, const Array& image, Dims size, const Shape& shape,
                          BlockMethod method, DType type) {
    const DType real = computing_type(image, type);
    const bool adds = reduction_of(method) == Reduction::sum;
    DType total = image.type();
    DType stored = image.type();
    if (adds) {
        total = size_of(image.type()) <= 2 ? DType::int32 : total_type(image.type());
        stored = method == BlockMethod::sum ? total_type(image.type()) : stored_type(type, real);
    }
    Shape extents = spatial_shape(image);
    while (extents.size() < 3) {
        extents.insert(0, 1);
        size.insert(0, 1);
    }
    const std::int64_t span = device.is_cpu() ? 256 : 4;
    Defines defines = sample_defines(image.type(), real, stored, 2);
    defines.add("TOTAL", opencl_name(total))
        .add("METHOD", static_cast<long long>(method))
        .add("CHANNELS", channel_count(image))
        .add("DEPTH", size[0])
        .add("ROWS", size[1])
        .add("COLUMNS", size[2])
        .add("SPAN", span)
        .add("INTERLEAVED", device.is_cpu() ? 0 : 1);

    const Array input = dense_on_device(image, device);
    Array result(stored, shape);
    const std::int64_t row_length = divide_up(extents[2], size[2]) * channel_count(image);
    const std::int64_t items = divide_up(row_length, span);
    device.launch(device.kernel(blocks_cl, "reduce_blocks", defines),
                  Range::covering(static_cast<std::size_t>(result.size() / row_length * items),
                                  device.group_size(device.is_cpu() ? 16 : 256)),
                  {result.output(device), input.input(device), static_cast<cl_uint>(extents[0]),
                   static_cast<cl_uint>(extents[1]), static_cast<cl_uint>(extents[2]),
                   static_cast<cl_uint>(items)});
    return result;
}

}  // namespace

Array block_reduce(const Array& image, const Dims& size, BlockMethod method,
                   std::optional<DType> type) {
    check_image(image);
    const DType result_type =
        result_type_for(image, type.value_or(usual_type(method, image.type())));
    Dims block = per_axis(size, image, "size");
    Shape shape = image.shape();
    for (std::size_t axis = 0; axis < block.size(); ++axis) {
        check_at_least("size", block[axis], 1);
        block[axis] = std::min(block[axis], std::max<std::int64_t>(shape[axis], 1));
        shape[axis] = divide_up(shape[axis], block[axis]);
    }
    if (image.size() == 0) {
        return black_image_like(image, result_type, shape);
    }
    const bool may_overflow = method == BlockMethod::mean && size_of(image.type()) == 8;
    const Array samples = may_overflow ? cast(image, DType::float64) : image;
    const bool is_small = block.size() <= 3 && block.product() <= most_small_cells &&
                          image.size() <= most_small_samples;
    Device* const device =
        is_small ? choose_device(image.size(), computing_type(image, result_type), {&samples})
                 : nullptr;
    const Array result =
        device != nullptr ? reduce_small_blocks(*device, samples, block, shape, method, result_type)
                          : reduce_axis_by_axis(samples, block, method);
    return round_to(result, result_type).with_channels_of(image);
}

Array merge_slices(const Array& image, std::int64_t count, BlockMethod method, std::int64_t axis,
                   std::optional<DType> type) {
    check_image(image);
    Dims size = Dims::filled(spatial_rank(image), 1);
    size[resolve_axis(axis, size.size())] = count;
    return block_reduce(image, size, method, type);
}

}  // namespace pinion
