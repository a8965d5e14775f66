#pragma once

// Analogue low-pass filters without zeros, whose edge is at 1 radian a second.

#include <complex>
#include <cstdint>
#include <vector>

namespace pinion::signals {

using Root = std::complex<double>;

struct Prototype {
    /// Each stands for its conjugate too, unless it is real.
    std::vector<Root> poles;
    /// At a frequency of 0.
    double gain = 1;
};

/// What a Bessel filter has at its edge.
enum class BesselNorm : std::uint8_t {
    /// The asymptotes of a Butterworth filter.
    phase,
    /// A delay of 1.
    delay,
    /// Half the power.
    magnitude,
};

Prototype butterworth(std::int64_t order);
Prototype chebyshev(std::int64_t order, double ripple_in_decibels);
Prototype bessel(std::int64_t order, BesselNorm norm);

}  // namespace pinion::signals
