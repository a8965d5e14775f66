#include "plot/figure/panel_layout.hpp"

namespace pinion::plot {
namespace {

// In units of the font's size.
constexpr double edge_room = 0.8;
constexpr double bar_distance = 1;
constexpr double bar_width = 1.1;

}  // namespace

PanelLayout::PanelLayout(const Panel& panel, const Font& font, const Quantity& x, double dots)
    : panel_(&panel),
      series_(panel.series()),
      font_(font),
      x_(x),
      sight_{x.scale, panel.options.y.scale, x.span, dots} {
    Extent extent;
    for (Series* series : series_) {
        extent.add(series->y_extent(sight_));
        colour_bar_ = series->colour_bar() != nullptr ? series->colour_bar() : colour_bar_;
    }
    const Axis& y = panel.options.y;
    y_ = {y.label, y.scale, panel.y_view.value_or(y.span_for(extent, 0.05)),
          extent.is_whole && !extent.is_empty()};
}

Size PanelLayout::area_within(Size room) const {
    if (!panel_->has_square_units()) {
        return room;
    }
    const auto half_length = [](const Span& span) {
        return span.greatest() / 2 - span.least() / 2;
    };
    const double ratio = half_length(x_.span) / half_length(y_.span);
    return {std::clamp(room.height * ratio, 1.0, room.width),
            std::clamp(room.width / ratio, 1.0, room.height)};
}

double PanelLayout::legend_depth() const {
    const bool is_above = panel_->options.legend == LegendPlace::top && !legend_.empty();
    return is_above ? legend_.size().height + 0.3 * font_.size : 0;
}

Margins PanelLayout::fit(Size room, bool has_x_labels, double label_room) {
    const double em = font_.size;
    const Size area = area_within(room);
    x_ruler_ = Ruler(x_, Edge::bottom, font_, area.width, std::min(0.4 * room.height, 10 * em));
    if (!has_x_labels) {
        x_ruler_.drop_labels();
    }
    y_ruler_ = Ruler(y_, Edge::left, font_, area.height, 0);
    y_ruler_.reserve(label_room);
    title_ = wrap(panel_->options.title, title_font(), room.width + 2 * em, 3);
    if (panel_->options.legend == LegendPlace::top) {
        legend_ = Legend(series_, font_, {room.width, room.height / 4}, false);
    } else if (panel_->options.legend != LegendPlace::none) {
        legend_ = Legend(series_, font_, {area.width / 2, area.height - 2 * em}, true);
    }

    const double title = static_cast<double>(title_.size()) * title_font().line_height();
    Margins margins{std::max(y_ruler_.depth(), x_ruler_.overhang()) + edge_room * em,
                    legend_depth() + (title_.empty() ? 0 : title + 0.4 * em) + edge_room * em,
                    2 * edge_room * em, x_ruler_.depth() + edge_room * em / 2};
    if (colour_bar_ != nullptr) {
        const Quantity values{colour_bar_->label, colour_bar_->scale, colour_bar_->span,
                              colour_bar_->is_whole};
        colour_ruler_ = Ruler(values, Edge::right, font_, area.height, 0);
        margins.right = (bar_distance + bar_width + edge_room) * em + colour_ruler_.depth();
    }
    return margins;
}

void PanelLayout::place(const Box& room, const Box& cell) {
    const Size size = area_within({room.width(), room.height()});
    const double left = std::round(room.centre().x - size.width / 2);
    const double top = std::round(room.centre().y - size.height / 2);
    const Box area{left, top, left + std::round(size.width), top + std::round(size.height)};
    cell_ = cell;
    frame_ = {area, Mapping(x_.scale, x_.span, area.left, area.right),
              Mapping(y_.scale, y_.span, area.bottom, area.top)};
}

void PanelLayout::draw(Canvas& canvas) const {
    const Box& area = frame_.area;
    if (panel_->options.has_grid && std::ranges::none_of(series_, &Series::is_image)) {
        x_ruler_.draw_grid(canvas, area, frame_.x);
        y_ruler_.draw_grid(canvas, area, frame_.y);
    }
    canvas.clip(area);
    for (Series* series : series_) {
        series->draw(canvas, frame_, sight_);
    }
    canvas.clip(std::nullopt);
    canvas.frame(area, frame_colour);
    x_ruler_.draw(canvas, area, frame_.x, cell_);
    y_ruler_.draw(canvas, area, frame_.y, cell_);
    if (colour_bar_ != nullptr) {
        draw_colour_bar(canvas);
    }
    if (!legend_.empty()) {
        draw_legend(canvas);
    }
    const double height = static_cast<double>(title_.size()) * title_font().line_height();
    draw_centred(canvas, title_, title_font(),
                 {area.centre().x, area.top - legend_depth() - 0.4 * font_.size - height});
}

void PanelLayout::draw_colour_bar(Canvas& canvas) const {
    const double left = std::round(frame_.area.right + bar_distance * font_.size);
    const Box box{left, frame_.area.top, left + std::round(bar_width * font_.size),
                  frame_.area.bottom};
    const std::vector<display::Colour>& colours = colour_bar_->palette.colours;
    const Dots dots = canvas.dots_covering(box);
    Bitmap ramp(dots.width, dots.height);
    for (int row = 0; row < ramp.height; ++row) {
        const double share = 1 - (row + 0.5) / ramp.height;
        const auto [red, green, blue, alpha] =
            colours[std::lround(share * static_cast<double>(colours.size() - 1))];
        const Colour colour{static_cast<std::uint32_t>(red << 16 | green << 8 | blue),
                            alpha / 255.0};
        std::fill_n(&ramp.at(0, row), ramp.width, colour.pixel());
    }
    canvas.paste(ramp, dots.box);
    canvas.frame(box, frame_colour);
    colour_ruler_.draw(canvas, box,
                       Mapping(colour_bar_->scale, colour_bar_->span, box.bottom, box.top), cell_);
}

void PanelLayout::draw_legend(Canvas& canvas) const {
    const LegendPlace place = panel_->options.legend;
    const Size size = legend_.size();
    if (place == LegendPlace::top) {
        legend_.draw(canvas,
                     {frame_.area.centre().x - size.width / 2, frame_.area.top - legend_depth()});
        return;
    }
    const Box inner = frame_.area.grown(-font_.size);
    const bool is_west = place == LegendPlace::north_west || place == LegendPlace::south_west;
    const bool is_north = place == LegendPlace::north_west || place == LegendPlace::north_east;
    const Point corner{is_west ? inner.left : inner.right - size.width,
                       is_north ? inner.top : inner.bottom - size.height};
    const Box box = Box{corner.x, corner.y, corner.x + size.width, corner.y + size.height}.grown(
        0.4 * font_.size);
    canvas.fill(box.outline(), paper.faded(0.88));
    canvas.frame(box, frame_colour.faded(0.3));
    legend_.draw(canvas, corner);
}

}  // namespace pinion::plot
