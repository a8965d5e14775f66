#pragma once

#include <algorithm>
#include <memory>

#include "io/scan/calibration.hpp"

namespace pinion {

/// The positions from `first` up to `end`.
struct Extent {
    std::int64_t first;
    std::int64_t end;

    std::int64_t size() const { return end - first; }

    /// The part that lies in the `length` positions from `start`.
    Extent within(std::int64_t start, std::int64_t length) const {
        return {std::max(first, start), std::min(end, start + length)};
    }
};

/// What a user may choose in a file.
struct ImageChoice {
    /// One page or frame, as they are stored; -1 is the last.
    std::optional<std::int64_t> page;
    /// One of several images, by its position, identifier or description.
    std::optional<std::string> series;
    /// The file of a pair's samples, if that was named and not its header.
    std::optional<std::string> samples_path;
};

/// One of the images in a file or a folder.
struct SeriesEntry {
    std::string id;
    std::string description;
    std::string modality;
    Texts files;
    /// What sets it apart, for a message.
    std::string remark;
};

/// The position of the one that is wanted, or else of the only one.
std::size_t choose_series(const std::vector<SeriesEntry>& entries,
                          const std::optional<std::string>& wanted);

/// An image of which any box can be read alone.
class ImageSource : public SlabSource {
public:
    const ImageInfo& info() const { return info_; }
    const ArrayForm& form() const final { return info_.form; }

    Array read(std::int64_t first, std::int64_t count) final;

    /// Dense on the host. The cutout must be exact.
    virtual Array read_box(const Cutout& box) = 0;

protected:
    ArrayForm form_of(const Cutout& box) const;

    ImageInfo info_{};
};

/// One that is stored as planes of rows and columns.
class PlaneSource : public ImageSource {
public:
    Array read_box(const Cutout& box) final;

protected:
    /// Fills dense memory with a part of a plane. Planes count in row-major order, over the axes
    /// before y, and then over the planes that share out the channels.
    virtual void read_plane(std::int64_t plane, Extent rows, Extent columns, std::byte* pixels) = 0;

    std::int64_t planes_of_channels_ = 1;

private:
    void gather_channels(std::int64_t place, Extent rows, Extent columns, Extent channels,
                         std::byte* pixels);
};

/// Copies a part of a dense host plane to dense memory, converted to `type`.
void copy_plane_part(const Array& plane, Extent rows, Extent columns, DType type,
                     std::byte* pixels);

}  // namespace pinion
