// MINC keeps its samples in the variable `image`, and tells of each axis in a variable of that
// axis's name.

#include <cmath>
#include <set>

#include "array/shape/views.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/samples.hpp"
#include "io/scan/derived_source.hpp"
#include "io/scan/units.hpp"
#include "io/scan/voxel_grid.hpp"
#include "io/volumes/minc_file.hpp"
#include "io/volumes/volumes.hpp"

namespace pinion {
namespace {

constexpr std::array<std::string_view, 3> minc_space{"xspace", "yspace", "zspace"};

template <class Kind>
const Kind* find_minc_attribute(const Members& attributes, std::string_view name) {
    const auto found = std::ranges::find(attributes, name, &Member::name);
    return found == attributes.end() ? nullptr : std::get_if<Kind>(&found->item);
}

double first_or(const Numbers& numbers, double absent) {
    return numbers.empty() ? absent : numbers[0];
}

/// Stored integers span their valid range as real values span that from `image-min` to `image-max`,
/// which may vary along the first axes.
class MincScaling {
public:
    MincScaling(const MincFile& minc, const ArrayForm& stored)
        : image_(minc.variables.at("image")), stored_(stored), type_(stored.type) {
        if (!is_exact(stored.type)) {
            return;
        }
        const auto [first, last] = valid_range();
        const auto [low, low_strides] = read_ends(minc, "image-min", 0);
        const auto [high, high_strides] = read_ends(minc, "image-max", 1);
        if (low_strides != high_strides || low.size() != high.size()) {
            throw damaged_file("MINC", "its image-min and image-max have different dimensions");
        }
        strides_ = low_strides;
        for (std::size_t i = 0; i < low.size(); ++i) {
            const double slope = last > first ? (high[i] - low[i]) / (last - first) : 0;
            scales_.push_back({slope, low[i] - first * slope, first, last});
            type_ = scales_.back().changes_values() ? inexact_type(stored.type) : type_;
        }
    }

    DType type() const { return type_; }

    /// Of the dense samples of a box.
    Array real_values(const Array& samples, const Cutout& box) const {
        if (scales_.empty()) {
            return samples;
        }
        Array values(type_, box.count);
        std::int64_t parts = 1;
        for (std::size_t axis = 0; axis < strides_.size(); ++axis) {
            parts *= box.count[axis];
        }
        const std::size_t count = values.size() / parts;
        for (std::int64_t part = 0; part < parts; ++part) {
            std::int64_t index = 0;
            std::int64_t rest = part;
            for (std::size_t axis = strides_.size(); axis-- > 0; rest /= box.count[axis]) {
                index += (box.start[axis] + rest % box.count[axis]) * strides_[axis];
            }
            scales_[index].convert(
                stored_.type, samples.host_bytes() + part * count * size_of(stored_.type), type_,
                values.writable_host_bytes() + part * count * size_of(type_), count);
        }
        return values;
    }

private:
    std::pair<double, double> valid_range() const {
        const double span = std::ldexp(1.0, static_cast<int>(8 * size_of(stored_.type)));
        const double least = is_signed(stored_.type) ? -span / 2 : 0;
        const double greatest = least + span - 1;
        Numbers ends = image_.numbers("valid_range");
        if (ends.size() != 2) {
            ends = {first_or(image_.numbers("valid_min"), least),
                    first_or(image_.numbers("valid_max"), greatest)};
        }
        if (!std::ranges::all_of(ends,
                                 [&](double end) { return end >= least && end <= greatest; })) {
            throw damaged_file("MINC", fmt::format("its valid range of {} to {} does not fit in {}",
                                                   ends[0], ends[1], name_of(stored_.type)));
        }
        return std::minmax(ends[0], ends[1]);
    }

    /// With their strides along the image's axes, up to the last along which they vary.
    std::pair<Numbers, Strides> read_ends(const MincFile& minc, const std::string& name,
                                          double absent) const {
        const auto found = minc.variables.find(name);
        if (found == minc.variables.end()) {
            return {{absent}, {}};
        }
        const Texts& dimensions = found->second.dimensions;
        const std::unique_ptr<ImageSource> source = found->second.open();
        Strides strides;
        std::int64_t stride = 1;
        for (std::size_t own = dimensions.size(); own-- > 0; stride *= source->form().shape[own]) {
            const auto axis = static_cast<std::size_t>(
                std::ranges::find(image_.dimensions, dimensions[own]) - image_.dimensions.begin());
            if (axis == image_.dimensions.size() ||
                source->form().shape[own] != stored_.shape[axis]) {
                throw damaged_file("MINC", fmt::format("its {} does not fit its image", name));
            }
            while (strides.size() <= axis) {
                strides.push_back(0);
            }
            strides[axis] = stride;
        }
        return {numbers_in(source->read_all()), strides};
    }

    MincVariable image_;
    ArrayForm stored_;
    DType type_;
    Strides strides_;
    std::vector<SampleScale> scales_;
};

/// Positions along one dimension.
struct MincAxis {
    MincAxis(const MincFile& minc, const std::string& name) {
        const auto found = minc.variables.find(name);
        if (found != minc.variables.end()) {
            variable = found->second;
        }
        start = first_or(variable.numbers("start"), 0);
        step = first_or(variable.numbers("step"), 1);
        has_step = !variable.numbers("step").empty();
        if (variable.text("spacing") == "irregular" && variable.dimensions.size() == 1) {
            const Numbers places = numbers_in(variable.open()->read_all());
            const std::optional<double> even = places.size() > 1 ? even_step(places, 1e-3) : step;
            start = places[0];
            step = even.value_or(1);
            has_step = even.has_value();
            is_uneven = !even;
        }
    }

