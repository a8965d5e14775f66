// Lines and points. Few are drawn one by one. Many become an envelope if they are a line whose x
// rises, and otherwise a cloud.

#include "array/shape/views.hpp"
#include "plot/series/cloud.hpp"
#include "plot/series/envelope.hpp"
#include "plot/series/kinds.hpp"

namespace pinion::plot {
namespace {

constexpr std::int64_t most_single_points = 10'000;

double length_of(const Path& path) {
    double length = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
        length += std::fmax(distance(path[i - 1], path[i]), 0);
    }
    return length;
}

class Curve final : public Series {
public:
    Curve(Samples samples, Style style) : Series(std::move(style)), samples_(std::move(samples)) {}

    bool is_graph() const override { return x().rises(); }

    Extent x_extent(Scale scale) override {
        Extent extent = x().extent(scale);
        if (!samples_.x_errors.empty()) {
            std::size_t index = 0;
            for (const double value : x().part(all())) {
                samples_.x_errors.widen(extent, index++, value, scale);
            }
        }
        return extent;
    }

    Extent y_extent(const Sight& sight) override {
        const Trace& trace = traced(sight);
        if (trace.form == Form::cloud) {
            return y().extent(sight.y_scale);
        }
        const Extent within = extent_of(trace, sight, is_graph());
        // Between two samples, it is the line to each that is in sight.
        return within.least < within.greatest ? within : extent_of(trace, sight, false);
    }

    void draw(Canvas& canvas, const Frame& frame, const Sight& sight) override {
        const Trace& trace = traced(sight);
        Path places = trace.values;
        for (Point& point : places) {
            point = frame.place(point);
        }
        const Pen& pen = style().pen;
        if (pen.width > 0 && trace.form == Form::cloud) {
            // A dot takes the ink of only one of the discs that cross it, so they are a little
            // wider.
            const double width = pen.width + 0.25 / canvas.resolution();
            stamp(canvas, frame, trace.run, {Marker::circle, width, pen.colour, true});
        } else if (pen.width > 0) {
            draw_line(canvas, frame.area, places);
        }
        if (trace.form == Form::single) {
            draw_error_bars(canvas, frame, trace);
        }
        const Marker marker = marker_for(frame, trace);
        if (marker != Marker::none && trace.form != Form::single) {
            stamp(canvas, frame, trace.run, {marker, marker_size(trace.run), pen.colour});
        } else if (marker != Marker::none) {
            const double size = marker_size(trace.run);
            for (const Point& place : places) {
                if (frame.area.grown(size).contains(place)) {
                    draw_marker(canvas, place, marker, size, pen.colour);
                }
            }
        }
    }

    void draw_key(Canvas& canvas, const Box& box) const override {
        Pen pen = style().pen;
        pen.colour.opacity = std::max(pen.colour.opacity, 0.6);
        const Point middle = box.centre();
        if (pen.width > 0) {
            canvas.stroke({{box.left, middle.y}, {box.right, middle.y}}, pen);
        }
        if (style().marker > Marker::automatic) {
            const double size = std::clamp(style().marker_size, 6.0, std::max(box.height(), 6.0));
            draw_marker(canvas, middle, style().marker, size, pen.colour);
        }
    }

    std::optional<Reading> read(const Frame& frame, Point pointer) const override {
        // Where a graph's samples are dense, the nearest is within a few pixels along x.
        const double aside = y().size() > most_single_points && is_graph() ? 3 : reading_reach;
        const auto [left, right] =
            std::minmax({frame.x.value(pointer.x - aside), frame.x.value(pointer.x + aside)});
        const auto [low, high] = std::minmax(
            {frame.y.value(pointer.y - reading_reach), frame.y.value(pointer.y + reading_reach)});
        const Run near = is_graph() ? around(left, right) : all();
        std::optional<Reading> nearest;
        constexpr std::int64_t batch = 1 << 18;
        for (std::int64_t first = near.first; first < near.end; first += batch) {
            std::int64_t index = first;
            for (const Point& point : points_of({first, std::min(first + batch, near.end)})) {
                if (point.y >= low && point.y <= high &&
                    (is_graph() || (point.x >= left && point.x <= right))) {
                    const double apart = distance(frame.place(point), pointer);
                    if (apart < (nearest ? nearest->distance : reading_reach)) {
                        nearest = Reading{{index}, point, apart};
                    }
                }
                ++index;
            }
        }
        return nearest;
    }

private:
    enum class Form : std::uint8_t { single, envelope, cloud };

