#include "image/features/votes.hpp"

#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/compact.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "image/checks.hpp"
#include "image/features/hough.cl.hpp"
#include "image/geometry/interpolation.hpp"
#include "image/plain_kernel.hpp"

namespace pinion {
namespace {

struct VoteKernels : PlainKernels {
#define kernel
#define global
#define VOTE(place) (++*(place))
#include "image/features/hough.cl"
#undef VOTE
#undef kernel
#undef global
};

/// The most that the radii may add up to.
constexpr std::int64_t most_total_radius = std::int64_t{1} << 22;

void check_voters(const Array& mask, std::string_view what) {
    check_one_picture(mask, what);
    if (std::max(mask.extent(0), mask.extent(1)) > most_coordinate) {
        throw Error({"LIMIT", "SIZE"}, "an image of {} is over the limit of {} along an axis",
                    describe(mask.shape()), most_coordinate);
    }
}

// As float64 on the host.
Array finite_vector(const Array& numbers, std::string_view what) {
    Array vector = dense_on_host(cast(as_vector(numbers, what), DType::float64));
    if (vector.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "there are no {}", what);
    }
    if (any_of(!apply(op::is_finite, vector))) {
        throw Error({"VALUE", "RANGE"}, "the {} must be finite", what);
    }
    return vector;
}

// Runs a kernel of hough.cl, in which each pixel casts `ballots` votes over all the planes.
template <class Body, class... Arguments>
Array count_votes(const Array& mask, const Shape& shape, std::int64_t ballots,
                  std::string_view name, Body body, const Arguments&... arguments) {
    checked_size(shape);
    const Array places = find_nonzero(mask);
    const std::int64_t pixels = places.size();
    check_work_size({pixels, ballots});
    Array votes = full(Scalar(DType::uint32), shape);
    if (pixels == 0) {
        return votes;
    }
    make_writable(votes);
    const Array rows = cast(places / mask.extent(1), DType::int32);
    const Array columns = cast(places % mask.extent(1), DType::int32);
    evaluate(std::array{rows, columns});

    Device* const device = choose_device(pixels * ballots, DType::uint32, {&rows}, {2});
    // Atomics cost a CPU far more than the votes do, so there a work-item has a plane to itself.
    const bool shares_planes = device != nullptr && !device->is_cpu();
    const std::int64_t share = shares_planes ? 1 : pixels;
    const auto vote = shares_planes ? "atomic_inc(place)" : "++*(place)";
    const PlainProgram program(device, hough_cl, Defines().add("VOTE(place)", vote),
                               shares_planes ? 256 : 1);
    program.run(name, body, shape[0] * divide_up(pixels, share), votes, rows, columns, pixels,
                share, arguments...);
    return votes;
}

// Bresenham's circle. The pixels where its eighths meet come twice.
void add_ring(std::vector<std::int32_t>& steps, std::int32_t radius) {
    std::int32_t error = 3 - 2 * radius;
    for (std::int32_t along = 0, out = radius; along <= out; ++along) {
        for (const std::int32_t a : {along, -along}) {
            steps.insert(steps.end(), {a, out, a, -out, out, a, -out, a});
        }
        if (error < 0) {
            error += 4 * along + 6;
        } else {
            error += 4 * (along - out) + 10;
            --out;
        }
    }
}

}  // namespace

Array line_votes(const Array& mask, const Array& angles) {
    check_voters(mask, "a Hough transform");
    const Array turns = finite_vector(angles, "angles");
    std::vector<std::int64_t> normals;
    for (const double angle : std::span(turns.host_data<double>(), turns.size())) {
        normals.push_back(static_cast<std::int64_t>(std::sin(angle) * 0x1p32));
        normals.push_back(static_cast<std::int64_t>(std::cos(angle) * 0x1p32));
    }
    const auto reach =
        static_cast<std::int64_t>(std::ceil(std::hypot(mask.extent(0), mask.extent(1))));
    const Array votes =
        count_votes(mask, {turns.size(), 2 * reach + 1}, turns.size(), "vote_for_lines",
                    &VoteKernels::vote_for_lines, vector_of(normals), reach);
    return swap_axes(votes, 0, 1);
}

Array circle_votes(const Array& mask, const Array& radii) {
    check_voters(mask, "a Hough transform");
    const Array sizes = finite_vector(radii, "radii");
    if (any_of(sizes < 1 || sizes != apply(op::floor, sizes))) {
        throw Error({"VALUE", "RANGE"}, "the radii must be whole numbers of pixels, from 1");
    }
    if (reduce_all(Reduction::sum, sizes).as<double>() > most_total_radius) {
        throw Error({"LIMIT", "SIZE"}, "the radii add up to over the limit of {}",
                    most_total_radius);
    }
    std::vector<std::int32_t> steps;
    std::vector<std::int32_t> starts{0};
    for (const double radius : std::span(sizes.host_data<double>(), sizes.size())) {
        add_ring(steps, static_cast<std::int32_t>(radius));
        starts.push_back(static_cast<std::int32_t>(steps.size() / 2));
    }
    const Shape shape{sizes.size(), mask.extent(0), mask.extent(1)};
    const Array bounds = vector_of(starts);
    const Array votes =
        count_votes(mask, shape, starts.back(), "vote_for_circles", &VoteKernels::vote_for_circles,
                    vector_of(steps), bounds, shape[1], shape[2]);
    const Array lengths = cast(difference(bounds, 1, 0), DType::float32);
    return cast(votes, DType::float32) / along_axis(lengths, 0, shape);
}

}  // namespace pinion
