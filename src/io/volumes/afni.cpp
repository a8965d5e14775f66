// AFNI's header is a list of attributes, each with a type, a name, a count and its values. The
// samples are volumes, or sub-bricks, which each have a type and a factor.

#include <map>

#include "array/shape/create.hpp"
#include "io/scan/derived_source.hpp"
#include "io/scan/raw_source.hpp"
#include "io/scan/units.hpp"
#include "io/scan/voxel_grid.hpp"
#include "io/volumes/header_text.hpp"
#include "io/volumes/volumes.hpp"

namespace pinion {
namespace {

/// Takes a line such as `name = ORIGIN`, and gives its value if it has that key.
std::optional<std::string_view> take_setting(std::string_view& text, std::string_view key) {
    text = without_blanks(text);
    std::string_view line = take_until(text, "\n");
    return take_until(line, "=") == key ? std::optional(without_blanks(line)) : std::nullopt;
}

class AfniHeader {
public:
    explicit AfniHeader(std::string_view text) {
        while (!without_blanks(text).empty()) {
            const auto type = take_setting(text, "type");
            const auto name = take_setting(text, "name");
            const auto count = take_setting(text, "count");
            if (!type || !name || !count) {
                throw damaged_file("AFNI", "an attribute lacks its type, name or count");
            }
            const std::string_view rest = text;
            while (!text.empty() && !is_afni(text.substr(0, 64))) {
                take_until(text, "\n");
            }
            add(std::string(*name), type == "string-attribute", finite_number(*count).value_or(0),
                without_blanks(rest.substr(0, rest.size() - text.size())));
        }
    }

    bool has(const std::string& name) const { return values_.contains(name); }

    /// There must be at least that many, so with none the attribute may be absent.
    Numbers numbers(const std::string& name, std::size_t least) const {
        Numbers found = has(name) ? numbers_of_words(values_.at(name)) : Numbers();
        if (found.size() < least ||
            std::ranges::any_of(found, [](double n) { return std::isnan(n); })) {
            throw damaged_file("AFNI", fmt::format("its {} is absent or not valid", name));
        }
        return found;
    }

    bool is_big_endian() const {
        if (!has("BYTEORDER_STRING")) {
            return !host_is_little_endian;
        }
        const std::string_view order = values_.at("BYTEORDER_STRING");
        if (order != "LSB_FIRST" && order != "MSB_FIRST") {
            throw damaged_file("AFNI", fmt::format("its BYTEORDER_STRING is {}", quote(order)));
        }
        return order == "MSB_FIRST";
    }

    Members tags;

private:
    void add(const std::string& name, bool is_text, double count, std::string_view values) {
        const Numbers found = is_text ? Numbers() : numbers_of_words(values);
        const bool is_whole = is_text ? count == 0 || values.starts_with('\'')
                                      : static_cast<double>(found.size()) >= count;
        if (!is_whole) {
            throw damaged_file("AFNI", fmt::format("its {} lacks some of its values", name));
        }
        if (is_text && !values.empty()) {
            // A tilde stands for the zero that ends each text.
            values = values.substr(1, values.find_last_not_of('~'));
        }
        if (values_.emplace(name, values).second) {
            tags.push_back({name, is_text ? Item(std::string(values)) : Item(vector_of(found))});
        }
    }

