#include "image/display/viewport.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "image/image.hpp"

namespace pinion::display {
namespace {

std::vector<std::int64_t> indices_at(const Places& places, std::int64_t extent) {
    std::vector<std::int64_t> indices;
    const auto last = static_cast<double>(extent - 1);
    for (std::int64_t i = 0; i < places.count; ++i) {
        const double place = places.first + static_cast<double>(i) * places.step;
        indices.push_back(static_cast<std::int64_t>(std::fmin(std::fmax(place, 0), last)));
    }
    return indices;
}

/// For each index along `axis`, the offsets of its first `channels` channels.
Array offsets_of(const Array& picture, std::size_t axis, std::span<const std::int64_t> indices,
                 std::int64_t channels) {
    Array offsets(DType::int64, {std::ssize(indices) * channels});
    auto* next = offsets.writable_host_data<std::int64_t>();
    for (const std::int64_t index : indices) {
        for (std::int64_t channel = 0; channel < channels; ++channel) {
            *next++ = index * picture.strides()[axis] + channel * picture.strides().back();
        }
    }
    return offsets;
}

template <std::int64_t Size>
void copy_grid(std::byte* out, const std::byte* origin, const Array& rows, const Array& columns) {
    const std::span across(columns.host_data<std::int64_t>(), columns.size());
    for (const std::int64_t row : std::span(rows.host_data<std::int64_t>(), rows.size())) {
        for (const std::int64_t column : across) {
            out = std::copy_n(origin + (row + column) * Size, Size, out);
        }
    }
}

Array sample_on_host(const Array& picture, const Array& rows, const Array& columns) {
    constexpr std::array by_size{copy_grid<1>, copy_grid<2>, copy_grid<4>, copy_grid<8>,
                                 copy_grid<16>};
    Array result(picture.type(), {rows.size(), columns.size()});
    by_size[std::countr_zero(size_of(picture.type()))](result.writable_host_bytes(),
                                                       picture.host_bytes(), rows, columns);
    return result;
}

Array sample_on_device(const Array& picture, const Array& rows, const Array& columns) {
    const Shape shape{rows.size(), columns.size()};
    return gather(picture, along_axis(rows, 0, shape) + along_axis(columns, 1, shape));
}

}  // namespace

Array pick_pixels(const Array& picture, std::span<const std::int64_t> rows,
                  std::span<const std::int64_t> columns) {
    const Shape shape{std::ssize(rows), std::ssize(columns), picture.shape().back()};
    checked_size(shape);
    const Array down = offsets_of(picture, 0, rows, 1);
    const Array across = offsets_of(picture, 1, columns, shape.back());
    const Array samples = picture.storage().device() != nullptr
                              ? sample_on_device(picture, down, across)
                              : sample_on_host(picture, down, across);
    return reshape(samples, shape).with_channels(true).with_alpha(has_alpha(picture));
}

Array sample_picture(const Array& picture, const Places& rows, const Places& columns) {
    return pick_pixels(picture, indices_at(rows, picture.extent(0)),
                       indices_at(columns, picture.extent(1)));
}

Array thinned(const Array& array, std::int64_t most) {
    const std::size_t axes = spatial_rank(array);
    Shape kept = array.shape();
    Dims steps = Dims::filled(axes, 1);
    // Odd steps do not fall in with the patterns that powers of two make.
    while (kept.product() > most && axes > 0) {
        const auto longest = std::max_element(kept.begin(), kept.begin() + axes) - kept.begin();
        if (kept[longest] == 1) {
            break;
        }
        steps[longest] = (steps[longest] * 3 / 2 + 1) | 1;
        kept[longest] = divide_up(array.extent(longest), steps[longest]);
    }
    Array view = array;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        view = narrow(view, axis, 0, kept[axis], steps[axis]);
    }
    // A kernel that read a view of the host's elements would upload them all.
    const bool is_part = view.size() < view.storage().count();
    return is_part && view.storage().device() == nullptr ? to_host(view) : view;
}

}  // namespace pinion::display
