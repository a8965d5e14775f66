#include "image/geodesic/lattice.hpp"

#include <algorithm>
#include <limits>

#include "array/indexing/write.hpp"
#include "array/shape/create.hpp"
#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "image/image.hpp"
#include "image/morphology/element.hpp"

namespace pinion {
namespace {

// The width of the vectors in rasters.cl.
constexpr std::int32_t lanes = 16;
constexpr std::int64_t most_cells = std::numeric_limits<std::int32_t>::max();

void check_rank(std::size_t rank) {
    if (rank > most_flooded_axes) {
        throw Error({"LIMIT", "RANK"}, "can't flood an image of {} axes: the limit is {}", rank,
                    most_flooded_axes);
    }
}

void check_cells(double cells) {
    if (cells > most_cells) {
        throw Error({"LIMIT", "SIZE"},
                    "can't flood {:.0f} cells, margins included: the limit is {}", cells,
                    most_cells);
    }
}

}  // namespace

Window neighbourhood(const Array& image, std::int64_t connectivity) {
    check_rank(spatial_rank(image));
    return StructuringElement::connected(connectivity, image).window();
}

std::vector<Link> links_of(const Window& window) {
    constexpr std::size_t most_members = 1 << 16;
    if (window.size() > most_members) {
        throw Error({"LIMIT", "SIZE"}, "can't flood by an element of {} members: the limit is {}",
                    window.size(), most_members);
    }
    const Dims centre = Dims::filled(window.rank(), 0);
    std::vector<Link> links;
    for (std::size_t cell = 0; cell < window.size(); ++cell) {
        Dims step;
        for (std::size_t axis = 0; axis < window.rank(); ++axis) {
            step.push_back(window.step(cell, axis));
        }
        if (step != centre) {
            links.push_back({step});
        }
    }
    if (links.size() == window.size()) {
        throw Error({"VALUE", "RANGE"}, "the element of a reconstruction must hold its centre");
    }
    return links;
}

Lattice::Lattice(const Array& image, std::vector<Link> links, DType type, Device* device)
    : device_(device),
      has_channels_(image.has_channels()),
      interior_{image.shape(), Strides::filled(image.rank(), 0)},
      links_(std::move(links)) {
    check_rank(spatial_rank(image));
    check_cells(static_cast<double>(image.size()));
    choose_axes(image);
    if (device != nullptr) {
        uses_sweeps_ = !device->is_cpu() && choose_local_tile(type);
        if (!uses_sweeps_) {
            choose_serial_tile();
        }
    }
    lay_out();
}

// Channels go outermost, and axes of extent 1 go altogether, as do links that leave the image.
void Lattice::choose_axes(const Array& image) {
    const Shape shape = spatial_shape(image);
    if (image.has_channels()) {
        sources_.push_back(std::ssize(shape));
    }
    const auto longest = std::max_element(shape.begin(), shape.end()) - shape.begin();
    const std::int64_t innermost = shape.back() >= lanes ? std::ssize(shape) - 1 : longest;
    for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
        if (axis != innermost && shape[static_cast<std::size_t>(axis)] > 1) {
            sources_.push_back(axis);
        }
    }
    sources_.push_back(innermost);

    std::erase_if(links_, [&](const Link& link) {
        return !std::equal(link.step.begin(), link.step.end(), shape.begin(),
                           [](auto step, auto extent) { return std::abs(step) < extent; });
    });
    axes_.resize(sources_.size());
    for (Link& link : links_) {
        Dims step;
        for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
            const auto source = static_cast<std::size_t>(sources_[axis]);
            step.push_back(source < shape.size() ? link.step[source] : 0);
            axes_[axis].reach =
                std::max(axes_[axis].reach, static_cast<std::int32_t>(std::abs(step.back())));
        }
        link.step = step;
    }
}

