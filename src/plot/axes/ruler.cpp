#include "plot/axes/ruler.hpp"

#include <numbers>

namespace pinion::plot {
namespace {

constexpr Colour grid_colour{0xE6E8EB};

/// The sine and the cosine of a slanted label's angle.
constexpr double slant = std::numbers::sqrt2 / 2;

}  // namespace

void draw_centred(Canvas& canvas, const Lines& lines, const Font& font, Point top) {
    Point at{top.x, top.y + font.ascent()};
    for (const std::string& line : lines) {
        if (!line.empty()) {
            canvas.text(line, font, {at, Align::centre});
        }
        at.y += font.line_height();
    }
}

Ruler::Ruler(const Quantity& quantity, Edge edge, const Font& font, double length, double room)
    : edge_(edge), font_(font), has_names_(!quantity.names.empty()) {
    std::string shift;
    if (has_names_) {
        label_names(quantity, length, room);
    } else {
        shift = label_numbers(quantity, length);
    }
    for (const Label& label : labels_) {
        const double height = static_cast<double>(label.lines.size()) * font.line_height();
        const double below = is_slanted_ ? (label.width + height) * slant : height;
        reserve(edge == Edge::bottom ? below : label.width);
    }
    const double title_length = length + 2 * font.size;
    title_ = wrap(quantity.label, font, title_length, 3);
    if (shift.empty()) {
        return;
    }
    // The title then says what the labels are, as in "Frequency − 1000000".
    if (title_.empty()) {
        title_.push_back("value " + shift);
    } else if (text_width(title_.back() + " " + shift, font) <= title_length) {
        title_.back() += " " + shift;
    } else {
        title_.push_back(shift);
    }
}

Ruler::Label Ruler::label_of(long double level, Lines lines) const {
    double width = 0;
    for (const std::string& line : lines) {
        width = std::max(width, text_width(line, font_));
    }
    return {level, std::move(lines), width};
}

bool Ruler::is_crowded(const Mapping& mapping) const {
    const auto touch = [&](const Label& a, const Label& b) {
        const double apart =
            std::abs(mapping.place_exactly(a.level) - mapping.place_exactly(b.level));
        return apart <
               (edge_ == Edge::bottom ? (a.width + b.width) / 2 + font_.size : font_.line_height());
    };
    return std::ranges::adjacent_find(labels_, touch) != labels_.end();
}

std::string Ruler::label_numbers(const Quantity& quantity, double length) {
    const Mapping mapping(quantity.scale, quantity.span, 0, length);
    // A short axis has its ticks closer together, or it would have too few to read.
    const double ems = length / font_.size;
    double count = edge_ == Edge::bottom ? 3.5 + ems / 5.5 : 3.5 + ems / 4.2;
    for (;; count *= 0.8) {
        Ticks ticks = ticks_for(quantity.scale, quantity.span, count, quantity.is_whole);
        labels_.clear();
        for (const Tick& tick : ticks.major) {
            labels_.push_back(label_of(tick.level, tick.context.empty()
                                                       ? Lines{tick.label}
                                                       : Lines{tick.label, tick.context}));
        }
        if (count <= 1 || !is_crowded(mapping)) {
            minor_ = std::move(ticks.minor);
            return ticks.shift;
        }
    }
}

// Gives whether each name fits `pitch`, on up to three lines and with its words whole.
bool Ruler::label_level_names(const Quantity& quantity, std::size_t first, std::size_t end,
                              double pitch) {
    for (std::size_t i = first; i < end; ++i) {
        const std::string& name = quantity.names[i];
        const Lines lines = wrap(name, font_, pitch - 0.6 * font_.size, 4);
        std::size_t used = 0;
        for (std::size_t line = 0; line + 1 < lines.size(); ++line) {
            used = name.find(lines[line], used);
            used = used == std::string::npos ? name.size() : used + lines[line].size();
            if (line == 2 || std::string_view(" \n").find(name[used]) == std::string_view::npos) {
                labels_.clear();
                return false;
            }
        }
        labels_.push_back(label_of(i, lines));
    }
    return true;
}

void Ruler::label_names(const Quantity& quantity, double length, double room) {
    const Span& span = quantity.span;
    const auto count = static_cast<double>(quantity.names.size());
    const auto index = [&](double level) {
        return static_cast<std::size_t>(std::clamp(level, 0.0, count));
    };
    const std::size_t first = index(std::ceil(span.least()));
    const std::size_t end = index(std::floor(span.greatest()) + 1);
    const double pitch = length / (span.greatest() - span.least());
    if (pitch >= font_.size && label_level_names(quantity, first, end, pitch)) {
        return;
    }
    is_slanted_ = true;
    const double needed = 1.05 * font_.size / slant;
    const std::size_t stride = std::max<std::size_t>(index(std::ceil(needed / pitch)), 1);
    const Mapping mapping(Scale::linear, span, 0, length);
    for (std::size_t i = (first + stride - 1) / stride * stride; i < end; i += stride) {
        labels_.push_back(label_of(i, wrap(quantity.names[i], font_, room / slant, 1)));
        overhang_ = std::max(overhang_, labels_.back().width * slant - mapping.place_exactly(i));
    }
}

void Ruler::drop_labels() {
    for (Label& label : labels_) {
        label.lines.clear();
    }
    label_depth_ = overhang_ = 0;
}

double Ruler::depth() const {
    const double title = static_cast<double>(title_.size()) * font_.line_height();
    return label_distance() + label_depth_ + (title_.empty() ? 0 : 0.4 * font_.size + title);
}

void Ruler::draw_grid(Canvas& canvas, const Box& area, const Mapping& mapping) const {
    if (has_names_) {
        return;
    }
    for (const Label& label : labels_) {
        const double place = mapping.place_exactly(label.level);
        if (edge_ == Edge::bottom) {
            canvas.rule({place, area.top}, {place, area.bottom}, grid_colour);
        } else {
            canvas.rule({area.left, place}, {area.right, place}, grid_colour);
        }
    }
}

void Ruler::draw(Canvas& canvas, const Box& area, const Mapping& mapping, const Box& cell) const {
    for (const Label& label : labels_) {
        draw_tick(canvas, area, mapping.place_exactly(label.level), tick_length());
    }
    for (const double level : minor_) {
        draw_tick(canvas, area, mapping.place(level), tick_length() / 2);
    }
    if (edge_ == Edge::bottom) {
        draw_below(canvas, area, mapping, cell);
    } else {
        draw_beside(canvas, area, mapping);
    }
}

void Ruler::draw_tick(Canvas& canvas, const Box& area, double place, double length) const {
    if (edge_ == Edge::bottom) {
        canvas.rule({place, area.bottom}, {place, area.bottom + length}, frame_colour);
    } else {
        const double start = edge_ == Edge::left ? area.left - length : area.right;
        canvas.rule({start, place}, {start + length, place}, frame_colour);
    }
}

void Ruler::draw_below(Canvas& canvas, const Box& area, const Mapping& mapping,
                       const Box& cell) const {
    const double top = area.bottom + label_distance();
    std::optional<Span> taken;
    for (const Label& label : labels_) {
        const double place = mapping.place_exactly(label.level);
        if (is_slanted_ && !label.lines.empty()) {
            const Point end{place + font_.half_digit(), top + 0.6 * font_.size};
            canvas.text(label.lines.front(), font_, {end, Align::right, 45});
            continue;
        }
        const double half = label.width / 2 + 1;
        const double centre = std::max(std::min(place, cell.right - half), cell.left + half);
        if (!taken || centre - half > taken->to || centre + half < taken->from) {
            draw_centred(canvas, label.lines, font_, {centre, top - 0.1 * font_.size});
            taken = Span{centre - half, centre + half};
        }
    }
    draw_centred(canvas, title_, font_, {area.centre().x, top + label_depth_ + 0.3 * font_.size});
}

void Ruler::draw_beside(Canvas& canvas, const Box& area, const Mapping& mapping) const {
    const bool is_left = edge_ == Edge::left;
    const double x = is_left ? area.left - label_distance() : area.right + label_distance();
    double last_place = unbounded;
    for (const Label& label : labels_) {
        const double place = mapping.place_exactly(label.level);
        if (std::abs(place - last_place) < 0.9 * font_.size) {
            continue;
        }
        last_place = place;
        Point at{x, place + font_.half_digit()};
        for (const std::string& line : label.lines) {
            canvas.text(line, font_, {at, is_left ? Align::right : Align::left});
            at.y += font_.line_height();
        }
    }
    const double start =
        is_left ? area.left - depth() - 0.1 * font_.size : x + label_depth_ + 0.4 * font_.size;
    Point at{start + font_.ascent(), area.centre().y};
    for (const std::string& line : title_) {
        canvas.text(line, font_, {at, Align::centre, 90});
        at.x += font_.line_height();
    }
}

}  // namespace pinion::plot
