#pragma once

// A figure with the places of all its parts. It is good until the figure changes.

#include "plot/figure/panel_layout.hpp"

namespace pinion::plot {

class Layout {
public:
    /// For a canvas of that resolution. In a window, panels keep their `label_room`.
    Layout(Figure& figure, double resolution, bool is_in_window);
    Layout(const Layout&) = delete;
    Layout& operator=(const Layout&) = delete;

    void draw(Canvas& canvas) const;

    const PanelLayout& panel(std::size_t index) const { return panels_[index]; }

    /// The panel in whose cell a place is, or else the nearest.
    std::size_t panel_at(Point place) const;

private:
    void arrange(const Figure& figure, bool is_in_window);

    Size size_;
    Font heading_font_;
    Lines heading_;
    /// For each panel's x axis, or for the one that they share.
    std::vector<Names> names_;
    std::vector<PanelLayout> panels_;
};

}  // namespace pinion::plot
