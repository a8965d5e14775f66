#include "image/motion/shift.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <numbers>
#include <numeric>

#include "array/core/placement.hpp"
#include "array/fft/fft.hpp"
#include "array/linalg/product.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/create.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"
#include "image/motion/brightness.hpp"

namespace pinion {
namespace {

using Shift = std::vector<double>;

constexpr double pi = std::numbers::pi;

double sine_squared(double half_turns) {
    return std::pow(std::sin(pi * half_turns), 2);
}

template <class Element>
Array vector_by(std::int64_t count, const Element& element) {
    Array vector(DType::float32, {count});
    auto* const out = vector.writable_host_data<float>();
    for (std::int64_t i = 0; i < count; ++i) {
        out[i] = static_cast<float>(element(static_cast<double>(i)));
    }
    return vector;
}

// A position along an axis that wraps round, as the nearer of its two distances from 0.
double signed_position(std::int64_t position, std::int64_t extent) {
    return static_cast<double>(2 * position >= extent ? position - extent : position);
}

// Weights along an axis for the slopes that the other image has too. They fade out over an eighth
// at each end. The last place has no slope.
Array overlap_window(std::int64_t extent, double shift) {
    const double start = std::max(shift, 0.0) - 0.5;
    const double end = static_cast<double>(extent - 1) + std::min(shift, 0.0) - 0.5;
    return vector_by(extent, [&](double place) {
        const double depth = std::min(place - start, end - place);
        return depth <= 0 ? 0 : sine_squared(std::min(4 * depth / (end - start), 0.5));
    });
}

/// The slopes of an image. A window spreads far less of them to other frequencies than it would of
/// the samples, whose spectrum is steep. Two axes share a complex plane, and so a transform.
class Slopes {
public:
    explicit Slopes(const Array& image) {
        const auto rank = static_cast<std::int64_t>(image.rank());
        const auto slope = [&](std::int64_t axis) {
            const Array steps = axis < rank ? roll(image, {-1}, {axis}) - image : 0;
            return cast(replace_nan(steps, 0), DType::complex64);
        };
        for (std::int64_t axis = 0; axis < rank; axis += 2) {
            planes_.push_back(apply(op::make_complex, slope(axis), slope(axis + 1)));
        }
        evaluate(planes_);
    }

    const Shape& shape() const { return planes_.front().shape(); }
    std::size_t plane_count() const { return planes_.size(); }

    /// Of the part that the other image has too, if this one is `sign * shift` from it.
    Array spectrum(std::size_t plane, const Shift& shift, double sign) const {
        const Axes axes = all_axes(shift.size());
        Array window = 1;
        double weight = 1;
        for (std::size_t axis = 0; axis < shift.size(); ++axis) {
            const Array weights = overlap_window(shape()[axis], sign * shift[axis]);
            const auto* const first = weights.host_data<float>();
            weight *= std::accumulate(first, first + weights.size(), 0.0);
            window = window * along_axis(weights, axis, shape());
        }
        const Array& slopes = planes_[plane];
        const Array usual =
            reduce(Reduction::sum, slopes * window, axes) * (weight > 0 ? 1 / weight : 0);
        return fourier_transform((slopes - usual) * window, axes, Direction::forward);
    }

private:
    std::vector<Array> planes_;
};

// These spectra are far from overflowing, and `abs` takes a CPU ten times as long to be sure of it.
Array magnitude(const Array& spectrum) {
    return apply(op::sqrt, square(apply(op::real, spectrum)) + square(apply(op::imag, spectrum)));
}

// The transform of the correlation of two images, over what they share at about this shift.
Array cross_spectrum(const Slopes& image, const Slopes& reference, const Shift& shift) {
    const Shape& shape = image.shape();
    Array products = 0;
    for (std::size_t plane = 0; plane < image.plane_count(); ++plane) {
        products = products + image.spectrum(plane, shift, 1) *
                                  apply(op::conj, reference.spectrum(plane, shift, -1));
    }
    // The finest detail is the most aliased, which draws a shift to whole pixels.
    Array slope_gain = 1e-4;
    Array trust = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const auto extent = static_cast<double>(shape[axis]);
        const Array gains =
            vector_by(shape[axis], [&](double k) { return sine_squared(k / extent); });
        slope_gain = slope_gain + along_axis(gains, axis, shape);
        trust = trust * (1 - along_axis(gains, axis, shape));
    }
    // Strong frequencies keep only their phase, so that uneven lighting cannot outvote the detail.
    // Weak ones are mostly noise, and count by their power.
    const Array power = magnitude(products) / slope_gain;
    const Array knee = 3 * mean(power, all_axes(shape.size())) + 1e-30;
    Array weighted = products * (trust / (slope_gain * (power + knee)));
    evaluate(weighted);
    return weighted;
}

Dims place_of_greatest(const Array& values) {
    auto position = argmax(flat(apply(op::real, values)), {0}).item().as<std::int64_t>();
    Dims place = values.shape();
    for (std::size_t axis = place.size(); axis-- > 0;) {
        place[axis] = position % values.extent(axis);
        position /= values.extent(axis);
    }
    return place;
}

Shift best_whole_shift(const Array& spectrum) {
    const Dims place = place_of_greatest(
        fourier_transform(spectrum, all_axes(spectrum.rank()), Direction::inverse));
    Shift shift;
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
        shift.push_back(signed_position(place[axis], spectrum.extent(axis)));
    }
    return shift;
}

