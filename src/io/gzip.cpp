#include "io/gzip.hpp"

#include <zlib.h>

#include <algorithm>

#include "base/scope_exit.hpp"
#include "io/input_file.hpp"

namespace pinion {

std::string gunzip(std::string_view packed) {
    constexpr int gzip_window = 16 + MAX_WBITS;
    constexpr std::size_t block = 1 << 18;
    z_stream stream{};
    int status = inflateInit2(&stream, gzip_window);
    const ScopeExit end([&] { inflateEnd(&stream); });
    std::string bytes;
    while (status == Z_OK) {
        const std::size_t start = bytes.size();
        const std::size_t offered = std::min(packed.size(), block);
        bytes.resize(start + block);
        stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
        stream.avail_in = offered;
        stream.next_out = reinterpret_cast<Bytef*>(&bytes[start]);
        stream.avail_out = block;
        status = inflate(&stream, Z_NO_FLUSH);
        packed.remove_prefix(offered - stream.avail_in);
        bytes.resize(bytes.size() - stream.avail_out);
        decoded_bytes(DType::uint8, {std::ssize(bytes)});
        // A file may be several, end to end.
        if (status == Z_STREAM_END && is_gzip(packed)) {
            status = inflateReset(&stream);
        }
    }
    if (status != Z_STREAM_END) {
        throw damaged_file("gzip file", stream.msg != nullptr ? stream.msg : "it is cut short");
    }
    return bytes;
}

}  // namespace pinion
