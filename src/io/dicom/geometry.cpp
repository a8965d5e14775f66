#include "io/dicom/geometry.hpp"

#include <algorithm>
#include <cmath>

namespace pinion {
namespace {

// Scanners write directions with about six digits, and positions with as few as one decimal.
constexpr double direction_tolerance = 1e-3;
constexpr double position_tolerance = 0.1;
constexpr double same_position_tolerance = 1e-3;

/// From DICOM's x, y and z.
Vector3 reversed_at(const Numbers& numbers, std::size_t first) {
    return {numbers[first + 2], numbers[first + 1], numbers[first]};
}

double distance_between(const Vector3& a, const Vector3& b) {
    return length_of_vector(moved_along(a, b, -1));
}

Vector3 normal_of(const std::vector<Vector3>& direction) {
    const Vector3 normal = cross_product(direction[0], direction[1]);
    return moved_along({}, normal, 1 / length_of_vector(normal));
}

/// The last decimal place that a coordinate of the frames' positions uses, from 0.1 down.
double last_decimal(const std::vector<DicomFrame>& frames, std::size_t coordinate) {
    double unit = position_tolerance;
    for (const DicomFrame& frame : frames) {
        while (unit > 1e-6 &&
               std::abs(std::remainder((*frame.position)[coordinate], unit)) > 1e-8) {
            unit /= 10;
        }
    }
    return unit;
}

class Arranger {
public:
    Arranger(std::vector<DicomFrame> frames, const Texts& names)
        : frames_(std::move(frames)), names_(names), normal_(normal_of(frames_[0].direction)) {}

    DicomVolume arrange() {
        check_planes();
        const std::vector<Place> places = sort_into_places();
        const DicomFrame& first = *places[0][0];
        DicomVolume volume{.calibration = {.spacing = first.spacing}};
        for (std::size_t moment = 0; moment < places[0].size(); ++moment) {
            for (const Place& place : places) {
                volume.frames.push_back(*place[moment]);
            }
        }
        Calibration& calibration = volume.calibration;
        if (places[0].size() > 1) {
            calibration.axes += 't';
            volume.shape.push_back(std::ssize(places[0]));
        }
        calibration.direction = first.direction;
        if (places.size() > 1) {
            calibration.axes += 'z';
            volume.shape.push_back(std::ssize(places));
            calibration.spacing.insert(calibration.spacing.begin(), checked_step(places));
            calibration.direction.insert(calibration.direction.begin(), normal_);
        }
        calibration.origin.assign(first.position->begin(), first.position->end());
        if (first.spacing.empty()) {
            calibration = {.axes = calibration.axes};
        }
        return volume;
    }

private:
    /// The frames at one position.
    using Place = std::vector<const DicomFrame*>;

    std::string name_of(const DicomFrame& frame) const {
        return names_.size() > 1 ? quote(names_[frame.file]) : fmt::format("frame {}", frame.index);
    }

    double height_of(const DicomFrame& frame) const {
        return dot_product(*frame.position, normal_);
    }

    Error irregular(const std::string& cause) const {
        return Error({"FILE", "GEOMETRY"}, "the slices make no regular volume: {}; {}", cause,
                     names_.size() > 1 ? "to stack files as they are, list them in files="
                                       : "read one at a time with page=");
    }

    void check_planes() const {
        const DicomFrame& first = frames_[0];
        const auto is_close = [](double a, double b) { return std::abs(a - b) <= 1e-4 * a; };
        for (const DicomFrame& frame : frames_) {
            if (!frame.is_parallel_to(first)) {
                throw irregular(
                    fmt::format("{} is not parallel to {}", name_of(frame), name_of(first)));
            }
            if (!std::equal(frame.spacing.begin(), frame.spacing.end(), first.spacing.begin(),
                            first.spacing.end(), is_close)) {
                throw irregular(fmt::format("{} and {} have pixels of different sizes",
                                            name_of(first), name_of(frame)));
            }
        }
    }

