#include "image/spectral/tile_spectra.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "array/core/placement.hpp"
#include "array/device/fast_float64.hpp"
#include "array/device/handwritten.hpp"
#include "array/fft/host.hpp"
#include "array/indexing/write.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "image/image.hpp"
#include "image/linear/tiles.hpp"
#include "image/spectral/tile_spectra.cl.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

// As tile_spectra.cl has them.
constexpr std::int64_t tile_side = 512;
constexpr std::int64_t bundle_lines = 4;
constexpr std::int64_t facts_of_pair = 3;

struct SpectralJob {
    cl_long first_pair;
    cl_long tiles;
    cl_int height, width, channels, border, window_height, window_width, down, across;
    cl_double value, total_weight, least_weight, weight_unit, tolerance;
    cl_long probe_count;

    std::int64_t pairs() const { return divide_up(tiles, 2); }
    std::int64_t result_rows() const { return tile_side + 1 - window_height; }
    std::int64_t result_columns() const { return tile_side + 1 - window_width; }
    KernelArg argument() const { return KernelArg::record(*this); }
};

constexpr std::int64_t most_window_side = 3 * tile_side / 4;
constexpr std::int64_t most_image_side = std::int64_t{1} << 29;
constexpr std::size_t most_probes = 32;

// Each point of a pair of tiles takes as long as this many terms of direct sums, and getting ready
// as long as a few pairs.
constexpr double terms_for_point = 600;
constexpr std::int64_t pairs_to_get_ready = 4;

// A CPU's driver takes seconds over these kernels. Work of under this many terms for each element
// of the host limit would seldom repay that.
constexpr double least_cpu_terms = 0x1p20;

/// The greatest power of 2 that divides a number which is not zero.
double lowest_bit(double number) {
    int exponent = 0;
    const auto digits = static_cast<std::uint64_t>(std::ldexp(std::frexp(number, &exponent), 53));
    return std::ldexp(1, exponent - 53 + std::countr_zero(digits));
}

double as_real(double number, const Pass& pass) {
    return pass.real == DType::float32 ? static_cast<float>(number) : number;
}

std::optional<SpectralJob> plan_job(const Array& image, const Stencil& stencil, const Pass& pass,
                                    Summation summation) {
    const std::size_t rank = stencil.shape.size();
    const std::int64_t rows = rank > 1 ? stencil.shape[rank - 2] : 1;
    const std::int64_t columns = stencil.shape.back();
    const Volumes volumes = Volumes::of(image);
    if (rows * columns != stencil.shape.product() || std::min(rows, columns) == 1 ||
        std::max(rows, columns) > most_window_side ||
        std::max({volumes.height, volumes.width, volumes.channels}) > most_image_side) {
        return std::nullopt;
    }

    SpectralJob job{.height = static_cast<cl_int>(volumes.height),
                    .width = static_cast<cl_int>(volumes.width),
                    .channels = static_cast<cl_int>(volumes.channels),
                    .border = pass.boundary.code(),
                    .window_height = static_cast<cl_int>(rows),
                    .window_width = static_cast<cl_int>(columns),
                    .value = as_real(pass.boundary.value, pass)};
    job.down = static_cast<cl_int>(divide_up(volumes.height, job.result_rows()));
    job.across = static_cast<cl_int>(divide_up(volumes.width, job.result_columns()));
    job.tiles = volumes.planes() * volumes.channels * job.down * job.across;

    constexpr double infinity = std::numeric_limits<double>::infinity();
    job.least_weight = job.weight_unit = infinity;
    double terms = 0;
    for (const double weight : stencil.weights) {
        const double magnitude = std::abs(as_real(weight, pass));
        job.total_weight += magnitude;
        if (magnitude != 0 && std::isfinite(magnitude)) {
            job.least_weight = std::min(job.least_weight, magnitude);
            job.weight_unit = std::min(job.weight_unit, lowest_bit(magnitude));
            terms += static_cast<double>(image.size());
        }
    }
    // The bound that this is held against is some hundred times the usual error.
    const double tolerance = pass.real == DType::float32 ? 0x1p-22 : 0x1p-38;
    job.tolerance = summation == Summation::fft ? infinity : tolerance;

    const auto points =
        static_cast<double>((job.pairs() + pairs_to_get_ready) * tile_side * tile_side);
    const bool is_quicker = points * terms_for_point < terms;
    const bool is_in_range = job.total_weight > 0x1p-200 && job.total_weight < 0x1p200 &&
                             job.tiles <= std::numeric_limits<cl_int>::max();
    const bool repays_build = !pass.device->is_cpu() ||
                              terms >= least_cpu_terms * static_cast<double>(settings().host_limit);
    const bool is_wanted = repays_build && (is_quicker || summation == Summation::fft);
    return is_in_range && is_wanted ? std::optional(job) : std::nullopt;
}

/// The row, column and magnitude of each of the largest weights.
Array largest_weights(const Stencil& stencil) {
    std::vector<std::size_t> cells(stencil.weights.size());
    std::iota(cells.begin(), cells.end(), 0);
    const auto magnitude = [&](std::size_t cell) { return std::abs(stencil.weights[cell]); };
    const auto count = static_cast<std::int64_t>(std::min(cells.size(), most_probes));
    std::partial_sort(cells.begin(), cells.begin() + count, cells.end(),
                      [&](std::size_t a, std::size_t b) { return magnitude(a) > magnitude(b); });
    Array probes(DType::float64, {count, 3});
    auto* entry = probes.writable_host_data<double>();
    for (const std::size_t cell : std::span(cells.begin(), cells.begin() + count)) {
        const auto [row, column] = std::div(static_cast<std::int64_t>(cell), stencil.shape.back());
        *entry++ = static_cast<double>(row);
        *entry++ = static_cast<double>(column);
        *entry++ = magnitude(cell);
    }
    return probes;
}

