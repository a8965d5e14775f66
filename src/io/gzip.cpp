#include "io/gzip.hpp"

#include <zlib.h>

#include <algorithm>

#include "base/scope_exit.hpp"

namespace pinion {
namespace {

constexpr int gzip_window = 16 + MAX_WBITS;
constexpr std::size_t gzip_block = 1 << 18;

class Inflater {
public:
    Inflater(InputFile packed, bool is_gzip)
        : packed_(std::move(packed)), input_(gzip_block), is_gzip_(is_gzip) {
        if (inflateInit2(&stream_, is_gzip ? gzip_window : -MAX_WBITS) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    /// Goes on until zlib needs more room, so that the last byte comes with its checksum checked.
    std::size_t read(Bytef* bytes, std::size_t count) {
        stream_.next_out = bytes;
        for (std::size_t left = count; !is_finished_; left = bytes + count - stream_.next_out) {
            const bool has_input = refill();
            stream_.avail_out = std::min(left, gzip_block);
            const int status = inflate(&stream_, Z_NO_FLUSH);
            if (status == Z_STREAM_END) {
                // A file may be several, end to end.
                is_finished_ = !is_gzip_ || !refill() || *stream_.next_in != 0x1f;
                inflateReset(&stream_);
            } else if (status == Z_BUF_ERROR && has_input) {
                break;
            } else if (status != Z_OK) {
                throw damaged_file(is_gzip_ ? "gzip file" : "deflated data",
                                   stream_.msg != nullptr ? stream_.msg : "it is cut short");
            }
        }
        return stream_.next_out - bytes;
    }

private:
    bool refill() {
        if (stream_.avail_in == 0) {
            stream_.next_in = input_.data();
            stream_.avail_in = packed_.read_some(input_.data(), input_.size());
        }
        return stream_.avail_in > 0;
    }

    InputFile packed_;
    std::vector<Bytef> input_;
    bool is_gzip_;
    z_stream stream_{};
    bool is_finished_ = false;
};

InputFile through_inflater(InputFile file, bool is_gzip) {
    const std::string path = file.path();
    const auto most = file.is_pipe() ? std::nullopt : std::optional(file.size() * best_gzip_ratio);
    const auto inflater = std::make_shared<Inflater>(std::move(file), is_gzip);
    const auto read = [inflater](void* bytes, std::size_t count) {
        return inflater->read(static_cast<Bytef*>(bytes), count);
    };
    return InputFile(read, path, most);
}

}  // namespace

InputFile unpacked(InputFile file) {
    return is_gzip(file.head()) ? through_inflater(std::move(file), true) : std::move(file);
}

InputFile inflated(InputFile file) {
    return through_inflater(std::move(file), false);
}

void write_gzip(AtomicFile& file, std::initializer_list<std::string_view> pieces) {
    z_stream stream{};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
    const ScopeExit end([&] { deflateEnd(&stream); });
    std::string output(gzip_block, 0);
    const auto send = [&](std::string_view bytes, int flush) {
        stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
        stream.avail_in = bytes.size();
        do {
            stream.next_out = reinterpret_cast<Bytef*>(output.data());
            stream.avail_out = output.size();
            deflate(&stream, flush);
            file.write({output.data(), output.size() - stream.avail_out});
        } while (stream.avail_out == 0);
    };
    for (const std::string_view piece : pieces) {
        for (std::size_t start = 0; start < piece.size(); start += gzip_block) {
            send(piece.substr(start, gzip_block), Z_NO_FLUSH);
        }
    }
    send({}, Z_FINISH);
}

}  // namespace pinion
