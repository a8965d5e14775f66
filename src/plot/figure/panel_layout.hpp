#pragma once

// A panel with its spans, its rulers and its legend chosen, ready to be drawn.

#include "plot/axes/ruler.hpp"
#include "plot/figure/figure.hpp"
#include "plot/figure/legend.hpp"

namespace pinion::plot {

/// The room that a panel needs around its area.
struct Margins {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
};

class PanelLayout {
public:
    /// `x` is settled already, since panels may share it. `dots` is at least the area's width.
    PanelLayout(const Panel& panel, const Font& font, const Quantity& x, double dots);

    /// Chooses the labels for an area of up to that size, and gives the margins that they need.
    /// The labels of y get at least `label_room`.
    Margins fit(Size room, bool has_x_labels, double label_room);

    /// Puts the area in `room`, which with the margins makes `cell`.
    void place(const Box& room, const Box& cell);

    void draw(Canvas& canvas) const;

    const Frame& frame() const { return frame_; }
    const Box& cell() const { return cell_; }
    const Quantity& x() const { return x_; }
    double label_room() const { return y_ruler_.reserved(); }

private:
    Size area_within(Size room) const;
    Font title_font() const { return {font_.family, 1.15 * font_.size, true}; }
    double legend_depth() const;
    void draw_colour_bar(Canvas& canvas) const;
    void draw_legend(Canvas& canvas) const;

    const Panel* panel_;
    std::vector<Series*> series_;
    Font font_;
    Quantity x_;
    Quantity y_;
    Sight sight_;
    const ColourBar* colour_bar_ = nullptr;

    Ruler x_ruler_;
    Ruler y_ruler_;
    Ruler colour_ruler_;
    Legend legend_;
    Lines title_;

    Box cell_;
    Frame frame_;
};

}  // namespace pinion::plot
