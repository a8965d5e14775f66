// Windows one above another share most of their cells. The network sorts what a run of windows has
// in common once, drops the keys that can no longer be the answer, and then halves the run.
// Sorted lists are joined by Batcher's odd-even merge, and what no result needs is left out.

#include "image/rank/network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

namespace pinion {
namespace {

// Cells of the tile, in rising order, with the row as the major axis.
using CellSet = std::vector<std::array<std::int64_t, 3>>;
// Values of the network, in the order of their keys.
using Sorted = std::vector<std::size_t>;

class Network {
public:
    explicit Network(std::vector<CellSet> windows) : windows_(std::move(windows)) {}

    // The value at `place` of each window.
    std::vector<std::size_t> select(std::size_t place) {
        std::vector<std::size_t> results;
        select(0, windows_.size(), {}, {}, place, results);
        return results;
    }

    std::size_t call(std::string_view function, std::size_t a, std::size_t b) {
        return value(fmt::format("{}(v{}, v{})", function, a, b), {a, b});
    }

    std::string statements(const std::vector<std::size_t>& results) const {
        std::vector<bool> is_needed(values_.size());
        for (const std::size_t result : results) {
            is_needed[result] = true;
        }
        for (std::size_t i = values_.size(); i-- > 0;) {
            for (const std::size_t operand : values_[i].operands) {
                is_needed[operand] = is_needed[operand] || is_needed[i];
            }
        }
        std::string text;
        for (std::size_t i = 0; i < values_.size(); ++i) {
            if (is_needed[i]) {
                text += fmt::format("    const Lanes v{} = {};\n", i, values_[i].expression);
            }
        }
        for (std::size_t row = 0; row < results.size(); ++row) {
            text += fmt::format("    results[{}] = v{};\n", row, results[row]);
        }
        return text;
    }

private:
    struct Value {
        std::string expression;
        std::vector<std::size_t> operands;
    };

    // Equal expressions are one value, which is how windows come to share their rows.
    std::size_t value(const std::string& expression, std::vector<std::size_t> operands) {
        const auto [found, is_new] = numbers_.try_emplace(expression, values_.size());
        if (is_new) {
            values_.push_back({expression, std::move(operands)});
        }
        return found->second;
    }

    static Sorted every_other(const Sorted& list, std::size_t first) {
        Sorted result;
        for (std::size_t i = first; i < list.size(); i += 2) {
            result.push_back(list[i]);
        }
        return result;
    }

    Sorted merge(const Sorted& a, const Sorted& b) {
        if (a.empty() || b.empty()) {
            return a.empty() ? b : a;
        }
        if (a.size() == 1 && b.size() == 1) {
            return {call("lesser", a[0], b[0]), call("greater", a[0], b[0])};
        }
        const Sorted even = merge(every_other(a, 0), every_other(b, 0));
        const Sorted odd = merge(every_other(a, 1), every_other(b, 1));
        Sorted result{even[0]};
        for (std::size_t i = 0; result.size() < a.size() + b.size(); ++i) {
            if (i < odd.size() && i + 1 < even.size()) {
                result.push_back(call("lesser", odd[i], even[i + 1]));
                result.push_back(call("greater", odd[i], even[i + 1]));
            } else {
                result.push_back(i < odd.size() ? odd[i] : even[i + 1]);
            }
        }
        return result;
    }

    Sorted sort(CellSet::const_iterator first, CellSet::const_iterator last) {
        if (first == last) {
            return {};
        }
        if (last - first == 1) {
            const auto [row, plane, column] = *first;
            return {value(fmt::format("tap(at + {} * plane + {} * pitch, {})", plane, row, column),
                          {})};
        }
        // Whole rows stay together, and then whole planes of a row, since others need them too.
        const auto& front = *first;
        const auto& back = *(last - 1);
        const std::size_t axis = front[0] != back[0] ? 0 : front[1] != back[1] ? 1 : 2;
        const auto middle = std::find_if(first, last, [&](const auto& cell) {
            return 2 * cell[axis] > front[axis] + back[axis];
        });
        const Sorted low = sort(first, middle);
        return merge(low, sort(middle, last));
    }

    // `candidates` are those of the cells `known` that may be the answer of any of the windows,
    // which is at `place` among them and the window's other cells.
    void select(std::size_t first, std::size_t count, const CellSet& known,
                const Sorted& candidates, std::size_t place, std::vector<std::size_t>& results) {
        CellSet common = windows_[first];
        for (std::size_t i = first + 1; i < first + count; ++i) {
            std::erase_if(common, [&](const auto& cell) {
                return !std::binary_search(windows_[i].begin(), windows_[i].end(), cell);
            });
        }
        CellSet added;
        std::set_difference(common.begin(), common.end(), known.begin(), known.end(),
                            std::back_inserter(added));
        const Sorted merged = merge(candidates, sort(added.begin(), added.end()));
        if (count == 1) {
            results.push_back(merged[place]);
            return;
        }
        const std::size_t unknown = windows_[first].size() - common.size();
        const std::size_t too_low = place > unknown ? place - unknown : 0;
        const Sorted kept(merged.data() + too_low,
                          merged.data() + std::min(place + 1, merged.size()));
        select(first, count / 2, common, kept, place - too_low, results);
        select(first + count / 2, count - count / 2, common, kept, place - too_low, results);
    }

    std::vector<CellSet> windows_;
    std::vector<Value> values_;
    std::map<std::string, std::size_t> numbers_;
};

}  // namespace

std::string selection_network(const std::vector<Cell>& cells, std::size_t place, std::int64_t rows,
                              bool finds_nan) {
    std::vector<CellSet> windows;
    for (std::int64_t row = 0; row < rows; ++row) {
        CellSet& window = windows.emplace_back();
        for (const Cell& cell : cells) {
            window.push_back({cell.row + row, cell.plane, cell.pixel});
        }
        std::sort(window.begin(), window.end());
    }
    Network network(std::move(windows));
    std::vector<std::size_t> results = network.select(place);
    if (finds_nan && place > 0) {
        const std::vector<std::size_t> least = network.select(0);
        for (std::size_t row = 0; row < results.size(); ++row) {
            results[row] = network.call("UNLESS_NAN", results[row], least[row]);
        }
    }
    return network.statements(results);
}

}  // namespace pinion
