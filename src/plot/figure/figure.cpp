#include "plot/figure/figure.hpp"

namespace pinion::plot {

std::vector<Series*> Panel::series() const {
    std::vector<Series*> all;
    for (const auto& [number, group] : groups) {
        for (const std::unique_ptr<Series>& one : group.series) {
            all.push_back(one.get());
        }
    }
    return all;
}

bool Panel::has_square_units() const {
    if (options.aspect != Aspect::automatic) {
        return options.aspect == Aspect::equal;
    }
    return options.x.scale == Scale::linear && options.y.scale == Scale::linear &&
           std::ranges::any_of(series(), &Series::wants_square_units);
}

bool Panel::is_graph() const {
    return !has_square_units() && std::ranges::all_of(series(), &Series::is_graph);
}

Size Figure::size() const {
    return {options.width.value_or(std::max(400.0 * static_cast<double>(columns()), 800.0)),
            options.height.value_or(std::max(200.0 * static_cast<double>(rows()), 500.0))};
}

}  // namespace pinion::plot
