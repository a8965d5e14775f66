// Scanners and archives name files as they like, so only the headers tell the order of slices.

#include <array>
#include <map>

#include "io/dicom/dicom.hpp"
#include "io/dicom/header.hpp"

namespace pinion {
namespace {

using Point = std::array<double, 3>;

// Directions are written with about six digits, and vary in the last within one series.
constexpr double least_cosine_of_parallel = 0.9999;

/// Exactly that many numbers, between backslashes.
template <std::size_t Count>
std::optional<std::array<double, Count>> numbers_in(std::string_view text) {
    std::array<double, Count> numbers{};
    for (double& number : numbers) {
        const std::string_view item = text.substr(0, text.find('\\'));
        const std::optional<double> value = dicom_number<double>(item);
        if (!value) {
            return std::nullopt;
        }
        number = *value;
        text.remove_prefix(std::min(item.size() + 1, text.size()));
    }
    return text.empty() ? std::optional(numbers) : std::nullopt;
}

double dot(const Point& a, const Point& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The cross product of the directions along a row and down a column.
std::optional<Point> normal_of(const DicomHeader& header) {
    const auto directions = numbers_in<6>(header.orientation);
    if (!directions) {
        return std::nullopt;
    }
    const auto [ax, ay, az, bx, by, bz] = *directions;
    return Point{ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx};
}

/// Nothing, unless the slice is parallel to the first.
std::optional<double> height_of(const DicomHeader& header, const DicomHeader& first) {
    const std::optional<Point> position = numbers_in<3>(header.position);
    const std::optional<Point> normal = normal_of(header);
    const std::optional<Point> axis = normal_of(first);
    const bool is_parallel = normal && axis && dot(*normal, *axis) >= least_cosine_of_parallel;
    return position && is_parallel ? std::optional(dot(*position, *axis)) : std::nullopt;
}

/// Sorts the paths by their keys, if each has one and no two are equal. Gives whether it did.
bool sort_by(const std::vector<std::optional<double>>& keys, std::vector<std::string>& paths) {
    std::map<double, std::string> sorted;
    for (std::size_t index = 0; index < paths.size(); ++index) {
        const std::optional<double> key = keys[index];
        if (!key || !std::isfinite(*key) || !sorted.emplace(*key, paths[index]).second) {
            return false;
        }
    }
    std::transform(sorted.begin(), sorted.end(), paths.begin(),
                   [](const auto& entry) { return entry.second; });
    return true;
}

}  // namespace

void order_dicom_slices(std::vector<std::string>& paths) {
    std::optional<DicomHeader> first;
    std::vector<std::optional<double>> heights;
    std::vector<std::optional<double>> instances;
    for (const std::string& path : paths) {
        InputFile file(path);
        if (!is_dicom(file.head())) {
            return;
        }
        const DicomHeader header = naming_file(path, [&] { return read_dicom_header(file); });
        if (!first) {
            first = header;
        }
        if (header.series != first->series) {
            throw Error({"FILE", "UNEQUAL"},
                        "couldn't read \"{}\": it is not of the same DICOM series as \"{}\": "
                        "choose the slices with files=",
                        path, paths.front());
        }
        heights.push_back(height_of(header, *first));
        instances.push_back(dicom_number<double>(header.instance));
    }
    if (!sort_by(heights, paths)) {
        sort_by(instances, paths);
    }
}

}  // namespace pinion
