#pragma once

// Files that may be larger than memory, read and written in slabs along the first axis: the rows of
// an image of one page, or the pages of a stack. Beside the slab, each class holds at most one
// strip, tile or frame; but a pipe or a gzip file is held whole.

#include <memory>

#include "io/decoders.hpp"
#include "io/slabs.hpp"

namespace pinion {

struct SlabFile {
    std::string path;
    /// For HDF5, or the series of a folder. It defaults to the only one of an input.
    std::optional<std::string> dataset;
    /// For a TIFF or HDF5 output, by deflate.
    bool compresses = false;
    /// For an input that is a folder, the files in it.
    std::optional<Texts> folder_files;
    /// What an output is made from. A TIFF on the same grid takes its calibration.
    std::optional<ImageInfo> source;
};

class SlabReader {
public:
    /// The content tells the format. The file limit applies to one position of the first axis.
    explicit SlabReader(const SlabFile& place);

    const ArrayForm& form() const { return source_->form(); }

    /// Nothing unless the input is an image.
    std::optional<ImageInfo> info() const;

    /// Positions `first` to `first + count - 1`, dense on the host. Any order of calls will do.
    Array read(std::int64_t first, std::int64_t count);

private:
    std::string path_;
    std::optional<ImageInput> file_;
    std::unique_ptr<SlabSource> source_;
};

/// Without a commit, what was written is removed, and any older file stays as it was.
class SlabWriter {
public:
    /// Refuses what may not be written, and any name of another format, so that a long job fails
    /// at once.
    static void check_name(const SlabFile& place);

    /// The extension tells the format. `form` is that of the whole array.
    SlabWriter(const SlabFile& place, const ArrayForm& form);

    /// Appends a slab, from wherever it lies. A full disk is `PINION FILE ACCESS`.
    void write(const Array& slab);

    /// Gives the file its name. All the slabs must have been written.
    void commit();

private:
    ArrayForm form_;
    /// An HDF5 sink has its own.
    std::optional<AtomicFile> file_;
    std::unique_ptr<SlabSink> sink_;
    std::int64_t written_ = 0;
};

}  // namespace pinion
