#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/fft/fft.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"
#include "image/linear/factors.hpp"
#include "image/linear/tiles.hpp"
#include "image/samples.hpp"
#include "image/spectral/tile_spectra.hpp"

namespace pinion {
namespace {

// Near this size, the tuned kernels and a Fourier transform of the whole image take the same time.
constexpr std::int64_t most_direct_cells = 4096;
// Up to this size, a window takes little longer than its separable parts.
constexpr std::int64_t most_unsplit_cells = 81;

Stencil stencil_of(const Array& weights) {
    check_window_cells(weights.shape());
    const Array cells = dense_on_host(weights);
    Stencil stencil{weights.shape(), Taps(static_cast<std::size_t>(weights.size()))};
    const std::byte* cell = cells.host_bytes();
    for (double& weight : stencil.weights) {
        weight = Scalar(cells.type(), cell).as<double>();
        cell += size_of(cells.type());
    }
    return stencil;
}

void put_zeros_in_front(Stencil& stencil, std::size_t axis) {
    const Lines lines = Lines::along(stencil.shape, axis);
    Taps weights;
    for (std::int64_t outer = 0; outer < lines.outer; ++outer) {
        const auto first = stencil.weights.begin() + outer * lines.length * lines.inner;
        weights.insert(weights.end(), static_cast<std::size_t>(lines.inner), 0);
        weights.insert(weights.end(), first, first + lines.length * lines.inner);
    }
    stencil.weights = std::move(weights);
    ++stencil.shape[axis];
}

// The least length from `least` on that has no prime factor above 5.
std::int64_t fast_fourier_length(std::int64_t least) {
    std::int64_t best = 2 * least;
    for (std::int64_t fives = 1; fives < best; fives *= 5) {
        for (std::int64_t odd = fives; odd < best; odd *= 3) {
            std::int64_t length = odd;
            while (length < least) {
                length *= 2;
            }
            best = std::min(best, length);
        }
    }
    return best;
}

// The transform along `axes` of the array, with zeros after it up to the extents of `shape`.
Array spectrum(const Array& array, const Shape& shape, const Axes& axes) {
    const Dims none = Dims::filled(array.rank(), 0);
    Dims zeros = none;
    for (const std::int64_t axis : axes) {
        const auto along = static_cast<std::size_t>(axis);
        zeros[along] = shape[along] - array.extent(along);
    }
    return fourier_transform(pad(array, none, zeros, Border::constant, 0), axes,
                             Direction::forward);
}

// Gives the positions at which the window lies within the image, which has a real type.
Array correlate_by_fft(const Array& image, const Array& weights) {
    Shape shape = image.shape();
    Axes axes;
    double scale = 1;
    for (std::size_t axis = 0; axis < weights.rank(); ++axis) {
        if (weights.extent(axis) > 1) {
            axes.push_back(static_cast<std::int64_t>(axis));
            shape[axis] = fast_fourier_length(shape[axis]);
            scale /= static_cast<double>(shape[axis]);
        }
    }
    const Array scaled = cast(weights, image.type()) * scale;
    const Array window = image.has_channels() ? insert_axis(scaled, scaled.rank()) : scaled;
    const Array product = spectrum(image, shape, axes) *
                          stretch(apply(op::conj, spectrum(window, shape, axes)), shape);
    Array sums = fourier_transform(product, axes, Direction::inverse);
    for (std::size_t axis = 0; axis < weights.rank(); ++axis) {
        sums = narrow(sums, axis, 0, image.extent(axis) - weights.extent(axis) + 1);
    }
    return apply(op::real, sums).with_channels_of(image);
}

bool is_all_finite(const Array& image) {
    return is_exact(image.type()) || !any_of(!apply(op::is_finite, image));
}

std::optional<Array> correlate_if_separable(const Array& image, const Stencil& stencil,
                                            const Pass& pass) {
    const std::int64_t cells = stencil.shape.product();
    const std::int64_t longest = *std::max_element(stencil.shape.begin(), stencil.shape.end());
    const bool may_split =
        cells > most_unsplit_cells && longest < cells && longest <= most_direct_cells;
    const auto factors = may_split ? separable_factors(stencil, pass.real) : std::nullopt;
    return factors ? std::optional(correlate_separable(image, *factors, pass.boundary, pass.result))
                   : std::nullopt;
}

// `centre` is the cell of the weights that lies on each pixel of the result.
Array correlate_about(const Array& image, const Array& weights, const Dims& centre,
                      Boundary boundary, DType type, Coverage coverage, Summation summation) {
    const std::size_t rank = weights.rank();
    Shape shape = image.shape();
    Dims after = centre;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        after[axis] = weights.extent(axis) - 1 - centre[axis];
        if (coverage == Coverage::valid) {
            shape[axis] = std::max<std::int64_t>(shape[axis] - weights.extent(axis) + 1, 0);
        }
    }
    if (shape.product() == 0) {
        return black_image_like(image, type, shape);
    }

