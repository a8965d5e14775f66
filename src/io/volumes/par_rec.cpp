// Philips's header has lines of settings, which start with a dot, and then a line of numbers for
// each plane.

#include <map>
#include <numbers>
#include <set>

#include "array/shape/create.hpp"
#include "base/system_files.hpp"
#include "io/scan/derived_source.hpp"
#include "io/scan/raw_source.hpp"
#include "io/scan/units.hpp"
#include "io/scan/voxel_grid.hpp"
#include "io/volumes/header_text.hpp"
#include "io/volumes/volumes.hpp"

namespace pinion {
namespace par {
namespace {

/// Of a plane's line. Vectors point to the back, the head and the left.
enum Column : std::uint8_t {
    slice = 0,
    echo = 1,
    dynamic = 2,
    phase = 3,
    image_type = 4,
    sequence = 5,
    stored_index = 6,
    bits = 7,
    width = 9,
    height = 10,
    intercept = 11,
    slope = 12,
    angles = 16,
    centre = 19,
    thickness = 22,
    gap = 23,
    orientation = 25,
    spacing_x = 28,
    spacing_y = 29,
    echo_time = 30,
    start_time = 31,
    b_factor = 33,
    // Version 4.0 ends here.
    b_number = 41,
    gradient = 42,
    label = 48,
};

using Plane = Numbers;
/// In the order of their slices.
using Volume = std::vector<const Plane*>;

struct Header {
    explicit Header(std::string_view text) {
        while (!text.empty()) {
            std::string_view line = take_until(text, "\n");
            if (line.starts_with('.')) {
                line.remove_prefix(1);
                const std::string_view name = take_until(line, ":");
                settings.emplace(name, without_blanks(line));
            } else if (!line.empty() && line.find('#') == std::string_view::npos) {
                add_plane(numbers_of_words(line));
            }
        }
        if (planes.empty()) {
            throw damaged_file("PAR", "it lists no planes");
        }
    }

    void add_plane(Plane plane) {
        if (planes.empty() && plane.size() < b_number) {
            throw Error({"FILE", "FORMAT"},
                        "PAR with {} columns is not supported: version 4 has {} or more",
                        plane.size(), int{b_number});
        }
        // Only the later versions have words in their lines.
        if ((!planes.empty() && plane.size() != planes[0].size()) ||
            std::any_of(plane.begin(),
                        plane.begin() + std::min<std::ptrdiff_t>(std::ssize(plane), gradient + 1),
                        [](double number) { return std::isnan(number); })) {
            throw damaged_file("PAR",
                               fmt::format("the line of plane {} is not valid", planes.size()));
        }
        planes.push_back(std::move(plane));
    }

    /// Of the setting whose name starts so, since versions spell the units in their own ways.
    Numbers numbers(const std::string& name) const {
        const auto found = settings.lower_bound(name);
        const bool is_there = found != settings.end() && found->first.starts_with(name);
        return is_there ? numbers_of_words(found->second) : Numbers();
    }

    Vector3 vector(const std::string& name) const {
        const Numbers found = numbers(name);
        if (found.size() != 3) {
            throw damaged_file("PAR", fmt::format("it lacks its {}", name));
        }
        return {found[0], found[1], found[2]};
    }

