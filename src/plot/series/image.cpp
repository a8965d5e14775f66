// An image within axes. A dot that covers many pixels gets the mean colour of up to 16 of them.

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/display/colour.hpp"
#include "image/display/viewport.hpp"
#include "plot/series/cells.hpp"
#include "plot/series/kinds.hpp"

namespace pinion::plot {
namespace {

using display::Contrast;

constexpr int most_picks = 16;

Array picture_to_plot(const Array& image) {
    check_plottable(image);
    if (image.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "can't plot an empty image");
    }
    const bool is_row = image.rank() == 1;
    return display::as_picture(is_row ? insert_axis(image, 0) : image);
}

/// The levels of a picture's values, with NaN for those that have none on a logarithmic scale.
Array levels_on(const Array& picture, Scale scale) {
    if (scale != Scale::log) {
        return picture;
    }
    const Array reals = cast(picture, inexact_type(picture.type()));
    return where(reals > 0, apply(op::log10, reals), nowhere).with_channels_of(picture);
}

Span colour_span(const Array& picture, const ImageOptions& options) {
    const bool is_photograph = picture.type() == DType::uint8 && channel_count(picture) > 1;
    const Contrast contrast = options.contrast.value_or(
        Contrast{is_photograph ? Contrast::Rule::full : Contrast::Rule::automatic});
    if (contrast.rule == Contrast::Rule::automatic) {
        const auto levels = contrast.range_for(without_alpha(levels_on(picture, options.scale)));
        return drawable({levels.low, levels.high}, options.scale);
    }
    const display::ValueRange range = contrast.range_for(picture);
    Limits{range.low, range.high}.check(options.scale);
    return drawable({level_of(range.low, options.scale), level_of(range.high, options.scale)},
                    options.scale);
}

/// The mean of a block of 8-bit pixels, as a pixel of a Bitmap.
std::uint32_t mean_pixel(const std::uint8_t* pixels, std::int64_t width, std::int64_t channels,
                         Run rows, Run columns) {
    const std::int64_t colour_step = channels >= 3 ? 1 : 0;
    std::array<std::uint32_t, 4> sums{};
    for (std::int64_t row = rows.first; row < rows.end; ++row) {
        for (std::int64_t column = columns.first; column < columns.end; ++column) {
            const std::uint8_t* pixel = pixels + (row * width + column) * channels;
            const std::uint32_t alpha = channels % 2 == 0 ? pixel[channels - 1] : 255;
            sums[0] += alpha * 255;
            sums[1] += alpha * pixel[0];
            sums[2] += alpha * pixel[colour_step];
            sums[3] += alpha * pixel[2 * colour_step];
        }
    }
    const auto weight =
        static_cast<std::uint32_t>(255 * std::max<std::int64_t>(rows.size() * columns.size(), 1));
    std::uint32_t mean = 0;
    for (const std::uint32_t sum : sums) {
        mean = mean << 8U | (sum + weight / 2) / weight;
    }
    return mean;
}

class Image final : public Series {
public:
    Image(const Array& image, const ImageOptions& options)
        : Series({}),
          picture_(picture_to_plot(image)),
          columns_(picture_.extent(1), options.x, "x"),
          rows_(picture_.extent(0), options.y, "y"),
          has_own_x_(options.x.has_value()),
          has_own_y_(options.y.has_value()),
          has_bar_(options.has_colour_bar && channel_count(picture_) == 1),
          bar_{options.label, options.palette, options.scale, colour_span(picture_, options),
               is_exact(image.type())} {
        // Alpha is what leaves NaN blank.
        bar_.palette.channels = 4;
    }

    bool is_graph() const override { return false; }
    bool is_image() const override { return true; }
    const ColourBar* colour_bar() const override { return has_bar_ ? &bar_ : nullptr; }

    bool wants_square_units() const override {
        const auto [shorter, longer] = std::minmax({rows_.count(), columns_.count()});
        return !has_own_x_ && !has_own_y_ && longer <= 5 * shorter;
    }

    Extent x_extent(Scale scale) override { return columns_.extent(scale); }

    Extent y_extent(const Sight& sight) override {
        Extent extent = rows_.extent(sight.y_scale);
        extent.runs_down = !has_own_y_;
        return extent;
    }

    void draw(Canvas& canvas, const Frame& frame, const Sight& /*sight*/) override {
        const Dots dots = canvas.dots_covering(frame.area);
        const double pitch = 1 / canvas.resolution();
        const bool is_tall = rows_.count() > dots.height;
        const Picks across =
            columns_.pick(frame.x, dots.box.left, pitch, dots.width, is_tall ? 4 : most_picks);
        const bool is_wide = std::ssize(across.cells) > dots.width;
        const Picks down =
            rows_.pick(frame.y, dots.box.top, pitch, dots.height, is_wide ? 4 : most_picks);
        if (across.cells.empty() || down.cells.empty()) {
            return;
        }
        const Array colours = coloured(display::pick_pixels(picture_, down.cells, across.cells));
        const auto* pixels = colours.host_data<std::uint8_t>();
        Bitmap bitmap(dots.width, dots.height);
        std::uint32_t* out = bitmap.pixels.data();
        for (const Run& rows : down.dots) {
            for (const Run& columns : across.dots) {
                *out++ = mean_pixel(pixels, colours.extent(1), colours.extent(2), rows, columns);
            }
        }
        canvas.paste(bitmap, dots.box);
    }

    std::optional<Reading> read(const Frame& frame, Point pointer) const override {
        const auto column = columns_.find(frame.x.value(pointer.x));
        const auto row = rows_.find(frame.y.value(pointer.y));
        if (!column || !row) {
            return std::nullopt;
        }
        return Reading{{*row, *column},
                       {columns_.centre(*column), rows_.centre(*row)},
                       reading_reach,
                       reals_of(layer(layer(picture_, 0, *row), 0, *column))};
    }

private:
    Array coloured(const Array& pixels) const {
        const Contrast contrast{Contrast::Rule::given, {bar_.span.from, bar_.span.to}};
        const Array levels = levels_on(pixels, bar_.scale);
        return dense_on_host(channel_count(pixels) == 1
                                 ? display::colour_map(levels, bar_.palette, contrast, {})
                                 : display::to_eight_bits(levels, contrast));
    }

    Array picture_;
    Cells columns_;
    Cells rows_;
    bool has_own_x_;
    bool has_own_y_;
    bool has_bar_;
    ColourBar bar_;
};

}  // namespace

std::unique_ptr<Series> make_image(const Array& image, const ImageOptions& options) {
    return std::make_unique<Image>(image, options);
}

}  // namespace pinion::plot
