#include "image/motion/tracks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "image/motion/assignment.hpp"

namespace pinion {
namespace {

/// The most pairs of a spot and a track in one frame that are near enough to link.
constexpr std::size_t most_possible_links = std::size_t{1} << 25;

/// Links the spots of one frame after another.
class SpotLinker {
public:
    /// `positions` is a float64 matrix on the host.
    SpotLinker(const Array& positions, double distance)
        : positions_(positions.host_data<double>()),
          rank_(positions.extent(1)),
          distance_(distance),
          tracks_(positions.extent(0)) {}

    template <class Test>
    void close_tracks_if(const Test& is_too_old) {
        std::erase_if(ends_, [&](const End& end) { return is_too_old(end.spot); });
    }

    void add_frame(std::span<const std::size_t> spots) {
        std::sort(ends_.begin(), ends_.end(), [](const End& a, const End& b) {
            return std::tie(a.cell, a.spot) < std::tie(b.cell, b.spot);
        });
        // The columns are the open tracks, and then a new track for each spot, which loses a tie.
        const std::size_t open = ends_.size();
        std::vector<std::vector<Offer>> offers;
        std::size_t links = 0;
        for (const std::size_t spot : spots) {
            const Offer new_track{open + offers.size(), 1 + 1e-9};
            std::vector<Offer>& own = offers.emplace_back();
            offer_near(own, spot, cell_of(spot), 0);
            links += own.size();
            if (links > most_possible_links) {
                throw Error({"LIMIT", "SIZE"},
                            "a frame has over the limit of {} possible links: give a distance "
                            "that is less than {}",
                            most_possible_links, distance_);
            }
            own.push_back(new_track);
        }
        const std::vector<std::size_t> taken = cheapest_assignment(offers, open + spots.size());
        for (std::size_t i = 0; i < spots.size(); ++i) {
            const End end{cell_of(spots[i]), spots[i]};
            if (taken[i] < open) {
                tracks_[end.spot] = tracks_[ends_[taken[i]].spot];
                ends_[taken[i]] = end;
            } else {
                tracks_[end.spot] = ++track_count_;
                ends_.push_back(end);
            }
        }
    }

    const std::vector<std::int64_t>& tracks() const { return tracks_; }

private:
    /// A place in a grid of the longest link, over the first three axes.
    using Cell = std::array<double, 3>;

    /// The last spot of an open track.
    struct End {
        Cell cell;
        std::size_t spot;
    };

    std::size_t grid_rank() const { return std::min<std::size_t>(rank_, 3); }

    Cell cell_of(std::size_t spot) const {
        Cell cell{};
        for (std::size_t axis = 0; axis < grid_rank(); ++axis) {
            cell[axis] = std::floor(positions_[spot * rank_ + axis] / distance_);
        }
        return cell;
    }

    // In units of the longest link.
    double squared_length(std::size_t from, std::size_t to) const {
        double sum = 0;
        for (std::size_t axis = 0; axis < rank_; ++axis) {
            const double step =
                (positions_[to * rank_ + axis] - positions_[from * rank_ + axis]) / distance_;
            sum += step * step;
        }
        return sum;
    }

    // Searches this cell, and those next to it along the axes from `axis` on. Along the last, they
    // follow each other in the order of the ends.
    void offer_near(std::vector<Offer>& offers, std::size_t spot, const Cell& cell,
                    std::size_t axis) const {
        Cell low = cell;
        Cell high = cell;
        low[axis] -= 1;
        high[axis] += 1;
        if (axis + 1 < grid_rank()) {
            for (const Cell& near : {low, cell, high}) {
                offer_near(offers, spot, near, axis + 1);
            }
            return;
        }
        auto end = std::partition_point(ends_.begin(), ends_.end(),
                                        [&](const End& each) { return each.cell < low; });
        for (; end != ends_.end() && end->cell <= high; ++end) {
            if (const double cost = squared_length(end->spot, spot); cost <= 1 + 1e-12) {
                offers.push_back({static_cast<std::size_t>(end - ends_.begin()), cost});
            }
        }
    }

    const double* positions_;
    std::size_t rank_;
    double distance_;
    std::vector<std::int64_t> tracks_;
    std::int64_t track_count_ = 0;
    std::vector<End> ends_;
};

Array checked_frames(const Array& frames) {
    Array times = dense_on_host(cast(as_vector(frames, "frames"), DType::float64));
    if (any_of(times != apply(op::floor, times) || apply(op::abs, times) >= 0x1p53)) {
        throw Error({"VALUE", "INTEGER"},
                    "frames must be whole numbers below 2^53, which count frames and not time");
    }
    return times;
}

Array checked_positions(const Array& positions, std::int64_t spots) {
    if (positions.rank() > 2 || positions.extent(0) != spots ||
        (positions.size() == 0 && spots > 0)) {
        throw Error({"VALUE", "SHAPE"},
                    "expected a row of positions for each of {} spots, but got {}", spots,
                    describe(positions.shape()));
    }
    const Array matrix = positions.rank() == 1 ? insert_axis(positions, 1) : positions;
    Array places = dense_on_host(cast(matrix, DType::float64));
    if (any_of(!apply(op::is_finite, places))) {
        throw Error({"VALUE", "RANGE"}, "the positions of spots must be finite");
    }
    return places;
}

}  // namespace

Array link_spots(const Array& frames, const Array& positions, double distance, std::int64_t gap) {
    check_at_least("gap", gap, 0);
    if (!(distance > 0) || std::isinf(distance)) {
        throw Error({"VALUE", "RANGE"}, "bad distance \"{}\": must be finite and above 0",
                    distance);
    }
    const Array times = checked_frames(frames);
    const Array places = checked_positions(positions, times.size());
    const auto* const frame_of = times.host_data<double>();
    std::vector<std::size_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return frame_of[a] < frame_of[b]; });

    SpotLinker linker(places, distance);
    for (auto first = order.begin(); first != order.end();) {
        const double frame = frame_of[*first];
        const auto end = std::find_if(first, order.end(),
                                      [&](std::size_t spot) { return frame_of[spot] != frame; });
        linker.close_tracks_if([&](std::size_t spot) {
            return frame - frame_of[spot] - 1 > static_cast<double>(gap);
        });
        linker.add_frame({first, end});
        first = end;
    }
    return from_memory(linker.tracks().data(), DType::int64, {times.size()});
}

}  // namespace pinion
