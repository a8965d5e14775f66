#include "tcl/plot/series_words.hpp"

#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "lang/functions/image/display.hpp"
#include "plot/canvas/text.hpp"
#include "plot/series/kinds.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/core/list_reader.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

constexpr std::int64_t most_series = 1024;

OptionValues defaults_for(SeriesKind kind) {
    const bool is_line = kind == SeriesKind::line;
    switch (kind) {
        case SeriesKind::bars:
            return {{"-label", ""},
                    {"-colour", ""},
                    {"-opacity", ""},
                    {"-names", "0"},
                    {"-yerror", ""}};
        case SeriesKind::histogram:
            return {{"-label", ""}, {"-colour", ""}, {"-opacity", "0.7"},
                    {"-bins", ""},  {"-range", ""},  {"-density", "0"}};
        case SeriesKind::image:
            return {{"-label", ""}, {"-map", "viridis"}, {"-range", ""},     {"-scale", "linear"},
                    {"-x", ""},     {"-y", ""},          {"-colourbar", "1"}};
        default:
            return {{"-label", ""},      {"-colour", ""},
                    {"-opacity", ""},    {"-linewidth", is_line ? "1.5" : "0"},
                    {"-dash", "solid"},  {"-marker", is_line ? "none" : "circle"},
                    {"-markersize", ""}, {"-names", "0"},
                    {"-xerror", ""},     {"-yerror", ""}};
    }
}

void check_plot_count(std::int64_t count, std::int64_t most, std::string_view what) {
    if (count > most) {
        throw Error({"LIMIT", "SIZE"}, "can't plot {} {} at once: the limit is {}", count, what,
                    most);
    }
}

/// An option's text for each series: for one its value, and for several the items of a list.
std::vector<std::string> texts_for_each(const OptionValues& options, std::string_view name,
                                        std::size_t count, bool one_may_serve_all) {
    if (count == 1 || options.given(name) == nullptr) {
        return {count, options.text(name)};
    }
    std::vector<std::string> texts;
    for (Tcl_Obj* item : items_of(options[name])) {
        texts.push_back(utf8_of(text_of(item)));
    }
    if (texts.size() == 1 && one_may_serve_all) {
        return {count, texts.front()};
    }
    if (texts.size() != count) {
        throw Error({"VALUE", "SHAPE"}, "{} has {} items, but there are {} series", name,
                    texts.size(), count);
    }
    return texts;
}

plot::Colour colour_called(const std::string& name) {
    const std::optional<plot::Colour> colour = plot::named_colour(name);
    if (!colour) {
        throw Error({"VALUE", "CHOICE"},
                    "unknown colour {}: must be a name such as red, or #rrggbb", quote(name));
    }
    return *colour;
}

std::vector<plot::Style> styles_of(const OptionValues& options, std::int64_t series,
                                   std::size_t first_colour) {
    check_plot_count(series, most_series, "series, one for each column,");
    plot::Style common;
    if (options.has("-marker")) {
        common.pen.width = options.real("-linewidth", 0, 50).value_or(0);
        common.pen.dash =
            options.choice<plot::Dash>("-dash", {"solid", "dashed", "dotted", "dashdot"});
        common.marker = options.choice<plot::Marker>(
            "-marker",
            {"none", "auto", "circle", "square", "triangle", "diamond", "plus", "cross"});
        common.marker_size = options.real("-markersize", 0.5, 50).value_or(0);
    }
    const double opacity = options.real("-opacity", 0, 1).value_or(1);
    const auto count = static_cast<std::size_t>(series);
    const std::vector<std::string> labels = texts_for_each(options, "-label", count, false);
    const std::vector<std::string> colours = texts_for_each(options, "-colour", count, true);
    std::vector<plot::Style> styles(count, common);
    for (std::size_t i = 0; i < count; ++i) {
        styles[i].label = labels[i];
        styles[i].pen.colour =
            (colours[i].empty() ? plot::usual_colour(first_colour + i) : colour_called(colours[i]))
                .faded(opacity);
    }
    return styles;
}

