#include "image/window.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "base/error.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"
#include "image/window.cl.hpp"

namespace pinion {
namespace {

// Kernels are built for two ranks only, and smaller ones get leading axes of extent 1.
constexpr std::size_t usual_rank = 4;

// The parts of the table, as window.cl declares them.
struct Axis {
    std::int64_t extent = 1;
    std::int64_t reach_before = 0;
    std::int64_t reach_after = 0;
};

template <class Number>
struct Table {
    static constexpr std::size_t heading = 2;
    static constexpr std::size_t axis_length = 3;

    static std::size_t length(std::size_t rank, std::size_t cells) {
        return heading + axis_length * rank + (1 + rank) * cells;
    }

    Number& border() const { return numbers[0]; }
    Number& cell_count() const { return numbers[1]; }
    Number* axis(std::size_t which) const { return numbers + heading + axis_length * which; }
    Number& offset(std::size_t cell) const { return numbers[length(rank, cell)]; }
    Number* steps(std::size_t cell) const { return numbers + length(rank, cell) + 1; }

    Number* numbers;
    std::size_t rank;
};

}  // namespace

Window::Window(const Shape& shape, const double* weights) : rank_(shape.size()) {
    for (std::int64_t cell = 0; cell < shape.product(); ++cell) {
        const double weight = weights != nullptr ? weights[cell] : 1;
        if (weight == 0) {
            continue;
        }
        weights_.push_back(weight);
        steps_.resize(steps_.size() + rank_);
        std::int64_t rest = cell;
        for (std::size_t axis = rank_; axis-- > 0;) {
            steps_[steps_.size() - rank_ + axis] =
                static_cast<std::int32_t>(rest % shape[axis] - shape[axis] / 2);
            rest /= shape[axis];
        }
    }
}

Window Window::of(const Array& weights, const Array& image) {
    if (weights.rank() > spatial_rank(image)) {
        throw Error({"VALUE", "SHAPE"}, "a window of {} has more axes than the image's {}",
                    describe(weights.shape()), describe(spatial_shape(image)));
    }
    if (weights.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "a window needs at least one cell");
    }
    if (weights.rank() == 1 && weights.size() > 1 && spatial_rank(image) > 1) {
        throw Error({"VALUE", "AXIS"},
                    "a vector as the element could lie along any axis of {}: write "
                    "reshape(e, {}, 1) to go down the columns, or reshape(e, 1, {}) to go along "
                    "the rows",
                    describe(spatial_shape(image)), weights.size(), weights.size());
    }
    check_window_cells(weights.shape());
    Shape shape = weights.shape();
    while (shape.size() < spatial_rank(image)) {
        shape.insert(0, 1);
    }
    const Array cells = dense_on_host(cast(dense_on_host(weights), DType::float64));
    return {shape, cells.host_data<double>()};
}

Window Window::box(const Dims& size) {
    check_window_cells(size);
    return {size, nullptr};
}

Window Window::reflected() const {
    Window result = *this;
    for (std::int32_t& step : result.steps_) {
        step = -step;
    }
    return result;
}

WindowWalk::WindowWalk(const Array& image, const Window& window, Border border)
    : rank_(image.rank() <= usual_rank ? usual_rank : max_rank),
      table_(DType::int64,
             {static_cast<std::int64_t>(Table<std::int64_t>::length(rank_, window.size()))}) {
    const Table<std::int64_t> table{table_.writable_host_data<std::int64_t>(), rank_};
    std::fill_n(table.numbers, table_.size(), 0);
    table.border() = static_cast<std::int64_t>(border);
    table.cell_count() = static_cast<std::int64_t>(window.size());

    const std::size_t first = rank_ - image.rank();
    const Strides strides = Layout::row_major(image.shape()).strides;
    std::vector<Axis> axes(rank_);
    for (std::size_t axis = 0; axis < image.rank(); ++axis) {
        axes[first + axis].extent = image.extent(axis);
    }
    for (std::size_t cell = 0; cell < window.size(); ++cell) {
        for (std::size_t axis = 0; axis < window.rank(); ++axis) {
            const std::int64_t step = window.step(cell, axis);
            Axis& along = axes[first + axis];
            along.reach_before = std::max(along.reach_before, -step);
            along.reach_after = std::max(along.reach_after, step);
            table.steps(cell)[first + axis] = step;
            table.offset(cell) += step * strides[axis];
        }
    }
    std::memcpy(table.axis(0), axes.data(), axes.size() * sizeof(Axis));
}

void WindowWalk::neighbours(std::int64_t index, std::vector<std::int64_t>& found) const {
    const Table<const std::int64_t> table{table_.host_data<std::int64_t>(), rank_};
    const auto border = static_cast<Border>(table.border());
    found.resize(static_cast<std::size_t>(table.cell_count()));

    std::array<std::int64_t, max_rank> at{};
    bool is_interior = true;
    std::int64_t rest = index;
    for (std::size_t axis = rank_; axis-- > 0;) {
        const Axis along{table.axis(axis)[0], table.axis(axis)[1], table.axis(axis)[2]};
        at[axis] = rest % along.extent;
        rest /= along.extent;
        is_interior = is_interior && at[axis] >= along.reach_before &&
                      at[axis] + along.reach_after < along.extent;
    }

    const auto near_an_edge = [&](std::size_t cell) {
        std::int64_t neighbour = 0;
        for (std::size_t axis = 0; axis < rank_; ++axis) {
            const std::int64_t extent = table.axis(axis)[0];
            const std::int64_t position =
                inside_position(at[axis] + table.steps(cell)[axis], extent, border);
            if (position == outside) {
                return outside;
            }
            neighbour = neighbour * extent + position;
        }
        return neighbour;
    };
    for (std::size_t cell = 0; cell < found.size(); ++cell) {
        found[cell] = is_interior ? index + table.offset(cell) : near_an_edge(cell);
    }
}

Defines WindowWalk::defines() const {
    Defines defines = border_defines(true);
    defines.add("RANK", static_cast<long long>(rank_)).add(window_cl);
    return defines;
}

}  // namespace pinion
