#include "image/features/hough.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/compact.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "image/features/votes.hpp"

namespace pinion {
namespace {

// As float64 on the host.
Array rising_vector(const Array& numbers, std::string_view what) {
    Array vector = dense_on_host(cast(as_vector(numbers, what), DType::float64));
    if (vector.size() > 1 && any_of(difference(vector, 1, 0) <= 0)) {
        throw Error({"VALUE", "RANGE"}, "the {} must rise", what);
    }
    return vector;
}

/// A cell of the votes that no neighbour along an axis outdoes.
struct Summit {
    std::array<std::int64_t, 3> index;
    double votes;
};

// Those above the threshold, highest first. Only they come to the host.
std::vector<Summit> find_summits(const Array& votes, std::optional<double> threshold) {
    if (std::isnan(threshold.value_or(0))) {
        throw Error({"VALUE", "RANGE"}, "the threshold of votes cannot be NaN");
    }
    if (votes.size() == 0) {
        return {};
    }
    const Array cells = flat(votes);
    evaluate(cells);
    const double least =
        threshold ? *threshold : reduce_all(Reduction::maximum, cells).as<double>() / 2;
    const Array high = find_nonzero(cells > std::max(least, 0.0));
    const Array heights = elements_at(cells, high);
    const Strides strides = Layout::row_major(votes.shape()).strides;
    Array is_summit(Scalar(true));
    for (std::size_t axis = 0; axis < votes.rank(); ++axis) {
        const Array at = high / strides[axis] % votes.extent(axis);
        const Array before = where(at > 0, high - strides[axis], high);
        const Array after = where(at < votes.extent(axis) - 1, high + strides[axis], high);
        is_summit = is_summit && heights >= elements_at(cells, before) &&
                    heights >= elements_at(cells, after);
    }
    const Array places = dense_on_host(compress(high, is_summit));
    const Array counts = dense_on_host(cast(elements_at(cells, places), DType::float64));

    std::vector<Summit> summits(places.size());
    for (std::size_t i = 0; i < summits.size(); ++i) {
        for (std::size_t axis = 0; axis < votes.rank(); ++axis) {
            summits[i].index[axis] =
                places.host_data<std::int64_t>()[i] / strides[axis] % votes.extent(axis);
        }
        summits[i].votes = counts.host_data<double>()[i];
    }
    std::stable_sort(summits.begin(), summits.end(),
                     [](const Summit& a, const Summit& b) { return a.votes > b.votes; });
    return summits;
}

/// A shape's parameters, in units such that two within 1 along every axis are near each other.
using Site = std::array<double, 3>;

/// Numbered sites, in a grid.
class Crowd {
public:
    struct Member {
        Site site;
        std::size_t number;
    };

    void add(const Site& site, std::size_t number) {
        cells_[cell_of(site)].push_back({site, number});
    }

    /// The members near one of them; but none if one of those has a lower number.
    std::vector<Member> led_by(const Member& leader) const {
        std::vector<Member> near;
        for (int neighbour = 0; neighbour < 27; ++neighbour) {
            // Its own cell comes first, where most meet a lower number at once.
            constexpr std::array steps{0.0, -1.0, 1.0};
            const Site own = cell_of(leader.site);
            const auto cell =
                cells_.find({own[0] + steps[neighbour % 3], own[1] + steps[neighbour / 3 % 3],
                             own[2] + steps[neighbour / 9]});
            if (cell == cells_.end()) {
                continue;
            }
            for (const Member& member : cell->second) {
                if (are_near(member.site, leader.site)) {
                    if (member.number < leader.number) {
                        return {};
                    }
                    near.push_back(member);
                }
            }
        }
        return near;
    }

private:
    static Site cell_of(const Site& site) {
        return {std::floor(site[0]), std::floor(site[1]), std::floor(site[2])};
    }
    static bool are_near(const Site& a, const Site& b) {
        return std::equal(a.begin(), a.end(), b.begin(),
                          [](double x, double y) { return std::abs(x - y) <= 1 + 1e-9; });
    }

