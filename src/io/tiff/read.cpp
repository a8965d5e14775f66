#include <algorithm>
#include <cmath>

#include "base/system_files.hpp"
#include "io/pages.hpp"
#include "io/tiff/file.hpp"
#include "io/tiff/notes.hpp"
#include "io/tiff/tiff.hpp"

namespace pinion {
namespace {

using namespace std::string_view_literals;

/// A file may name only those in its own folder.
std::string path_beside(const InputFile& file, const std::string& name) {
    return path_string(system_path(file.path()).replace_filename(system_path(name).filename()));
}

std::string ome_xml_of(const InputFile& file, const TiffFile& tiff) {
    const std::optional<std::string> name = ome_notes_file(tiff.description());
    if (!name) {
        return tiff.description();
    }
    return decode_file(path_beside(file, *name), [](InputFile& other) {
        return is_tiff(other.head()) ? TiffFile(other).description() : other.rest();
    });
}

/// Programs write 1 or 72 pixels to the inch when they know no size.
Calibration known_resolution(const Calibration& resolution) {
    const auto is_default = [&](double density) {
        return resolution.unit == "inch" && std::abs(resolution.spacing[1] * density - 1) < 1e-6;
    };
    return resolution.unit.empty() || is_default(1) || is_default(72) ? Calibration() : resolution;
}

class TiffSource final : public PlaneSource {
public:
    TiffSource(InputFile& file, const ImageChoice& choice) : file_(file), tiff_(file) {
        read_notes(choice);
        if (choice.page) {
            keep_page(resolve_page(*choice.page, tiff_.page_count()));
        }
        if (notes_.runs.empty()) {
            notes_.runs = {{0, notes_.plane_count(), "", 0}};
        }
        check_runs();
        describe_image();
    }

private:
    /// Another file that holds some of the planes.
    struct Companion {
        explicit Companion(const std::string& path) : file(path), tiff(file) {}

        InputFile file;
        TiffFile tiff;
    };

    void read_notes(const ImageChoice& choice) {
        const std::string& description = tiff_.description();
        if (is_ome(description) && !choice.page) {
            const std::string xml = ome_xml_of(file_, tiff_);
            notes_ = read_ome_notes(xml, choose_series(list_ome_images(xml), choice.series));
            return;
        }
        if (is_from_imagej(description)) {
            notes_ = read_imagej_notes(description, tiff_.resolution(0));
            tiff_.expect_pages(notes_.plane_count());
        } else if (description.starts_with('{')) {
            const std::optional<TiffNotes> shaped =
                read_shape_note(description, tiff_.page_form(0));
            notes_ = shaped.value_or(TiffNotes());
            if (tells_of_one_directory(description)) {
                tiff_.expect_pages(notes_.plane_count());
            }
        }
        // Pages may have been added or taken away since the notes were written. Fewer than ImageJ
        // tells of are an error.
        const bool is_short =
            notes_.format == "ImageJ" && notes_.plane_count() > tiff_.page_count();
        if (notes_.plane_count() != tiff_.page_count() && !is_short) {
            forget_axes();
            if (tiff_.page_count() > 1) {
                notes_.axes = {{'i', tiff_.page_count()}};
            }
        }
    }

    void forget_axes() {
        notes_.axes.clear();
        notes_.has_columns = true;
        notes_.has_channels = false;
        Calibration& calibration = notes_.calibration;
        calibration = {.spacing = calibration.spacing, .unit = calibration.unit};
        calibration.keep_space_axes(2);
    }

    void keep_page(std::int64_t page) {
        forget_axes();
        notes_.runs = {{0, 1, "", page}};
    }

    TiffFile& file_of(const PageRun& run) {
        if (run.file.empty()) {
            return tiff_;
        }
        constexpr std::size_t most_open = 64;
        if (companions_.size() == most_open && !companions_.contains(run.file)) {
            companions_.clear();
        }
        return companions_.try_emplace(run.file, path_beside(file_, run.file)).first->second.tiff;
    }

    /// Every plane must be a page that exists, and all must have one form.
    void check_runs() {
        std::sort(notes_.runs.begin(), notes_.runs.end(),
                  [](const PageRun& a, const PageRun& b) { return a.first_plane < b.first_plane; });
        std::int64_t plane = 0;
        std::size_t checked = 0;
        for (; checked < notes_.runs.size(); ++checked) {
            const PageRun& run = notes_.runs[checked];
            TiffFile& tiff = file_of(run);
            if (run.first_plane != plane || run.first_page + run.count > tiff.page_count()) {
                break;
            }
            for (std::int64_t page = run.first_page; page < run.first_page + run.count; ++page) {
                const ArrayForm form = tiff.page_form(page);
                page_form_ = plane == 0 ? form : page_form_;
                check_page_form(form, page_form_, plane++);
            }
        }
        if (plane < notes_.plane_count() || checked < notes_.runs.size()) {
            throw damaged_file(
                notes_.format + " file",
                fmt::format("it lacks some of its {} planes: read those that it has with page=",
                            notes_.plane_count()));
        }
    }

