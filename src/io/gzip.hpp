#pragma once

#include "io/input_file.hpp"

namespace pinion {

inline bool is_gzip(std::string_view bytes) {
    return bytes.starts_with("\x1f\x8b");
}

/// The file itself, or if gzip has compressed it, a pipe of what it holds.
InputFile unpacked(InputFile file);

/// Writes the pieces as one gzip file.
void write_gzip(AtomicFile& file, std::initializer_list<std::string_view> pieces);

}  // namespace pinion
