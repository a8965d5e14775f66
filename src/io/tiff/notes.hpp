#pragma once

// TIFF has only a run of pages. Three kinds of notes in its description say what they are: those of
// ImageJ, OME's XML, and the shape that Python's tifffile writes.

#include <map>

#include "io/samples.hpp"
#include "io/scan/image_source.hpp"

namespace pinion {

/// An axis along which pages follow each other.
struct PageAxis {
    char letter;
    std::int64_t extent;
};

/// Planes of an image that are pages in a row.
struct PageRun {
    std::int64_t first_plane;
    std::int64_t count;
    /// The name of a file in the same folder, or empty for the one with the notes.
    std::string file;
    std::int64_t first_page;
};

struct TiffNotes {
    std::string format = "TIFF";
    /// The slowest first.
    std::vector<PageAxis> axes;
    /// False for a vector, which is stored as a column.
    bool has_columns = true;
    /// Whether even a single channel has an axis.
    bool has_channels = false;
    /// Without the axes, and with a name, perhaps empty, for each page of channels or for none.
    Calibration calibration;
    SampleScale rescaling;
    /// Empty if the planes are all the pages of one file.
    std::vector<PageRun> runs;
    Members tags;

    std::int64_t plane_count() const;
};

/// Entries by their keys.
using NoteEntries = std::map<std::string, std::string, std::less<>>;

/// An image with a calibration, as ImageJ and OME lay it out.
struct Hyperstack {
    /// Refuses axes that are not frames of slices. If it `interleaves`, the channels are never
    /// pages.
    Hyperstack(const ArrayForm& form, const Calibration& given, bool interleaves);

    /// What neither kind of notes has words for, under keys of Pinion's own.
    NoteEntries extra_entries(bool with_names) const;

    DType type;
    Calibration calibration;
    std::int64_t frames = 1;
    std::int64_t slices = 1;
    std::int64_t height = 1;
    std::int64_t width = 1;
    /// The channels are this many pages, of that many samples for each pixel.
    std::int64_t channel_pages = 1;
    std::int64_t samples = 1;
    /// Empty unless they are more than the usual names.
    Texts names;
};

/// Drops those of the axes t, z and c that have one position, and takes in any extra entries.
void finish_hyperstack_notes(TiffNotes& notes, const NoteEntries& entries);

bool is_from_imagej(std::string_view description);
/// `resolution` is that of the pages' own tags.
TiffNotes read_imagej_notes(std::string_view description, const Calibration& resolution);
std::string imagej_description(const Hyperstack& stack);

bool is_ome(std::string_view description);
/// The file that has the XML, if the description only points to it.
std::optional<std::string> ome_notes_file(std::string_view description);
std::vector<SeriesEntry> list_ome_images(std::string_view xml);
TiffNotes read_ome_notes(std::string_view xml, std::size_t index);
std::string ome_description(const Hyperstack& stack);

/// Nothing unless the note is about pages of that form: a program that crops a file may leave its
/// note as it was.
std::optional<TiffNotes> read_shape_note(std::string_view description, const ArrayForm& page);
bool tells_of_one_directory(std::string_view description);
/// As in {"shape": [1, 5, 7], "axes": "QYX"}; empty if the pages tell the shape.
std::string shape_note(const ArrayForm& form);

}  // namespace pinion