    std::vector<Place> sort_into_places() {
        std::stable_sort(
            frames_.begin(), frames_.end(),
            [&](const DicomFrame& a, const DicomFrame& b) { return height_of(a) < height_of(b); });
        std::vector<Place> places;
        for (const DicomFrame& frame : frames_) {
            if (places.empty() ||
                height_of(frame) - height_of(*places.back()[0]) > same_position_tolerance) {
                places.emplace_back();
            }
            places.back().push_back(&frame);
        }
        for (Place& place : places) {
            order_moments(place);
            if (place.size() != places[0].size()) {
                throw irregular(fmt::format(
                    "there are {} at the position of {}, but {} at that of {}", places[0].size(),
                    name_of(*places[0][0]), place.size(), name_of(*place[0])));
            }
        }
        return places;
    }

    void order_moments(Place& place) const {
        const auto key = [](const DicomFrame* frame) {
            return std::pair(frame->moment, frame->index);
        };
        std::sort(place.begin(), place.end(), [&](auto* a, auto* b) { return key(a) < key(b); });
        for (std::size_t i = 1; i < place.size(); ++i) {
            if (key(place[i - 1]) == key(place[i])) {
                throw irregular(fmt::format("{} and {} have the same position and instance number",
                                            name_of(*place[i - 1]), name_of(*place[i])));
            }
            if (distance_between(*place[0]->position, *place[i]->position) > position_tolerance) {
                throw irregular(
                    fmt::format("{} lies beside {}", name_of(*place[i]), name_of(*place[0])));
            }
        }
    }

    /// The distance from slice to slice.
    double checked_step(const std::vector<Place>& places) const {
        const DicomFrame& first = *places[0][0];
        Numbers heights;
        for (const Place& place : places) {
            heights.push_back(height_of(*place[0]) - height_of(first));
        }
        const std::optional<double> step =
            even_step(heights, position_tolerance + same_position_tolerance);
        if (!step) {
            throw uneven(places);
        }
        for (std::size_t i = 1; i < places.size(); ++i) {
            const DicomFrame& frame = *places[i][0];
            const double height = heights[i];
            const double shift =
                distance_between(moved_along(*first.position, normal_, height), *frame.position);
            if (shift > position_tolerance + direction_tolerance * height) {
                throw irregular(
                    fmt::format("{} is shifted {:.3g} mm sideways from {}, as by a tilted gantry",
                                name_of(frame), shift, name_of(first)));
            }
        }
        // A thickness need not be the step, so it only settles what the positions leave open.
        const bool is_exact = even_step(heights, 1e-6).has_value();
        for (const double stated : {first.stated_step, is_exact ? 0 : first.thickness}) {
            if (stated > 0 && could_round_to(stated, heights)) {
                return stated;
            }
        }
        return *step;
    }

    /// Whether slices at that step have these heights, once their positions are rounded.
    bool could_round_to(double step, Numbers heights) const {
        double rounding = same_position_tolerance;
        for (std::size_t i = 0; i < 3; ++i) {
            rounding += std::abs(normal_[i]) * last_decimal(frames_, i);
        }
        for (std::size_t i = 0; i < heights.size(); ++i) {
            heights[i] -= step * static_cast<double>(i);
        }
        const auto [least, greatest] = std::ranges::minmax(heights);
        return greatest - least <= std::min(rounding, step / 4);
    }

    /// Names the slices whose distance is the furthest from the usual one.
    Error uneven(const std::vector<Place>& places) const {
        Numbers steps;
        for (std::size_t i = 1; i < places.size(); ++i) {
            steps.push_back(height_of(*places[i][0]) - height_of(*places[i - 1][0]));
        }
        Numbers sorted = steps;
        std::sort(sorted.begin(), sorted.end());
        const double usual = sorted[(sorted.size() - 1) / 2];
        const auto odd = std::max_element(steps.begin(), steps.end(), [&](double a, double b) {
            return std::abs(a - usual) < std::abs(b - usual);
        });
        const auto at = odd - steps.begin();
        return irregular(fmt::format("{} and {} are {:.4g} mm apart, but others {:.4g} mm",
                                     name_of(*places[at][0]), name_of(*places[at + 1][0]), *odd,
                                     usual));
    }

