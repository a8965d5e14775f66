#include <algorithm>

#include "io/audio/audio.hpp"
#include "io/audio/sndfile.hpp"
#include "io/input_file.hpp"
#include "io/samples.hpp"

namespace pinion {
namespace audio {
namespace {

InputFile& input_in(void* file) {
    return *static_cast<InputFile*>(file);
}

sf_count_t input_size(void* file) {
    return static_cast<sf_count_t>(input_in(file).size());
}

sf_count_t input_position(void* file) {
    return static_cast<sf_count_t>(input_in(file).position());
}

sf_count_t seek_input(sf_count_t offset, int whence, void* file) {
    const sf_count_t target = seek_target(offset, whence, input_position(file), input_size(file));
    try {
        input_in(file).seek(std::min(target, input_size(file)));
        return target;
    } catch (const Error&) {
        return -1;
    }
}

sf_count_t read_input(void* bytes, sf_count_t count, void* file) {
    return static_cast<sf_count_t>(input_in(file).read_some(bytes, count));
}

/// Those of an encoding in which each sample has its own bytes; else 0.
int bytes_per_sample(int encoding) {
    switch (encoding) {
        case SF_FORMAT_PCM_U8:
        case SF_FORMAT_ULAW:
        case SF_FORMAT_ALAW:
            return 1;
        case SF_FORMAT_PCM_16:
            return 2;
        case SF_FORMAT_PCM_24:
            return 3;
        case SF_FORMAT_PCM_32:
        case SF_FORMAT_FLOAT:
            return 4;
        case SF_FORMAT_DOUBLE:
            return 8;
        default:
            return 0;
    }
}

class SoundSource final : public SlabSource {
public:
    SoundSource(InputFile& file, DType type) : file_(file) {
        const std::string_view magic = file.head().substr(0, 4);
        is_flac_ = magic == "fLaC" || magic.starts_with("ID3");
        if (!is_flac_ && magic != "RIFF" && magic != "RIFX" && magic != "RF64") {
            throw Error({"FILE", "FORMAT"}, "it is neither WAV nor FLAC");
        }
        file.allow_seeking();
        open();
        if (is_flac_ && (info_.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC) {
            throw Error({"FILE", "FORMAT"}, "it is neither WAV nor FLAC");
        }
        const int encoding = info_.format & SF_FORMAT_SUBMASK;
        if (is_exact(type) && (encoding == SF_FORMAT_FLOAT || encoding == SF_FORMAT_DOUBLE)) {
            throw Error({"VALUE", "TYPE"}, "it holds reals, which may pass the range of {}",
                        name_of(type));
        }
        if (!is_flac_) {
            check_wav_length(bytes_per_sample(encoding));
        }
        const std::int64_t frames = info_.frames == SF_COUNT_MAX ? count_frames() : info_.frames;
        form_ = {type, info_.channels == 1 ? Shape{frames} : Shape{frames, info_.channels}};
    }

    std::int64_t rate() const { return info_.samplerate; }
    const ArrayForm& form() const override { return form_; }

    Array read(std::int64_t first, std::int64_t count) override {
        Array samples = allocate(form_.slab(count));
        std::byte* const bytes = samples.writable_host_bytes();
        if (count > 0) {
            check(first == 0 ||
                  PINION_FROM(sndfile, sf_seek)(sound_.get(), first, SEEK_SET) == first);
            check(read_frames(form_.type, bytes, count) == count);
        }
        return samples;
    }

private:
    void open() {
        SF_VIRTUAL_IO calls{input_size, seek_input, read_input, nullptr, input_position};
        info_ = {};
        file_.seek(0);
        sound_.reset(PINION_FROM(sndfile, sf_open_virtual)(&calls, SFM_READ, &info_, &file_));
        check(sound_ != nullptr);
    }

    void check(bool has_succeeded) const {
        if (PINION_FROM(sndfile, sf_error)(sound_.get()) != SF_ERR_NO_ERROR) {
            throw damaged_file(is_flac_ ? "FLAC" : "WAV",
                               PINION_FROM(sndfile, sf_strerror)(sound_.get()));
        }
        if (!has_succeeded) {
            throw file_.read_error();
        }
    }

    // The library takes a file that is cut short for a shorter recording. A writer that can't seek
    // puts a length near 2^31 or 2^32 for one that it does not know.
    void check_wav_length(int sample_size) const {
        SF_CHUNK_INFO chunk{.id = "data", .id_size = 4};
        const SF_CHUNK_ITERATOR* data =
            PINION_FROM(sndfile, sf_get_chunk_iterator)(sound_.get(), &chunk);
        check(data != nullptr && PINION_FROM(sndfile, sf_get_chunk_size)(data, &chunk) == 0);
        constexpr std::uint64_t margin = 1 << 17;
        const bool is_unknown = (chunk.datalen + margin) % (1U << 31) <= margin;
        std::uint64_t bytes = is_unknown ? 0 : chunk.datalen;
        if (file_.head().starts_with("RF64")) {
            constexpr std::size_t place = 28;
            bytes = little_endian(reinterpret_cast<const std::uint8_t*>(&file_.head()[place]), 8);
        }
        check(sample_size > 0
                  ? std::cmp_less_equal(bytes / sample_size / info_.channels, info_.frames)
                  : bytes < file_.size());
        if (info_.frames == 0) {
            check_no_samples_follow();
        }
    }

    // A recorder that is stopped short leaves the length at 0. The library has left the file where
    // the samples start, and in a recording that is really empty only another chunk comes there.
    void check_no_samples_follow() const {
        const std::size_t left = file_.size() - file_.position();
        std::array<std::uint8_t, 8> head{};
        const std::span size = std::span(head).last<4>();
        const bool has_head = file_.read_some(head.data(), head.size()) == head.size();
        if (file_.head().starts_with("RIFX")) {
            std::ranges::reverse(size);
        }
        const auto is_printable = [](std::uint8_t byte) { return byte >= ' ' && byte <= '~'; };
        const bool is_chunk = has_head &&
                              std::ranges::all_of(std::span(head).first<4>(), is_printable) &&
                              little_endian(size.data(), size.size()) <= left - head.size();
        if (left > 0 && !is_chunk) {
            throw damaged_file("WAV", fmt::format("its header tells of no samples, but {} bytes "
                                                  "follow, which load_raw reads with offset={}",
                                                  left, file_.size() - left));
        }
    }

    // A FLAC file that went through a pipe does not tell.
    std::int64_t count_frames() {
        constexpr std::int64_t step = 1 << 14;
        std::vector<short> ignored(step * info_.channels);
        std::int64_t frames = 0;
        for (std::int64_t count = step; count == step; frames += count) {
            count = read_frames(DType::int16, ignored.data(), step);
            check(true);
        }
        open();
        return frames;
    }

    std::int64_t read_frames(DType type, void* samples, std::int64_t count) const {
        SNDFILE* const sound = sound_.get();
        switch (type) {
            case DType::int16:
                return PINION_FROM(sndfile, sf_readf_short)(sound, static_cast<short*>(samples),
                                                            count);
            case DType::int32:
                return PINION_FROM(sndfile, sf_readf_int)(sound, static_cast<int*>(samples), count);
            case DType::float32:
                return PINION_FROM(sndfile, sf_readf_float)(sound, static_cast<float*>(samples),
                                                            count);
            default:
                return PINION_FROM(sndfile, sf_readf_double)(sound, static_cast<double*>(samples),
                                                             count);
        }
    }

    InputFile& file_;
    bool is_flac_ = false;
    SF_INFO info_{};
    Sound sound_;
    ArrayForm form_{};
};

}  // namespace
}  // namespace audio

Recording read_audio(const std::string& path, DType type, const Cutout& cutout) {
    if (kind_of(type) != Kind::real && type != DType::int16 && type != DType::int32) {
        throw Error({"VALUE", "TYPE"}, "bad type \"{}\": must be int16, int32, float32, or float64",
                    name_of(type));
    }
    return decode_file(path, [&](InputFile& file) {
        audio::SoundSource source(file, type);
        return Recording{read_cutout(source, cutout), source.rate()};
    });
}

}  // namespace pinion
