// ImageJ's notes are lines of key=value. The size of a pixel is in the pages' own tags.

#include <cmath>

#include "io/input_file.hpp"
#include "io/scan/units.hpp"
#include "io/tiff/notes.hpp"

namespace pinion {
namespace {

constexpr std::array imagej_origins{"zorigin", "yorigin", "xorigin"};

class ImagejEntries {
public:
    explicit ImagejEntries(std::string_view text) {
        while (!text.empty()) {
            const std::string_view line = text.substr(0, text.find('\n'));
            if (const std::size_t sign = line.find('='); sign != std::string_view::npos) {
                all.emplace(line.substr(0, sign), line.substr(sign + 1));
            }
            text.remove_prefix(std::min(line.size() + 1, text.size()));
        }
    }

    std::string text(std::string_view key, const std::string& absent = "") const {
        const auto found = all.find(key);
        return found == all.end() ? absent : found->second;
    }

    std::optional<double> number(std::string_view key) const { return finite_number(text(key)); }

    std::int64_t count(std::string_view key) const {
        return static_cast<std::int64_t>(std::clamp(number(key).value_or(1), 1.0, 1e15));
    }

    NoteEntries all;
};

Calibration imagej_space(const ImagejEntries& entries, const Calibration& resolution) {
    Calibration space{.spacing = resolution.spacing,
                      .unit = usual_unit(entries.text("unit", resolution.unit))};
    const std::optional<double> depth = entries.number("spacing");
    if (space.unit.empty() && !depth && (space.spacing.empty() || space.spacing == Numbers{1, 1})) {
        return {};
    }
    space.spacing.resize(2, 1);
    // Each axis may have its own unit.
    const auto in_x_unit = [&](double step, const char* key) {
        const std::string unit = entries.text(key, space.unit);
        const std::optional<double> converted = in_unit(step, unit, space.unit);
        return converted.value_or(0);
    };
    space.spacing[0] = in_x_unit(space.spacing[0], "yunit");
    if (space.spacing[0] == 0) {
        return {};
    }
    const double step = in_x_unit(std::abs(depth.value_or(1)), "zunit");
    if (step > 0 && (depth || entries.count("slices") > 1)) {
        space.spacing.insert(space.spacing.begin(), step);
    }

    // ImageJ tells which pixel lies at zero.
    const std::size_t count = space.spacing.size();
    for (std::size_t entry = 0; entry < count; ++entry) {
        if (const std::optional<double> zero = entries.number(imagej_origins[3 - count + entry])) {
            space.origin.resize(count);
            space.origin[entry] = plainest_near(-*zero * space.spacing[entry], float32_tolerance);
        }
    }
    return space;
}

}  // namespace

bool is_from_imagej(std::string_view description) {
    return description.starts_with("ImageJ=");
}

TiffNotes read_imagej_notes(std::string_view description, const Calibration& resolution) {
    const ImagejEntries entries(description);
    TiffNotes notes{.format = "ImageJ",
                    .axes = {{'t', entries.count("frames")},
                             {'z', entries.count("slices")},
                             {'c', entries.count("channels")}},
                    .calibration = imagej_space(entries, resolution)};
    if (entries.all.contains("images") && entries.count("images") != notes.plane_count()) {
        notes.axes = {{'i', entries.count("images")}};
    }
    if (const std::optional<double> step = entries.number("finterval"); step > 0) {
        notes.calibration.interval = in_unit(*step, entries.text("tunit", "s"), "s");
    }
    // Of the functions from samples to values, 0 is the straight line.
    if (entries.number("cf") == 0) {
        notes.rescaling = {entries.number("c1").value_or(1), entries.number("c0").value_or(0)};
    }
    for (const auto& [key, text] : entries.all) {
        notes.tags.push_back({key, text});
    }
    finish_hyperstack_notes(notes, entries.all);
    return notes;
}

// With a count of images, ImageJ would take the pixels of all to follow each other with no gaps.
std::string imagej_description(const Hyperstack& stack) {
    const Calibration& calibration = stack.calibration;
    std::string text =
        fmt::format("ImageJ=1.11a\nchannels={}\nslices={}\nframes={}\nhyperstack=true\n",
                    stack.channel_pages, stack.slices, stack.frames);
    const auto add = [&](std::string_view key, const auto& value) {
        text += fmt::format("{}={}\n", key, value);
    };
    if (stack.channel_pages > 1) {
        add("mode", "composite");
    }
    if (!calibration.unit.empty()) {
        add("unit", calibration.unit);
    }
    const std::size_t count = calibration.spacing.size();
    if (count > 0) {
        add("spacing", count == 3 ? calibration.spacing[0] : 0);
    }
    if (calibration.interval) {
        add("finterval", *calibration.interval);
    }
    if (calibration.direction.empty() && calibration.origin.size() == count) {
        for (std::size_t entry = 0; entry < count; ++entry) {
            add(imagej_origins[3 - count + entry],
                0 - calibration.origin[entry] / calibration.spacing[entry]);
        }
    }
    for (const auto& [key, value] : stack.extra_entries(true)) {
        add(key, value);
    }
    return text;
}

}  // namespace pinion