    /// Orders the axes as t, others, z and c, and gives the form that they make.
    ArrayForm arrange_axes() {
        std::int64_t stride = notes_.plane_count();
        for (const auto& [letter, extent] : notes_.axes) {
            stride /= extent;
            steps_.push_back({letter, extent, stride});
        }
        std::stable_sort(steps_.begin(), steps_.end(), [](const Step& a, const Step& b) {
            return "tizc"sv.find(a.letter) < "tizc"sv.find(b.letter);
        });
        ArrayForm form{value_type(), {}};
        for (const Step& step : steps_) {
            if (step.letter == 'c') {
                planes_of_channels_ = step.extent;
            } else {
                form.shape.push_back(step.extent);
            }
        }
        form.shape.push_back(page_form_.shape[0]);
        if (notes_.has_columns) {
            form.shape.push_back(page_form_.shape[1]);
        }
        const std::int64_t samples = page_form_.has_channels ? page_form_.shape[2] : 1;
        if (notes_.has_channels || planes_of_channels_ * samples > 1) {
            form.shape.push_back(planes_of_channels_ * samples);
            form.has_channels = true;
            form.has_alpha = page_form_.has_alpha && planes_of_channels_ == 1;
        }
        checked_size(form.shape);
        return form;
    }

    /// ImageJ has no signed 16-bit images, and shifts them to unsigned ones.
    DType value_type() {
        const DType type = page_form_.type;
        if (is_complex(type) || page_form_.has_channels) {
            notes_.rescaling = {};
        }
        const SampleScale& line = notes_.rescaling;
        if (type == DType::uint16 && line.slope == 1 && line.intercept == -32768) {
            return DType::int16;
        }
        return line.changes_values() ? inexact_type(type) : type;
    }

    void describe_image() {
        const PageRun& first = notes_.runs[0];
        TiffFile& tiff = file_of(first);
        info_ = {notes_.format, arrange_axes(), notes_.calibration,
                 tiff.text_tags(first.first_page)};
        info_.tags.insert(info_.tags.end(), notes_.tags.begin(), notes_.tags.end());

        Calibration& calibration = info_.calibration;
        if (notes_.format == "TIFF" && notes_.has_columns) {
            calibration = known_resolution(tiff.resolution(first.first_page));
        }
        for (const Step& step : steps_) {
            calibration.axes.append(step.letter == 'c' ? 0 : 1, step.letter);
        }
        calibration.axes +=
            fmt::format("y{}{}", notes_.has_columns ? "x" : "", form().has_channels ? "c" : "");
        if (!calibration.has_axis('t')) {
            calibration.interval.reset();
        }

        const Texts noted = std::exchange(
            calibration.channels, usual_channel_names(form(), tiff.is_colour(first.first_page)));
        if (!form().has_channels && noted.size() == 1 && !noted[0].empty()) {
            calibration.channels = noted;
        }
        for (std::size_t i = 0; noted.size() == calibration.channels.size() && i < noted.size();
             ++i) {
            calibration.channels[i] = noted[i].empty() ? calibration.channels[i] : noted[i];
        }
    }

    void read_plane(std::int64_t plane, Extent rows, Extent columns, std::byte* pixels) override {
        std::int64_t stored = 0;
        for (std::size_t axis = steps_.size(); axis-- > 0; plane /= steps_[axis].extent) {
            stored += plane % steps_[axis].extent * steps_[axis].stride;
        }
        const PageRun& run = *std::prev(
            std::partition_point(notes_.runs.begin(), notes_.runs.end(),
                                 [&](const PageRun& r) { return r.first_plane <= stored; }));
        const std::int64_t page = run.first_page + stored - run.first_plane;
        if (!notes_.rescaling.changes_values()) {
            file_of(run).read(page, rows, columns, pixels);
            return;
        }
        const Array samples(page_form_.type, {rows.size(), columns.size()});
        file_of(run).read(page, rows, columns, samples.writable_host_bytes());
        copy_plane_part(notes_.rescaling.applied_to(samples), {0, rows.size()}, {0, columns.size()},
                        form().type, pixels);
    }

    /// An axis of the array, with the stored planes from one position to the next.
    struct Step {
        char letter;
        std::int64_t extent;
        std::int64_t stride;
    };

    InputFile& file_;
    TiffFile tiff_;
    std::map<std::string, Companion> companions_;
    TiffNotes notes_;
    ArrayForm page_form_{};
    std::vector<Step> steps_;
};

}  // namespace

bool is_tiff(std::string_view head) {
    const std::string_view start = head.substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

std::unique_ptr<ImageSource> open_tiff(InputFile& file, const ImageChoice& choice) {
    return std::make_unique<TiffSource>(file, choice);
}

std::vector<SeriesEntry> list_tiff_series(InputFile& file) {
    const TiffFile tiff(file);
    return is_ome(tiff.description()) ? list_ome_images(ome_xml_of(file, tiff))
                                      : std::vector<SeriesEntry>(1);
}

}  // namespace pinion
