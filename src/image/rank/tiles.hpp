#pragma once

// The tuned filters work on tiles: a work-group loads the keys of one tile and its margin into
// local memory, with the border resolved, so that the filter itself meets no edge.
//
// Columns count samples, so the next pixel of a row is `channels` columns on.

#include <optional>
#include <vector>

#include "image/rank/keys.hpp"
#include "image/window.hpp"

namespace pinion {

/// A row-major image as batches of `depth` planes, which are filtered alike.
struct Stack {
    std::int64_t batches = 1;
    std::int64_t depth = 1;
    std::int64_t height = 1;
    std::int64_t width = 1;
    std::int64_t channels = 1;

    /// With the last three spatial axes as depth, height and width.
    static Stack of(const Array& image);
    /// With `axis` as the height.
    static Stack across(const Array& image, std::size_t axis);

    std::int64_t length() const { return width * channels; }
};

/// A step from a pixel.
struct Cell {
    std::int64_t plane = 0;
    std::int64_t row = 0;
    std::int64_t pixel = 0;

    auto operator<=>(const Cell&) const = default;
};

/// In rising order; or none, if the window extends along more than the last three axes.
std::vector<Cell> cells_of(const Window& window);

/// The least box around some cells, corners included.
struct Bounds {
    Cell least;
    Cell most;

    static Bounds of(const std::vector<Cell>& cells);
    void include(const Cell& cell);
};

/// The part of the image that a tile holds, from its first result. As in key_tiles.cl.
struct TileOrigin {
    cl_int plane;
    cl_int row;
    cl_int column;
    /// The tile's columns that count run from `first` to `extra` past its number of results.
    cl_int first;
    cl_int extra;
};

/// What one launch's tiles have in common.
class Tiles {
public:
    /// None for the host, for too little local memory, or where 32-bit positions would not serve.
    static std::optional<Tiles> of(Device* device, const Array& image, const Stack& stack,
                                   Order order, const Boundary& boundary);

    Device& device() const { return device_; }
    const Stack& stack() const { return stack_; }
    std::int64_t sample_bytes() const { return sample_bytes_; }
    bool is_real() const { return kind_of(image_.type()) == Kind::real; }

    /// The samples that a work-item computes at once.
    std::int64_t lanes() const { return lanes_; }
    /// The samples that local memory has room for.
    std::int64_t room() const;

    TileOrigin origin_of(const Bounds& bounds) const;

    struct Request {
        /// What a tile has beyond its results.
        std::int64_t extra_rows = 0;
        std::int64_t extra_columns = 0;
        /// The most samples in a tile.
        std::int64_t capacity = 0;
        /// The rows of results are a multiple of this.
        std::int64_t row_step = 1;
        /// The number of columns of results, or 0 for any.
        std::int64_t columns = 0;
    };
    /// Chooses the tiles' shape, for the least work. False if there is none within the capacity.
    bool fit(const Request& request);

    /// A tile's shape, margin included.
    std::int64_t pitch() const { return pitch_; }
    std::int64_t rows() const { return rows_; }
    std::int64_t result_columns() const { return result_columns_; }
    std::int64_t result_rows() const { return result_rows_; }

    /// The usual number of work-items for a tile.
    std::int64_t group_size() const;

    /// keys.cl, key_tiles.cl and the device's half of it.
    Defines defines(std::int64_t group_size) const;
    /// Short text that differs whenever the usual `defines` do.
    std::string variant() const;

    /// Runs a kernel that starts with TILE_PARAMETERS, with local memory for `samples`.
    Array launch(const Kernel& kernel, std::int64_t group_size, std::int64_t samples,
                 std::initializer_list<KernelArg> more) const;

private:
    Tiles(Device& device, const Array& image, const Stack& stack, Order order,
          const Boundary& boundary);

    bool is_aligned() const;

    Device& device_;
    Array image_;
    Stack stack_;
    Keys keys_;
    Boundary boundary_;
    std::int64_t sample_bytes_;
    std::int64_t lanes_;
    /// The samples that are loaded at once. Tiles start at multiples of it.
    std::int64_t chunk_;

    std::int64_t pitch_ = 0;
    std::int64_t rows_ = 0;
    std::int64_t result_columns_ = 0;
    std::int64_t result_rows_ = 0;
};

}  // namespace pinion
