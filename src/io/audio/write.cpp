#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "base/bounds.hpp"
#include "base/file.hpp"
#include "base/system_files.hpp"
#include "io/audio/audio.hpp"
#include "io/audio/sndfile.hpp"
#include "io/extension.hpp"
#include "io/samples.hpp"

namespace pinion {
namespace audio {
namespace {

constexpr int most_flac_bits = 24;

/// A failure stays with the stream, where the commit finds it.
struct SoundOutput {
    std::FILE* stream;
    sf_count_t position = 0;
    sf_count_t size = 0;

    static SoundOutput& in(void* output) { return *static_cast<SoundOutput*>(output); }

    static sf_count_t length(void* output) { return in(output).size; }
    static sf_count_t tell(void* output) { return in(output).position; }

    static sf_count_t seek(sf_count_t offset, int whence, void* output) {
        SoundOutput& self = in(output);
        self.position = seek_target(offset, whence, self.position, self.size);
        return seek_file(self.stream, self.position) ? self.position : -1;
    }

    static sf_count_t write(const void* bytes, sf_count_t count, void* output) {
        SoundOutput& self = in(output);
        const auto done = static_cast<sf_count_t>(std::fwrite(bytes, 1, count, self.stream));
        self.position += done;
        self.size = std::max(self.size, self.position);
        return done;
    }
};

void check_recording(const Recording& recording, bool is_flac) {
    const Array& samples = recording.samples;
    const DType type = samples.type();
    if (kind_of(type) != Kind::real && type != DType::uint8 && type != DType::int8 &&
        type != DType::int16 && type != DType::int32) {
        throw Error({"VALUE", "TYPE"},
                    "can't tell the full scale of {} samples: convert them to int16 or int32, or "
                    "scale them to reals from -1 to 1",
                    name_of(type));
    }
    const std::int64_t most_channels = is_flac ? 8 : 1024;
    if (samples.rank() > 2 ||
        (samples.rank() == 2 && (samples.extent(1) < 1 || samples.extent(1) > most_channels))) {
        throw Error({"VALUE", "SHAPE"},
                    "can't write shape {}: must be a vector, or samples by 1 to {} channels",
                    describe(samples.shape()), most_channels);
    }
    if (is_flac && samples.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "a FLAC file needs at least one sample");
    }
    check_between("rate", recording.rate, 1, is_flac ? 655350 : INT32_MAX);
}

/// How samples are stored.
struct Encoding {
    bool is_flac;
    /// Absent for reals.
    std::optional<int> bits;
    bool may_round;

    static Encoding choose(bool is_flac, DType type, std::optional<std::int64_t> bits) {
        if (bits && (*bits % 8 != 0 || *bits < 8 || *bits > (is_flac ? most_flac_bits : 32))) {
            throw Error({"VALUE", "RANGE"}, "bad bits \"{}\": must be 8, 16, {}", *bits,
                        is_flac ? "or 24" : "24, or 32");
        }
        const int own = static_cast<int>(8 * size_of(type));
        if (bits || is_flac) {
            return {is_flac, bits.value_or(std::min(own, most_flac_bits)), bits || !is_exact(type)};
        }
        return {is_flac, is_exact(type) ? std::optional(own) : std::nullopt, false};
    }

    int format(const Array& samples) const {
        const std::size_t size = bits ? *bits / 8 : size_of(samples.type());
        const bool fits_wav = samples.size() * size < UINT32_MAX - (1 << 16);
        const int container = is_flac ? SF_FORMAT_FLAC : fits_wav ? SF_FORMAT_WAV : SF_FORMAT_RF64;
        if (!bits) {
            return container | (size == sizeof(float) ? SF_FORMAT_FLOAT : SF_FORMAT_DOUBLE);
        }
        const std::array integers{is_flac ? SF_FORMAT_PCM_S8 : SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16,
                                  SF_FORMAT_PCM_24, SF_FORMAT_PCM_32};
        return container | integers[size - 1];
    }

    /// Gives integers of 32 bits, whose top bits the library keeps. Its own scale for reals is one
    /// step short of that with which it reads them.
    std::vector<int> quantised(const std::vector<double>& samples, DType type) const {
        const double full =
            is_exact(type) ? std::ldexp(1, 8 * static_cast<int>(size_of(type)) - 1) : 1;
        const double centre = type == DType::uint8 ? full : 0;
        const double top = std::ldexp(1, *bits - 1);
        std::vector<int> levels;
        levels.reserve(samples.size());
        for (const double sample : samples) {
            const double level = (sample - centre) * (top / full);
            if (!(std::abs(level) <= top)) {
                throw Error({"VALUE", "RANGE"},
                            "a sample is {}, but {} bits hold only -1 to 1: scale or clip them",
                            sample, *bits);
            }
            if (!may_round && level != std::rint(level)) {
                throw Error({"VALUE", "RANGE"},
                            "FLAC holds {0} bits: give bits={0} to round to those", *bits);
            }
            levels.push_back(
                static_cast<int>(std::min(std::rint(level), top - 1) * (0x1p31 / top)));
        }
        return levels;
    }
};

/// Gives whether all were written.
bool write_samples(SNDFILE* sound, const Array& dense, int channels, const Encoding& encoding) {
    const std::int64_t step = std::int64_t{4096} * channels;
    std::vector<double> piece;
    for (std::int64_t at = 0; at < dense.size(); at += step) {
        const std::int64_t count = std::min(step, dense.size() - at);
        piece.resize(count);
        convert_samples(dense.type(), dense.host_bytes() + at * size_of(dense.type()),
                        DType::float64, piece.data(), piece.size());
        const sf_count_t written =
            encoding.bits ? PINION_FROM(sndfile, sf_write_int)(
                                sound, encoding.quantised(piece, dense.type()).data(), count)
                          : PINION_FROM(sndfile, sf_write_double)(sound, piece.data(), count);
        if (written != count) {
            return false;
        }
    }
    return true;
}

}  // namespace
}  // namespace audio

void write_audio(const std::string& path, const Recording& recording,
                 std::optional<std::int64_t> bits) {
    using namespace audio;
    const bool is_flac = extension_of(path) == ".flac";
    if (!is_flac && extension_of(path) != ".wav") {
        throw unknown_extension(path, {".wav", ".flac"});
    }
    check_recording(recording, is_flac);
    const Array dense = dense_on_host(recording.samples);
    const Encoding encoding = Encoding::choose(is_flac, dense.type(), bits);
    SF_INFO info{.samplerate = static_cast<int>(recording.rate),
                 .channels = static_cast<int>(dense.rank() == 2 ? dense.extent(1) : 1),
                 .format = encoding.format(dense)};

    AtomicFile file(path);
    SoundOutput output{file.stream()};
    SF_VIRTUAL_IO calls{SoundOutput::length, SoundOutput::seek, nullptr, SoundOutput::write,
                        SoundOutput::tell};
    Sound sound(PINION_FROM(sndfile, sf_open_virtual)(&calls, SFM_WRITE, &info, &output));
    if (sound) {
        // It holds the time of writing, so equal samples would make different files.
        PINION_FROM(sndfile, sf_command)(sound.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    }
    if (!sound || !write_samples(sound.get(), dense, info.channels, encoding)) {
        throw std::ferror(file.stream()) != 0
            ? file_error("write", path)
            : Error({"FILE", "FORMAT"}, "couldn't write \"{}\": {}", path,
                    PINION_FROM(sndfile, sf_strerror)(sound.get()));
    }
    sound.reset();
    file.commit();
}

}  // namespace pinion
