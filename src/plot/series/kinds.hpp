#pragma once

// The kinds of series.

#include "image/display/contrast.hpp"
#include "plot/series/abscissa.hpp"
#include "plot/series/series.hpp"

namespace pinion::plot {

/// The most bars or error bars in a series, and bins in a histogram.
inline constexpr std::int64_t most_bars = 100'000;

/// Coordinates of one length. The errors have that length too, or are empty.
struct Samples {
    std::shared_ptr<const Abscissa> x;
    Numbers y;
    Errors x_errors;
    Errors y_errors;
};

/// Points, a line through them, or both.
std::unique_ptr<Series> make_curve(Samples samples, Style style);

std::unique_ptr<Series> make_bars(Samples samples, Style style);

struct Binning {
    /// All the values of the histograms that share the bins, and how many each has.
    Numbers values;
    std::int64_t count = 0;
    std::optional<std::int64_t> bins;
    std::optional<display::ValueRange> range;
    /// Whether the bars' area is 1, where otherwise their heights are counts.
    bool is_density = false;
};

std::unique_ptr<Series> make_histogram(const Array& vector, std::shared_ptr<const Binning> binning,
                                       Style style);

struct ImageOptions {
    /// The centres of the columns and of the rows: all of them, or the first and the last. By
    /// default they are the indices, and the rows run downwards.
    std::optional<Array> x;
    std::optional<Array> y;
    std::string label;
    display::Palette palette;
    std::optional<display::Contrast> contrast;
    Scale scale = Scale::linear;
    bool has_colour_bar = true;
};

std::unique_ptr<Series> make_image(const Array& image, const ImageOptions& options);

}  // namespace pinion::plot
