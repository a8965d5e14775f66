#include "array/sparse/bands.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/parts.hpp"

namespace pinion {
namespace {

// Enough for a 3x3x3 stencil.
constexpr std::int64_t most_bands = 27;

// The diagonals on which some rows around the middle one have entries; none if those are too many.
std::set<std::int64_t> likely_offsets(const SparseMatrix& matrix) {
    const std::int64_t count = std::min<std::int64_t>(matrix.extent(0), 8192);
    const std::int64_t first = (matrix.extent(0) - count) / 2;
    const Array bounds = to_host(narrow(matrix.starts(), 0, first, count + 1));
    const auto* const starts = bounds.host_data<std::uint32_t>();
    const std::int64_t entries = starts[count] - starts[0];
    if (entries == 0 || entries > count * most_bands) {
        return {};
    }
    const Array sample = to_host(narrow(matrix.columns(), 0, starts[0], entries));
    const auto* column = sample.host_data<std::uint32_t>();
    std::set<std::int64_t> offsets;
    for (std::int64_t row = 0; row < count; ++row) {
        for (std::uint32_t entry = starts[row]; entry < starts[row + 1]; ++entry) {
            offsets.insert(*column++ - (first + row));
        }
        if (std::ssize(offsets) > most_bands) {
            return {};
        }
    }
    return offsets;
}

}  // namespace

std::vector<Band> find_bands(const SparseMatrix& matrix) {
    const std::int64_t n = matrix.extent(0);
    const std::set<std::int64_t> offsets = likely_offsets(matrix);
    // Zeros in the bands must not cost more to read than the indices would.
    const std::int64_t elements = std::ssize(offsets) * n;
    if (n != matrix.extent(1) || elements < matrix.entries() ||
        2 * elements > 3 * matrix.entries()) {
        return {};
    }
    std::vector<Band> bands;
    // Each band below the main one, from where its mirror image above would start.
    std::map<std::int64_t, Array> mirrored;
    std::int64_t entries = 0;
    for (const std::int64_t offset : offsets) {
        const Array found = entries_at(matrix, positions(n), positions(n) + offset);
        entries += count_nonzero(found, {0}).item().as<std::int64_t>();
        const auto twin = mirrored.find(offset);
        if (twin != mirrored.end() && !any_of(found != twin->second)) {
            bands.push_back({offset, twin->second});
            continue;
        }
        const std::int64_t margin = std::max<std::int64_t>(-offset, 0);
        const Array kept = to_device(pad(found, {0}, {margin}, Border::constant, 0));
        bands.push_back({offset, narrow(kept, 0, 0, n)});
        mirrored.emplace(-offset, narrow(kept, 0, margin, n));
    }
    return entries == matrix.entries() ? bands : std::vector<Band>();
}

Array multiply_bands(const std::vector<Band>& bands, const Array& vector) {
    Array sum = 0;
    for (const auto& [offset, values] : bands) {
        // What is not stored must not meet a NaN.
        sum = sum + values * where(values != 0, roll(vector, {-offset}, {0}), 0);
    }
    return sum;
}

}  // namespace pinion
