#pragma once

#include "io/input_file.hpp"

namespace pinion {

/// Deflate makes no more than this of one byte.
inline constexpr std::size_t best_gzip_ratio = 1032;

inline bool is_gzip(std::string_view bytes) {
    return bytes.starts_with("\x1f\x8b");
}

/// The file itself, or if gzip has compressed it, a pipe of what it holds.
InputFile unpacked(InputFile file);

/// A pipe of what the rest of a file holds, which is deflate without gzip's header and checksum.
InputFile inflated(InputFile file);

/// Writes the pieces as one gzip file.
void write_gzip(AtomicFile& file, std::initializer_list<std::string_view> pieces);

}  // namespace pinion
