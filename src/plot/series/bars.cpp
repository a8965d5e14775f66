// Bars that rise from 0: one for each value, or for each bin of a histogram.

#include <numeric>

#include "array/bins/histogram.hpp"
#include "plot/series/kinds.hpp"

namespace pinion::plot {
namespace {

struct Bar {
    /// The levels of its sides.
    Span across;
    /// The x that it stands for, and its height.
    Point values;
};

/// What bars and histograms share.
class Columns : public Series {
public:
    Columns(Style style, Errors errors, bool is_whole)
        : Series(std::move(style)), errors_(std::move(errors)), is_whole_(is_whole) {}

    Extent x_extent(Scale scale) override {
        bars_ = bars_on(scale);
        Extent extent{.is_whole = has_whole_x()};
        for (const Bar& bar : bars_) {
            extent.add(bar.across.from);
            extent.add(bar.across.to);
        }
        return extent;
    }

    Extent y_extent(const Sight& sight) override {
        Extent extent = sight.y_scale == Scale::log ? Extent{} : Extent::firm(0, 0);
        extent.is_whole = is_whole_;
        for (std::size_t i = 0; i < bars_.size(); ++i) {
            if (bars_[i].across.to > sight.x.least() && bars_[i].across.from < sight.x.greatest()) {
                extent.add(level_of(bars_[i].values.y, sight.y_scale));
                errors_.widen(extent, i, bars_[i].values.y, sight.y_scale);
            }
        }
        return extent;
    }

    void draw(Canvas& canvas, const Frame& frame, const Sight& /*sight*/) override {
        const Box limits = frame.area.grown(1);
        Path outlines;
        for (const Bar& bar : bars_) {
            const Box whole = box_of(bar, frame);
            const Box seen{std::max(whole.left, limits.left), std::max(whole.top, limits.top),
                           std::min(whole.right, limits.right),
                           std::min(whole.bottom, limits.bottom)};
            if (seen.width() >= 0 && seen.height() > 0) {
                Box sharp = canvas.sharpened(seen);
                sharp.right = std::max(sharp.right, sharp.left + 1 / canvas.resolution());
                // A low bar then shows faintly, where rounding would lose it.
                const Path outline =
                    (sharp.height() > 0 ? sharp
                                        : Box{sharp.left, seen.top, sharp.right, seen.bottom})
                        .outline();
                outlines.insert(outlines.end(), outline.begin(), outline.end());
                outlines.push_back(gap);
            }
        }
        canvas.fill(outlines, style().pen.colour);
        for (std::size_t i = 0; i < bars_.size() && !errors_.empty(); ++i) {
            const Point top{middle_of(bars_[i], frame), bars_[i].values.y};
            draw_error_bar(canvas, frame, errors_, i, top, &Point::y, text_colour);
        }
    }

    std::optional<Reading> read(const Frame& frame, Point pointer) const override {
        std::optional<Reading> nearest;
        for (std::size_t i = 0; i < bars_.size(); ++i) {
            const Box box = box_of(bars_[i], frame);
            const double aside = std::max({box.left - pointer.x, pointer.x - box.right, 0.0});
            const double beyond = std::max({box.top - pointer.y, pointer.y - box.bottom, 0.0});
            // A line that crosses a bar is read first.
            const double apart = reading_reach / 2 + (aside + beyond) / 2;
            if (aside < 1 && apart < (nearest ? nearest->distance : reading_reach)) {
                nearest = Reading{{static_cast<std::int64_t>(i)}, bars_[i].values, apart};
            }
        }
        return nearest;
    }

private:
    virtual std::vector<Bar> bars_on(Scale scale) = 0;
    virtual bool has_whole_x() const = 0;

    static double middle_of(const Bar& bar, const Frame& frame) {
        return value_at(bar.across.from / 2 + bar.across.to / 2, frame.x.scale());
    }

    /// All NaN for a bar that has no place on the scales.
    static Box box_of(const Bar& bar, const Frame& frame) {
        const Span sides{frame.x.place(bar.across.from), frame.x.place(bar.across.to)};
        const Span ends{frame.y.place(frame.y.scale() == Scale::log ? -unbounded : 0),
                        frame.y.place_of(bar.values.y)};
        if (std::isnan(sides.from + ends.to)) {
            return {nowhere, nowhere, nowhere, nowhere};
        }
        return {sides.least(), ends.least(), sides.greatest(), ends.greatest()};
    }

    Errors errors_;
    bool is_whole_;
    /// On the scale of the last `x_extent`.
    std::vector<Bar> bars_;
};

/// The least distance between two of the levels.
double pitch_of(std::vector<double> levels, double otherwise) {
    std::erase_if(levels, [](double level) { return std::isnan(level); });
    std::ranges::sort(levels);
    double pitch = unbounded;
    for (std::size_t i = 1; i < levels.size(); ++i) {
        if (levels[i] > levels[i - 1]) {
            pitch = std::min(pitch, levels[i] - levels[i - 1]);
        }
    }
    return pitch < unbounded ? pitch : otherwise;
}

class Bars final : public Columns {
public:
    Bars(Samples samples, Style style)
        : Columns(std::move(style), std::move(samples.y_errors), samples.y.is_whole()),
          x_(std::move(samples.x)),
          heights_(samples.y.part({0, samples.y.size()})) {}

