#pragma once

// What a plot holds: panels in a grid, each with its axes and its series.

#include <deque>
#include <map>

#include "plot/series/abscissa.hpp"
#include "plot/series/series.hpp"

namespace pinion::plot {

/// Above the panel, where it hides no data; or in a corner.
enum class LegendPlace : std::uint8_t { top, north_east, north_west, south_east, south_west, none };

/// Whether a unit is as long on one axis as on the other.
enum class Aspect : std::uint8_t { automatic, equal, free };

struct PanelOptions {
    std::string title;
    Axis x;
    Axis y;
    LegendPlace legend = LegendPlace::top;
    Aspect aspect = Aspect::automatic;
    bool has_grid = true;
};

/// The series that one call added, such as those for the columns of a matrix.
struct Group {
    /// Null for series that have none.
    std::shared_ptr<Abscissa> x;
    std::vector<std::unique_ptr<Series>> series;
};

struct Panel {
    PanelOptions options;
    /// By number, which is the order in which they are drawn.
    std::map<std::int64_t, Group> groups;
    /// Where zooming and panning have led. These override the axes' limits.
    std::optional<Span> x_view;
    std::optional<Span> y_view;
    /// The width of the widest label that the y axis has had in a window. Keeping room for it keeps
    /// the panel still.
    double label_room = 0;

    std::vector<Series*> series() const;
    bool has_square_units() const;

    /// Whether it makes sense to move along x alone, and let y follow the data.
    bool is_graph() const;
};

struct FigureOptions {
    /// By default they suit the number of panels.
    std::optional<double> width;
    std::optional<double> height;
    Font font;
    std::string heading;
    std::size_t columns = 1;
    /// If so, all the panels must have one scale and one pair of limits for x.
    bool shares_x = false;
};

struct Figure {
    FigureOptions options;
    /// Row by row; at least one.
    std::deque<Panel> panels;

    std::size_t columns() const { return std::min(options.columns, panels.size()); }
    std::size_t rows() const { return (panels.size() + columns() - 1) / columns(); }
    Size size() const;
};

}  // namespace pinion::plot
