#pragma once

// Recursive filters, by the bilinear transform. Frequencies are shares of half the sampling rate.

#include "signal/design/bands.hpp"
#include "signal/design/prototypes.hpp"

namespace pinion::signals {

/// Polynomials in the delay, from its power of 0.
struct Ratio {
    Numbers numerator;
    Numbers denominator;
};

struct Design {
    /// Of order 2, arranged as SciPy does: the sharpest comes last, and the first has the gain.
    std::vector<Ratio> sections;
    /// A point of the unit circle in the pass band, and the gain there.
    Root reference;
    double gain;
};

/// Refuses a filter that float64 coefficients cannot hold.
Design digital_filter(const Prototype& prototype, Band band, const Numbers& edges);
Design notch_filter(double frequency, double quality);

/// The sections multiplied out. Refuses a filter that this spoils.
Ratio single_ratio(const Design& design);

}  // namespace pinion::signals
