#pragma once

#include "image/rank/keys.hpp"
#include "image/window.hpp"

namespace pinion {

/// Which of a window's samples a filter gives: the one at `place`, from 0, when they are in
/// `order`. A window that holds NaN gives NaN.
struct Selection {
    Order order = Order::rising;
    std::size_t place = 0;
};

/// For any type, rank, window and border, on `device` or, if that is null, on the host.
Array select_by_walking(Device* device, const Array& image, const Window& window,
                        Selection selection, const Boundary& boundary);

}  // namespace pinion
