#include "plot/series/abscissa.hpp"

namespace pinion::plot {

double Names::place_of(const std::string& name) {
    const auto [entry, is_new] = places_.try_emplace(name, names_.size());
    if (is_new) {
        names_.push_back(name);
    }
    return static_cast<double>(entry->second);
}

void Abscissa::number_by(Names& axis) {
    if (has_names()) {
        std::vector<double> places;
        for (const std::string& name : names_) {
            places.push_back(axis.place_of(name));
        }
        numbers_ = Numbers(places);
    }
}

Run Abscissa::between(double least, double greatest) const {
    const auto counts = numbers_.counts_below({least, std::nextafter(greatest, unbounded)});
    return {counts[0], counts[1]};
}

}  // namespace pinion::plot