    std::vector<DicomFrame> frames_;
    const Texts& names_;
    Vector3 normal_;
};

}  // namespace

DicomFrame::DicomFrame(DicomFile& dicom, std::size_t file_index, std::int64_t frame_index)
    : file(file_index),
      index(frame_index),
      form(dicom.frame_form(index)),
      instance(finite_number(dicom.text("InstanceNumber"))) {
    const auto numbers = [&](std::string_view group, std::string_view keyword) {
        return finite_numbers(dicom.frame_text(index, group, keyword), '\\');
    };
    for (const char* keyword : {"ImagerPixelSpacing", "PixelSpacing"}) {
        const Numbers steps = numbers("PixelMeasuresSequence", keyword);
        if (steps.size() == 2 && steps[0] > 0 && steps[1] > 0) {
            spacing = steps;
        }
    }
    const auto length = [&](std::string_view keyword) {
        const Numbers found = numbers("PixelMeasuresSequence", keyword);
        return found.empty() ? 0 : std::abs(found[0]);
    };
    stated_step = length("SpacingBetweenSlices");
    thickness = length("SliceThickness");
    const auto order = [&](std::string_view keyword) {
        return finite_number(dicom.frame_text(index, "FrameContentSequence", keyword)).value_or(0);
    };
    moment = {order("TemporalPositionIndex") + order("TemporalPositionIdentifier"),
              order("AcquisitionNumber"), order("EchoNumbers"), instance.value_or(0)};

    const Numbers cosines = numbers("PlaneOrientationSequence", "ImageOrientationPatient");
    if (cosines.size() != 6) {
        return;
    }
    direction = {reversed_at(cosines, 3), reversed_at(cosines, 0)};
    if (std::abs(length_of_vector(cross_product(direction[0], direction[1])) - 1) > 1e-2) {
        direction.clear();
        return;
    }
    const Numbers place = numbers("PlanePositionSequence", "ImagePositionPatient");
    if (place.size() != 3 || std::hypot(place[0], place[1], place[2]) > 1e9) {
        return;
    }
    if (const std::optional<Mosaic>& mosaic = dicom.mosaic()) {
        position = position_of_tile(*mosaic, reversed_at(place, 0));
    } else if (dicom.frame_count() == 1 || dicom.has_own_group(index, "PlanePositionSequence")) {
        position = reversed_at(place, 0);
    } else if (const Numbers offsets = numbers("", "GridFrameOffsetVector");
               std::ssize(offsets) == dicom.frame_count()) {
        position =
            moved_along(reversed_at(place, 0), normal_of(direction), offsets[index] - offsets[0]);
    }
}

/// The corner is that of the whole picture, as if it were one slice with the first one's centre.
std::optional<Vector3> DicomFrame::position_of_tile(const Mosaic& mosaic,
                                                    const Vector3& corner) const {
    const double step = stated_step > 0 ? stated_step : thickness;
    if (spacing.empty() || step == 0) {
        return std::nullopt;
    }
    const double margin = static_cast<double>(mosaic.across - 1) / 2;
    Vector3 place =
        moved_along(corner, direction[0], margin * static_cast<double>(mosaic.rows) * spacing[0]);
    place =
        moved_along(place, direction[1], margin * static_cast<double>(mosaic.columns) * spacing[1]);
    const Vector3 normal = normal_of(direction);
    const bool falls =
        mosaic.normal.size() == 3 && dot_product(reversed_at(mosaic.normal, 0), normal) < 0;
    place = moved_along(place, normal, static_cast<double>(falls ? -index : index) * step);
    return length_of_vector(place) < 1e9 ? std::optional(place) : std::nullopt;
}

bool DicomFrame::is_parallel_to(const DicomFrame& other) const {
    return std::equal(direction.begin(), direction.end(), other.direction.begin(),
                      other.direction.end(), [](const Vector3& a, const Vector3& b) {
                          return distance_between(a, b) < direction_tolerance;
                      });
}

DicomVolume arrange_by_position(std::vector<DicomFrame> frames, const Texts& names) {
    return Arranger(std::move(frames), names).arrange();
}

}  // namespace pinion
