#include "io/tiff/notes.hpp"

#include <fmt/format.h>

namespace pinion {
namespace {

/// The letters of the frames' and the slices' axes, each a space if there is none.
std::string frame_and_slice_letters(std::string_view axes) {
    const std::string leading(axes.substr(0, axes.find('y')));
    return leading == "t" ? "t " : fmt::format("{:>2}", leading);
}

Numbers numbers_under(const NoteEntries& entries, std::string_view key) {
    const auto found = entries.find(key);
    return found == entries.end() ? Numbers() : finite_numbers(found->second, ' ');
}

std::string name_key(std::size_t channel) {
    return fmt::format("pinion.channel{}", channel);
}

void take_extra_names(Calibration& calibration, const NoteEntries& entries) {
    Texts names;
    while (entries.contains(name_key(names.size()))) {
        names.push_back(entries.at(name_key(names.size())));
    }
    if (!names.empty()) {
        calibration.channels = std::move(names);
    }
}

void take_extra_place(Calibration& calibration, const NoteEntries& entries) {
    if (Numbers origin = numbers_under(entries, "pinion.origin"); origin.size() == 3) {
        calibration.origin = std::move(origin);
    }
    const Numbers direction = numbers_under(entries, "pinion.direction");
    if (direction.size() == 3 * calibration.spacing.size() && calibration.origin.size() != 2) {
        calibration.direction.clear();
        for (std::size_t i = 0; i < direction.size(); i += 3) {
            calibration.direction.push_back({direction[i], direction[i + 1], direction[i + 2]});
        }
    }
}

}  // namespace

std::int64_t TiffNotes::plane_count() const {
    Shape extents{1};
    for (const PageAxis& axis : axes) {
        extents.push_back(axis.extent);
    }
    return checked_size(extents);
}

Hyperstack::Hyperstack(const ArrayForm& form, const Calibration& given, bool interleaves)
    : type(form.type == DType::boolean ? DType::uint8 : form.type), calibration(given) {
    const std::string letters = frame_and_slice_letters(given.axes);
    if (letters.size() > 2 || letters[1] == 't' || !given.has_axis('x')) {
        throw Error({"VALUE", "AXIS"},
                    "can't write the axes {} as a hyperstack, which has at most t, z, y, x and c",
                    quote(given.axes));
    }
    const std::size_t rows = given.axes.find('y');
    frames = letters[0] != ' ' ? form.shape[0] : 1;
    slices = letters[1] != ' ' ? form.shape[rows - 1] : 1;
    height = form.shape[rows];
    width = form.shape[rows + 1];

    const std::int64_t channels = form.has_channels ? form.shape.back() : 1;
    const bool has_colour_names = given.channels == usual_channel_names(form, true);
    if (!has_colour_names && (interleaves || given.channels != usual_channel_names(form, false))) {
        names = given.channels;
    }
    const bool is_rgb =
        channels == 3 && (given.channels.empty() ? type == DType::uint8 : has_colour_names);
    (is_rgb || form.has_alpha || interleaves ? samples : channel_pages) = channels;
}

NoteEntries Hyperstack::extra_entries(bool with_names) const {
    NoteEntries entries;
    for (std::size_t channel = 0; with_names && channel < names.size(); ++channel) {
        entries[name_key(channel)] = names[channel];
    }
    const bool has_single = (calibration.has_axis('t') && frames == 1) ||
                            (calibration.has_axis('z') && slices == 1) ||
                            (calibration.has_axis('c') && channel_pages * samples == 1);
    if (has_single || calibration.has_axis('i')) {
        entries["pinion.axes"] = calibration.axes;
    }
    if (calibration.origin.size() > calibration.spacing.size() ||
        (!calibration.origin.empty() && !calibration.direction.empty())) {
        entries["pinion.origin"] = fmt::format("{}", fmt::join(calibration.origin, " "));
    }
    for (const Vector3& along : calibration.direction) {
        std::string& text = entries["pinion.direction"];
        text += fmt::format("{}{}", text.empty() ? "" : " ", fmt::join(along, " "));
    }
    return entries;
}

void finish_hyperstack_notes(TiffNotes& notes, const NoteEntries& entries) {
    const auto noted = entries.find("pinion.axes");
    const std::string axes = noted == entries.end() ? "" : noted->second;
    const std::string letters = frame_and_slice_letters(axes);
    const bool is_sound = letters.size() == 2 &&
                          letters.find_first_not_of("tzi ") == letters.npos && letters[0] != 'z' &&
                          letters[1] != 't';
    notes.has_channels = axes.ends_with('c');

    std::vector<PageAxis> kept;
    for (const PageAxis& axis : notes.axes) {
        const char letter =
            axis.letter == 'c' || !is_sound ? ' ' : letters[axis.letter == 't' ? 0 : 1];
        if (axis.extent > 1 || letter != ' ') {
            kept.push_back({letter == ' ' ? axis.letter : letter, axis.extent});
        }
    }
    notes.axes = kept;
    if (std::none_of(kept.begin(), kept.end(), [](PageAxis axis) { return axis.letter == 'z'; })) {
        notes.calibration.keep_space_axes(2);
    }
    take_extra_names(notes.calibration, entries);
    take_extra_place(notes.calibration, entries);
}

}  // namespace pinion
