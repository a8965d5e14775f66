#include "io/scan/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/scan/units.hpp"

namespace pinion {
namespace {

constexpr std::string_view space_axes = "zyx";

std::size_t count_space_axes(std::string_view axes) {
    return std::count_if(axes.begin(), axes.end(),
                         [](char letter) { return space_axes.find(letter) != space_axes.npos; });
}

template <class Values>
void keep_last(Values& values, std::size_t count) {
    values.erase(values.begin(), values.end() - std::min(count, values.size()));
}

std::size_t rank_without_channels(const ArrayForm& form) {
    return form.shape.size() - (form.has_channels && form.shape.size() > 1 ? 1 : 0);
}

/// The last of the letters, after any i that the form needs, and before its c.
std::string axes_for(const ArrayForm& form, std::string letters) {
    const std::size_t rank = rank_without_channels(form);
    keep_last(letters, rank);
    letters.insert(0, rank - letters.size(), 'i');
    return (rank == 1 ? "y" : letters) + (rank < form.shape.size() ? "c" : "");
}

std::string default_axes(const ArrayForm& form, const Calibration& given) {
    const bool has_depth = given.spacing.size() == 3;
    std::string axes = axes_for(form, has_depth ? "tzyx" : "yx");
    if (given.interval && axes.starts_with('i') && axes.find('t') == std::string::npos) {
        axes[0] = 't';
    }
    return axes;
}

/// An image with fewer axes than its source has lost the first ones, unless its shape leaves doubt.
std::string inherited_axes(const ArrayForm& form, const ImageInfo& source) {
    std::string letters = source.calibration.axes;
    std::erase(letters, 'c');
    if (rank_without_channels(form) == 3 && letters.size() == 4 &&
        form.shape[0] == source.form.shape[0]) {
        throw Error({"VALUE", "SHAPE"},
                    "the first axis of the image may be {} of info=, and not {}: give axes=",
                    letters[0], letters[1]);
    }
    return axes_for(form, letters);
}

void check_axes(const std::string& axes, const ArrayForm& form) {
    std::string named = axes.substr(0, axes.find('y'));
    std::erase(named, 'i');
    const bool is_ordered = named.empty() || named == "t" || named == "z" || named == "tz";
    const std::string usual = axes_for(form, "yx");
    const std::size_t rows = usual.find('y');
    if (!is_ordered || axes.size() != usual.size() || !axes.ends_with(usual.substr(rows)) ||
        axes.find("zi") != std::string::npos) {
        throw Error(
            {"VALUE", "AXIS"},
            "bad axes {} for an image of {}: must have a letter for each axis, in the order "
            "t z y x c; permute the image if it has another",
            quote(axes), describe(form));
    }
}

void check_step(std::string_view what, double step) {
    if (!std::isfinite(step) || step <= 0) {
        throw Error({"VALUE", "RANGE"}, "bad {} \"{}\": must be finite and above 0", what, step);
    }
}

void check_space(const Calibration& given) {
    const std::size_t count = given.spacing.size();
    if (count == 0 && (!given.unit.empty() || !given.origin.empty() || !given.direction.empty())) {
        throw Error({"USAGE"}, "unit, origin and direction need spacing=");
    }
    if (count == 1 || count > count_space_axes(given.axes)) {
        throw Error({"VALUE", "SHAPE"},
                    "expected a spacing for y and x, or for z, y and x, but got {} for the axes {}",
                    count, quote(given.axes));
    }
    for (const double step : given.spacing) {
        check_step("spacing", step);
    }
    const auto is_finite = [](double value) { return std::isfinite(value); };
    const std::size_t least = given.direction.empty() ? count : 3;
    if (!given.origin.empty() &&
        (given.origin.size() < least || given.origin.size() > 3 ||
         !std::all_of(given.origin.begin(), given.origin.end(), is_finite))) {
        throw Error({"VALUE", "SHAPE"}, "origin must be {} finite numbers", least);
    }
    const auto is_unit = [](const Vector3& v) { return std::abs(length_of_vector(v) - 1) < 1e-2; };
    if (!given.direction.empty() &&
        (given.direction.size() != count ||
         !std::all_of(given.direction.begin(), given.direction.end(), is_unit))) {
        throw Error({"VALUE", "SHAPE"}, "direction must have {} columns, each of length 1", count);
    }
}

void check_names(const Calibration& given, const ArrayForm& form) {
    const std::int64_t channels = given.has_axis('c') ? form.shape.back() : 1;
    if (!given.channels.empty() && std::ssize(given.channels) != channels) {
        throw Error({"VALUE", "SHAPE"}, "expected a name for each of {} channels, but got {}",
                    channels, given.channels.size());
    }
    Texts names = given.channels;
    names.push_back(given.unit);
    for (const std::string& name : names) {
        if (std::any_of(name.begin(), name.end(), [](unsigned char c) { return c < ' '; })) {
            throw Error({"VALUE", "TEXT"}, "the name {} has a control character", quote(name));
        }
    }
}

/// Moves the origin along the axis that has that entry of the spacing.
void move_origin(Calibration& moved, std::size_t entry, double distance) {
    const std::size_t count = moved.spacing.size();
    Vector3 along{};
    along[3 - count + entry] = 1;
    along = moved.direction.empty() ? along : moved.direction[entry];
    moved.origin.resize(std::max(moved.origin.size(), moved.direction.empty() ? count : 3));
    for (std::size_t i = 0; i < moved.origin.size(); ++i) {
        moved.origin[i] += along[3 - moved.origin.size() + i] * distance;
    }
}

/// 1 for an axis that is absent.
std::int64_t extent_along(char letter, const std::string& axes, const ArrayForm& form) {
    const std::size_t axis = axes.find(letter);
    return axis == std::string::npos ? 1 : form.shape[axis];
}

/// The first axis of space whose extent is not that of the source.
std::optional<char> resized_axis(const ArrayForm& form, const std::string& axes,
                                 const ImageInfo& source) {
    for (const char letter : space_axes) {
        const std::size_t now = axes.find(letter);
        const std::size_t before = source.calibration.axes.find(letter);
        if (now != std::string::npos && before != std::string::npos &&
            form.shape[now] != source.form.shape[before]) {
            return letter;
        }
    }
    return std::nullopt;
}

/// False if the units can't be converted, and then nothing has changed.
bool convert_lengths(Calibration& calibration, const std::string& unit) {
    if (!in_unit(1, calibration.unit, unit)) {
        return false;
    }
    for (Numbers* lengths : {&calibration.spacing, &calibration.origin}) {
        for (double& length : *lengths) {
            length = in_unit(length, calibration.unit, unit).value();
        }
    }
    calibration.unit = unit;
    return true;
}

/// `old` is the source's calibration, with the unit and the number of steps of `given`. As in
/// `resize`, an image of other samples has the same outer edges.
Numbers resized_origin(Calibration old, const ArrayForm& old_form, const Calibration& given,
                       const ArrayForm& form) {
    const std::size_t count = old.spacing.size();
    for (std::size_t entry = 0; entry < count; ++entry) {
        const char letter = space_axes[3 - count + entry];
        const auto now = static_cast<double>(extent_along(letter, given.axes, form));
        const auto before = static_cast<double>(extent_along(letter, old.axes, old_form));
        if (now == before) {
            continue;
        }
        const double step = given.spacing[entry];
        const double old_step = old.spacing[entry];
        if (std::abs(now * step - before * old_step) > std::min(step, old_step) / 2) {
            throw Error({"VALUE", "SHAPE"},
                        "axis {} spans {:.6g}, but {:.6g} in info=, so the image's place is "
                        "unknown: give origin=",
                        letter, now * step, before * old_step);
        }
        move_origin(old, entry, (step - old_step) / 2);
    }
    return old.origin;
}

/// A direction without its origin would put the image at zero, so neither is taken alone.
void inherit_place(Calibration& given, const ArrayForm& form, Calibration old,
                   const ArrayForm& old_form) {
    old.keep_space_axes(given.spacing.size());
    if (old.spacing.empty() || old.spacing.size() != given.spacing.size()) {
        return;
    }
    check_space(old);
    if (given.origin.empty() && !old.origin.empty()) {
        // Nothing tells which slice is left, and only without a direction do all share y and x.
        const bool has_lost_z = !given.has_axis('z') && extent_along('z', old.axes, old_form) > 1;
        if (old.unit != given.unit || (has_lost_z && !old.direction.empty())) {
            return;
        }
        keep_last(old.origin, has_lost_z ? 2 : 3);
        given.origin = resized_origin(old, old_form, given, form);
    }
    if (given.direction.empty()) {
        given.direction = old.direction;
    }
}

void inherit(Calibration& given, const ArrayForm& form, const ImageInfo& source) {
    Calibration old = source.calibration;
    const bool takes_spacing = given.spacing.empty() && !old.spacing.empty();
    const std::optional<char> resized = resized_axis(form, given.axes, source);
    if (resized && takes_spacing) {
        throw Error(
            {"VALUE", "SHAPE"},
            "axis {} of the {} image is not as long as in info=, of {}: give spacing= if it "
            "was resized, or use iminfo's start= and count= if it was cropped",
            *resized, describe(form.shape), describe(source.form.shape));
    }
    if (given.unit.empty()) {
        given.unit = old.unit;
    } else if (old.unit.empty() && takes_spacing) {
        old.unit = given.unit;
    } else if (!convert_lengths(old, given.unit) && takes_spacing) {
        throw Error({"VALUE", "CHOICE"},
                    "can't convert the spacing of info= from {} to {}: give spacing=",
                    quote(old.unit), quote(given.unit));
    }
    old.keep_space_axes(count_space_axes(given.axes));
    if (takes_spacing) {
        given.spacing = old.spacing;
    }
    inherit_place(given, form, old, source.form);
    if (!given.interval && given.has_axis('t')) {
        given.interval = old.interval;
    }
    const std::int64_t channels = given.has_axis('c') ? form.shape.back() : 1;
    if (given.channels.empty() && std::ssize(old.channels) == channels) {
        given.channels = old.channels;
    }
}

}  // namespace

void Calibration::keep_space_axes(std::size_t count) {
    keep_last(spacing, count);
    keep_last(direction, count);
}

void Calibration::check_regular() const {
    const auto irregular = [](const std::string& cause) {
        return Error({"FILE", "GEOMETRY"},
                     "no spacing describes the image, since {}; imread still gives its values",
                     cause);
    };
    if (has_uneven_slices) {
        throw irregular("its slices lie at uneven steps");
    }
    // A matrix is often made from directions and positions of a few digits.
    constexpr double greatest_cosine = 2e-3;
    const std::string_view letters = space_axes.substr(3 - direction.size());
    for (std::size_t a = 0; a < direction.size(); ++a) {
        for (std::size_t b = a + 1; b < direction.size(); ++b) {
            const double cosine = std::clamp(dot_product(direction[a], direction[b]), -1.0, 1.0);
            if (std::abs(cosine) > greatest_cosine) {
                throw irregular(fmt::format(
                    "it is sheared: its axes {} and {} meet at {:.4g} degrees", letters[a],
                    letters[b], std::acos(cosine) * 180 / std::numbers::pi));
            }
        }
    }
}

bool Calibration::says_anything(const ArrayForm& form) const {
    const bool has_names = !channels.empty() && channels != usual_channel_names(form, true) &&
                           channels != usual_channel_names(form, false);
    return has_names || has_axis('t') || has_axis('z') || !spacing.empty();
}

ImageInfo ImageInfo::plain(std::string format, const ArrayForm& form) {
    return {std::move(format),
            form,
            {.axes = axes_for(form, "yx"), .channels = usual_channel_names(form, true)}};
}

ImageInfo ImageInfo::part(const Cutout& box) const {
    ImageInfo cut = *this;
    cut.form.shape = box.count;
    Calibration& moved = cut.calibration;
    if (moved.has_axis('c')) {
        cut.form.has_alpha = form.has_alpha && box.count.back() == form.shape.back();
        const auto first = calibration.channels.begin() + box.start.back();
        moved.channels.assign(first, first + box.count.back());
    }
    const std::size_t count = moved.spacing.size();
    for (std::size_t entry = 0; entry < count; ++entry) {
        const std::int64_t start = box.start[moved.axes.find(space_axes[3 - count + entry])];
        if (start != 0) {
            move_origin(moved, entry, moved.spacing[entry] * static_cast<double>(start));
        }
    }
    return cut;
}

Texts usual_channel_names(const ArrayForm& form, bool are_colours) {
    if (!form.has_channels) {
        return {};
    }
    const std::int64_t count = form.shape.back() - (form.has_alpha ? 1 : 0);
    Texts names;
    if (are_colours && count == 3) {
        names = {"red", "green", "blue"};
    }
    while (std::ssize(names) < count) {
        names.push_back(form.has_alpha && count == 1 ? "grey" : fmt::format("c{}", names.size()));
    }
    if (form.has_alpha) {
        names.emplace_back("alpha");
    }
    return names;
}

Calibration complete_calibration(const ArrayForm& form, Calibration given,
                                 const std::optional<ImageInfo>& source) {
    given.unit = usual_unit(given.unit);
    if (given.axes.empty()) {
        given.axes = source ? inherited_axes(form, *source) : default_axes(form, given);
    } else if (form.has_channels && !given.has_axis('c')) {
        given.axes += 'c';
    }
    check_axes(given.axes, form);
    if (source) {
        inherit(given, form, *source);
    }
    check_space(given);
    check_names(given, form);
    if (given.interval) {
        check_step("interval", *given.interval);
        if (!given.has_axis('t')) {
            throw Error({"VALUE", "AXIS"}, "an interval needs an axis t, but the axes are {}",
                        quote(given.axes));
        }
    }
    return given;
}

}  // namespace pinion
