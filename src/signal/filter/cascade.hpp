#pragma once

#include "signal/samples.hpp"

namespace pinion::signals {

/// Recursive filters of one order that follow each other, each in transposed direct form II.
struct Cascade {
    std::int64_t order;
    /// For each section, b[0] to b[order] and then a[1] to a[order]; a[0] is 1.
    Numbers coefficients;

    /// From a row of b0 b1 b2 a0 a1 a2 for each section.
    static Cascade of_sections(const Array& sections);
    static Cascade of_ratio(const Array& numerator, const Array& denominator);

    std::int64_t sections() const { return std::ssize(coefficients) / (2 * order + 1); }
    std::int64_t states() const { return sections() * order; }

    const double* section(std::int64_t index) const {
        return coefficients.data() + index * (2 * order + 1);
    }

    /// The sections from `first` on.
    Cascade part(std::int64_t first, std::int64_t count) const {
        return {order, {section(first), section(first + count)}};
    }

    /// The state after an input that has always been 1.
    Numbers steady_state() const;

    /// Takes one sample through every section. If `Order` is not 0, it is the order.
    template <std::int64_t Order = 0, class T>
    T advance(T* state, T sample) const {
        const std::int64_t last = Order != 0 ? Order : order;
        const double* const end = coefficients.data() + coefficients.size();
        for (const double* b = section(0); b != end; b += 2 * last + 1, state += last) {
            const double* const a = b + last;
            const T result = sample * b[0] + state[0];
            for (std::int64_t k = 1; k < last; ++k) {
                state[k - 1] = sample * b[k] + state[k] + result * -a[k];
            }
            state[last - 1] = sample * b[last] + result * -a[last];
            sample = result;
        }
        return sample;
    }
};

/// Signals of shape outer x length x inner, with the state of the filter for each, which has shape
/// outer x inner x states and is float64 or complex128. An absent state is one of zeros going in,
/// and is not wanted coming out.
struct Stream {
    Array samples;
    std::optional<Array> state;
};

enum class Heading : std::uint8_t { forwards, backwards };

}  // namespace pinion::signals
