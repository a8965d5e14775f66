#pragma once

// What is drawn along an axis: its ticks, their labels and its title, chosen to fit.

#include <span>

#include "plot/axes/ticks.hpp"
#include "plot/canvas/text.hpp"

namespace pinion::plot {

enum class Edge : std::uint8_t { bottom, left, right };

/// What a ruler measures.
struct Quantity {
    std::string label;
    Scale scale = Scale::linear;
    Span span;
    bool is_whole = false;
    /// If there are any, the levels from 0 stand for these. Only the bottom edge takes them.
    std::span<const std::string> names;
};

/// Draws lines that are centred on `top`, and follow each other downwards from it.
void draw_centred(Canvas& canvas, const Lines& lines, const Font& font, Point top);

class Ruler {
public:
    Ruler() = default;

    /// For an edge `length` long. Names are cut short to reach no further than `room` from it.
    Ruler(const Quantity& quantity, Edge edge, const Font& font, double length, double room);

    /// Leaves the ticks, for an axis whose labels are on the panel below.
    void drop_labels();

    /// Keeps room for labels of this width, so that shorter ones do not move the panel.
    void reserve(double width) { label_depth_ = std::max(label_depth_, width); }
    double reserved() const { return label_depth_; }

    /// How far it reaches from its edge.
    double depth() const;

    /// How far a slanted label reaches to the left of the edge's start.
    double overhang() const { return overhang_; }

    void draw_grid(Canvas& canvas, const Box& area, const Mapping& mapping) const;

    /// The labels along the bottom keep between the sides of `cell`.
    void draw(Canvas& canvas, const Box& area, const Mapping& mapping, const Box& cell) const;

private:
    struct Label {
        long double level = 0;
        Lines lines;
        double width = 0;
    };

    Label label_of(long double level, Lines lines) const;
    std::string label_numbers(const Quantity& quantity, double length);
    void label_names(const Quantity& quantity, double length, double room);
    bool label_level_names(const Quantity& quantity, std::size_t first, std::size_t end,
                           double pitch);
    bool is_crowded(const Mapping& mapping) const;
    double tick_length() const { return std::round(0.3 * font_.size); }
    double label_distance() const { return tick_length() + 0.3 * font_.size; }
    void draw_tick(Canvas& canvas, const Box& area, double place, double length) const;
    void draw_below(Canvas& canvas, const Box& area, const Mapping& mapping, const Box& cell) const;
    void draw_beside(Canvas& canvas, const Box& area, const Mapping& mapping) const;

    Edge edge_ = Edge::bottom;
    Font font_;
    std::vector<Label> labels_;
    std::vector<double> minor_;
    Lines title_;
    bool has_names_ = false;
    bool is_slanted_ = false;
    double label_depth_ = 0;
    double overhang_ = 0;
};

}  // namespace pinion::plot
