#include "plot/figure/legend.hpp"

#include <fmt/core.h>

#include "plot/canvas/text.hpp"

namespace pinion::plot {

Legend::Legend(const std::vector<Series*>& series, const Font& font, Size room, bool is_one_column)
    : font_(font) {
    const double space = 1.3 * font.size;
    double widest = 0;
    double in_one_row = -space;
    for (const Series* one : series) {
        if (!one->style().label.empty()) {
            entries_.push_back(entry_for(one, one->style().label, room.width));
            widest = std::max(widest, entries_.back().width);
            in_one_row += entries_.back().width + space;
        }
    }
    const auto fitting = [](double length, double pitch) {
        return static_cast<std::size_t>(std::max(length / pitch, 1.0));
    };
    const bool is_one_row = !is_one_column && in_one_row <= room.width;
    const std::size_t columns = is_one_row      ? entries_.size()
                                : is_one_column ? 1
                                                : fitting(room.width + space, widest + space);
    const double pitch = 1.1 * font.line_height();
    if (const std::size_t most = columns * fitting(room.height, pitch); entries_.size() > most) {
        const std::string count = fmt::format("+{} more", entries_.size() - most + 1);
        entries_.resize(most);
        entries_.back() = entry_for(nullptr, count, room.width);
    }
    Point next{0, 0};
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        entries_[i].offset = next;
        size_ = {std::max(size_.width, next.x + entries_[i].width), next.y + pitch};
        next.x += (is_one_row ? entries_[i].width : widest) + space;
        if ((i + 1) % columns == 0) {
            next = {0, next.y + pitch};
        }
    }
}

Legend::Entry Legend::entry_for(const Series* series, const std::string& label, double room) const {
    const double before = series != nullptr ? key_room() : 0;
    const std::string line = wrap(label, font_, room - before, 1).front();
    return {series, line, before + text_width(line, font_)};
}

void Legend::draw(Canvas& canvas, Point top_left) const {
    const double em = font_.size;
    for (const Entry& entry : entries_) {
        Point middle{top_left.x + entry.offset.x,
                     top_left.y + entry.offset.y + 0.55 * font_.line_height()};
        if (entry.series != nullptr) {
            entry.series->draw_key(canvas, {middle.x, middle.y - 0.35 * em, middle.x + 1.6 * em,
                                            middle.y + 0.35 * em});
            middle.x += key_room();
        }
        canvas.text(entry.label, font_, {{middle.x, middle.y + font_.half_digit()}});
    }
}

}  // namespace pinion::plot
