#include "image/rank/tiles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "base/arithmetic.hpp"
#include "image/image.hpp"
#include "image/rank/key_tiles.cl.hpp"
#include "image/rank/key_tiles_cpu.cl.hpp"
#include "image/rank/key_tiles_gpu.cl.hpp"

namespace pinion {
namespace {

// As in key_tiles.cl.
struct Tiling {
    cl_long offset;
    cl_ulong flip;
    cl_ulong beyond;
    cl_int border;
    cl_int depth;
    cl_int height;
    cl_int width;
    cl_int channels;
    cl_uint across;
    cl_uint down;
    cl_int result_rows;
    cl_int result_columns;
    cl_int rows;
    cl_int pitch;
    cl_uint per_pitch_chunks;
    cl_uint per_result_words;
};

// For `quotient` in key_tiles.cl.
cl_uint reciprocal(std::int64_t divisor) {
    return static_cast<cl_uint>(divide_up(std::int64_t{1} << 31, divisor));
}

// OpenCL's vectors end at 16 lanes, but PoCL takes any of Clang's.
std::int64_t cpu_word_bytes(const Device& device) {
    const auto vector_bytes = static_cast<std::int64_t>(device.info().vector_bytes);
    return is_pocl(device) ? std::clamp<std::int64_t>(vector_bytes, 16, 64) : 16;
}

// The least multiple of `step` that covers `count` in as few pieces as `most` does.
std::int64_t evened(std::int64_t count, std::int64_t most, std::int64_t step) {
    return round_up(divide_up(count, divide_up(count, most)), step);
}

}  // namespace

Stack Stack::of(const Array& image) {
    Stack stack{.channels = channel_count(image)};
    const std::size_t rank = spatial_rank(image);
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const std::array extents{&stack.width, &stack.height, &stack.depth, &stack.batches};
        *extents[std::min<std::size_t>(rank - 1 - axis, 3)] *= image.extent(axis);
    }
    return stack;
}

Stack Stack::across(const Array& image, std::size_t axis) {
    const Lines lines = Lines::along(image.shape(), axis);
    return {.batches = lines.outer, .height = lines.length, .width = lines.inner};
}

std::vector<Cell> cells_of(const Window& window) {
    std::vector<Cell> cells(window.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::array steps{&cells[i].pixel, &cells[i].row, &cells[i].plane};
        for (std::size_t back = 0; back < window.rank(); ++back) {
            const std::int64_t step = window.step(i, window.rank() - 1 - back);
            if (back < steps.size()) {
                *steps[back] = step;
            } else if (step != 0) {
                return {};
            }
        }
    }
    if (cells.back() < cells.front()) {
        std::reverse(cells.begin(), cells.end());
    }
    return cells;
}

Bounds Bounds::of(const std::vector<Cell>& cells) {
    Bounds bounds{cells.front(), cells.front()};
    for (const Cell& cell : cells) {
        bounds.include(cell);
    }
    return bounds;
}

void Bounds::include(const Cell& cell) {
    for (const auto axis : {&Cell::plane, &Cell::row, &Cell::pixel}) {
        least.*axis = std::min(least.*axis, cell.*axis);
        most.*axis = std::max(most.*axis, cell.*axis);
    }
}

std::optional<Tiles> Tiles::of(Device* device, const Array& image, const Stack& stack, Order order,
                               const Boundary& boundary) {
    constexpr std::int64_t most = std::int64_t{1} << 29;
    if (device == nullptr || device->info().local_memory < 16384 || stack.channels > 256 ||
        std::max({stack.batches * stack.depth, stack.height, stack.length()}) > most) {
        return {};
    }
    return Tiles(*device, image, stack, order, boundary);
}

Tiles::Tiles(Device& device, const Array& image, const Stack& stack, Order order,
             const Boundary& boundary)
    : device_(device),
      image_(image),
      stack_(stack),
      keys_(image.type(), order),
      boundary_(boundary),
      sample_bytes_(static_cast<std::int64_t>(size_of(image.type()))) {
    if (device.is_cpu()) {
        chunk_ = lanes_ = cpu_word_bytes(device) / sample_bytes_;
    } else {
        lanes_ = std::max<std::int64_t>(4 / sample_bytes_, 1);
        chunk_ = 16 / sample_bytes_;
    }
}

std::int64_t Tiles::room() const {
    // Larger tiles would leave a GPU too few groups, and a CPU's second-level cache.
    const std::size_t most = std::size_t{1024} * (device_.is_cpu() ? 384 : 48);
    // Drivers keep a little for themselves.
    const std::size_t bytes = std::min(device_.info().local_memory, most) - 256;
    return static_cast<std::int64_t>(bytes) / sample_bytes_;
}