// sweeps.cl takes links along the last three axes, and needs two to have work for a group.
bool Lattice::choose_local_tile(DType type) {
    constexpr std::size_t most_links = 128;
    constexpr std::int64_t local_bytes = 20 << 10;
    // With the padding of its rows, a tile must fit in the 32 KiB that every device has.
    constexpr std::int64_t padded_bytes = 31 << 10;
    const auto bank_cells = std::max<std::int64_t>(4 / static_cast<std::int64_t>(size_of(type)), 1);
    const auto is_linked = [](const Axis& axis) { return axis.reach > 0; };
    const auto first = std::find_if(axes_.begin(), axes_.end(), is_linked);
    if (links_.size() > most_links || axes_.end() - first > 3 ||
        std::count_if(first, axes_.end(), is_linked) < 2) {
        return false;
    }
    const auto fits = [&] {
        auto bytes = static_cast<double>(2 * size_of(type));
        for (const Axis& axis : axes_) {
            bytes *= axis.tile + 2 * axis.reach;
        }
        const std::int64_t row = axes_.back().tile + 2 * std::int64_t{axes_.back().reach};
        const std::int64_t pitch = (divide_up(row, bank_cells) | 1) * bank_cells;
        return bytes <= local_bytes &&
               bytes / static_cast<double>(row) * static_cast<double>(pitch) <= padded_bytes;
    };
    // A link must not reach past the next tile.
    for (Axis& axis : axes_) {
        axis.tile = std::max(axis.reach, 1);
    }
    if (!fits()) {
        return false;
    }
    for (std::int32_t side = 2; side <= 64; side *= 2) {
        for (std::size_t axis = axes_.size(); axis-- > 0;) {
            const std::int32_t before = axes_[axis].tile;
            const std::int64_t extent = interior_.shape[static_cast<std::size_t>(sources_[axis])];
            if (is_linked(axes_[axis]) && before < side && before < extent) {
                axes_[axis].tile = side;
                axes_[axis].tile = fits() ? side : before;
            }
        }
    }
    return true;
}

// A CPU's tile fills part of its cache. On a GPU, small tiles give many work-items.
void Lattice::choose_serial_tile() {
    const bool is_flat = axes_.size() - (has_channels_ ? 1 : 0) <= 2;
    const std::int64_t side = device_->is_cpu() ? (is_flat ? 64 : 16) : 4;
    const bool is_line = axes_.size() == (has_channels_ ? 2 : 1);
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        const std::int64_t extent = interior_.shape[static_cast<std::size_t>(sources_[i])];
        const std::int64_t wanted = is_line ? side * 64 : side;
        const std::int64_t even = divide_up(extent, divide_up(extent, wanted));
        const bool is_last = i + 1 == axes_.size();
        const auto tile = static_cast<std::int32_t>(axes_[i].reach > 0 || is_last ? even : 1);
        axes_[i].tile = round_up(std::max(tile, axes_[i].reach), is_last ? lanes : 1);
    }
}

// The wall after one line is also the wall before the next.
void Lattice::lay_out() {
    std::int64_t stride = 1;
    for (std::size_t i = axes_.size(); i-- > 0;) {
        Axis& axis = axes_[i];
        const auto source = static_cast<std::size_t>(sources_[i]);
        const auto tiles = divide_up(interior_.shape[source], axis.tile);
        axis.tiles = static_cast<std::int32_t>(tiles);
        axis.stride = static_cast<std::int32_t>(stride);
        interior_.strides[source] = stride;
        interior_.offset += axis.reach * stride;
        stride *= tiles * axis.tile + axis.reach;
        size_ = stride + interior_.offset;
        check_cells(static_cast<double>(size_));
    }
}

Array Lattice::spread(const Array& values, const Scalar& wall) const {
    Array cells(values.type(), {size_});
    const Scalar pattern = wall.cast(values.type());
    const std::size_t width = size_of(values.type());
    if (device_ != nullptr) {
        device_->fill(cells.writable_buffer(*device_), 0, cells.bytes(), pattern.data(), width);
    } else {
        std::byte* const bytes = cells.writable_host_bytes();
        for (std::size_t i = 0; i < cells.bytes(); i += width) {
            std::memcpy(bytes + i, pattern.data(), width);
        }
    }
    store(interior(cells), values);
    return cells;
}

Array Lattice::link_table() const {
    std::vector<std::int32_t> table;
    for (const Link& link : links_) {
        std::int64_t offset = 0;
        for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
            offset += link.step[axis] * axes_[axis].stride;
        }
        table.push_back(static_cast<std::int32_t>(offset));
        table.push_back(link.shift);
    }
    // A buffer can't be empty, and a cell gains nothing from a link to itself.
    table.resize(std::max<std::size_t>(table.size(), 2));
    return from_memory(table.data(), DType::int32, {std::ssize(table) / 2, 2});
}

}  // namespace pinion
