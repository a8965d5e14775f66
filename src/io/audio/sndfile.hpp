#pragma once

#include <sndfile.h>

#include <cstdio>
#include <memory>

#include "base/optional_library.hpp"

namespace pinion::audio {

inline constexpr OptionalLibrary sndfile{"libsndfile", PINION_SNDFILE_FILE, PINION_SNDFILE_VERSION,
                                         "libsndfile1"};

struct Closer {
    void operator()(SNDFILE* sound) const { PINION_FROM(sndfile, sf_close)(sound); }
};
using Sound = std::unique_ptr<SNDFILE, Closer>;

/// The place in a stream that the library's arguments to a seek stand for.
inline sf_count_t seek_target(sf_count_t offset, int whence, sf_count_t position, sf_count_t size) {
    return offset + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position : size);
}

}  // namespace pinion::audio
