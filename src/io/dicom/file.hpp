#pragma once

#include <memory>

#include "io/dicom/document.hpp"
#include "io/dicom/mosaic.hpp"
#include "io/input_file.hpp"
#include "io/item.hpp"
#include "io/samples.hpp"
#include "io/scan/numbers.hpp"
#include "io/slabs.hpp"

namespace pinion {

/// Null if the item lacks it.
const DicomAttribute* find_attribute(const DicomItem& item, std::string_view keyword);

/// One file's attributes and frames. It reads from `file`, which must outlive it.
class DicomFile {
public:
    explicit DicomFile(InputFile& file);

    /// False of a report, a plan or a directory.
    bool is_image() const;

    /// Empty if it is absent.
    std::string text(std::string_view keyword) const;

    /// A frame's own attribute in that functional group; or else the one that all frames share
    /// there, or that the file has outside any group.
    std::string frame_text(std::int64_t frame, std::string_view group,
                           std::string_view keyword) const;

    /// Whether the frame has that functional group to itself.
    bool has_own_group(std::int64_t frame, std::string_view group) const;

    /// All the attributes. A sequence is a dict of its items, by their positions.
    Members tags() const;

    /// The rest refuse a file whose pixels are not supported, or are too few.
    /// The tiles of a mosaic count as frames.
    const std::optional<Mosaic>& mosaic();
    std::int64_t frame_count();
    ArrayForm frame_form(std::int64_t frame);
    /// Dense on the host.
    Array read_frame(std::int64_t frame);

private:
    const DicomItem* group_in(std::string_view sequence, std::int64_t index,
                              std::string_view group) const;
    std::int64_t integer(std::string_view keyword, std::int64_t absent) const;
    const DicomFrameLayout& layout();
    DType stored_type();
    SampleScale rescaling(std::int64_t frame) const;
    const DicomItem* modality_table() const;
    Array read_picture(std::int64_t frame);
    Array read_stored(std::int64_t frame);
    void keep_stored_bits(const Array& samples) const;

    std::unique_ptr<DicomDocument> document_;
    std::optional<DicomFrameLayout> layout_;
    std::optional<Mosaic> mosaic_;
    std::optional<Array> mosaic_picture_;
};

}  // namespace pinion
