#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "base/arithmetic.hpp"
#include "image/distance/column_search.cl.hpp"
#include "image/distance/nearest.hpp"
#include "image/distance/row_search.cl.hpp"
#include "image/label/bits.cl.hpp"
#include "image/label/schedule.hpp"

namespace pinion {
namespace {

// As the kernels' defines.
constexpr std::int64_t fan = 16;
constexpr std::int64_t block = 8;
constexpr std::int64_t radix = 8;

// Each of the coarsest samples may have to search its whole line.
constexpr std::int64_t most_coarsest_samples = 2 * radix;

KernelArg positions_of(const NearestSites& sites, Device& device) {
    return sites.positions ? sites.positions->output(device) : KernelArg(cl_mem{});
}

NearestSites search_rows(Device& device, const SiteSearch& search) {
    const PlaneSchedule schedule(device);
    Defines defines;
    defines.add("GROUP", schedule.group).add("FAN", fan);
    schedule.add_to(defines);
    const AxisPass& pass = search.passes[0];
    const Array mask = dense_on_device(search.mask, device);
    const auto size = static_cast<cl_int>(mask.size());
    const Range over_words = group_range(schedule.word_tiles(size), schedule.group);

    const Array words(DType::uint32, {divide_up(size, 32)});
    Array bounds(DType::int32, {words.size(), 2});
    device.launch(device.kernel(row_search_cl, "pack_sites", defines), over_words,
                  {words.output(device), bounds.output(device), mask.input(device), size,
                   in_every_bit(!search.site)});
    for (std::int64_t reach = 1; reach < divide_up(pass.length, 32); reach *= fan) {
        const Array wider(DType::int32, bounds.shape());
        device.launch(
            device.kernel(row_search_cl, "widen_bounds", defines), over_words,
            {wider.output(device), bounds.input(device), size, static_cast<cl_int>(reach)});
        bounds = wider;
    }

    NearestSites result = NearestSites::allocate(search);
    device.launch(
        device.kernel(row_search_cl, "search_rows", defines),
        group_range(schedule.vector_tiles(size), schedule.group),
        {result.distances.output(device), positions_of(result, device), words.input(device),
         bounds.input(device), size, static_cast<cl_int>(pass.length), pass.unit});
    return result;
}

NearestSites search_columns(Device& device, const SiteSearch& search, const AxisPass& pass,
                            const NearestSites& before) {
    const std::int64_t lanes = device.is_cpu() && pass.stride >= 16 ? 16 : 1;
    const std::int64_t span = device.is_cpu() ? 256 : 1;
    const std::int64_t group =
        device.is_cpu() ? 1 : static_cast<std::int64_t>(device.group_size(128));
    Defines defines;
    defines.add("BLOCK", block).add("RADIX", radix).add("LANES", lanes).add("SPAN", span);
    defines.add("POSITIONS", search.wants_positions ? 1 : 0).add(bits_cl);

    const std::int64_t slabs = search.mask.size() / (pass.length * pass.stride);
    const auto tasks = [&](std::int64_t step) {
        return static_cast<cl_int>(slabs * divide_up(pass.length, step) *
                                   divide_up(pass.stride, lanes));
    };
    const auto range = [&](std::int64_t step) {
        return group_range(divide_up(tasks(step), group * span), group);
    };
    const auto length = static_cast<cl_int>(pass.length);
    const auto stride = static_cast<cl_int>(pass.stride);

    const Array samples(DType::int32, {slabs, divide_up(pass.length, block), pass.stride});
    std::int64_t coarsest = block;
    while (coarsest * most_coarsest_samples < pass.length) {
        coarsest *= radix;
    }
    for (std::int64_t step = coarsest; step >= block; step /= radix) {
        device.launch(
            device.kernel(column_search_cl, "search_samples", defines), range(step),
            {samples.output(device), before.distances.input(device), tasks(step), length, stride,
             pass.rescale, static_cast<cl_int>(step), static_cast<cl_int>(step == coarsest)});
    }

    NearestSites result = NearestSites::allocate(search);
    device.launch(device.kernel(column_search_cl, "search_blocks", defines), range(block),
                  {result.distances.output(device), positions_of(result, device),
                   before.distances.input(device), positions_of(before, device),
                   samples.input(device), tasks(block), length, stride, pass.rescale, pass.unit});
    return result;
}

}  // namespace

NearestSites find_sites_on_device(Device& device, const SiteSearch& search) {
    NearestSites sites = search_rows(device, search);
    for (std::size_t pass = 1; pass < search.passes.size(); ++pass) {
        sites = search_columns(device, search, search.passes[pass], sites);
    }
    return sites;
}

}  // namespace pinion
