#pragma once

// What the fuzzer can run. A target takes any bytes, and aborts if Pinion mishandles them.

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>

namespace pinion::fuzz {

using Target = std::function<void(std::string_view bytes)>;

inline void require(bool condition, const char* failure) {
    if (!condition) {
        std::fprintf(stderr, "%s\n", failure);
        std::abort();
    }
}

void fuzz_cache(std::string_view bytes);

}  // namespace pinion::fuzz
