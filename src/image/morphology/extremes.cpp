#include "image/morphology/extremes.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"
#include "image/morphology/chords.hpp"
#include "image/rank/selection.hpp"
#include "image/rank/tiled_selection.hpp"

namespace pinion {
namespace {

// A smaller image does not repay the build of a kernel for one element.
constexpr std::int64_t least_samples_for_network = std::int64_t{1} << 16;
// Nor does a larger box, which needs only a few steps of growing blocks.
constexpr std::size_t most_box_cells_for_network = 49;

// Takes an image through the passes of a filter, each by the quickest kernel that suits it.
class Passes {
public:
    Passes(const Array& image, Order order, const Boundary& boundary, HostCost cost)
        : image_(image), device_(choose_device(image, cost)), order_(order), boundary_(boundary) {}

    const Array& result() const { return image_; }

    void apply(const StructuringElement& element) {
        const Window window = element.window();
        const std::vector<Cell> cells = cells_of(window);
        const std::optional<Tiles> tiles = tiles_for(Stack::of(image_));
        if (!tiles || cells.empty()) {
            walk(window);
        } else if (!element.holds_centre() || !apply_network(*tiles, cells)) {
            image_ = least_of_chords(*tiles, chords_of(cells));
        }
    }

    void apply_box(const Dims& before, const Dims& after) {
        const std::size_t done = apply_last_axes(before, after);
        for (std::size_t axis = 0; axis + done < before.size(); ++axis) {
            apply_line(axis, before[axis], after[axis]);
        }
    }

private:
    std::optional<Tiles> tiles_for(const Stack& stack) const {
        return Tiles::of(device_, image_, stack, order_, boundary_);
    }

    void walk(const Window& window) {
        image_ = select_by_walking(device_, image_, window, {order_}, boundary_);
    }

    bool apply_network(const Tiles& tiles, const std::vector<Cell>& cells) {
        // A CPU gains little from a larger network, and builds it slowly.
        const bool is_worthwhile = image_.size() >= least_samples_for_network &&
                                   (!device_->is_cpu() || cells.size() <= 27);
        const std::optional<Array> result =
            is_worthwhile ? select_by_network(tiles, cells, 0) : std::nullopt;
        image_ = result.value_or(image_);
        return result.has_value();
    }

    bool apply_network(const Tiles& tiles, const Bounds& box) {
        std::vector<Cell> cells;
        for (Cell cell = box.least; cell.plane <= box.most.plane; ++cell.plane) {
            for (cell.row = box.least.row; cell.row <= box.most.row; ++cell.row) {
                for (cell.pixel = box.least.pixel; cell.pixel <= box.most.pixel; ++cell.pixel) {
                    if (cells.size() == most_box_cells_for_network) {
                        return false;
                    }
                    cells.push_back(cell);
                }
            }
        }
        return cells.size() == 1 || apply_network(tiles, cells);
    }

    // Gives how many of a box's last axes one pass could take: 0, 2 or 3.
    std::size_t apply_last_axes(const Dims& before, const Dims& after) {
        const std::optional<Tiles> tiles = tiles_for(Stack::of(image_));
        const std::size_t rank = before.size();
        if (!tiles || rank < 2) {
            return 0;
        }
        const Bounds face{{0, -before[rank - 2], -before[rank - 1]},
                          {0, after[rank - 2], after[rank - 1]}};
        // A GPU's tiles are too small to hold several planes without reading much of them twice.
        if (rank > 2 && device_->is_cpu()) {
            Bounds solid = face;
            solid.least.plane = -before[rank - 3];
            solid.most.plane = after[rank - 3];
            if (apply_network(*tiles, solid)) {
                return 3;
            }
        }
        if (apply_network(*tiles, face)) {
            return 2;
        }
        // A second pass costs a GPU less than a margin on all sides does.
        if (device_->is_cpu() && suits_one_pass(*tiles, face)) {
            image_ = least_of_box(*tiles, face);
            return 2;
        }
        return 0;
    }

