#include "plot/figure/layout.hpp"

namespace pinion::plot {
namespace {

void rank_side_by_side(const std::vector<Series*>& series) {
    Rank rank{0, static_cast<int>(std::ranges::count_if(series, &Series::takes_rank))};
    for (Series* one : series) {
        if (one->takes_rank()) {
            one->set_rank(rank);
            ++rank.index;
        }
    }
}

/// The x axis of panels that have it in common, without a label.
Quantity common_x(const std::vector<const Panel*>& panels, Names& names) {
    for (const Panel* panel : panels) {
        for (const auto& [number, group] : panel->groups) {
            if (group.x) {
                group.x->number_by(names);
            }
        }
    }
    Axis axis = panels.front()->options.x;
    axis.scale = names.all().empty() ? axis.scale : Scale::linear;
    Extent extent;
    for (const Panel* panel : panels) {
        rank_side_by_side(panel->series());
        for (Series* series : panel->series()) {
            extent.add(series->x_extent(axis.scale));
        }
    }
    if (!names.all().empty()) {
        extent.add(Extent::firm(-0.6, static_cast<double>(names.all().size()) - 0.4));
    }
    return {{},
            axis.scale,
            panels.front()->x_view.value_or(axis.span_for(extent, 0.025)),
            extent.is_whole && !extent.is_empty(),
            names.all()};
}

/// The columns or the rows of the grid. All get the same room for their areas, between margins that
/// suit each of their panels.
class Tracks {
public:
    Tracks(std::size_t count, double start, double end)
        : start_(start), end_(end), before_(count), after_(count) {}

    void keep_margins(std::size_t track, double before, double after) {
        before_[track] = std::max(before_[track], std::ceil(before));
        after_[track] = std::max(after_[track], std::ceil(after));
    }

    double room() const {
        double free = end_ - start_;
        for (std::size_t track = 0; track < before_.size(); ++track) {
            free -= before_[track] + after_[track];
        }
        return std::max(std::floor(free / static_cast<double>(before_.size())), 1.0);
    }

    Span cell(std::size_t track) const {
        const double from = track == 0 ? start_ : cell(track - 1).to;
        return {from, from + before_[track] + room() + after_[track]};
    }

    Span inside(std::size_t track) const {
        const Span whole = cell(track);
        return {whole.from + before_[track], whole.to - after_[track]};
    }

private:
    double start_;
    double end_;
    std::vector<double> before_;
    std::vector<double> after_;
};

Box box_between(Span across, Span down) {
    return {across.from, down.from, across.to, down.to};
}

}  // namespace

Layout::Layout(Figure& figure, double resolution, bool is_in_window)
    : size_(figure.size()),
      heading_font_{figure.options.font.family, 1.3 * figure.options.font.size, true},
      heading_(wrap(figure.options.heading, heading_font_, size_.width - heading_font_.size, 3)) {
    std::vector<std::vector<const Panel*>> sharers;
    for (const Panel& panel : figure.panels) {
        if (sharers.empty() || !figure.options.shares_x) {
            sharers.emplace_back();
        }
        sharers.back().push_back(&panel);
    }
    names_.resize(sharers.size());
    const double dots = resolution * size_.width / static_cast<double>(figure.columns());
    for (std::size_t i = 0; i < sharers.size(); ++i) {
        Quantity x = common_x(sharers[i], names_[i]);
        for (const Panel* panel : sharers[i]) {
            x.label = panel->options.x.label;
            panels_.emplace_back(*panel, figure.options.font, x, std::max(dots, 1.0));
        }
    }
    arrange(figure, is_in_window);
    for (std::size_t i = 0; i < panels_.size() && is_in_window; ++i) {
        figure.panels[i].label_room = panels_[i].label_room();
    }
}

void Layout::arrange(const Figure& figure, bool is_in_window) {
    const std::size_t columns = figure.columns();
    const double top = heading_.empty() ? 0
                                        : (static_cast<double>(heading_.size()) + 0.4) *
                                              heading_font_.line_height();
    const Tracks no_columns(columns, 0, size_.width);
    const Tracks no_rows(figure.rows(), std::round(top), size_.height - 0.3 * heading_font_.size);
    Tracks across = no_columns;
    Tracks down = no_rows;
    // The labels depend on the room, and the room on the labels.
    for (const double share : {0.8, 1.0}) {
        const Size room{std::ceil(share * across.room()), std::ceil(share * down.room())};
        across = no_columns;
        down = no_rows;
        for (std::size_t i = 0; i < panels_.size(); ++i) {
            const bool has_x_labels = !figure.options.shares_x || i + columns >= panels_.size();
            const Margins margins =
                panels_[i].fit(room, has_x_labels, is_in_window ? figure.panels[i].label_room : 0);
            across.keep_margins(i % columns, margins.left, margins.right);
            down.keep_margins(i / columns, margins.top, margins.bottom);
        }
    }
    for (std::size_t i = 0; i < panels_.size(); ++i) {
        panels_[i].place(box_between(across.inside(i % columns), down.inside(i / columns)),
                         box_between(across.cell(i % columns), down.cell(i / columns)));
    }
}

void Layout::draw(Canvas& canvas) const {
    canvas.fill(Box{0, 0, size_.width + 1, size_.height + 1}.outline(), paper);
    draw_centred(canvas, heading_, heading_font_, {size_.width / 2, heading_font_.size / 2});
    for (const PanelLayout& panel : panels_) {
        panel.draw(canvas);
    }
}

std::size_t Layout::panel_at(Point place) const {
    const auto apart = [&](const PanelLayout& panel) {
        const Box& cell = panel.cell();
        return distance(place, {std::clamp(place.x, cell.left, cell.right),
                                std::clamp(place.y, cell.top, cell.bottom)});
    };
    return std::ranges::min_element(panels_, {}, apart) - panels_.begin();
}

}  // namespace pinion::plot