/// Nothing if the word is a list of names. Where a few words are among many numbers, they are
/// likelier to be faults, unless they are to name bars.
std::optional<Array> numbers_for_x(Tcl_Obj* word, SeriesKind kind) {
    try {
        return array_of(word);
    } catch (const Error& error) {
        if (error.code().at(1) != "VALUE") {
            throw;
        }
        const Words items = items_of(word);
        if (kind != SeriesKind::bars &&
            2 * std::ranges::count_if(items, is_number) > std::ssize(items)) {
            throw error.within("x is mostly numbers, and needs -names 1 to be taken as names");
        }
        return std::nullopt;
    }
}

plot::Abscissa abscissa_of(const SeriesWords& words) {
    if (!boolean_of(words.options["-names"])) {
        if (const std::optional<Array> numbers = numbers_for_x(words.x.get(), words.kind)) {
            return plot::Abscissa(plot::Numbers(as_vector(*numbers, "x")));
        }
    }
    const Words items = items_of(words.x.get());
    check_plot_count(std::ssize(items), 10 * plot::most_bars, "names");
    std::vector<std::string> names;
    for (Tcl_Obj* item : items) {
        names.push_back(utf8_of(text_of(item)));
    }
    return plot::Abscissa(std::move(names));
}

/// Samples by series, for an x of `length` if there is one.
Array series_in_columns(const Array& y, std::optional<std::int64_t> length) {
    if (y.rank() > 2) {
        throw Error({"VALUE", "SHAPE"}, "y must be a vector or a matrix, but has shape {}",
                    describe(y.shape()));
    }
    Array matrix = (y.rank() == 1 ? insert_axis(y, 1) : y).with_mark(Mark::none);
    if (length ? matrix.extent(0) == *length : matrix.extent(0) != 1 || y.has_channels()) {
        return matrix;
    }
    if (length && (y.rank() == 1 || matrix.extent(1) != *length)) {
        throw Error({"VALUE", "SHAPE"}, "x has {} values, but y has shape {}", *length,
                    describe(y.shape()));
    }
    return swap_axes(matrix, 0, 1);
}

/// The errors below and above values of a shape, each in that shape.
std::array<Array, 2> error_sides(Tcl_Obj* word, std::string_view name, const Shape& shape) {
    const Array errors = array_of(word);
    if (errors.size() == 1) {
        const Array same = stretch(flat(errors), shape);
        return {same, same};
    }
    if (without_ones(errors.shape()) == without_ones(shape)) {
        return {reshape(errors, shape), reshape(errors, shape)};
    }
    Shape pairs = shape;
    pairs.push_back(2);
    if (without_ones(errors.shape()) != without_ones(pairs)) {
        throw Error({"VALUE", "SHAPE"},
                    "{} has shape {}: it must be one number, or have shape {}, or {} for errors "
                    "below and above",
                    name, describe(errors.shape()), describe(shape), describe(pairs));
    }
    const Array both = reshape(errors, pairs);
    return {layer(both, shape.size(), 0), layer(both, shape.size(), 1)};
}

plot::Errors errors_from(const Array& below, const Array& above) {
    check_plot_count(below.size(), plot::most_bars, "error bars");
    plot::Errors errors{plot::reals_of(below), plot::reals_of(above)};
    for (std::size_t i = 0; i < errors.below.size(); ++i) {
        if (const double least = std::fmin(errors.below[i], errors.above[i]); least < 0) {
            throw Error({"VALUE", "RANGE"}, "bad error \"{}\": must be 0 or more", least);
        }
    }
    return errors;
}