/// Fills `result`, but for the tiles at which the vector that it gives is not zero.
Array transform_tiles(const Array& result, const Array& image, const Stencil& stencil,
                      const Pass& pass, SpectralJob job) {
    Device& device = *pass.device;
    const std::int64_t group = tile_group_size(device);
    Defines defines = pass.defines(image, border_defines(false));
    defines.add("SIDE", tile_side).add("GROUP", group).add("V", group == 1 ? "double4" : "double");
    const auto launch = [&](std::string_view name, std::int64_t pairs, std::int64_t lines,
                            std::initializer_list<KernelArg> arguments) {
        device.launch(device.kernel(tile_spectra_cl, name, defines),
                      group_range(pairs * divide_up(lines, bundle_lines), group), arguments);
    };

    const Array roots = roots_of_unity(tile_side, DType::complex128, Direction::forward);
    const Array weights = pass.reals(stencil.weights);
    const Array probes = largest_weights(stencil);
    job.probe_count = probes.extent(0);
    const KernelArg none(cl_mem{});
    const Array window(DType::complex128, {tile_side, tile_side});
    launch("transform_rows", 1, tile_side,
           {window.output(device), none, none, weights.input(device), roots.input(device),
            job.argument()});
    launch("transform_columns", 1, tile_side, {window.output(device), roots.input(device)});

    const Array samples = dense_on_device(image, device);
    const Array facts(DType::uint32, {job.pairs(), facts_of_pair});
    Array doubts(DType::uint32, {job.tiles});
    clear_on_device(facts, device);
    clear_on_device(doubts, device);
    // A pair takes 4 MiB. A CPU's cache holds a few, and a GPU needs many to keep it busy.
    const std::int64_t step = device.is_cpu() ? 2 : 32;
    const Array spectra(DType::complex128, {std::min(step, job.pairs()), tile_side, tile_side});
    for (job.first_pair = 0; job.first_pair < job.pairs(); job.first_pair += step) {
        const std::int64_t pairs = std::min(step, job.pairs() - job.first_pair);
        launch("transform_rows", pairs, tile_side,
               {spectra.output(device), facts.output(device), samples.input(device), none,
                roots.input(device), job.argument()});
        launch("filter_columns", pairs, tile_side,
               {spectra.output(device), window.input(device), roots.input(device)});
        launch("restore_rows", pairs, job.result_rows(),
               {result.output(device), doubts.output(device), spectra.input(device),
                facts.input(device), samples.input(device), probes.input(device),
                roots.input(device), job.argument()});
    }
    return doubts;
}

/// Adds up each run of doubtful tiles directly, from a crop that has its halo.
void redo_directly(const Array& result, const Array& image, const Stencil& stencil, Pass pass,
                   const SpectralJob& job, std::span<const cl_uint> doubts) {
    const Shape shape{image.size() / job.height / job.width / job.channels, job.height, job.width,
                      job.channels};
    const Dims before{0, job.window_height / 2, job.window_width / 2, 0};
    const Array padded = pad(reshape(cast(image, pass.real), shape).with_channels(false), before,
                             before, pass.boundary.border, pass.boundary.value);
    evaluate(padded);
    const Array target = result.view(Layout::row_major(shape));
    const Stencil window{{job.window_height, job.window_width}, stencil.weights};
    for (std::int64_t tile = 0; tile < job.tiles; ++tile) {
        if (doubts[static_cast<std::size_t>(tile)] == 0) {
            continue;
        }
        const std::int64_t left = tile % job.across * job.result_columns();
        while ((tile + 1) % job.across != 0 && doubts[static_cast<std::size_t>(tile + 1)] != 0) {
            ++tile;
        }
        const std::int64_t right =
            std::min<std::int64_t>((tile % job.across + 1) * job.result_columns(), job.width);
        const std::int64_t top = tile / job.across % job.down * job.result_rows();
        const std::int64_t rows = std::min(job.result_rows(), job.height - top);
        const std::int64_t plane = tile / job.across / job.down;
        const auto crop = [&](const Array& all, std::int64_t more_rows, std::int64_t more_columns) {
            const Array one = layer(layer(all, 3, plane % job.channels), 0, plane / job.channels);
            return narrow(narrow(one, 0, top, rows + more_rows), 1, left,
                          right - left + more_columns);
        };
        const Array sums =
            correlate_directly(crop(padded, 2 * before[1], 2 * before[2]), window, pass);
        store(crop(target, 0, 0),
              narrow(narrow(sums, 0, before[1], rows), 1, before[2], right - left));
    }
}

}  // namespace

std::optional<Array> correlate_spectra(const Array& image, const Stencil& stencil, const Pass& pass,
                                       Summation summation) {
    const Device* device = pass.device;
    if (device == nullptr || !has_fast_float64(*device) ||
        (tile_group_size(*device) != 1 && tile_group_size(*device) != 256)) {
        return std::nullopt;
    }
    const std::optional<SpectralJob> job = plan_job(image, stencil, pass, summation);
    if (!job) {
        return std::nullopt;
    }
    const Array result = new_image_like(image, pass.result);
    const Array marks = transform_tiles(result, image, stencil, pass, *job);
    const std::span doubts(marks.host_data<cl_uint>(), static_cast<std::size_t>(job->tiles));
    const std::int64_t doubtful = std::count(doubts.begin(), doubts.end(), 1);
    // Small crops do not fill a device.
    if (doubtful > job->tiles / 3) {
        return correlate_directly(image, stencil, pass);
    }
    if (doubtful > 0) {
        redo_directly(result, image, stencil, pass, *job, doubts);
    }
    return result;
}

}  // namespace pinion