/// A closer look tries the shift itself first, so that it wins a tie, and ten steps each way.
constexpr std::int64_t closer_trials = 21;

// A row of the inverse Fourier transform for each trial.
Array waves_near(double shift, double step, std::int64_t extent) {
    Array waves(DType::complex64, {closer_trials, extent});
    auto* const wave = waves.writable_host_data<std::complex<float>>();
    for (std::int64_t i = 0; i < extent; ++i) {
        const double frequency = 2 * pi * signed_position(i, extent) / static_cast<double>(extent);
        const std::complex<double> turn = std::polar(1.0, frequency * step);
        std::complex<double> ahead = std::polar(1.0, frequency * shift);
        std::complex<double> behind = ahead;
        wave[i] = ahead;
        for (std::int64_t trial = 1; 2 * trial < closer_trials; ++trial) {
            wave[trial * extent + i] = ahead *= turn;
            wave[(closer_trials - trial) * extent + i] = behind *= std::conj(turn);
        }
    }
    return waves;
}

// Moves a shift to the best of those near it, and gives the correlation there. Each product turns
// the first axis, which then goes last.
double look_closer(const Array& spectrum, Shift& shift, double step) {
    Axes rotation = all_axes(shift.size());
    std::rotate(rotation.begin(), rotation.begin() + 1, rotation.end());
    Array values = spectrum;
    for (const double along : shift) {
        values =
            permute(matrix_product(waves_near(along, step, values.extent(0)), values), rotation);
    }
    values = to_host(apply(op::real, values));
    const Dims place = place_of_greatest(values);
    for (std::size_t axis = 0; axis < shift.size(); ++axis) {
        shift[axis] += step * signed_position(place[axis], closer_trials);
    }
    return reduce_all(Reduction::maximum, values).as<double>();
}

double climb_to_peak(const Array& spectrum, Shift& shift) {
    look_closer(spectrum, shift, 0.1);
    look_closer(spectrum, shift, 0.01);
    return look_closer(spectrum, shift, 0.001);
}

// Whether a correlation's peak is higher than the best that chance gives among so many shifts; or,
// for an image with too little detail for that, whether nearly all its frequencies agree.
bool is_match(const Array& spectrum, const Shift& shift, double peak) {
    // Narrower windows leave fewer frequencies independent.
    double overlap = 1;
    for (std::size_t axis = 0; axis < shift.size(); ++axis) {
        overlap *= 1 - std::abs(shift[axis]) / static_cast<double>(spectrum.extent(axis));
    }
    const Array weights = magnitude(spectrum);
    const Axes axes = all_axes(spectrum.rank());
    const std::array totals{reduce(Reduction::sum, weights, axes),
                            reduce(Reduction::sum, square(weights), axes)};
    evaluate(totals);
    const double by_chance = std::sqrt(2 * std::log(static_cast<double>(spectrum.size()))) + 1.5;
    return peak > by_chance * std::sqrt(totals[1].item().as<double>() / overlap) ||
           peak > 0.8 * totals[0].item().as<double>();
}