    std::map<std::string, std::string> settings;
    std::vector<Plane> planes;
};

/// A scan that was stopped early has fewer of something than was planned.
void check_counts(const Header& header) {
    constexpr std::pair<Column, const char*> counted[] = {{slice, "slices"},
                                                          {echo, "echoes"},
                                                          {dynamic, "dynamics"},
                                                          {b_number, "diffusion values"},
                                                          {gradient, "gradient orients"}};
    for (const auto& [column, name] : counted) {
        const Numbers stated = header.numbers(fmt::format("Max. number of {}", name));
        if (stated.empty() || column >= header.planes[0].size()) {
            continue;
        }
        std::set<double> found;
        for (const Plane& plane : header.planes) {
            found.insert(plane[column]);
        }
        if (static_cast<double>(found.size()) < stated[0]) {
            throw damaged_file(
                "PAR", fmt::format("it has {} of its {} {}", found.size(), stated[0], name));
        }
    }
}

void check_alike(const std::vector<Plane>& planes) {
    constexpr std::pair<int, const char*> shared[] = {{bits, "bits"},
                                                      {width, "width"},
                                                      {height, "height"},
                                                      {orientation, "orientation"},
                                                      {angles, "angulation"},
                                                      {angles + 1, "angulation"},
                                                      {angles + 2, "angulation"},
                                                      {thickness, "thickness"},
                                                      {gap, "gap"},
                                                      {spacing_x, "spacing"},
                                                      {spacing_y, "spacing"}};
    for (std::size_t index = 1; index < planes.size(); ++index) {
        for (const auto& [column, name] : shared) {
            if (std::abs(planes[index][column] - planes[0][column]) > 0.011) {
                throw Error({"FILE", "GEOMETRY"},
                            "the slices make no regular volume: planes 0 and {} differ in their {}",
                            index, name);
            }
        }
    }
}

/// Planes make a volume if only their slices differ. Volumes go in the order of their lines, if all
/// slices have the same order; and otherwise by their kinds.
std::vector<Volume> sort_into_volumes(const std::vector<Plane>& planes) {
    using Kind = std::vector<std::int64_t>;
    std::map<std::pair<Kind, double>, std::int64_t> repeats;
    std::map<Kind, Volume> by_kind;
    for (const Plane& plane : planes) {
        Kind kind;
        for (const Column column :
             {image_type, sequence, dynamic, label, b_number, gradient, phase, echo}) {
            kind.push_back(column < plane.size() ? as_count(plane[column]) : 0);
        }
        kind.push_back(repeats[{kind, plane[slice]}]++);
        by_kind[kind].push_back(&plane);
    }
    const auto slice_of = [](const Plane* plane) { return (*plane)[slice]; };
    std::vector<Volume> volumes;
    for (auto& [kind, volume] : by_kind) {
        std::ranges::sort(volume, {}, slice_of);
        volumes.push_back(std::move(volume));
        if (!std::ranges::equal(volumes.back(), volumes[0], {}, slice_of, slice_of)) {
            throw damaged_file("PAR", fmt::format("volumes 0 and {} do not have the same slices",
                                                  volumes.size() - 1));
        }
    }
    std::vector<Volume> as_listed = volumes;
    std::ranges::sort(as_listed);
    const auto crosses = [](const Volume& a, const Volume& b) {
        return !std::ranges::equal(a, b, std::less());
    };
    return std::ranges::adjacent_find(as_listed, crosses) == as_listed.end() ? as_listed : volumes;
}

std::vector<RawRun> runs_of(const std::vector<Volume>& volumes, const std::vector<Plane>& planes,
                            const std::string& path) {
    const Plane& first = planes[0];
    if (first[bits] != 8 && first[bits] != 16) {
        throw Error({"FILE", "FORMAT"}, "PAR with {} bits to a sample is not supported",
                    first[bits]);
    }
    const DType type = first[bits] == 8 ? DType::uint8 : DType::uint16;
    const std::int64_t count = as_count(first[width]) * as_count(first[height]);
    const std::size_t bytes = count * size_of(type);

    std::vector<std::int64_t> indices;
    indices.reserve(planes.size());
    for (const Plane& plane : planes) {
        indices.push_back(as_count(plane[stored_index]));
    }
    std::ranges::sort(indices);
    if (indices[0] < 0 || std::ranges::adjacent_find(indices) != indices.end()) {
        throw damaged_file("PAR", "its planes do not each have an index of their own");
    }
    checked_size({indices.back() + 1, count});
    // Where planes were taken out of both files, those that are left have kept their old indices.
    std::error_code unknown;
    const bool has_only_these =
        std::filesystem::file_size(system_path(path), unknown) == planes.size() * bytes;

    std::vector<RawRun> runs;
    for (const Volume& volume : volumes) {
        for (const Plane* const plane : volume) {
            const std::int64_t stated = as_count((*plane)[stored_index]);
            const std::int64_t index =
                has_only_these ? std::ranges::lower_bound(indices, stated) - indices.begin()
                               : stated;
            runs.push_back(
                {index * bytes, count, type, false, {(*plane)[slope], (*plane)[intercept]}});
        }
    }
    return runs;
}

/// The directions of slices, rows and columns.
std::vector<Vector3> directions_of(const Header& header) {
    constexpr std::array<Vector3, 3> by_orientation[] = {
        {{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}},    // transverse
        {{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}},  // sagittal
        {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},   // coronal
    };
    const std::int64_t code = as_count(header.planes[0][orientation]);
    if (code < 1 || code > 3) {
        throw damaged_file("PAR", "its slices are not transverse, sagittal or coronal");
    }
    const Vector3 degrees = header.vector("Angulation midslice");
    std::vector<Vector3> directions;
    for (Vector3 direction : by_orientation[code - 1]) {
        for (const int axis : {1, 0, 2}) {
            const double angle = degrees[axis] * std::numbers::pi / 180;
            double& a = direction[(axis + 1) % 3];
            double& b = direction[(axis + 2) % 3];
            std::tie(a, b) = std::pair(a * std::cos(angle) - b * std::sin(angle),
                                       a * std::sin(angle) + b * std::cos(angle));
        }
        directions.push_back(direction);
    }
    return directions;
}

void place_slices(const Header& header, const Volume& volume, ImageInfo& info) {
    const std::vector<Vector3> directions = directions_of(header);
    const Plane& first = *volume[0];
    Numbers lengths{first[thickness] + first[gap], first[spacing_y], first[spacing_x]};

    // The slices' own centres have few digits, and only tell whether they follow each other evenly.
    Numbers heights;
    for (const Plane* const plane : volume) {
        const double* const place = &(*plane)[centre];
        heights.push_back(dot_product({place[0], place[1], place[2]}, directions[0]));
    }
    if (const auto [low, high] = std::ranges::minmax(heights); high - low > lengths[0] / 2) {
        const std::optional<double> step = even_step(heights);
        if (!step) {
            info.calibration.has_uneven_slices = true;
            return;
        }
        lengths[0] = std::copysign(lengths[0], *step);
    }

    const auto in_nifti_axes = [](const Vector3& v) { return Vector3{-v[2], -v[0], v[1]}; };
    VoxelGrid grid{.anchor = in_nifti_axes(header.vector("Off Centre midslice")),
                   .precision = 1e-12};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        grid.steps.push_back(in_nifti_axes(moved_along({}, directions[axis], lengths[axis])));
    }
    grid.anchor_middle(info.form.shape);
    grid.place(info);
}

Numbers column_of(const std::vector<Volume>& volumes, Column column) {
    Numbers numbers;
    for (const Volume& volume : volumes) {
        numbers.push_back((*volume[0])[column]);
    }
    return numbers;
}

/// Only if each volume is the next dynamic. A dynamic may take many repetitions.
std::optional<double> interval_of(const Header& header, const std::vector<Volume>& volumes) {
    if (volumes.size() < 2 || even_step(column_of(volumes, dynamic)) != 1) {
        return std::nullopt;
    }
    const Numbers repetition = header.numbers("Repetition time");
    const std::optional<double> measured = even_step(column_of(volumes, start_time));
    const auto stated = repetition.empty() ? std::nullopt : in_unit(repetition[0], "ms", "s");
    return measured == 0 && stated > 0 ? stated : agreed_interval(stated, measured);
}

/// The settings, and what tells the volumes apart.
Members tags_of(const Header& header, const std::vector<Volume>& volumes) {
    constexpr std::pair<Column, const char*> columns[] = {{echo, "echo number"},
                                                          {dynamic, "dynamic scan number"},
                                                          {phase, "cardiac phase number"},
                                                          {image_type, "image_type_mr"},
                                                          {echo_time, "echo_time"},
                                                          {start_time, "dyn_scan_begin_time"},
                                                          {b_factor, "diffusion_b_factor"},
                                                          {gradient, "gradient orientation number"},
                                                          {label, "label type"}};
    Members tags;
    for (const auto& [name, text] : header.settings) {
        tags.push_back({name, text});
    }
    for (const auto& [column, name] : columns) {
        if (column < header.planes[0].size() && !header.settings.contains(name)) {
            tags.push_back({name, vector_of(column_of(volumes, column))});
        }
    }
    return tags;
}

}  // namespace
}  // namespace par

bool is_par(std::string_view head) {
    constexpr std::size_t room_for_a_byte_order_mark = 8;
    return head.find("# === DATA DESCRIPTION FILE") < room_for_a_byte_order_mark;
}

std::unique_ptr<ImageSource> open_par(InputFile& file, const ImageChoice& choice) {
    const par::Header header(file.rest());
    par::check_counts(header);
    par::check_alike(header.planes);
    const std::vector<par::Volume> volumes = par::sort_into_volumes(header.planes);
    const par::Plane& first = header.planes[0];
    ImageInfo info =
        volume_info("PAR/REC", {std::ssize(volumes), std::ssize(volumes[0]),
                                as_count(first[par::height]), as_count(first[par::width])});
    par::place_slices(header, volumes[0], info);
    info.calibration.interval = par::interval_of(header, volumes);
    info.tags = par::tags_of(header, volumes);
    const std::string path = par_pair.samples_path(file, choice);
    return page_of(
        open_raw_image(path, std::move(info), par::runs_of(volumes, header.planes, path)),
        choice.page);
}

}  // namespace pinion
