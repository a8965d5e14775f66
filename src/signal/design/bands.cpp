#include "signal/design/bands.hpp"

#include "base/error.hpp"

namespace pinion::signals {

Numbers relative_frequencies(Numbers frequencies, double rate) {
    const double nyquist = check_positive("fs", rate) / 2;
    double last = 0;
    for (double& frequency : frequencies) {
        if (!(frequency > 0 && frequency < nyquist)) {
            throw Error({"VALUE", "RANGE"},
                        "bad frequency \"{}\": must be above 0 and below {}, which is half of fs",
                        frequency, nyquist);
        }
        if (frequency <= last) {
            throw Error({"VALUE", "RANGE"}, "frequencies must rise, but {} follows {}", frequency,
                        last);
        }
        last = frequency;
        frequency /= nyquist;
    }
    return frequencies;
}

void check_edges(Band band, const Numbers& edges) {
    const bool has_two = band == Band::bandpass || band == Band::bandstop;
    if (edges.size() != (has_two ? 2 : 1)) {
        throw Error({"VALUE", "SHAPE"}, "a {} filter takes {}, but got {}",
                    has_two ? "bandpass or bandstop" : "lowpass or highpass",
                    has_two ? "two frequencies" : "one frequency", edges.size());
    }
}

}  // namespace pinion::signals
