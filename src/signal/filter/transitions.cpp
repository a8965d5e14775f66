#include "signal/filter/transitions.hpp"

#include <bit>
#include <cmath>

#include "array/shape/create.hpp"

namespace pinion::signals {
namespace {

// Squaring a matrix with entries of this size uses up the extra digits.
constexpr double most_growth = 1e8;

/// A float64, and what rounding left out of it.
struct Twofold {
    double high = 0;
    double low = 0;
};

Twofold exact_sum(double a, double b) {
    const double sum = a + b;
    const double part = sum - a;
    return {sum, (a - (sum - part)) + (b - part)};
}

Twofold operator+(Twofold a, Twofold b) {
    const Twofold sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

Twofold operator*(Twofold a, Twofold b) {
    const double product = a.high * b.high;
    return {product, std::fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high)};
}

Twofold operator*(Twofold a, double b) {
    return a * Twofold{b};
}

class Transition {
public:
    /// Across no samples.
    explicit Transition(std::size_t states) : states_(states), entries_(states * states) {
        for (std::size_t i = 0; i < states; ++i) {
            entries_[i * states + i] = {1};
        }
    }

    /// Across `length` samples.
    Transition(const Cascade& cascade, std::uint64_t length)
        : Transition(static_cast<std::size_t>(cascade.states())) {
        Transition step(states_);
        for (std::size_t from = 0; from < states_; ++from) {
            cascade.advance(&step.entries_[from * states_], Twofold{});
        }
        for (std::uint64_t bit = std::bit_floor(length); bit != 0; bit /= 2) {
            *this = then(*this);
            if ((length & bit) != 0) {
                *this = then(step);
            }
        }
    }

    /// Row i has what state i adds to each later state.
    const std::vector<Twofold>& entries() const { return entries_; }

    Transition then(const Transition& next) const {
        Transition both(states_);
        both.entries_.assign(entries_.size(), {});
        for (std::size_t from = 0; from < states_; ++from) {
            for (std::size_t via = 0; via < states_; ++via) {
                const Twofold factor = entries_[from * states_ + via];
                for (std::size_t to = 0; factor.high != 0 && to < states_; ++to) {
                    Twofold& sum = both.entries_[from * states_ + to];
                    sum = sum + factor * next.entries_[via * states_ + to];
                }
            }
        }
        both.is_sound_ = is_sound_ && next.is_sound_ && both.is_moderate();
        return both;
    }

    bool is_sound() const { return is_sound_; }

private:
    // Only the diagonal tells of growth: the other entries depend on how the sections share the
    // gain.
    bool is_moderate() const {
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            const double size = std::abs(entries_[i].high);
            if (!std::isfinite(size) || (i % (states_ + 1) == 0 && size > most_growth)) {
                return false;
            }
        }
        return true;
    }

    std::size_t states_;
    std::vector<Twofold> entries_;
    bool is_sound_ = true;
};

}  // namespace

std::optional<Array> transition_table(const Cascade& cascade, std::int64_t length,
                                      std::int64_t levels) {
    const std::int64_t states = cascade.states();
    std::vector<Twofold> table;
    Transition stretch(cascade, static_cast<std::uint64_t>(length));
    for (std::int64_t level = 0; level < levels; ++level) {
        Transition several(static_cast<std::size_t>(states));
        for (std::int64_t count = 0; count < transition_fan; ++count) {
            if (!several.is_sound()) {
                return std::nullopt;
            }
            table.insert(table.end(), several.entries().begin(), several.entries().end());
            several = several.then(stretch);
        }
        stretch = several;
    }
    return from_memory(table.data(), DType::float64, {levels, transition_fan, states, states, 2});
}

}  // namespace pinion::signals
