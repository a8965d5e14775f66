#include "plot/series/envelope.hpp"

#include "plot/series/run_summaries.hpp"

namespace pinion::plot {
namespace {

/// The values between the columns. Their levels are multiples of a power of two, so that the line
/// keeps its shape in a pan.
std::vector<double> column_edges(const Sight& sight) {
    const double least = sight.x.least();
    const double greatest = sight.x.greatest();
    const double half_dot = (greatest / 2 - least / 2) / sight.dots;
    const double step = std::exp2(std::floor(std::log2(1.3 * half_dot)));
    const double start = std::floor(least / step);
    std::vector<double> edges{value_at(least, sight.x_scale)};
    for (int column = 1; column < 4 * sight.dots && (start + column) * step < greatest; ++column) {
        edges.push_back(std::max(value_at((start + column) * step, sight.x_scale), edges.back()));
    }
    edges.push_back(
        std::nextafter(std::max(value_at(greatest, sight.x_scale), edges.back()), unbounded));
    return edges;
}

/// The indices between the columns that have samples, with a column for each neighbour.
std::vector<std::int64_t> column_bounds(const Abscissa& x, const Sight& sight) {
    std::vector<std::int64_t> bounds = x.numbers().counts_below(column_edges(sight));
    const Run all = x.with_neighbours({bounds.front(), bounds.back()});
    bounds.insert(bounds.begin(), all.first);
    bounds.push_back(all.end);
    bounds.erase(std::unique(bounds.begin(), bounds.end()), bounds.end());
    return bounds;
}

void add_column(Path& path, const RunSummary& column, double left, double right) {
    const double middle = left / 2 + right / 2;
    path.push_back({left, column.first});
    const bool is_falling = column.first > column.last;
    for (const double extreme : {is_falling ? column.greatest : column.least,
                                 is_falling ? column.least : column.greatest}) {
        if (extreme != column.first && extreme != column.last) {
            path.push_back({middle, extreme});
        }
    }
    if (const Point last{right, column.last}; last != path.back()) {
        path.push_back(last);
    }
}

}  // namespace

Path envelope(const Abscissa& x, const Numbers& y, const Sight& sight) {
    const std::vector<std::int64_t> bounds = column_bounds(x, sight);
    std::vector<std::int64_t> ends;
    for (std::size_t i = 1; i < bounds.size(); ++i) {
        ends.insert(ends.end(), {bounds[i - 1], bounds[i] - 1});
    }
    const std::vector<double> places = x.numbers().at(ends);
    const std::vector<RunSummary> columns = summarise_runs(y.array(), bounds, sight.y_scale);
    Path path;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        add_column(path, columns[i], places[2 * i], places[2 * i + 1]);
    }
    return path;
}

}  // namespace pinion::plot
