// The fits are made in Gram's polynomials, which are orthonormal on evenly spaced points. So there
// are no equations to solve, and a wide window costs no digits.

#include "signal/filter/savitzky_golay.hpp"

#include <cmath>
#include <numeric>

#include "array/linalg/product.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "signal/filter/convolution.hpp"

namespace pinion::signals {
namespace {

// Beyond this, their recurrence loses digits at the ends of a short window.
constexpr std::int64_t most_sliding_degree = 24;
constexpr std::int64_t most_sliding_window = std::int64_t{1} << 20;

// A derivative of each polynomial at a place in the window, which counts from 0.
Numbers gram_polynomials(const SlidingFit& fit, std::int64_t derivative, double place) {
    const auto window = static_cast<double>(fit.window);
    const double x = place - (window - 1) / 2;
    const auto link = [&](std::size_t degree) {
        const auto square = static_cast<double>(degree * degree);
        return std::sqrt(square * (window * window - square) / (16 * square - 4));
    };
    Numbers values(static_cast<std::size_t>(fit.degree) + 1);
    for (std::int64_t order = 0; order <= std::min(derivative, fit.degree + 1); ++order) {
        const Numbers lower = values;
        values[0] = order == 0 ? 1 / std::sqrt(window) : 0;
        for (std::size_t k = 1; k < values.size(); ++k) {
            const double raised =
                x * values[k - 1] + static_cast<double>(order) * lower[k - 1] / fit.step;
            values[k] = (raised - (k > 1 ? link(k - 1) * values[k - 2] : 0)) / link(k);
        }
    }
    return values;
}

// A row of those for each of `count` places.
Array gram_table(const SlidingFit& fit, std::int64_t derivative, std::int64_t first,
                 std::int64_t count) {
    Numbers table;
    for (std::int64_t place = first; place < first + count; ++place) {
        const Numbers row = gram_polynomials(fit, derivative, static_cast<double>(place));
        table.insert(table.end(), row.begin(), row.end());
    }
    return reshape(vector_of(table), {count, fit.degree + 1});
}

Array sliding_taps(const SlidingFit& fit) {
    const double middle = static_cast<double>(fit.window - 1) / 2;
    const Numbers wanted = gram_polynomials(fit, fit.derivative, middle);
    Numbers taps;
    for (std::int64_t place = fit.window; place-- > 0;) {
        const Numbers row = gram_polynomials(fit, 0, static_cast<double>(place));
        taps.push_back(std::inner_product(row.begin(), row.end(), wanted.begin(), 0.0));
    }
    return vector_of(taps);
}

// Half a window of results from `first` on, of the fit to the window that starts at `start`.
Array fitted_end(const Array& samples, const SlidingFit& fit, std::size_t axis, std::int64_t start,
                 std::int64_t first) {
    const Array window = widened(move_axis(narrow(samples, axis, start, fit.window), axis, 0));
    const Array amplitudes =
        matrix_product(swap_axes(gram_table(fit, 0, 0, fit.window), 0, 1), window);
    const Array fitted =
        matrix_product(gram_table(fit, fit.derivative, first, fit.window / 2), amplitudes);
    return cast(move_axis(fitted, 0, axis), samples.type());
}

}  // namespace

Array savitzky_golay(const Array& samples, const SlidingFit& fit, std::int64_t axis,
                     std::optional<Border> border, double value) {
    const std::size_t along = resolve_axis(axis, samples.rank());
    check_between<std::int64_t>("window_length", fit.window, 1, most_sliding_window);
    check_between<std::int64_t>("polyorder", fit.degree, 0,
                                std::min(fit.window - 1, most_sliding_degree));
    check_at_least("deriv", fit.derivative, 0);
    check_positive("size of delta", std::abs(fit.step));
    Array signal = inexact(samples);
    const std::int64_t length = signal.extent(along);
    const std::int64_t half = fit.window / 2;
    if (signal.size() == 0) {
        return signal;
    }
    if (border || half == 0) {
        const Array padded =
            with_margins(signal, along, half, half, border.value_or(Border::constant), value);
        return convolve_along(padded, sliding_taps(fit), along, 2 * half, length);
    }
    check_length("savgol_filter with this window_length", signal, along, fit.window);
    return joined({fitted_end(signal, fit, along, 0, 0),
                   convolve_along(signal, sliding_taps(fit), along, 2 * half, length - 2 * half),
                   fitted_end(signal, fit, along, length - fit.window, fit.window - half)},
                  along);
}

}  // namespace pinion::signals
