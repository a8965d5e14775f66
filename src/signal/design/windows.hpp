#pragma once

#include <string>

#include "signal/samples.hpp"

namespace pinion::signals {

/// A kind of window, under SciPy's name.
struct Window {
    std::string name;
    /// Kaiser's beta, Tukey's alpha or the Gaussian's standard deviation.
    std::optional<double> parameter;
};

/// A symmetric window suits filters. A periodic one, which is one sample longer but lacks the last,
/// suits spectra.
enum class Symmetry : std::uint8_t { symmetric, periodic };

Numbers window_of(const Window& window, std::int64_t length, Symmetry symmetry);

}  // namespace pinion::signals
