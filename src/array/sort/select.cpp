#include "array/sort/select.hpp"

#include <algorithm>
#include <limits>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/scan/accumulation.hpp"
#include "array/sort/key.hpp"
#include "array/sort/select.cl.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

constexpr cl_uint selected_digit_bits = 11;
constexpr std::int64_t selected_digits = std::int64_t{1} << selected_digit_bits;

// A span of a row outweighs its table of digits.
constexpr std::int64_t least_selected_span = 4 * selected_digits;
constexpr std::int64_t most_selected_ranks = 15;

}  // namespace

bool suits_selection(std::int64_t row_length, std::int64_t wanted) {
    return wanted > 0 && wanted <= most_selected_ranks && row_length >= wanted * selected_digits &&
           row_length <= std::numeric_limits<cl_int>::max();
}

Array select_ranks(Device& device, const Array& rows, const Array& ranks) {
    const Array elements = dense_on_device(rows, device);
    const std::int64_t length = rows.extent(1);
    const std::int64_t group = tile_group_size(device);
    const auto groups = static_cast<std::int64_t>(16 * device.info().compute_units);
    const std::int64_t span = std::clamp(round_up(divide_up(rows.size(), groups), selected_digits),
                                         std::min(least_selected_span, length), length);
    const std::int64_t spans = divide_up(length, span);

    Defines defines = group_scan_defines(Accumulation::sum, DType::uint32, group);
    add_key_defines(defines, rows.type());
    defines.add("DIGITS", selected_digits);

    const Array wanted = dense_on_device(ranks, device);
    Array result(rows.type(), ranks.shape());
    Array searches(DType::uint64, {ranks.size(), 2});
    clear_on_device(searches, device);
    for (auto shift = static_cast<cl_uint>(8 * size_of(rows.type())); shift > 0;) {
        const cl_uint bits = std::min(shift, selected_digit_bits);
        shift -= bits;
        const Array counts(DType::uint32, {ranks.size(), selected_digits});
        clear_on_device(counts, device);
        device.launch(device.kernel(select_cl, "count_candidates", defines),
                      group_range(ranks.size() * spans, group),
                      {counts.output(device), elements.input(device), searches.input(device),
                       static_cast<cl_uint>(ranks.extent(0)), static_cast<cl_uint>(rows.extent(0)),
                       static_cast<cl_uint>(length), static_cast<cl_uint>(span), shift, bits});
        const Array narrowed(DType::uint64, searches.shape());
        device.launch(device.kernel(select_cl, "choose_digit", defines),
                      group_range(ranks.size(), group),
                      {narrowed.output(device), result.output(device), searches.input(device),
                       counts.input(device), wanted.input(device),
                       static_cast<cl_uint>(rows.extent(0)), bits});
        searches = narrowed;
    }
    return result;
}

}  // namespace pinion
