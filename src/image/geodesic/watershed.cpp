#include "image/geodesic/watershed.hpp"

#include "array/core/placement.hpp"
#include "array/indexing/assign.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sort/search.hpp"
#include "array/sort/sort.hpp"
#include "image/checks.hpp"
#include "image/geodesic/lattice.hpp"
#include "image/geodesic/watershed.cl.hpp"
#include "image/image.hpp"
#include "image/plain_kernel.hpp"

namespace pinion {
namespace {

// A cell holds the complement of its cost: of the level above, and of the steps below. Seeds alone
// have taken no step, and 0 is a cell that no flood has reached.
constexpr std::int64_t no_steps = 0xffffffff;
constexpr std::int64_t sign_bit = 0x80000000;

Array bits_of(const Array& reals) {
    Device* const device = choose_device(reals);
    if (device == nullptr) {
        return from_memory(dense_on_host(reals).host_bytes(), DType::uint32, reals.shape());
    }
    Array bits(DType::uint32, reals.shape());
    device->copy(dense_on_device(reals, *device).buffer(*device), 0, bits.writable_buffer(*device),
                 0, bits.bytes());
    return bits;
}

// Searching in sorted order keeps each search in the cache of the last.
Array ranks_of(const Array& samples) {
    const Array order = argsort(samples, 0);
    const Array sorted = elements_at(samples, order);
    Array ranks = full(Scalar(DType::uint32), samples.shape());
    assign(ranks, {order}, cast(search_sorted(sorted, sorted, Side::left), DType::uint32));
    return ranks;
}

// A uint32 for each sample, in the order of the samples, with NaN highest.
Array levels_of(const Array& image) {
    const Array samples = image.with_channels(false);
    if (size_of(image.type()) == 8) {
        return reshape(ranks_of(flat(samples)), image.shape());
    }
    if (is_exact(image.type())) {
        return cast(samples, DType::uint32) + (is_signed(image.type()) ? sign_bit : 0);
    }
    // Adding 0 turns -0 into 0.
    const Array bits = bits_of(samples + 0.0);
    const Array levels = where(bits < sign_bit, bits + sign_bit, apply(op::bit_not, bits));
    return where(apply(op::is_nan, samples), no_steps, levels);
}

struct Kernels : PlainKernels {
#define kernel
#define global
#include "image/geodesic/watershed.cl"
#undef kernel
#undef global
};

// For each cell, the cell of its seed.
Array find_roots(const Array& state, const Array& links, Device* device) {
    constexpr std::int64_t generations = 16;
    const PlainProgram program(device, watershed_cl);
    const std::int64_t count = state.size();
    Array parents(DType::int32, {count});
    Array ancestors(DType::int32, {count});
    program.run("find_parents", &Kernels::find_parents, count, parents, state, links,
                links.extent(0));
    for (std::int64_t covered = 1; covered < count; covered *= generations) {
        program.run("find_ancestors", &Kernels::find_ancestors, count, ancestors, parents,
                    generations);
        std::swap(parents, ancestors);
    }
    return parents;
}

}  // namespace

Array watershed(const Array& image, const Array& markers, const std::optional<Array>& mask,
                std::int64_t connectivity) {
    check_image(image);
    check_same_shape(image, markers, "markers");
    check_same_shape(image, mask.value_or(image), "mask");
    check_integers(markers, "markers");
    if (markers.type() == DType::boolean) {
        throw Error({"VALUE", "TYPE"},
                    "expected labels as markers, but got a mask: write label(mask) for a basin "
                    "from each of its objects, or int32(mask) for one basin from all");
    }
    std::vector<Link> links = links_of(neighbourhood(image, connectivity));
    const Array labels = size_of(markers.type()) < 4 ? cast(markers, DType::int32) : markers;
    if (image.size() == 0) {
        return labels.with_channels_of(image);
    }

    const Array levels = levels_of(image);
    Device* const device = choose_device(
        image.size(), DType::uint64, {&levels, &labels, mask ? &*mask : &labels}, HostCost{200});
    const Lattice lattice(image, std::move(links), DType::uint64, device);
    const Scalar wall(0);
    const auto masked = [&](const Array& values) {
        return mask ? where(cast(*mask, DType::boolean), values, 0) : values;
    };
    const Array heights = cast(apply(op::bit_not, levels), DType::uint64) * (no_steps + 1);
    const Array ceiling = lattice.spread(masked(heights + (no_steps - 1)), wall);
    const Array seeds = lattice.spread(masked(labels), wall);
    const Array start = where(seeds != 0, ceiling + 1, 0);
    const Array state = lattice.flood(start, ceiling, Flow::fading);

    const Array roots = find_roots(state, lattice.link_table(), device);
    return gather(seeds, cast(lattice.interior(roots), DType::int64)).with_channels_of(image);
}

}  // namespace pinion