    std::map<Site, std::vector<Member>> cells_;
};

// The number of the member that is nearest to their mean.
std::size_t most_central(const std::vector<Crowd::Member>& members) {
    Site centre{};
    for (const Crowd::Member& member : members) {
        for (std::size_t axis = 0; axis < centre.size(); ++axis) {
            centre[axis] += member.site[axis] / static_cast<double>(members.size());
        }
    }
    const auto distance = [&](const Site& site) {
        return std::hypot(site[0] - centre[0], site[1] - centre[1], site[2] - centre[2]);
    };
    return std::min_element(
               members.begin(), members.end(),
               [&](const auto& a, const auto& b) { return distance(a.site) < distance(b.site); })
        ->number;
}

/// The site of a summit, and then any others that stand for the same shape.
using SitesOf = std::function<std::vector<Site>(const Summit&)>;

// The summits that have no higher one near. Of equal ones that are near, the middle one stays.
std::vector<Summit> leading_summits(const Array& votes, const HoughChoice& choice,
                                    const SitesOf& sites_of) {
    const std::int64_t count = check_at_least("count", choice.count.value_or(INT64_MAX), 0);
    const std::vector<Summit> summits = find_summits(votes, choice.threshold);
    std::vector<Summit> leaders;
    Crowd crowd;
    std::size_t added = 0;
    for (std::size_t i = 0; i < summits.size() && std::ssize(leaders) < count; ++i) {
        for (; added < summits.size() && summits[added].votes >= summits[i].votes; ++added) {
            for (const Site& site : sites_of(summits[added])) {
                crowd.add(site, added);
            }
        }
        if (const auto equals = crowd.led_by({sites_of(summits[i]).front(), i}); !equals.empty()) {
            leaders.push_back(summits[most_central(equals)]);
        }
    }
    return leaders;
}

Array summit_column(const std::vector<Summit>& summits, DType type,
                    const std::function<double(const Summit&)>& value_of) {
    std::vector<double> values(summits.size());
    std::transform(summits.begin(), summits.end(), values.begin(), value_of);
    return cast(vector_of(values), type);
}

}  // namespace

Array usual_line_angles() {
    return cast(positions(180), DType::float64) * (std::numbers::pi / 180) - std::numbers::pi / 2;
}

std::vector<Column> hough_lines(const Array& mask, const Array& angles, std::int64_t min_distance,
                                double min_angle, const HoughChoice& choice) {
    constexpr double half_turn = std::numbers::pi;
    const auto apart = static_cast<double>(check_at_least("min_distance", min_distance, 1));
    const double turned = std::max(check_between("min_angle", min_angle, 0, half_turn), 1e-9);
    const Array turns = rising_vector(angles, "angles");
    const Array votes = swap_axes(line_votes(mask, turns), 0, 1);
    const std::int64_t reach = votes.extent(1) / 2;
    const auto angle = [&](const Summit& line) { return turns.host_data<double>()[line.index[0]]; };
    const auto distance = [&](const Summit& line) {
        return static_cast<double>(line.index[1] - reach);
    };

    // Half a turn on, a line comes again with the opposite distance.
    const auto lines = leading_summits(votes, choice, [&](const Summit& line) {
        const double half_turns = std::floor(angle(line) / half_turn);
        const double within = angle(line) - half_turns * half_turn;
        const double offset = distance(line) / (std::fmod(half_turns, 2) == 0 ? apart : -apart);
        const double again = within + (within < half_turn / 2 ? half_turn : -half_turn);
        return std::vector<Site>{{within / turned, offset}, {again / turned, -offset}};
    });
    return {{"angle", summit_column(lines, DType::float64, angle)},
            {"distance", summit_column(lines, DType::float64, distance)},
            {"votes", summit_column(lines, DType::int64, &Summit::votes)}};
}

std::vector<Column> hough_circles(const Array& mask, const Array& radii,
                                  std::optional<std::int64_t> min_distance,
                                  const HoughChoice& choice) {
    check_at_least("min_distance", min_distance.value_or(1), 1);
    const Array sizes = rising_vector(radii, "radii");
    const Array votes = circle_votes(mask, sizes);
    const auto* const size = sizes.host_data<double>();
    const double apart = min_distance ? static_cast<double>(*min_distance) : size[0];
    const auto radius = [&](const Summit& circle) { return size[circle.index[0]]; };
    const auto row = [](const Summit& circle) { return static_cast<double>(circle.index[1]); };
    const auto column = [](const Summit& circle) { return static_cast<double>(circle.index[2]); };

    const auto circles = leading_summits(votes, choice, [&](const Summit& circle) {
        return std::vector<Site>{
            {radius(circle) / apart, row(circle) / apart, column(circle) / apart}};
    });
    const std::array centres{summit_column(circles, DType::int64, row),
                             summit_column(circles, DType::int64, column)};
    return {{"centre", swap_axes(stack(centres), 0, 1)},
            {"radius", summit_column(circles, DType::int64, radius)},
            {"votes", summit_column(circles, DType::float32, &Summit::votes)}};
}

}  // namespace pinion