// Windows pull the answer towards their own shift, so they follow it until it stays.
std::optional<Shift> best_shift(const Slopes& moved, const Slopes& fixed) {
    constexpr int most_rounds = 40;
    constexpr double settled = 0.0055;
    Array spectrum = cross_spectrum(moved, fixed, Shift(moved.shape().size()));
    Shift shift = best_whole_shift(spectrum);
    climb_to_peak(spectrum, shift);
    for (int round = 0; round < most_rounds; ++round) {
        spectrum = cross_spectrum(moved, fixed, shift);
        const Shift before = shift;
        const double peak = climb_to_peak(spectrum, shift);
        if (std::equal(shift.begin(), shift.end(), before.begin(),
                       [](double a, double b) { return std::abs(a - b) < settled; })) {
            return is_match(spectrum, shift, peak) ? std::optional(shift) : std::nullopt;
        }
    }
    return std::nullopt;
}

/// An image to match, which keeps its slopes for the next match.
class Scene {
public:
    /// Without the axes of one pixel, along which nothing can move.
    static std::optional<Scene> of(const Array& image) {
        const std::optional<Array> brightness = brightness_to_match(image);
        return brightness ? std::optional(Scene(squeeze(*brightness))) : std::nullopt;
    }

    std::optional<Shift> shift_from(Scene& reference) {
        Array moved = brightness_;
        Array fixed = reference.brightness_;
        // What is left out depends on both images, so those slopes serve only once.
        return leave_out_fixed_pixels(moved, fixed) ? best_shift(Slopes(moved), Slopes(fixed))
                                                    : best_shift(slopes(), reference.slopes());
    }

private:
    explicit Scene(Array brightness) : brightness_(std::move(brightness)) {}

    const Slopes& slopes() { return slopes_ ? *slopes_ : slopes_.emplace(brightness_); }

    Array brightness_;
    std::optional<Slopes> slopes_;
};

// Adds the elements of a shift for an image of `shape`, to the thousandth of a pixel.
void append_shift(std::vector<double>& out, const std::optional<Shift>& shift, const Shape& shape) {
    std::size_t next = 0;
    for (const std::int64_t extent : shape) {
        if (!shift) {
            out.push_back(std::nan(""));
        } else {
            out.push_back(extent == 1 ? 0 : std::round((*shift)[next++] * 1000) / 1000 + 0.0);
        }
    }
}

}  // namespace

std::vector<double> whole_shift(const Array& image, const Array& reference) {
    return best_whole_shift(cross_spectrum(Slopes(image), Slopes(reference), Shift(image.rank())));
}

Array find_shift(const Array& image, const Array& reference) {
    check_image(image);
    check_image(reference);
    check_same_shape(image, reference, "reference");
    std::optional<Scene> moved = Scene::of(image);
    std::optional<Scene> fixed = Scene::of(reference.with_channels_of(image));
    std::vector<double> shift;
    append_shift(shift, moved && fixed ? moved->shift_from(*fixed) : std::nullopt,
                 spatial_shape(image));
    return vector_of(shift);
}

Array find_drift(const Array& movie, DriftAnchor anchor) {
    check_image(movie);
    if (spatial_rank(movie) < 2) {
        throw Error({"VALUE", "SHAPE"},
                    "a movie needs an axis of frames and at least one more, but has shape {}",
                    describe(movie.shape()));
    }
    Shape shape = spatial_shape(movie);
    shape.erase(0);
    std::vector<double> rows;
    std::optional<Scene> fixed;
    Shift fixed_at(without_ones(shape).size());
    for (std::int64_t frame = 0; frame < movie.extent(0); ++frame) {
        std::optional<Scene> moved = Scene::of(layer(movie, 0, frame));
        std::optional<Shift> shift;
        if (moved) {
            shift = fixed ? moved->shift_from(*fixed) : fixed_at;
        }
        if (shift) {
            std::transform(shift->begin(), shift->end(), fixed_at.begin(), shift->begin(),
                           std::plus());
            if (!fixed || anchor == DriftAnchor::previous) {
                fixed = std::move(moved);
                fixed_at = *shift;
            }
        }
        append_shift(rows, shift, shape);
    }
    return from_memory(rows.data(), DType::float64, {movie.extent(0), std::ssize(shape)});
}

}  // namespace pinion
