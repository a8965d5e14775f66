#pragma once

// Something that a panel draws.

#include <memory>

#include "image/display/palette.hpp"
#include "plot/axes/axis.hpp"
#include "plot/series/marks.hpp"

namespace pinion::plot {

/// What a panel will show, as far as that is known before its y axis and its margins are.
struct Sight {
    Scale x_scale = Scale::linear;
    Scale y_scale = Scale::linear;
    Span x;
    /// Along x, at least as many as it will have.
    double dots = 1;

    bool operator==(const Sight&) const = default;
};

/// How near the pointer must be to a sample to read it, in pixels.
inline constexpr double reading_reach = 20;

/// The sample under the pointer.
struct Reading {
    /// One index; for an image, the row and the column.
    std::vector<std::int64_t> index;
    Point point;
    double distance = 0;
    /// The channels of an image's pixel.
    std::vector<double> values;
};

/// What an image's colours mean.
struct ColourBar {
    std::string label;
    display::Palette palette;
    Scale scale = Scale::linear;
    Span span;
    bool is_whole = false;
};

/// Which of the series that stand side by side in a panel this one is.
struct Rank {
    int index = 0;
    int count = 1;
};

class Series {
public:
    explicit Series(Style style) : style_(std::move(style)) {}
    Series(const Series&) = delete;
    Series& operator=(const Series&) = delete;
    virtual ~Series() = default;

    const Style& style() const { return style_; }

    virtual Extent x_extent(Scale scale) = 0;
    /// Of what is in sight, if it is a graph; otherwise of it all.
    virtual Extent y_extent(const Sight& sight) = 0;
    virtual void draw(Canvas& canvas, const Frame& frame, const Sight& sight) = 0;
    virtual std::optional<Reading> read(const Frame& frame, Point pointer) const = 0;

    /// Its sample in a legend. By default, a patch of its colour.
    virtual void draw_key(Canvas& canvas, const Box& box) const {
        canvas.fill(canvas.sharpened(box).outline(), style_.pen.colour);
    }

    /// Whether its y is a function of x.
    virtual bool is_graph() const { return true; }
    virtual bool is_image() const { return false; }
    virtual bool wants_square_units() const { return false; }
    virtual const ColourBar* colour_bar() const { return nullptr; }

    /// Whether it shares the room at each x with others that do.
    virtual bool takes_rank() const { return false; }
    virtual void set_rank(Rank /*rank*/) {}

private:
    Style style_;
};

}  // namespace pinion::plot
