#include "tcl/tk/viewer.hpp"

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/statistics.hpp"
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

/// Adds the least and the greatest finite value of each row, or two empty items.
void add_extremes(ListBuilder& list, const Array& rows) {
    if (rows.size() == 0) {
        return;
    }
    const Extremes extremes = finite_extremes(rows, {1});
    const Array least = dense_on_host(extremes.least);
    const Array greatest = dense_on_host(extremes.greatest);
    for (std::int64_t row = 0; row < rows.extent(0); ++row) {
        const auto low = layer(least, 0, row).item().as<double>();
        const auto high = layer(greatest, 0, row).item().as<double>();
        for (const double value : {low, high}) {
            list.add(low <= high ? make_real(value) : make_text(""));
        }
    }
}

Obj curve(const Array& vector, std::int64_t run) {
    const std::int64_t whole = vector.size() / run;
    const std::int64_t rest = vector.size() % run;
    ListBuilder list;
    add_extremes(list, reshape(narrow(vector, 0, 0, whole * run), {whole, run}));
    add_extremes(list, reshape(narrow(vector, 0, whole * run, rest), {1, rest}));
    return list.list();
}

/// The extremes of each `run` of `count` elements: one list, or two for the parts of complex ones.
Obj curves(const Array& array, std::int64_t first, std::int64_t count, std::int64_t run) {
    check_between("start", first, 0, array.size());
    check_between("count", count, 0, array.size() - first);
    check_between("run", run, 1 + (count - 1) / most_places, std::max<std::int64_t>(count, 1));
    Array vector = narrow(flat(array), 0, first, count);
    // A kernel that read a view of the host's elements would upload them all.
    if (run == 1 || (vector.storage().device() == nullptr && count < array.storage().count() / 2)) {
        vector = to_host(vector);
    }
    if (!is_complex(vector.type())) {
        return make_list(std::array{curve(vector, run)});
    }
    return make_list(
        std::array{curve(apply(op::real, vector), run), curve(apply(op::imag, vector), run)});
}

constexpr Subcommand viewer_command_rows[] = {
    subcommand<part>("part", "array indices"),
    subcommand<sample>("sample", "image x y step width height"),
    subcommand<range>("range", "array rule"),
    subcommand<curves>("curves", "vector first count run"),
};

}  // namespace

void install_viewer_commands(Tcl_Interp* interp) {
    create_commands(interp, "::pinion::internal::view", viewer_command_rows);
}

}  // namespace pinion::tcl
