#pragma once

// WAV and FLAC files. Full scale is 1 for reals, and the range of its type for an integer.

#include "io/cutout.hpp"

namespace pinion {

struct Recording {
    /// Samples by channels, or a vector for one channel.
    Array samples;
    /// In hertz.
    std::int64_t rate;
};

/// `type` is int16, int32, float32 or float64.
Recording read_audio(const std::string& path, DType type, const Cutout& cutout);

/// The extension tells the format. Without `bits`, only reals that go to FLAC are rounded.
void write_audio(const std::string& path, const Recording& recording,
                 std::optional<std::int64_t> bits);

}  // namespace pinion