    // A line too long for one pass grows about its centre, which is exact under every border.
    void apply_line(std::size_t axis, std::int64_t before, std::int64_t after) {
        if (before + after == 0) {
            return;
        }
        const bool is_row = axis + 1 == spatial_rank(image_);
        const Stack stack = is_row ? Stack::of(image_) : Stack::across(image_, axis);
        const auto at = [&](std::int64_t step) {
            return is_row ? Cell{.pixel = step} : Cell{.row = step};
        };
        const auto apply_steps = [&](std::initializer_list<std::int64_t> steps) {
            std::vector<Chord> chords;
            for (const std::int64_t step : steps) {
                chords.push_back({at(step)});
            }
            if (const std::optional<Tiles> tiles = tiles_for(stack)) {
                image_ = least_of_chords(*tiles, chords);
            } else {
                walk(window_along(axis, steps));
            }
        };

        std::int64_t radius = 0;
        if (const std::optional<Tiles> tiles = tiles_for(stack)) {
            const std::int64_t most = is_row ? most_extra_pixels(*tiles) : most_extra_rows(*tiles);
            if (before + after <= most) {
                const Bounds line{at(-before), at(after)};
                if (!apply_network(*tiles, line)) {
                    image_ = least_of_box(*tiles, line);
                }
                return;
            }
            radius = most / 2;
            image_ = least_of_box(*tiles, {at(-radius), at(radius)});
        }
        while (radius < std::min(before, after)) {
            // A longer step could pass over the samples next to a constant border.
            const std::int64_t step = std::min(radius + 1, std::min(before, after) - radius);
            apply_steps({-step, 0, step});
            radius += step;
        }
        if (before != after) {
            apply_steps({radius - before, after - radius});
        }
    }

    Window window_along(std::size_t axis, std::initializer_list<std::int64_t> steps) const {
        const std::int64_t reach = std::max(-std::min(steps), std::max(steps));
        Shape shape = Dims::filled(spatial_rank(image_), 1);
        shape[axis] = 2 * reach + 1;
        const Array cells(DType::boolean, shape);
        bool* is_member = cells.writable_host_data<bool>();
        std::fill_n(is_member, cells.size(), false);
        for (const std::int64_t step : steps) {
            is_member[reach + step] = true;
        }
        return Window::of(cells, image_);
    }

    Array image_;
    Device* device_;
    Order order_;
    Boundary boundary_;
};

// A box that reaches past the whole image finds nothing more there.
Dims reach_within(const Array& image, Dims reach, std::int64_t times) {
    for (std::size_t axis = 0; axis < reach.size(); ++axis) {
        reach[axis] = std::min(reach[axis] * times, image.extent(axis));
    }
    return reach;
}

}  // namespace

Array extreme_filter(const Array& image, const StructuringElement& element, Order order,
                     const Boundary& boundary, std::int64_t repeat) {
    check_repeat(repeat);
    if (image.size() == 0) {
        return image;
    }
    // The repeats of a centred box are one larger box.
    const Dims& reach = element.before();
    const bool merges =
        element.is_box() && reach == element.after() &&
        *std::max_element(reach.begin(), reach.end()) * repeat <= most_window_extent;
    const std::int64_t at_once = merges ? repeat : 1;
    // The host visits each cell of a window, but takes a box in a few steps.
    const double each = element.is_box() ? 400 : 10 * static_cast<double>(element.window().size());
    const std::int64_t rounds = merges ? 1 : repeat;
    Passes passes(image, order, boundary, HostCost{each * static_cast<double>(rounds)});
    for (std::int64_t done = 0; done < repeat; done += at_once) {
        if (element.is_box()) {
            passes.apply_box(reach_within(image, element.before(), at_once),
                             reach_within(image, element.after(), at_once));
        } else {
            passes.apply(element);
        }
    }
    return passes.result();
}

}  // namespace pinion