    /// What is drawn of the samples `run`. A cloud has no values.
    struct Trace {
        Sight sight;
        Form form = Form::single;
        Run run;
        Path values;
    };

    const Numbers& x() const { return samples_.x->numbers(); }
    const Numbers& y() const { return samples_.y; }
    Run all() const { return {0, y().size()}; }

    Run around(double least, double greatest) const {
        return samples_.x->with_neighbours(samples_.x->between(least, greatest));
    }

    Path points_of(Run run) const {
        const std::vector<double> xs = x().part(run);
        const std::vector<double> ys = y().part(run);
        Path points(xs.size());
        std::ranges::transform(xs, ys, points.begin(), [](double a, double b) {
            return Point{a, b};
        });
        return points;
    }

    const Trace& traced(const Sight& sight) {
        // Names move when other series come and go.
        if (trace_ && trace_->sight == sight && !samples_.x->has_names()) {
            return *trace_;
        }
        // A bar along x may reach into sight from any sample.
        const Run run = is_graph() && samples_.x_errors.empty()
                            ? around(value_at(sight.x.least(), sight.x_scale),
                                     value_at(sight.x.greatest(), sight.x_scale))
                            : all();
        const bool has_errors = !samples_.x_errors.empty() || !samples_.y_errors.empty();
        if (run.size() <= most_single_points || has_errors) {
            trace_ = {sight, Form::single, run, points_of(run)};
        } else if (is_graph()) {
            trace_ = {sight, Form::envelope, run, envelope(*samples_.x, y(), sight)};
        } else {
            trace_ = {sight, Form::cloud, run};
        }
        return *trace_;
    }

    Extent extent_of(const Trace& trace, const Sight& sight, bool only_in_sight) const {
        Extent extent{.is_whole = y().is_whole()};
        auto index = static_cast<std::size_t>(trace.run.first);
        for (const Point& point : trace.values) {
            const double level = level_of(point.x, sight.x_scale);
            if (only_in_sight ? sight.x.contains(level) : !std::isnan(level)) {
                extent.add(level_of(point.y, sight.y_scale));
                samples_.y_errors.widen(extent, index, point.y, sight.y_scale);
            }
            ++index;
        }
        return extent;
    }

    Marker marker_for(const Frame& frame, const Trace& trace) const {
        if (style().marker != Marker::automatic) {
            return style().marker;
        }
        const bool is_sparse = 12 * static_cast<double>(trace.run.size()) <= frame.area.width();
        return is_sparse ? Marker::circle : Marker::none;
    }

    /// By default markers shrink as they become many.
    double marker_size(Run run) const {
        const double usual = 13 / std::pow(static_cast<double>(run.size()) + 1, 0.17);
        return style().marker_size > 0 ? style().marker_size : std::clamp(usual, 2.0, 6.0);
    }

    void draw_line(Canvas& canvas, const Box& area, const Path& places) const {
        Pen pen = style().pen;
        const Path line = clipped(places, area.grown(pen.width));
        // Dashes do not show in a line that fills the area, and would take long.
        if (pen.dash != Dash::solid && length_of(line) > 50 * (area.width() + area.height())) {
            pen.dash = Dash::solid;
        }
        if (is_graph() && pen.dash == Dash::solid) {
            canvas.stroke_graph(line, pen);
        } else {
            canvas.stroke(line, pen);
        }
        for (const std::span<const Point> piece : pieces_of(places)) {
            if (piece.size() == 1 && area.contains(piece.front())) {
                canvas.disc(piece.front(), std::max(pen.width, 1.5), pen.colour);
            }
        }
    }

    void draw_error_bars(Canvas& canvas, const Frame& frame, const Trace& trace) const {
        const Colour colour = style().pen.colour.faded(0.8);
        auto index = static_cast<std::size_t>(trace.run.first);
        for (const Point& point : trace.values) {
            draw_error_bar(canvas, frame, samples_.x_errors, index, point, &Point::x, colour);
            draw_error_bar(canvas, frame, samples_.y_errors, index++, point, &Point::y, colour);
        }
    }

    void stamp(Canvas& canvas, const Frame& frame, Run run, const Stamp& shape) const {
        draw_cloud(canvas, frame, narrow(x().array(), 0, run.first, run.size()),
                   narrow(y().array(), 0, run.first, run.size()), shape);
    }

    Samples samples_;
    /// The last one made.
    std::optional<Trace> trace_;
};

}  // namespace

std::unique_ptr<Series> make_curve(Samples samples, Style style) {
    return std::make_unique<Curve>(std::move(samples), std::move(style));
}

}  // namespace pinion::plot
