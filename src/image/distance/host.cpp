#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "image/distance/nearest.hpp"

namespace pinion {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

// Runs a pass over one line at a time, in place. `positions` may be null.
class LineSearch {
public:
    LineSearch(const AxisPass& pass, float* squares, std::int32_t* positions)
        : pass_(pass),
          squares_(squares),
          positions_(positions),
          squares_before_(static_cast<std::size_t>(pass.length)),
          positions_before_(positions != nullptr ? squares_before_.size() : 0) {}

    void run(std::int64_t start) {
        start_ = start;
        for (std::size_t k = 0; k < squares_before_.size(); ++k) {
            squares_before_[k] = squares_[index(k)] * pass_.rescale;
        }
        for (std::size_t k = 0; k < positions_before_.size(); ++k) {
            positions_before_[k] = positions_[index(k)];
        }
        search(0, squares_before_.size(), 0, squares_before_.size() - 1);
    }

private:
    std::int64_t index(std::size_t k) const {
        return start_ + static_cast<std::int64_t>(k) * pass_.stride;
    }

    // Settles the pixels from `first` up to `end`, whose answers lie from `low` to `high`.
    void search(std::size_t first, std::size_t end, std::size_t low, std::size_t high) {
        if (first == end) {
            return;
        }
        const std::size_t x = first + (end - first) / 2;
        std::size_t nearest = low;
        float least = infinity;
        for (std::size_t k = low; k <= high; ++k) {
            const auto step = static_cast<float>(static_cast<std::int64_t>(x - k));
            const float square = step * step + squares_before_[k];
            if (square < least) {
                least = square;
                nearest = k;
            }
        }
        squares_[index(x)] = pass_.unit > 0 ? std::sqrt(least) * pass_.unit : least;
        if (positions_ != nullptr) {
            positions_[index(x)] = positions_before_[nearest];
        }
        search(first, x, low, nearest);
        search(x + 1, end, nearest, high);
    }

    const AxisPass& pass_;
    float* squares_;
    std::int32_t* positions_;
    std::int64_t start_ = 0;
    std::vector<float> squares_before_;
    std::vector<std::int32_t> positions_before_;
};

}  // namespace

NearestSites find_sites_on_host(const SiteSearch& search) {
    const Array mask = dense_on_host(search.mask);
    const bool* const pixels = mask.host_data<bool>();
    const std::int64_t size = mask.size();
    NearestSites result = NearestSites::allocate(search);
    auto* const squares = result.distances.writable_host_data<float>();
    auto* const positions =
        result.positions ? result.positions->writable_host_data<std::int32_t>() : nullptr;
    for (std::int32_t i = 0; i < size; ++i) {
        squares[i] = pixels[i] == search.site ? 0 : infinity;
        if (positions != nullptr) {
            positions[i] = i;
        }
    }

    for (const AxisPass& pass : search.passes) {
        LineSearch line(pass, squares, positions);
        for (std::int64_t slab = 0; slab < size; slab += pass.length * pass.stride) {
            for (std::int64_t column = 0; column < pass.stride; ++column) {
                line.run(slab + column);
            }
        }
    }
    return result;
}

}  // namespace pinion
