// The readers of the program cache, up to the point where a driver would get the binary.

#include <fstream>

#include "base/error.hpp"
#include "runtime/program_cache.hpp"
#include "runtime/settings.hpp"
#include "target.hpp"
#include "tcl/opencl/program/signature.hpp"

namespace pinion::fuzz {
namespace {

std::optional<std::string> load_entry(std::string_view bytes) {
    settings().cache_folder = ".";
    std::remove("entry");
    std::ofstream("entry", std::ios::binary) << bytes;
    return load_cached("entry");
}

void read_payload(std::string_view payload) {
    using tcl::opencl::Binary;
    std::string written;
    try {
        written = Binary::parse(payload).serialize();
    } catch (const Error&) {
        return;
    }
    require(Binary::parse(written).serialize() == written, "a binary changes when it is reread");
}

}  // namespace

// No mutation gets past a checksum, so the bytes serve both as an entry and as an entry's payload.
void fuzz_cache(std::string_view bytes) {
    const std::optional<std::string> payload = load_entry(bytes);
    require(!payload || seal(*payload) == bytes, "a damaged entry was loaded");
    require(load_entry(seal(bytes)) == bytes, "a sound entry was refused");
    read_payload(bytes);
}

}  // namespace pinion::fuzz
