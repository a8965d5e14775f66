#include "plot/figure/navigation.hpp"

#include <fmt/core.h>

namespace pinion::plot {
namespace {

Span span_between(const Mapping& mapping, double from, double to) {
    return drawable({mapping.level(from), mapping.level(to)}, mapping.scale());
}

/// Has a panel show what is now in `box`, along the axes that are chosen.
Move move_to(const Layout& layout, std::size_t index, const Box& box, bool along_x, bool along_y) {
    const Frame& frame = layout.panel(index).frame();
    return {index,
            along_x ? std::optional(span_between(frame.x, box.left, box.right)) : std::nullopt,
            along_y ? std::optional(span_between(frame.y, box.bottom, box.top)) : std::nullopt};
}

Move move_from(Point pointer, const Figure& figure, const Layout& layout, const Box& box,
               bool y_may_stay) {
    const std::size_t index = layout.panel_at(pointer);
    const Panel& panel = figure.panels[index];
    const Box& area = layout.panel(index).frame().area;
    const bool is_on_y_ruler = pointer.x < area.left && !panel.has_square_units();
    const bool is_on_x_ruler = pointer.y > area.bottom && !panel.has_square_units();
    const bool y_stays = is_on_x_ruler || (y_may_stay && panel.is_graph());
    return move_to(layout, index, box, !is_on_y_ruler, is_on_y_ruler || !y_stays);
}

/// With the digits that tell it from a value a pixel away; for a sample, six digits or more.
std::string spelled_on(const Mapping& mapping, double value, bool is_sample) {
    const double pixel = std::abs(mapping.value(mapping.place_of(value) + 1) - value);
    const double fine = std::min(pixel / 10, 1e-5 * std::abs(value));
    return spelled(value, mapping.scale(), is_sample ? fine : pixel);
}

std::string text_for(const Readout& readout, const PanelLayout& panel, const std::string& label) {
    const bool is_sample = readout.sample.has_value();
    const std::span<const std::string> names = panel.x().names;
    const double name = std::round(readout.values.x);
    const std::string x = name >= 0 && name < static_cast<double>(names.size())
                              ? names[static_cast<std::size_t>(name)]
                              : spelled_on(panel.frame().x, readout.values.x, is_sample);
    std::string text = fmt::format("{}{}x {}   y {}", label, label.empty() ? "" : "   ", x,
                                   spelled_on(panel.frame().y, readout.values.y, is_sample));
    if (is_sample && !readout.sample->values.empty()) {
        text += "   =";
        for (const double value : readout.sample->values) {
            text += "  " + spelled(value, Scale::linear, 1e-5 * std::abs(value));
        }
    }
    return text;
}

}  // namespace

void Move::apply_to(Figure& figure) const {
    for (std::size_t i = 0; i < figure.panels.size() && x; ++i) {
        if (i == panel || figure.options.shares_x) {
            figure.panels[i].x_view = x;
        }
    }
    if (y) {
        figure.panels[panel].y_view = y;
    }
}

Move zoomed(const Figure& figure, const Layout& layout, Point pointer, double factor) {
    const Box& area = layout.panel(layout.panel_at(pointer)).frame().area;
    const Point fixed{std::clamp(pointer.x, area.left, area.right),
                      std::clamp(pointer.y, area.top, area.bottom)};
    const Box box{
        std::lerp(fixed.x, area.left, 1 / factor), std::lerp(fixed.y, area.top, 1 / factor),
        std::lerp(fixed.x, area.right, 1 / factor), std::lerp(fixed.y, area.bottom, 1 / factor)};
    return move_from(pointer, figure, layout, box, true);
}

Move panned(const Figure& figure, const Layout& layout, Point pointer, Point by) {
    const std::size_t index = layout.panel_at(pointer);
    const Box& area = layout.panel(index).frame().area;
    const Box box{area.left - by.x, area.top - by.y, area.right - by.x, area.bottom - by.y};
    return move_from(pointer, figure, layout, box, !figure.panels[index].y_view);
}

Move zoomed_to(const Layout& layout, Point corner, Point opposite) {
    const Box box{std::min(corner.x, opposite.x), std::min(corner.y, opposite.y),
                  std::max(corner.x, opposite.x), std::max(corner.y, opposite.y)};
    // A box that is hardly more than a line chooses along its length alone.
    constexpr double thinnest = 5;
    return move_to(layout, layout.panel_at(corner), box, box.width() >= thinnest,
                   box.height() >= thinnest);
}

std::optional<Readout> read_out(const Figure& figure, const Layout& layout, Point pointer) {
    const std::size_t index = layout.panel_at(pointer);
    const Frame& frame = layout.panel(index).frame();
    if (!frame.area.contains(pointer)) {
        return std::nullopt;
    }
    Readout readout{index, frame.values(pointer)};
    std::string label;
    for (const auto& [number, group] : figure.panels[index].groups) {
        for (std::size_t i = 0; i < group.series.size(); ++i) {
            const std::optional<Reading> sample = group.series[i]->read(frame, pointer);
            if (sample && (!readout.sample || sample->distance <= readout.sample->distance)) {
                readout = {index, sample->point, {}, sample, number, i, frame.place(sample->point)};
                label = group.series[i]->style().label;
            }
        }
    }
    readout.text = text_for(readout, layout.panel(index), label);
    return readout;
}

}  // namespace pinion::plot
