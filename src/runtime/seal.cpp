#include "runtime/seal.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace pinion {
namespace {

constexpr std::string_view seal_header = "PINIONB1";
constexpr std::string_view seal_magic = seal_header.substr(0, seal_header.size() - 1);

std::string trailer(std::string_view payload) {
    return fmt::format("{:016x}{}", payload.size(), digest(payload));
}

}  // namespace

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string seal(std::string_view payload) {
    return std::string(seal_header).append(payload).append(trailer(payload));
}

bool looks_sealed(std::string_view bytes) {
    return bytes.starts_with(seal_magic) || seal_magic.starts_with(bytes);
}

std::optional<std::string_view> unseal(std::string_view bytes) {
    const std::size_t wrapping = seal({}).size();
    if (bytes.size() < wrapping || !bytes.starts_with(seal_header)) {
        return std::nullopt;
    }
    const std::string_view payload = bytes.substr(seal_header.size(), bytes.size() - wrapping);
    if (!bytes.ends_with(trailer(payload))) {
        return std::nullopt;
    }
    return payload;
}

}  // namespace pinion
