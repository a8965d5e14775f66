#pragma once

// Flooding: cells take from their neighbours until nothing changes. A cell only ever rises, so the
// end is the same in any order, and the host, a CPU and a GPU each use the order that suits them.

#include <vector>

#include "image/window.hpp"

namespace pinion {

inline constexpr std::size_t most_flooded_axes = 10;

/// What a cell takes from its neighbours. flow.cl gives the arithmetic.
enum class Flow : std::uint8_t {
    /// The greatest of their values, up to its ceiling.
    level,
    /// One less than that, for unsigned cells.
    fading,
    /// Their bits, shifted, where its ceiling has them.
    bits,
};

/// A neighbour that a cell takes from.
struct Link {
    /// The way to it along each spatial axis.
    Dims step;
    /// For `Flow::bits`, how far its bits move down; up, if negative.
    std::int32_t shift = 0;
};

/// The cells that differ from the centre by 1 along up to `connectivity` axes, and the centre.
Window neighbourhood(const Array& image, std::int64_t connectivity);

/// A link to each cell of the window but its centre, which it must hold.
std::vector<Link> links_of(const Window& window);

/// A layout for an image as a vector of cells, in whole tiles and with walls all round, so that
/// every neighbour is at a fixed offset and nothing needs a test for the edge.
class Lattice {
public:
    /// As lattice.cl reads it.
    struct Axis {
        std::int32_t tile = 1;
        std::int32_t tiles = 1;
        std::int32_t stride = 0;
        /// The longest step of a link.
        std::int32_t reach = 0;
    };

    /// For cells of `type`, on the host if `device` is null. The image must not be empty.
    Lattice(const Array& image, std::vector<Link> links, DType type, Device* device);

    /// The cells for values of the image's shape.
    Array spread(const Array& values, const Scalar& wall) const;

    /// The image's part of the cells, as a view.
    Array interior(const Array& cells) const { return cells.view(interior_, has_channels_); }

    /// The end of a flood from `state`, whose storage it may reuse. Walls must be the least value
    /// in both. A cell that starts above its ceiling stays there.
    Array flood(const Array& state, const Array& ceiling, Flow flow) const;

    /// The offset and the shift of each link, as an int32 matrix.
    Array link_table() const;

private:
    void choose_axes(const Array& image);
    bool choose_local_tile(DType type);
    void choose_serial_tile();
    void lay_out();

    Defines sweep_defines() const;
    std::int64_t sweep_group_size() const;
    void flood_on_device(const Array& state, const Array& ceiling, Flow flow) const;

    Device* device_;
    bool has_channels_;
    Layout interior_;
    std::int64_t size_ = 0;
    /// Outermost first, with the image's axis behind each. The steps of links are along these.
    std::vector<Axis> axes_;
    Axes sources_;
    std::vector<Link> links_;
    bool uses_sweeps_ = false;
};

}  // namespace pinion
