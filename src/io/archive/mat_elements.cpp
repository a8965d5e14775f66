#include "io/archive/mat_elements.hpp"

#include <zlib.h>

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/scope_exit.hpp"
#include "base/system.hpp"
#include "io/archive/matio.hpp"
#include "io/samples.hpp"

namespace pinion::mat {
namespace {

constexpr std::size_t tag_bytes = 8;

bool is_container(std::size_t matrix_class) {
    return matrix_class == MAT_C_CELL || matrix_class == MAT_C_STRUCT ||
           matrix_class == MAT_C_OBJECT;
}

}  // namespace

Elements::Elements(const std::string& path) : file_(path) {
    constexpr std::size_t header_size = 128;
    file_.seek(header_size);
    is_big_endian_ = file_.head()[header_size - 1] == 'I';
    while (!file_.is_at_end()) {
        const bool is_compressed = read_word() == MAT_T_COMPRESSED;
        const std::size_t bytes = read_word();
        elements_.push_back({file_.position(), bytes, is_compressed});
        file_.seek(file_.position() + bytes);
    }
}

std::size_t Elements::read_word() {
    std::array<std::uint8_t, 4> bytes{};
    file_.read(bytes.data(), bytes.size());
    if (is_big_endian_) {
        std::ranges::reverse(bytes);
    }
    return little_endian(bytes.data(), bytes.size());
}

void Elements::verify_sizes(std::size_t index) {
    const Element& element = elements_.at(index);
    if (element.is_compressed) {
        inflate_through(element, true);
    } else {
        verify_parts(element.start, element.bytes);
    }
}

void Elements::verify(std::size_t index) {
    if (const Element& element = elements_.at(index); element.is_compressed) {
        inflate_through(element, false);
    }
}

// A matrix is a run of tagged parts: its class, its extents, some names, and then its members.
void Elements::verify_parts(std::size_t start, std::size_t bytes) {
    constexpr std::size_t extents_tag = 2 * tag_bytes;
    if (bytes < extents_tag + tag_bytes) {
        return;
    }
    check_stack();
    file_.seek(start + tag_bytes);
    const std::size_t matrix_class = read_word() & 0xff;
    double found = 0;
    std::size_t last_name_bytes = 0;
    for (std::size_t part = start + extents_tag; part + tag_bytes <= start + bytes;) {
        file_.seek(part);
        const std::size_t type = read_word();
        // A part of up to four bytes lies inside its tag.
        const bool is_small = type > 0xffff;
        const std::size_t size = is_small ? type >> 16 : read_word();
        if (size > bytes) {
            throw damaged_file(".mat", "a part of a variable is larger than the whole");
        }
        if (type == MAT_T_MATRIX) {
            verify_parts(part + tag_bytes, std::min(size, start + bytes - part - tag_bytes));
            ++found;
        } else {
            last_name_bytes = size;
        }
        part += tag_bytes + (is_small ? 0 : round_up(size, tag_bytes));
    }
    const bool lacks_fields = matrix_class != MAT_C_CELL && last_name_bytes == 0;
    if (!is_container(matrix_class) || lacks_fields) {
        return;
    }
    file_.seek(start + extents_tag + 4);
    double claimed = 1;
    for (std::size_t rank = read_word() / 4; rank > 0; --rank) {
        claimed *= static_cast<double>(read_word());
    }
    if (found < claimed) {
        throw damaged_file(".mat", "a cell array or a struct has fewer members than its size says");
    }
}

void Elements::inflate_through(const Element& element, bool only_if_container) {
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
        const bool is_first = stream.total_out == 0;
        status = inflate(&stream, Z_NO_FLUSH);
        const std::size_t class_byte = 2 * tag_bytes + (is_big_endian_ ? 3 : 0);
        if (only_if_container && is_first && stream.total_out > class_byte &&
            !is_container(unpacked[class_byte])) {
            return;
        }
    }
    if (status != Z_STREAM_END) {
        throw damaged_file(".mat", stream.msg != nullptr ? stream.msg : "its data is cut short");
    }
}

}  // namespace pinion::mat