plot::Group group_of_samples(const SeriesWords& words, std::size_t first_colour) {
    const OptionValues& options = words.options;
    plot::Group group;
    std::optional<std::int64_t> length;
    const Array y = array_of(words.y.get());
    if (words.x) {
        group.x = std::make_shared<plot::Abscissa>(abscissa_of(words));
        length = group.x->numbers().size();
    }
    const Array columns = series_in_columns(y, length);
    if (!group.x) {
        group.x = std::make_shared<plot::Abscissa>(plot::Numbers::indices(columns.extent(0)));
    }
    const bool is_bars = words.kind == SeriesKind::bars;
    if (is_bars) {
        check_plot_count(columns.extent(0), plot::most_bars, "bars");
    }

    plot::Errors x_errors;
    if (Tcl_Obj* word = options.given("-xerror")) {
        const auto [below, above] = error_sides(word, "-xerror", {columns.extent(0)});
        x_errors = errors_from(below, above);
    }
    std::optional<std::array<Array, 2>> y_errors;
    if (Tcl_Obj* word = options.given("-yerror")) {
        y_errors = error_sides(word, "-yerror", y.shape());
    }
    for (plot::Style& style : styles_of(options, columns.extent(1), first_colour)) {
        const auto column_of = [&](const Array& like_y) {
            return layer(series_in_columns(like_y.with_mark(y.mark()), length), 1,
                         std::ssize(group.series));
        };
        plot::Samples samples{group.x, plot::Numbers(column_of(y)), x_errors};
        if (y_errors) {
            samples.y_errors =
                errors_from(column_of(y_errors->front()), column_of(y_errors->back()));
        }
        const auto make = is_bars ? plot::make_bars : plot::make_curve;
        group.series.push_back(make(std::move(samples), std::move(style)));
    }
    return group;
}

plot::Group group_of_histograms(const SeriesWords& words, std::size_t first_colour) {
    const OptionValues& options = words.options;
    const Array values = array_of(words.y.get());
    const std::int64_t channels = channel_count(values);
    Tcl_Obj* range = options.given("-range");
    const auto binning = std::make_shared<plot::Binning>(plot::Binning{
        plot::Numbers(flat(values)), values.size() / std::max<std::int64_t>(channels, 1),
        options.integer("-bins", 1, plot::most_bars),
        range != nullptr ? std::optional(display::ValueRange::of(array_of(range))) : std::nullopt,
        boolean_of(options["-density"])});
    plot::Group group;
    for (plot::Style& style : styles_of(options, channels, first_colour)) {
        const Array channel = values.has_channels()
                                  ? layer(values, values.rank() - 1, std::ssize(group.series))
                                  : values;
        group.series.push_back(plot::make_histogram(channel, binning, std::move(style)));
    }
    return group;
}

plot::Group group_of_image(const SeriesWords& words) {
    const OptionValues& options = words.options;
    plot::ImageOptions image{.label = options.text("-label"),
                             .palette = from_value<display::Palette>(value_of(options["-map"])),
                             .scale = options.choice<plot::Scale>("-scale", {"linear", "log"}),
                             .has_colour_bar = boolean_of(options["-colourbar"])};
    if (Tcl_Obj* x = options.given("-x")) {
        image.x = array_of(x);
    }
    if (Tcl_Obj* y = options.given("-y")) {
        image.y = array_of(y);
    }
    if (Tcl_Obj* range = options.given("-range")) {
        image.contrast = from_value<display::Contrast>(value_of(range));
    }
    plot::Group group;
    group.series.push_back(plot::make_image(array_of(words.y.get()), image));
    return group;
}

}  // namespace

SeriesWords::SeriesWords(SeriesKind its_kind) : kind(its_kind), options(defaults_for(its_kind)) {}

void SeriesWords::set_data(Words data) {
    const bool takes_x = kind <= SeriesKind::bars;
    if (data.size() > (takes_x ? 2 : 1) || (data.empty() && !y)) {
        throw Error({"USAGE"}, "wrong # args: the data should be {}, before the options",
                    takes_x ? R"("?x? y")" : "one array");
    }
    x = data.size() == 2 ? data.front() : x;
    y = data.empty() ? y : data.back();
}

plot::Group SeriesWords::make_group(std::size_t first_colour) const {
    switch (kind) {
        case SeriesKind::histogram:
            return group_of_histograms(*this, first_colour);
        case SeriesKind::image:
            return group_of_image(*this);
        default:
            return group_of_samples(*this, first_colour);
    }
}

}  // namespace pinion::tcl
