#include "tcl/tk/viewer.hpp"

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/display/contrast.hpp"
#include "image/display/viewport.hpp"
#include "tcl/core/command.hpp"
#include "tcl/tk/snapshot.hpp"

namespace pinion::tcl {
namespace {

using namespace display;

/// More than any screen has pixels along a side.
constexpr std::int64_t most_places = std::int64_t{1} << 15;

Array magnitudes(const Array& array) {
    return is_complex(array.type()) ? apply(op::abs, array) : array;
}

/// The view at indices of the first axes. Unlike indexing, it keeps the axes of extent 1.
Array part(const Array& array, Tcl_Obj* indices) {
    Array view = array;
    for (Tcl_Obj* word : items_of(indices)) {
        const std::int64_t index = integer_of(word);
        check_between("index", index, 0, view.extent(0) - 1);
        view = layer(view, 0, index);
    }
    return view;
}

/// The picture through an element, whose rows and columns run along two of the array's axes.
Array section(const Array& array, Tcl_Obj* indices, std::int64_t down, std::int64_t across) {
    const Words position = items_of(indices);
    const auto rank = static_cast<std::int64_t>(spatial_rank(array));
    check_between<std::int64_t>("number of indices", std::ssize(position), rank, rank);
    check_between("axis", down, 0, rank - 1);
    check_between("axis", across, 0, rank - 1);
    Array view = array.has_channels() ? array : insert_axis(array, rank).with_channels(true);
    for (std::int64_t axis = rank - 1; axis >= 0; --axis) {
        if (axis != down && axis != across) {
            const std::int64_t index = integer_of(position[axis]);
            check_between("index", index, 0, view.extent(axis) - 1);
            view = layer(view, axis, index);
        }
    }
    return down > across ? swap_axes(view, 0, 1) : view;
}

Array channel(const Array& image, std::int64_t index) {
    check_between("channel", index, 0, image.has_channels() ? image.shape().back() - 1 : 0);
    return plane(image, index);
}

/// The pixels of a picture at a grid of places: the first, the step and the count down its rows,
/// and then along them.
Array sample(const Array& picture, double y, double down, std::int64_t height, double x,
             double across, std::int64_t width) {
    check_between("height", height, 1, most_places);
    check_between("width", width, 1, most_places);
    if (picture.rank() != 3 || picture.size() == 0) {
        throw Error({"VALUE", "SHAPE"}, "can't sample shape {}", describe(picture.shape()));
    }
    return magnitudes(sample_picture(picture, {y, down, height}, {x, across, width}));
}

/// A vector on the host of at most `most` evenly spaced elements.
Array survey(const Array& array, std::int64_t most) {
    return flat(to_host(magnitudes(thinned(array, most))));
}

/// The range for the word "auto" or "full". A huge array's is judged from some of its elements.
Obj range(const Array& array, std::string_view rule) {
    const bool is_on_device = array.storage().device() != nullptr;
    const std::int64_t most = std::int64_t{1} << (is_on_device ? 26 : 22);
    const ValueRange found = rule == "full" ? Contrast{}.range_for(array)
                                            : Contrast{Contrast::Rule::automatic}.range_for(
                                                  magnitudes(without_alpha(thinned(array, most))));
    return make_list(std::array{make_real(found.low), make_real(found.high)});
}

constexpr Subcommand viewer_command_rows[] = {
    subcommand<part>("part", "array indices"),
    subcommand<section>("section", "array indices down across"),
    subcommand<channel>("channel", "image index"),
    subcommand<sample>("sample", "picture y down height x across width"),
    subcommand<survey>("survey", "array most"),
    subcommand<range>("range", "array rule"),
    subcommand<save_snapshot>("snapshot", "name width height items ?-dpi dots?"),
};

}  // namespace

void install_viewer_commands(Tcl_Interp* interp) {
    create_commands(interp, "::pinion::internal::view", viewer_command_rows);
}

}  // namespace pinion::tcl
