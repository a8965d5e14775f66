#include "tcl/tk/viewer.hpp"

#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/display/contrast.hpp"
#include "image/display/viewport.hpp"
#include "tcl/core/command.hpp"

namespace pinion::tcl {
namespace {

using namespace display;

/// More than any screen has pixels along a side.
constexpr std::int64_t most_places = std::int64_t{1} << 15;

void check_between(std::string_view what, std::int64_t value, std::int64_t least,
                   std::int64_t most) {
    if (value < least || value > most) {
        throw Error({"VALUE", "INDEX"}, "bad {} \"{}\": must be from {} to {}", what, value, least,
                    most);
    }
}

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

/// `width` by `height` pixels, `step` apart, of which the first is at `x`, `y`.
Array sample(const Array& image, double x, double y, double step, std::int64_t width,
             std::int64_t height) {
    check_between("width", width, 1, most_places);
    check_between("height", height, 1, most_places);
    const Array picture = image.rank() == 2 ? insert_axis(image, 2) : image;
    if (picture.rank() != 3 || picture.size() == 0) {
        throw Error({"VALUE", "SHAPE"}, "can't sample shape {}", describe(image.shape()));
    }
    return magnitudes(sample_picture(picture, {y, step, height}, {x, step, width}));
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
    subcommand<sample>("sample", "image x y step width height"),
    subcommand<range>("range", "array rule"),
};

}  // namespace

void install_viewer_commands(Tcl_Interp* interp) {
    create_commands(interp, "::pinion::internal::view", viewer_command_rows);
}

}  // namespace pinion::tcl
