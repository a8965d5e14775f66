#pragma once

// The keys and labels of a panel's series, in a table.

#include "plot/series/series.hpp"

namespace pinion::plot {

class Legend {
public:
    Legend() = default;

    /// For the series that have labels. Those that `room` cannot hold are only counted.
    Legend(const std::vector<Series*>& series, const Font& font, Size room, bool is_one_column);

    bool empty() const { return entries_.empty(); }
    Size size() const { return size_; }

    void draw(Canvas& canvas, Point top_left) const;

private:
    struct Entry {
        /// Null for the count of those that are left out.
        const Series* series = nullptr;
        std::string label;
        double width = 0;
        Point offset;
    };

    Entry entry_for(const Series* series, const std::string& label, double room) const;
    double key_room() const { return 2.1 * font_.size; }

    Font font_;
    std::vector<Entry> entries_;
    Size size_;
};

}  // namespace pinion::plot
