#include "io/scan/calibration.hpp"

#include <algorithm>
#include <cmath>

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

void inherit(Calibration& given, const ArrayForm& form, const ImageInfo& source) {
    Calibration old = source.calibration;
    const std::optional<char> resized = resized_axis(form, given.axes, source);
    if (resized && given.spacing.empty() && !old.spacing.empty()) {
        throw Error(
            {"VALUE", "SHAPE"},
            "axis {} of the {} image is not as long as in info=, of {}: give spacing= if it "
            "was resized, or use iminfo's start= and count= if it was cropped",
            *resized, describe(form.shape), describe(source.form.shape));
    }
    old.keep_space_axes(count_space_axes(given.axes));
    if (given.spacing.empty()) {
        given.spacing = old.spacing;
    }
    if (given.unit.empty()) {
        given.unit = old.unit;
    }
    // The place of the first sample holds only for the same grid.
    if (given.origin.empty() && !resized && given.unit == old.unit &&
        old.origin.size() >= given.spacing.size()) {
        given.origin = old.origin;
    }
    if (given.direction.empty() && old.direction.size() == given.spacing.size()) {
        given.direction = old.direction;
    }
    if (!given.interval && given.has_axis('t')) {
        given.interval = old.interval;
    }
    const std::int64_t channels = given.has_axis('c') ? form.shape.back() : 1;
    if (given.channels.empty() && std::ssize(old.channels) == channels) {
        given.channels = old.channels;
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
    const auto is_unit = [](const Vector3& v) {
        return std::abs(std::hypot(v[0], v[1], v[2]) - 1) < 1e-2;
    };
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

}  // namespace

void Calibration::keep_space_axes(std::size_t count) {
    keep_last(spacing, count);
    keep_last(direction, count);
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
        const std::size_t coordinate = 3 - count + entry;
        const std::int64_t start = box.start[moved.axes.find(space_axes[coordinate])];
        if (start == 0) {
            continue;
        }
        Vector3 along{};
        along[coordinate] = 1;
        along = moved.direction.empty() ? along : moved.direction[entry];
        moved.origin.resize(std::max(moved.origin.size(), moved.direction.empty() ? count : 3));
        for (std::size_t i = 0; i < moved.origin.size(); ++i) {
            moved.origin[i] += along[3 - moved.origin.size() + i] * moved.spacing[entry] *
                               static_cast<double>(start);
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
