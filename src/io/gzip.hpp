#pragma once

#include <string>
#include <string_view>

namespace pinion {

inline bool is_gzip(std::string_view bytes) {
    return bytes.starts_with("\x1f\x8b");
}

/// What the bytes of a gzip file hold, which must be within the file limit.
std::string gunzip(std::string_view packed);

}  // namespace pinion