    std::string unit(const std::string& usual) const {
        return variable.text("units").empty() ? usual : usual_unit(variable.text("units"));
    }

    MincVariable variable;
    double start;
    double step;
    /// False if the step is only the default.
    bool has_step;
    bool is_uneven = false;
};

/// `names` are those of the array's axes of space. One that it lacks may still have a start.
void place_minc(const MincFile& minc, const Texts& names, ImageInfo& info) {
    VoxelGrid grid{.steps = std::vector<Vector3>(names.size()), .precision = 1e-12};
    grid.unit = MincAxis(minc, names.back()).unit("mm");
    for (std::size_t i = 0; i < minc_space.size(); ++i) {
        const MincAxis axis(minc, std::string(minc_space[i]));
        Vector3 direction{};
        direction[i] = 1;
        if (const Numbers cosines = axis.variable.numbers("direction_cosines");
            cosines.size() == 3) {
            direction = {cosines[0], cosines[1], cosines[2]};
        }
        direction =
            moved_along({}, direction, in_unit(1, axis.unit(grid.unit), grid.unit).value_or(1));
        grid.anchor = moved_along(grid.anchor, direction, axis.start);
        if (const auto name = std::ranges::find(names, minc_space[i]); name != names.end()) {
            grid.steps[name - names.begin()] = moved_along({}, direction, axis.step);
            info.calibration.has_uneven_slices |= axis.is_uneven;
        }
    }
    if (!info.calibration.has_uneven_slices) {
        grid.place(info);
    }
}

/// All the axes of space are x here, since they keep the order that they are stored in.
char minc_letter(const std::string& dimension, std::int64_t extent) {
    constexpr std::int64_t most_channels = 256;
    if (std::ranges::find(minc_space, dimension) != minc_space.end()) {
        return 'x';
    }
    if (dimension == "vector_dimension" && extent > 1 && extent <= most_channels) {
        return 'c';
    }
    return dimension == "time" ? 't' : 'i';
}

/// Gives the array's axes, and puts into `order` the stored axis that each is.
ImageInfo arrange_minc(const MincFile& minc, const ArrayForm& stored, Axes& order) {
    const Texts& dimensions = minc.variables.at("image").dimensions;
    ArrayForm form{stored.type};
    std::string axes;
    Texts space;
    for (const char letter : {'i', 't', 'x', 'c'}) {
        for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
            if (minc_letter(dimensions[axis], stored.shape[axis]) == letter) {
                order.push_back(static_cast<std::int64_t>(axis));
                form.shape.push_back(stored.shape[axis]);
                axes += letter;
                space.insert(space.end(), letter == 'x' ? 1 : 0, dimensions[axis]);
            }
        }
    }
    if (space.size() < 2) {
        order = all_axes(stored.shape.size());
        return ImageInfo::plain("MINC", stored);
    }
    axes.replace(axes.find('x'), space.size(), space.size() == 3 ? "zyx" : "yx");
    form.has_channels = axes.ends_with('c');
    ImageInfo info{"MINC", form, {.axes = axes, .channels = usual_channel_names(form, false)}};
    place_minc(minc, space, info);
    if (info.calibration.has_axis('t')) {
        const MincAxis time(minc, "time");
        if (time.has_step && time.step > 0) {
            info.calibration.interval = in_unit(time.step, time.unit("s"), "s");
        }
    }
    return info;
}

/// The file's own attributes, and a dict of those of each variable.
Members minc_tags(const MincFile& minc) {
    Members tags = minc.attributes;
    for (const auto& [name, variable] : minc.variables) {
        tags.push_back({name, variable.attributes});
    }
    return tags;
}

}  // namespace

std::string MincVariable::text(std::string_view name) const {
    const auto* const found = find_minc_attribute<std::string>(attributes, name);
    return found != nullptr ? *found : "";
}

Numbers MincVariable::numbers(std::string_view name) const {
    const auto* const found = find_minc_attribute<Array>(attributes, name);
    return found != nullptr && !is_complex(found->type()) ? numbers_in(*found) : Numbers();
}

bool is_minc(std::string_view head) {
    return head.starts_with("CDF\1") || head.starts_with("CDF\2") || is_hdf5(head);
}

std::unique_ptr<ImageSource> open_minc(InputFile& file, const ImageChoice& choice) {
    const MincFile minc = is_hdf5(file.head()) ? read_minc2(file) : read_minc1(file);
    const auto image = minc.variables.find("image");
    if (image == minc.variables.end() || image->second.dimensions.empty()) {
        throw Error({"FILE", "FORMAT"}, "it is not MINC, since it has no array \"image\"");
    }
    const Texts& dimensions = image->second.dimensions;
    if (std::set(dimensions.begin(), dimensions.end()).size() < dimensions.size()) {
        throw damaged_file("MINC", "its image's axes do not each have a name of their own");
    }
    const std::shared_ptr<ImageSource> stored = image->second.open();
    const MincScaling scaling(minc, stored->form());
    Axes order;
    ImageInfo info = arrange_minc(minc, stored->form(), order);
    info.form.type = scaling.type();
    info.tags = minc_tags(minc);
    const auto read = [=](const Cutout& box) {
        Cutout own = box;
        for (std::size_t axis = 0; axis < order.size(); ++axis) {
            own.start[order[axis]] = box.start[axis];
            own.count[order[axis]] = box.count[axis];
        }
        return permute(scaling.real_values(stored->read_box(own), own), order);
    };
    return page_of(derived_source(std::move(info), read), choice.page);
}

}  // namespace pinion