    bool takes_rank() const override { return true; }
    void set_rank(Rank rank) override { rank_ = rank; }

private:
    bool has_whole_x() const override { return x_->numbers().is_whole(); }

    std::vector<Bar> bars_on(Scale scale) override {
        const std::vector<double> places = x_->numbers().part({0, std::ssize(heights_)});
        std::vector<double> levels = places;
        for (double& level : levels) {
            level = level_of(level, scale);
        }
        const double pitch =
            x_->has_names() ? 1 : pitch_of(levels, scale == Scale::date ? 24 * 3600 : 1);
        const double width = 0.8 * pitch / rank_.count;
        std::vector<Bar> bars;
        for (std::size_t i = 0; i < levels.size(); ++i) {
            const double left = levels[i] + (rank_.index - rank_.count / 2.0) * width;
            bars.push_back({{left, left + width}, {places[i], heights_[i]}});
        }
        return bars;
    }

    std::shared_ptr<const Abscissa> x_;
    std::vector<double> heights_;
    Rank rank_;
};

/// Bins of one width on a scale.
struct Bins {
    Span span;
    std::int64_t count = 1;

    double edge(std::int64_t index) const {
        return std::lerp(span.from, span.to,
                         static_cast<double>(index) / static_cast<double>(count));
    }
};

Bins bins_for(const Binning& binning, Scale scale) {
    const Extent extent = binning.values.extent(scale);
    const auto usual = std::clamp<std::int64_t>(std::llround(2 * std::cbrt(binning.count)), 5, 200);
    // Bins that held different numbers of integers would show peaks that are not in the data.
    if (extent.is_whole && !extent.is_empty() && scale != Scale::log && !binning.bins &&
        !binning.range) {
        const double integers = extent.greatest - extent.least + 1;
        const double width = integers <= 30 ? 1 : std::ceil(integers / static_cast<double>(usual));
        const double count = std::ceil(integers / width);
        return {drawable({extent.least - 0.5, extent.least - 0.5 + count * width}, scale),
                std::llround(count)};
    }
    Axis axis{.scale = scale};
    if (binning.range) {
        const auto [low, high] = std::minmax(binning.range->low, binning.range->high);
        // An end that the scale lacks follows the data.
        const auto limit = [&](double end) {
            return std::isnan(level_of(end, scale)) ? std::nullopt : std::optional(end);
        };
        axis.limits = {limit(low), limit(high)};
    }
    return {axis.span_for(extent, 0), binning.bins.value_or(usual)};
}

class Histogram final : public Columns {
public:
    Histogram(const Array& vector, std::shared_ptr<const Binning> binning, Style style)
        : Columns(std::move(style), {}, !binning->is_density),
          values_(vector.with_mark(Mark::none)),
          binning_(std::move(binning)) {}

private:
    bool has_whole_x() const override { return binning_->values.is_whole(); }

    std::vector<Bar> bars_on(Scale scale) override {
        if (scale != counted_scale_) {
            counted_ = count(bins_for(*binning_, scale), scale);
            counted_scale_ = scale;
        }
        return counted_;
    }

    std::vector<Bar> count(const Bins& bins, Scale scale) const {
        std::vector<double> edges;
        for (std::int64_t i = 0; i <= bins.count; ++i) {
            edges.push_back(value_at(bins.edge(i), scale));
        }
        if (scale == Scale::log) {
            // A logarithm's power may round to just within the value that it came from.
            edges.front() *= 1 - 1e-12;
            edges.back() *= 1 + 1e-12;
        }
        const std::vector<double> counts =
            reals_of(histogram_between(values_, Numbers(edges).array()));
        const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
        std::vector<Bar> bars;
        for (std::int64_t i = 0; i < bins.count; ++i) {
            const Span across{bins.edge(i), bins.edge(i + 1)};
            const double unit = binning_->is_density ? total * (edges[i + 1] - edges[i]) : 1;
            bars.push_back(
                {across, {value_at(across.from / 2 + across.to / 2, scale), counts[i] / unit}});
        }
        return bars;
    }

    Array values_;
    std::shared_ptr<const Binning> binning_;
    std::optional<Scale> counted_scale_;
    std::vector<Bar> counted_;
};

}  // namespace

std::unique_ptr<Series> make_bars(Samples samples, Style style) {
    return std::make_unique<Bars>(std::move(samples), std::move(style));
}

std::unique_ptr<Series> make_histogram(const Array& vector, std::shared_ptr<const Binning> binning,
                                       Style style) {
    return std::make_unique<Histogram>(vector, std::move(binning), std::move(style));
}

}  // namespace pinion::plot
