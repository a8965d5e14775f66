#pragma once

// The x of a series: numbers, or names that the axis numbers.

#include <unordered_map>

#include "plot/series/numbers.hpp"

namespace pinion::plot {

/// The names along an axis, in the order of their first use.
class Names {
public:
    double place_of(const std::string& name);
    const std::vector<std::string>& all() const { return names_; }

private:
    std::vector<std::string> names_;
    std::unordered_map<std::string, std::size_t> places_;
};

class Abscissa {
public:
    explicit Abscissa(Numbers numbers) : numbers_(std::move(numbers)) {}
    explicit Abscissa(std::vector<std::string> names)
        : names_(std::move(names)), numbers_(Numbers::indices(std::ssize(names_))) {}

    const Numbers& numbers() const { return numbers_; }
    bool has_names() const { return !names_.empty(); }

    /// Gives its names, if it has any, their places along an axis.
    void number_by(Names& axis);

    /// The elements whose values lie between two, if they rise.
    Run between(double least, double greatest) const;

    /// With one more at each end, where there is one.
    Run with_neighbours(Run run) const {
        return {std::max<std::int64_t>(run.first - 1, 0), std::min(run.end + 1, numbers_.size())};
    }

private:
    std::vector<std::string> names_;
    Numbers numbers_;
};

}  // namespace pinion::plot
