// The Open Microscopy Environment's XML. It may tell of several images, in several files.

#include <algorithm>
#include <cmath>

#include "io/input_file.hpp"
#include "io/scan/units.hpp"
#include "io/tiff/notes.hpp"
#include "io/tiff/xml.hpp"

namespace pinion {
namespace {

constexpr std::string_view ome_space = "ZYX";

std::int64_t ome_count(const XmlElement& element, const std::string& key, std::int64_t least) {
    const std::string text = element.attribute(key, std::to_string(least));
    const double count = finite_number(text).value_or(-1);
    if (count < static_cast<double>(least) || count > 1e15 || count != std::floor(count)) {
        throw damaged_file("OME-TIFF", fmt::format("its {} is {}", key, quote(text)));
    }
    return static_cast<std::int64_t>(count);
}

/// An attribute that has another for its unit.
std::optional<double> ome_quantity(const XmlElement& element, const std::string& key,
                                   const std::string& default_unit, std::string_view unit) {
    const std::optional<double> value = finite_number(element.attribute(key));
    return value ? in_unit(*value, element.attribute(key + "Unit", default_unit), unit) : value;
}

std::vector<PageAxis> ome_axes(const XmlElement& pixels) {
    const std::string order = pixels.attribute("DimensionOrder");
    constexpr std::string_view usual = "XYCZT";
    if (!order.starts_with("XY") ||
        !std::is_permutation(order.begin(), order.end(), usual.begin(), usual.end())) {
        throw damaged_file("OME-TIFF", fmt::format("its DimensionOrder is {}", quote(order)));
    }
    const std::int64_t samples = ome_count(pixels.first("Channel"), "SamplesPerPixel", 1);
    std::vector<PageAxis> axes;
    for (const char capital : {order[4], order[3], order[2]}) {
        const std::int64_t extent = ome_count(pixels, fmt::format("Size{}", capital), 1);
        axes.push_back({static_cast<char>(capital - 'A' + 'a'),
                        capital == 'C' ? std::max<std::int64_t>(extent / samples, 1) : extent});
    }
    return axes;
}

/// The plane whose positions are in attributes such as FirstZ.
std::int64_t ome_plane(const XmlElement& element, std::string_view prefix,
                       const std::vector<PageAxis>& axes) {
    std::int64_t plane = 0;
    for (const auto& [letter, extent] : axes) {
        const std::string key = fmt::format("{}{:c}", prefix, letter - 'a' + 'A');
        const std::int64_t position = ome_count(element, key, 0);
        if (position >= extent) {
            throw damaged_file("OME-TIFF",
                               fmt::format("its {} is {}, of {}", key, position, extent));
        }
        plane = plane * extent + position;
    }
    return plane;
}

std::vector<PageRun> ome_runs(const XmlElement& root, const XmlElement& pixels,
                              const TiffNotes& notes) {
    const std::int64_t planes = notes.plane_count();
    std::vector<PageRun> runs;
    for (const XmlElement* data : pixels.all("TiffData")) {
        PageRun& run = runs.emplace_back();
        run.first_plane = ome_plane(*data, "First", notes.axes);
        run.first_page = ome_count(*data, "IFD", 0);
        const std::int64_t usual = data->attributes.contains("IFD") ? 1 : planes;
        const std::int64_t count = ome_count(*data, "PlaneCount", 0);
        run.count = std::min(count > 0 ? count : usual, planes - run.first_plane);
        // A file knows itself by its identifier, whatever name it has been given since.
        const XmlElement& file = data->first("UUID");
        run.file = file.text == root.attribute("UUID") ? "" : file.attribute("FileName");
    }
    return runs;
}

/// What the planes along one axis have for an attribute, at the start of the other axes. Empty
/// unless all have it and it varies: programs write a constant where they measured nothing. Without
/// a unit, the numbers are as they are written.
Numbers ome_track(const XmlElement& pixels, const std::vector<PageAxis>& axes, char letter,
                  const std::string& key, const std::optional<std::string>& unit) {
    const auto axis = std::find_if(axes.begin(), axes.end(),
                                   [&](const PageAxis& each) { return each.letter == letter; });
    std::map<std::int64_t, double> found;
    for (const XmlElement* plane : pixels.all("Plane")) {
        const auto is_at_start = [&](const PageAxis& other) {
            return other.letter == letter || ome_plane(*plane, "The", {other}) == 0;
        };
        const std::optional<double> value =
            unit ? ome_quantity(*plane, key, letter == 't' ? "s" : "", *unit)
                 : finite_number(plane->attribute(key));
        if (value && std::all_of(axes.begin(), axes.end(), is_at_start)) {
            found.emplace(ome_plane(*plane, "The", {*axis}), *value);
        }
    }
    Numbers track;
    for (const auto& [position, value] : found) {
        track.push_back(value);
    }
    const bool varies =
        std::adjacent_find(track.begin(), track.end(), std::not_equal_to()) != track.end();
    return std::ssize(track) == axis->extent && varies ? track : Numbers();
}

/// The stated one, unless the planes' own times tell otherwise.
std::optional<double> ome_interval(const XmlElement& pixels, const std::vector<PageAxis>& axes) {
    const std::optional<double> interval = ome_quantity(pixels, "TimeIncrement", "s", "s");
    if (const Numbers times = ome_track(pixels, axes, 't', "DeltaT", "s"); !times.empty()) {
        return agreed_interval(interval, even_step(times));
    }
    return interval > 0 ? interval : std::nullopt;
}

/// That of the first plane, for the last `count` coordinates; or empty.
Numbers ome_origin(const XmlElement& pixels, const std::vector<PageAxis>& axes, std::size_t count,
                   const std::string& unit) {
    Numbers origin;
    for (const XmlElement* plane : pixels.all("Plane")) {
        if (ome_plane(*plane, "The", axes) == 0 && origin.empty()) {
            for (const char capital : ome_space.substr(3 - count)) {
                if (const auto place =
                        ome_quantity(*plane, fmt::format("Position{}", capital), "", unit)) {
                    origin.push_back(*place);
                }
            }
        }
    }
    return origin.size() == count ? origin : Numbers();
}

Calibration ome_grid(const XmlElement& pixels, const std::vector<PageAxis>& axes) {
    const std::string unit = usual_unit(pixels.attribute("PhysicalSizeXUnit", "um"));
    const auto stated_step = [&](char capital) {
        return ome_quantity(pixels, fmt::format("PhysicalSize{}", capital), "um", unit).value_or(0);
    };
    Calibration grid{.spacing = {stated_step('Y'), stated_step('X')}, .unit = unit};
    if (grid.spacing[0] <= 0 || grid.spacing[1] <= 0) {
        return {};
    }
    // By the schema, a position without a unit is in the stage's "reference frame", which is no
    // length. Such positions give no step, but still tell whether there is one.
    const Numbers lengths = ome_track(pixels, axes, 'z', "PositionZ", unit);
    const Numbers heights =
        lengths.empty() ? ome_track(pixels, axes, 'z', "PositionZ", {}) : lengths;
    const std::optional<double> rise = heights.empty() ? 0.0 : even_step(heights);
    grid.has_uneven_slices = !rise;
    if (rise && stated_step('Z') > 0) {
        grid.spacing.insert(grid.spacing.begin(), stated_step('Z'));
    } else if (rise && !lengths.empty()) {
        grid.spacing.insert(grid.spacing.begin(), std::abs(*rise));
    }
    grid.origin = ome_origin(pixels, axes, grid.spacing.size(), unit);
    if (grid.origin.size() == 3 && rise < 0) {
        grid.direction = {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    }
    return grid;
}

Calibration ome_calibration(const XmlElement& pixels, const std::vector<PageAxis>& axes) {
    Calibration calibration = ome_grid(pixels, axes);
    calibration.interval = ome_interval(pixels, axes);
    for (const XmlElement* channel : pixels.all("Channel")) {
        calibration.channels.push_back(channel->attribute("Name"));
    }
    return calibration;
}

/// Those of the annotations that the image refers to.
NoteEntries ome_entries(const XmlElement& root, const XmlElement& image) {
    NoteEntries entries;
    for (const XmlElement* map : root.first("StructuredAnnotations").all("MapAnnotation")) {
        for (const XmlElement* reference : image.all("AnnotationRef")) {
            if (reference->attribute("ID") != map->attribute("ID")) {
                continue;
            }
            for (const XmlElement* entry : map->first("Value").all("M")) {
                entries.emplace(entry->attribute("K"), entry->text);
            }
        }
    }
    return entries;
}

std::string_view ome_type(DType type) {
    switch (type) {
        case DType::float32:
            return "float";
        case DType::float64:
            return "double";
        case DType::complex64:
            return "complex";
        case DType::complex128:
            return "double-complex";
        case DType::int64:
        case DType::uint64:
            throw Error({"VALUE", "TYPE"}, "OME-TIFF has no type {}: convert the image to 32 bits",
                        name_of(type));
        default:
            return name_of(type);
    }
}

std::string ome_unit(const std::string& unit) {
    if (!unit.empty() && !in_unit(1, unit, "m")) {
        throw Error({"VALUE", "CHOICE"}, "OME-TIFF has no unit {}", quote(unit));
    }
    const NoteEntries spellings{
        {"", "reference frame"}, {"um", "&#181;m"}, {"inch", "in"}, {"angstrom", "&#197;"}};
    return spellings.contains(unit) ? spellings.at(unit) : unit;
}

/// An attribute for each of the last coordinates, and one for its unit.
std::string ome_lengths(std::string_view key, const Numbers& lengths, const std::string& unit) {
    std::string text;
    for (std::size_t entry = 0; entry < lengths.size(); ++entry) {
        text += fmt::format(R"( {0}{1}="{2}" {0}{1}Unit="{3}")", key,
                            ome_space[3 - lengths.size() + entry], lengths[entry], ome_unit(unit));
    }
    return text;
}

std::string ome_pixels(const Hyperstack& stack) {
    const Calibration& calibration = stack.calibration;
    std::string text = fmt::format(
        R"(<Pixels ID="Pixels:0" DimensionOrder="XYCZT" Type="{}" SizeX="{}" SizeY="{}" SizeC="{}")"
        R"( SizeZ="{}" SizeT="{}" Interleaved="{}"{})",
        ome_type(stack.type), stack.width, stack.height, stack.channel_pages * stack.samples,
        stack.slices, stack.frames, stack.samples > 1,
        ome_lengths("PhysicalSize", calibration.spacing, calibration.unit));
    text +=
        calibration.interval ? fmt::format(R"( TimeIncrement="{}">)", *calibration.interval) : ">";
    for (std::int64_t channel = 0; channel < stack.channel_pages; ++channel) {
        const bool is_named = !stack.names.empty() && stack.samples == 1;
        text += fmt::format(
            R"(<Channel ID="Channel:0:{}" SamplesPerPixel="{}"{}/>)", channel, stack.samples,
            is_named ? fmt::format(R"( Name="{}")", xml_escaped(stack.names[channel])) : "");
    }
    text += fmt::format(R"(<TiffData IFD="0" PlaneCount="{}"/>)",
                        stack.frames * stack.slices * stack.channel_pages);
    if (!calibration.origin.empty() && calibration.direction.empty()) {
        text += fmt::format(R"(<Plane TheC="0" TheZ="0" TheT="0"{}/>)",
                            ome_lengths("Position", calibration.origin, calibration.unit));
    }
    return text + "</Pixels>";
}

}  // namespace

bool is_ome(std::string_view description) {
    return description.starts_with('<') &&
           description.find("www.openmicroscopy.org/Schemas/OME") != std::string_view::npos;
}

std::optional<std::string> ome_notes_file(std::string_view description) {
    if (description.find("BinaryOnly") == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string name = parse_xml(description).first("BinaryOnly").attribute("MetadataFile");
    return name.empty() ? std::nullopt : std::optional(name);
}

std::vector<SeriesEntry> list_ome_images(std::string_view xml) {
    const XmlElement root = parse_xml(xml);
    std::vector<SeriesEntry> entries;
    for (const XmlElement* image : root.all("Image")) {
        entries.push_back({image->attribute("ID"), image->attribute("Name")});
    }
    if (entries.empty()) {
        throw damaged_file("OME-TIFF", "its XML tells of no image");
    }
    return entries;
}

TiffNotes read_ome_notes(std::string_view xml, std::size_t index) {
    const XmlElement root = parse_xml(xml);
    const XmlElement& image = *root.all("Image").at(index);
    const XmlElement& pixels = image.first("Pixels");
    TiffNotes notes{.format = "OME-TIFF", .axes = ome_axes(pixels)};
    notes.runs = ome_runs(root, pixels, notes);
    notes.calibration = ome_calibration(pixels, notes.axes);
    const NoteEntries entries = ome_entries(root, image);
    for (const NoteEntries* tags : {&image.attributes, &pixels.attributes, &entries}) {
        for (const auto& [key, text] : *tags) {
            notes.tags.push_back({key, text});
        }
    }
    finish_hyperstack_notes(notes, entries);
    return notes;
}

std::string ome_description(const Hyperstack& stack) {
    std::string entries;
    for (const auto& [key, text] : stack.extra_entries(stack.samples > 1)) {
        entries += fmt::format(R"(<M K="{}">{}</M>)", key, xml_escaped(text));
    }
    std::string text =
        R"(<?xml version="1.0" encoding="UTF-8"?>)"
        R"(<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" Creator="Pinion">)"
        R"(<Image ID="Image:0">)" +
        ome_pixels(stack);
    if (entries.empty()) {
        return text + "</Image></OME>";
    }
    return text + R"(<AnnotationRef ID="Annotation:0"/></Image><StructuredAnnotations>)" +
           R"(<MapAnnotation ID="Annotation:0"><Value>)" + entries +
           "</Value></MapAnnotation></StructuredAnnotations></OME>";
}

}  // namespace pinion