TileOrigin Tiles::origin_of(const Bounds& bounds) const {
    const std::int64_t left = bounds.least.pixel * stack_.channels;
    const std::int64_t column = left & -chunk_;
    return {static_cast<cl_int>(bounds.least.plane), static_cast<cl_int>(bounds.least.row),
            static_cast<cl_int>(column), static_cast<cl_int>(left - column),
            static_cast<cl_int>(bounds.most.pixel * stack_.channels - column)};
}

bool Tiles::fit(const Request& request) {
    const std::int64_t margin = round_up(request.extra_columns, chunk_);
    // Memory is read best in long runs, so each row counts for more than its length.
    const std::int64_t row_cost = (device_.is_cpu() ? 1024 : 128) / sample_bytes_;
    const std::int64_t step = device_.is_cpu() ? chunk_ : 2 * chunk_;
    const std::int64_t length = stack_.length();

    std::optional<double> least_cost;
    const auto consider = [&](std::int64_t columns) {
        const std::int64_t pitch = columns + margin;
        const std::int64_t spare_rows = request.capacity / pitch - request.extra_rows;
        const std::int64_t most_rows = spare_rows - spare_rows % request.row_step;
        if (most_rows <= 0) {
            return;
        }
        const std::int64_t rows = evened(stack_.height, most_rows, request.row_step);
        const std::int64_t count = divide_up(length, columns) * divide_up(stack_.height, rows);
        const double cost = static_cast<double>(count) *
                            static_cast<double>((rows + request.extra_rows) * (pitch + row_cost));
        if (!least_cost || cost < *least_cost) {
            least_cost = cost;
            pitch_ = pitch;
            rows_ = rows + request.extra_rows;
            result_columns_ = columns;
            result_rows_ = rows;
        }
    };
    if (request.columns > 0) {
        consider(round_up(std::min(request.columns, length), chunk_));
    } else {
        for (std::int64_t most = step; most <= request.capacity; most *= 2) {
            consider(evened(length, most, step));
        }
    }
    return least_cost.has_value();
}

std::int64_t Tiles::group_size() const {
    return device_.is_cpu() ? 1 : static_cast<std::int64_t>(device_.group_size(128));
}

// A view that is not dense is copied, to an offset of 0.
bool Tiles::is_aligned() const {
    return !device_.is_cpu() && stack_.length() % chunk_ == 0 &&
           (!image_.is_dense() || image_.offset() % chunk_ == 0);
}

Defines Tiles::defines(std::int64_t group_size) const {
    Defines defines = border_defines(false);
    keys_.add_to(defines);
    defines.add("GROUP", group_size).add("LANES", lanes_).add("CHUNK", chunk_).add(key_tiles_cl);
    if (device_.is_cpu()) {
        defines.add(key_tiles_cpu_cl);
    } else {
        // Hopper has instructions for the minimum and maximum of two 16-bit pairs.
        defines.add("IS_ALIGNED", is_aligned() ? 1 : 0)
            .add("BATCH", 4)
            .add("HAS_PAIRED_MINIMUM", runs_hopper_ptx(device_) ? 1 : 0)
            .add(key_tiles_gpu_cl);
    }
    return defines;
}

std::string Tiles::variant() const {
    return fmt::format("{} {} {} {}", sample_bytes_, is_real(), is_aligned(), group_size());
}

Array Tiles::launch(const Kernel& kernel, std::int64_t group_size, std::int64_t samples,
                    std::initializer_list<KernelArg> more) const {
    const Array source = image_.is_dense() ? image_ : dense_on_device(image_, device_);
    const std::int64_t across = divide_up(stack_.length(), result_columns_);
    const std::int64_t down = divide_up(stack_.height, result_rows_);
    const auto narrowed = [](std::int64_t value) { return static_cast<cl_int>(value); };
    const Tiling tiling{
        .offset = source.offset(),
        .flip = keys_.flip(),
        .beyond = keys_.beyond(boundary_),
        .border = boundary_.code(),
        .depth = narrowed(stack_.depth),
        .height = narrowed(stack_.height),
        .width = narrowed(stack_.width),
        .channels = narrowed(stack_.channels),
        .across = static_cast<cl_uint>(across),
        .down = static_cast<cl_uint>(down),
        .result_rows = narrowed(result_rows_),
        .result_columns = narrowed(result_columns_),
        .rows = narrowed(rows_),
        .pitch = narrowed(pitch_),
        .per_pitch_chunks = reciprocal(pitch_ / chunk_),
        .per_result_words = reciprocal(result_columns_ / lanes_),
    };

    const KernelArg input = source.input(device_);
    Array result = new_image_like(image_, image_.type());
    std::vector<KernelArg> arguments{
        result.output(device_), input, KernelArg::record(tiling),
        KernelArg::local_memory(static_cast<std::size_t>(samples * sample_bytes_))};
    arguments.insert(arguments.end(), more);
    device_.launch(kernel, group_range(stack_.batches * stack_.depth * down * across, group_size),
                   arguments);
    return result;
}

}  // namespace pinion