    Stencil stencil = stencil_of(weights);
    for (std::size_t axis = 0; axis < rank; ++axis) {
        // This brings the centre to where the kernels have it, and adds no term.
        if (after[axis] > centre[axis]) {
            put_zeros_in_front(stencil, axis);
        }
    }
    const Pass pass = Pass::of(image, boundary, type, weights.size());
    const bool wants_fft = summation == Summation::fft || (summation == Summation::automatic &&
                                                           weights.size() > most_direct_cells);
    std::optional<Array> sums;
    if (summation == Summation::automatic) {
        sums = correlate_if_separable(image, stencil, pass);
    }
    if (!sums && summation != Summation::direct) {
        sums = correlate_spectra(image, stencil, pass, wants_fft ? Summation::fft : summation);
    }
    // A transform of the whole image would spread one NaN or infinity over all the result.
    if (!sums && wants_fft && is_all_finite(image) && std::isfinite(boundary.value)) {
        Array samples = cast(image, computing_type(image, type));
        if (coverage == Coverage::same) {
            samples = pad(samples, centre, after, boundary.border, boundary.value);
        }
        return round_to(correlate_by_fft(samples, weights), type);
    }

    if (!sums) {
        sums = correlate_directly(image, stencil, pass);
    }
    for (std::size_t axis = 0; coverage == Coverage::valid && axis < rank; ++axis) {
        sums = narrow(*sums, axis, centre[axis], shape[axis]);
    }
    return round_to(*sums, type);
}

// A window along the last three spatial axes at most.
std::optional<Array> correlate_volumes(const Array& image, const Stencil& stencil,
                                       const Pass& pass) {
    Shape extents{1, 1, 1};
    for (const std::int64_t extent : stencil.shape) {
        if (extents[0] != 1) {
            return std::nullopt;
        }
        extents = {extents[1], extents[2], extent};
    }
    const TileFilter filter{{}, {extents, stencil.weights}};
    Volumes volumes = Volumes::of(image);
    if (auto result = correlate_tiles(image, volumes, filter, pass)) {
        return result;
    }
    if (pass.device == nullptr || volumes.channels == 1) {
        return std::nullopt;
    }
    // The halo of all channels together may be too long for a tile, where that of one is not.
    volumes.count *= std::exchange(volumes.channels, 1);
    const auto planar = correlate_tiles(channels_first(image), volumes, filter, pass);
    return planar ? std::optional(channels_last(*planar).with_channels_of(image)) : planar;
}

}  // namespace

Array weights_along(const Array& weights, const Array& image, std::optional<std::int64_t> axis) {
    check_image(image);
    const std::size_t rank = spatial_rank(image);
    if (is_complex(weights.type())) {
        throw Error({"VALUE", "TYPE"}, "weights cannot be {}", name_of(weights.type()));
    }
    if (weights.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "a window needs at least one weight");
    }
    if (weights.rank() > rank) {
        throw Error({"VALUE", "SHAPE"}, "weights of {} have more axes than the image's {}",
                    describe(weights.shape()), describe(spatial_shape(image)));
    }
    if (axis && weights.rank() > 1) {
        throw Error({"VALUE", "SHAPE"}, "axis= is for a vector of weights, but these are {}",
                    describe(weights.shape()));
    }
    if (!axis && weights.rank() == 1 && weights.size() > 1 && rank > 1) {
        throw Error({"VALUE", "AXIS"},
                    "a vector of weights could lie along any axis of {}: give axis=0 to go down "
                    "the columns, or axis=-1 to go along the rows",
                    describe(spatial_shape(image)));
    }
    Array aligned = weights.with_channels(false);
    while (aligned.rank() < rank) {
        aligned = insert_axis(aligned, 0);
    }
    return axis ? swap_axes(aligned, resolve_axis(*axis, rank), rank - 1) : aligned;
}

DType correlation_type(const Array& image, const Array& weights) {
    const DType usual = averaged_type(image.type());
    if (!is_exact(usual)) {
        return usual;
    }
    // Weights that were divided by their sum may add up to a little more than 1.
    constexpr double most_total = 1 + 1e-5;
    const Array cells = dense_on_host(cast(dense_on_host(weights), DType::float64));
    const auto* const first = cells.host_data<double>();
    const auto* const last = first + cells.size();
    const bool is_mean =
        *std::min_element(first, last) >= 0 && std::accumulate(first, last, 0.0) <= most_total;
    return is_mean ? usual : working_type(usual);
}

Array correlate_directly(const Array& image, const Stencil& stencil, const Pass& pass) {
    for (std::size_t axis = stencil.shape.size(); axis-- > 0;) {
        if (stencil.shape[axis] == stencil.shape.product()) {
            return correlate_along(image, axis, stencil.weights, pass);
        }
    }
    const std::optional<Array> result = correlate_volumes(image, stencil, pass);
    return result ? *result : correlate_generally(image, stencil, pass);
}

Array correlate(const Array& image, const Array& weights, Boundary boundary, DType type,
                Coverage coverage, Summation summation) {
    const Array window = weights_along(weights, image, {});
    Dims centre = window.shape();
    for (std::int64_t& position : centre) {
        position /= 2;
    }
    return correlate_about(image, window, centre, boundary, type, coverage, summation);
}

Array convolve(const Array& image, const Array& weights, Boundary boundary, DType type,
               Coverage coverage, Summation summation) {
    const Array window = weights_along(weights, image, {});
    Dims centre = window.shape();
    for (std::int64_t& position : centre) {
        position = (position - 1) / 2;
    }
    return correlate_about(image, flip(window, all_axes(window.rank())), centre, boundary, type,
                           coverage, summation);
}

}  // namespace pinion
