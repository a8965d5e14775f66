#include "image/motion/assignment.hpp"

#include <functional>
#include <limits>
#include <queue>
#include <tuple>
#include <utility>

namespace pinion {
namespace {

/// Adds a row at a time, along the cheapest chain of rows that give way to each other. Prices keep
/// every step of a chain from being negative, so that Dijkstra's search finds it.
class Assigner {
public:
    Assigner(const std::vector<std::vector<Offer>>& offers, std::size_t columns)
        : offers_(offers), taken_(offers.size(), nothing), columns_(columns) {}

    void add(std::size_t row) {
        const std::size_t vacant = search_from(row);
        const double length = columns_[vacant].distance;
        for (std::size_t column = vacant; column != nothing;) {
            Slot& slot = columns_[column];
            slot.owner = slot.bidder;
            slot.cost = slot.bid;
            column = std::exchange(taken_[slot.owner], column);
        }
        for (const std::size_t column : reached_) {
            Slot& slot = columns_[column];
            slot.price += slot.is_final ? length - slot.distance : 0;
            slot.distance = unreached;
            slot.is_final = false;
        }
        reached_.clear();
        queue_ = {};
    }

    const std::vector<std::size_t>& taken() const { return taken_; }

private:
    static constexpr std::size_t nothing = std::numeric_limits<std::size_t>::max();
    static constexpr double unreached = std::numeric_limits<double>::infinity();

    struct Slot {
        std::size_t owner = nothing;
        double cost = 0;
        double price = 0;
        /// In a search: the row that reaches it most cheaply, with its offer and the chain's cost.
        std::size_t bidder = nothing;
        double bid = 0;
        double distance = unreached;
        bool is_final = false;
    };

    void bid_for_all(std::size_t row, double so_far) {
        for (const auto& [column, cost] : offers_[row]) {
            Slot& slot = columns_[column];
            const double distance = so_far + cost + slot.price;
            if (!slot.is_final && distance < slot.distance) {
                if (slot.distance == unreached) {
                    reached_.push_back(column);
                }
                slot.bidder = row;
                slot.bid = cost;
                slot.distance = distance;
                queue_.emplace(distance, slot.owner != nothing, column);
            }
        }
    }

    // The nearest column that has no owner.
    std::size_t search_from(std::size_t row) {
        bid_for_all(row, 0);
        while (true) {
            const std::size_t column = std::get<2>(queue_.top());
            queue_.pop();
            Slot& slot = columns_[column];
            if (slot.owner == nothing) {
                return column;
            }
            if (!std::exchange(slot.is_final, true)) {
                bid_for_all(slot.owner, slot.distance - slot.cost - slot.price);
            }
        }
    }

    /// A distance, whether the column has an owner, and the column. A vacant one ends a tie at
    /// once.
    using Entry = std::tuple<double, bool, std::size_t>;

    const std::vector<std::vector<Offer>>& offers_;
    std::vector<std::size_t> taken_;
    std::vector<Slot> columns_;
    std::vector<std::size_t> reached_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

}  // namespace

std::vector<std::size_t> cheapest_assignment(const std::vector<std::vector<Offer>>& offers,
                                             std::size_t columns) {
    Assigner assigner(offers, columns);
    for (std::size_t row = 0; row < offers.size(); ++row) {
        assigner.add(row);
    }
    return assigner.taken();
}

}  // namespace pinion