    std::map<std::string, std::string_view> values_;
};

DType afni_type(double code) {
    constexpr std::array types{DType::uint8,   DType::int16,   DType::int32,
                               DType::float32, DType::float64, DType::complex64};
    if (as_count(code) < 0 || as_count(code) >= std::ssize(types)) {
        throw Error({"FILE", "FORMAT"}, "an AFNI file of data type {} is not supported", code);
    }
    return types[as_count(code)];
}

/// A volume that is past the end of the lists has the last type, and no factor.
std::vector<RawRun> afni_runs(const AfniHeader& header, const Shape& shape) {
    const Numbers codes = header.has("BRICK_TYPES") ? header.numbers("BRICK_TYPES", 1) : Numbers{1};
    const Numbers factors = header.numbers("BRICK_FLOAT_FACS", 0);
    const auto count =
        std::min<std::int64_t>(shape[0], std::max(std::ssize(codes), std::ssize(factors) + 1));
    const std::int64_t voxels = shape.product() / shape[0];
    const bool is_big_endian = header.is_big_endian();
    std::vector<RawRun> runs;
    std::size_t start = 0;
    for (std::int64_t volume = 0; volume < count; ++volume) {
        const DType type = afni_type(codes[std::min<std::int64_t>(volume, std::ssize(codes) - 1)]);
        const bool has_factor = volume < std::ssize(factors) && factors[volume] != 0;
        runs.push_back({start, voxels, type, is_big_endian, {has_factor ? factors[volume] : 1}});
        start += voxels * size_of(type);
    }
    runs.back().count *= shape[0] - count + 1;
    return runs;
}

/// Three rows of four, from a voxel's indices to DICOM's x, y and z.
Numbers afni_matrix(const AfniHeader& header) {
    if (header.has("IJK_TO_DICOM_REAL")) {
        return header.numbers("IJK_TO_DICOM_REAL", 12);
    }
    const Numbers orientations = header.numbers("ORIENT_SPECIFIC", 3);
    Numbers matrix(12);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        // Two codes stand for each of x, y and z, and the step has its own sign.
        const std::int64_t code = as_count(orientations[axis]);
        if (code < 0 || code > 5) {
            throw damaged_file("AFNI", "its ORIENT_SPECIFIC is not valid");
        }
        matrix[4 * (code / 2) + axis] = header.numbers("DELTA", 3)[axis];
        matrix[4 * (code / 2) + 3] = header.numbers("ORIGIN", 3)[axis];
    }
    return matrix;
}

VoxelGrid afni_grid(const AfniHeader& header) {
    const Numbers matrix = afni_matrix(header);
    const auto column = [&](std::size_t i) {
        return Vector3{-matrix[i], -matrix[4 + i], matrix[8 + i]};
    };
    VoxelGrid grid{.steps = {column(2), column(1), column(0)}, .anchor = column(3)};
    if (const Numbers steps = header.numbers("DELTA", 0); steps.size() >= 3) {
        grid.lengths = {steps[2], steps[1], steps[0]};
    }
    return grid;
}

std::optional<double> afni_interval(const AfniHeader& header) {
    constexpr double milliseconds = 77001;
    constexpr double seconds = 77002;
    const Numbers codes = header.numbers("TAXIS_NUMS", 0);
    const Numbers times = header.numbers("TAXIS_FLOATS", 0);
    if (codes.size() < 3 || times.size() < 2 || times[1] <= 0 ||
        (codes[2] != milliseconds && codes[2] != seconds)) {
        return std::nullopt;
    }
    return in_unit(times[1], codes[2] == seconds ? "s" : "ms", "s");
}

}  // namespace

bool is_afni(std::string_view head) {
    const std::optional<std::string_view> type = take_setting(head, "type");
    return type && type->ends_with("-attribute");
}

std::unique_ptr<ImageSource> open_afni(InputFile& file, const ImageChoice& choice) {
    const std::string text = file.rest();
    const AfniHeader header(text);
    const Numbers extents = header.numbers("DATASET_DIMENSIONS", 3);
    const Shape shape{as_count(header.numbers("DATASET_RANK", 2)[1]), as_count(extents[2]),
                      as_count(extents[1]), as_count(extents[0])};
    ImageInfo info = volume_info("AFNI", shape);
    afni_grid(header).place(info);
    if (info.calibration.has_axis('t')) {
        info.calibration.interval = afni_interval(header);
    }
    info.tags = header.tags;
    std::vector<RawRun> runs = afni_runs(header, shape);
    return page_of(
        open_raw_image(afni_pair.samples_path(file, choice), std::move(info), std::move(runs)),
        choice.page);
}

}  // namespace pinion
