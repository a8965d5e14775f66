#pragma once

// What passes between Pinion and the module of src/dicom/, which alone links DCMTK and OpenJPEG.
// The module throws std::domain_error for what it does not support, std::length_error for nesting
// that is too deep, and std::runtime_error for damage.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace pinion {

struct DicomAttribute;

/// A data set, or an item of a sequence. Private attributes and bulk data are left out.
using DicomItem = std::vector<DicomAttribute>;

struct DicomAttribute {
    /// As the standard names it, such as PixelSpacing.
    std::string keyword;
    /// UTF-8, with backslashes between values.
    std::string text;
    std::vector<DicomItem> items;
    /// The entries of a lookup table, lowest byte first.
    std::vector<std::uint8_t> table;
};

/// How one frame is laid out, once it is decompressed.
struct DicomFrameLayout {
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t samples;
    int bits_allocated;
    std::int64_t frames;
};

class DicomDocument {
public:
    enum class Pixels : std::uint8_t { none, integers, reals, compressed };

    virtual ~DicomDocument() = default;

    /// Compressed pixels come interleaved, and PlanarConfiguration says so.
    DicomItem attributes;
    /// The private header that Siemens gives an image, if it has one.
    std::string siemens_header;
    Pixels pixels = Pixels::none;
    /// Whether its class is one without an image, such as a report's.
    bool is_of_other_class = false;
    /// Of the pixels as they are stored.
    std::uint64_t pixel_bytes = 0;

    /// Copies uncompressed samples of that many bits, in the host's byte order.
    virtual void read_stored(std::uint64_t offset, std::span<std::byte> samples, int bits) = 0;

    /// Refuses a compressed frame that is absent, or can't fill that layout.
    virtual void check_frame(std::int64_t frame, const DicomFrameLayout& layout) = 0;

    /// Gives the photometric interpretation that the samples then have.
    virtual std::string decompress(std::int64_t frame, const DicomFrameLayout& layout,
                                   std::span<std::byte> samples) = 0;
};

/// A file's bytes, for as long as its document lives.
struct DicomBytes {
    std::uint64_t size;
    /// Gives how many it read.
    std::function<std::size_t(std::uint64_t offset, void* destination, std::size_t count)> read;
    /// What the bytes from an offset hold, which deflate has compressed.
    std::function<DicomBytes(std::uint64_t offset)> inflated;
};

}  // namespace pinion

/// The caller owns the result.
extern "C" pinion::DicomDocument* pinion_open_dicom(const pinion::DicomBytes& bytes);
