#include "io/archive/mat_elements.hpp"

#include <zlib.h>

#include <algorithm>

#include "base/scope_exit.hpp"
#include "io/archive/matio.hpp"
#include "io/samples.hpp"

namespace pinion::mat {

Elements::Elements(const std::string& path) : file_(path) {
    constexpr std::size_t header_size = 128;
    file_.seek(header_size);
    const bool is_big_endian = file_.head()[header_size - 1] == 'I';
    const auto read_word = [&] {
        std::array<std::uint8_t, 4> bytes{};
        file_.read(bytes.data(), bytes.size());
        if (is_big_endian) {
            std::ranges::reverse(bytes);
        }
        return little_endian(bytes.data(), bytes.size());
    };
    while (!file_.is_at_end()) {
        const bool is_compressed = read_word() == MAT_T_COMPRESSED;
        const std::size_t bytes = read_word();
        elements_.push_back({file_.position(), bytes, is_compressed});
        file_.seek(file_.position() + bytes);
    }
}

void Elements::verify(std::size_t index) {
    const Element& element = elements_.at(index);
    if (!element.is_compressed) {
        return;
    }
    z_stream stream{};
    int status = inflateInit(&stream);
    const ScopeExit end([&] { inflateEnd(&stream); });
    std::vector<Bytef> packed(1 << 16);
    std::vector<Bytef> unpacked(1 << 18);
    file_.seek(element.start);
    for (std::size_t left = element.bytes; status == Z_OK;) {
        if (stream.avail_in == 0) {
            stream.next_in = packed.data();
            stream.avail_in = std::min(left, packed.size());
            file_.read(packed.data(), stream.avail_in);
            left -= stream.avail_in;
        }
        stream.next_out = unpacked.data();
        stream.avail_out = unpacked.size();
        status = inflate(&stream, Z_NO_FLUSH);
    }
    if (status != Z_STREAM_END) {
        throw damaged_file(".mat", stream.msg != nullptr ? stream.msg : "its data is cut short");
    }
}

}  // namespace pinion::mat
