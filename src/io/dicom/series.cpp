#include <algorithm>
#include <cmath>
#include <set>

#include "base/system_files.hpp"
#include "io/dicom/dicom.hpp"
#include "io/dicom/geometry.hpp"
#include "io/extension.hpp"
#include "io/gzip.hpp"

namespace pinion {
namespace {

/// A file of a series, while it is open.
struct OpenDicom {
    explicit OpenDicom(InputFile opened) : input(std::move(opened)), dicom(input) {}

    InputFile input;
    DicomFile dicom;
};

/// What is kept of the files of one series, once their headers are read.
struct DicomSeries {
    SeriesEntry entry;
    std::vector<DicomFrame> frames;
    /// Why one of its files can't be read, which matters only if the series is chosen.
    std::optional<Error> refusal;
};

std::vector<DicomFrame> frames_of(DicomFile& dicom, std::optional<std::int64_t> page) {
    if (page) {
        return {DicomFrame(dicom, 0, resolve_page(*page, dicom.frame_count()))};
    }
    std::vector<DicomFrame> frames;
    for (std::int64_t index = 0; index < dicom.frame_count(); ++index) {
        // A few bytes of single bits may claim millions of frames.
        decoded_bytes(DType::uint8, {index, sizeof(DicomFrame)});
        frames.emplace_back(dicom, 0, index);
    }
    return frames;
}

bool have_positions(const std::vector<DicomFrame>& frames) {
    return std::all_of(frames.begin(), frames.end(),
                       [](const DicomFrame& frame) { return frame.position; });
}

/// The paths from the deepest folder that holds them all.
Texts file_names(Texts paths) {
    std::string_view shared = paths[0];
    for (const std::string& path : paths) {
        const auto ends = std::mismatch(shared.begin(), shared.end(), path.begin(), path.end());
        shared = {shared.begin(), ends.first};
    }
    const std::string separators{'/', std::filesystem::path::preferred_separator};
    const std::size_t folder_size = shared.find_last_of(separators) + 1;
    for (std::string& path : paths) {
        path.erase(0, folder_size);
    }
    return paths;
}

/// Frames without positions stay in their order, and what lies between them may be in the tags.
DicomVolume stack_frames(std::vector<DicomFrame> frames, const DicomFile& dicom) {
    DicomVolume volume{.calibration = {.spacing = frames[0].spacing}};
    Calibration& calibration = volume.calibration;
    const std::optional<double> milliseconds = finite_number(dicom.text("FrameTime"));
    const std::optional<double> step = finite_number(dicom.text("SpacingBetweenSlices"));
    if (frames.size() > 1) {
        volume.shape = {std::ssize(frames)};
        calibration.axes = "i";
        if (milliseconds > 0) {
            calibration.axes = "t";
            calibration.interval = *milliseconds / 1000;
        } else if (step.value_or(0) != 0 && !calibration.spacing.empty()) {
            calibration.axes = "z";
            calibration.spacing.insert(calibration.spacing.begin(), std::abs(*step));
        }
    }
    volume.frames = std::move(frames);
    return volume;
}

/// Files without positions go by their instance numbers, if those tell them apart.
DicomVolume stack_files(std::vector<DicomFrame> frames, const Texts& paths) {
    std::set<std::optional<double>> instances;
    std::vector<std::int64_t> counts(paths.size());
    for (const DicomFrame& frame : frames) {
        instances.insert(frame.instance);
        ++counts[frame.file];
    }
    for (std::size_t file = 1; file < paths.size(); ++file) {
        if (counts[file] != counts[0]) {
            throw Error({"FILE", "UNEQUAL"}, "\"{}\" has {} frames, but \"{}\" has {}", paths[file],
                        counts[file], paths[0], counts[0]);
        }
    }
    if (instances.size() == paths.size() && !instances.contains(std::nullopt)) {
        std::stable_sort(
            frames.begin(), frames.end(),
            [](const DicomFrame& a, const DicomFrame& b) { return a.instance < b.instance; });
    }
    DicomVolume volume{.shape = {std::ssize(paths)}, .calibration = {.axes = "i"}};
    if (counts[0] > 1) {
        volume.shape.push_back(counts[0]);
        volume.calibration.axes += 'i';
    }
    const auto has_same_spacing = [&](const DicomFrame& frame) {
        return frame.spacing == frames[0].spacing;
    };
    if (std::all_of(frames.begin(), frames.end(), has_same_spacing)) {
        volume.calibration.spacing = frames[0].spacing;
    }
    volume.frames = std::move(frames);
    return volume;
}

/// A series has an axis even for one slice.
DicomVolume with_first_axis(DicomVolume volume) {
    if (volume.shape.empty()) {
        volume.shape = {1};
        volume.calibration.axes = "z";
    }
    return volume;
}

DicomVolume slice_of(const DicomVolume& volume, std::int64_t page) {
    const DicomFrame& frame = volume.frames[resolve_page(page, std::ssize(volume.frames))];
    return frame.position
               ? arrange_by_position({frame}, {""})
               : DicomVolume{.frames = {frame}, .calibration = {.spacing = frame.spacing}};
}

class DicomSource final : public PlaneSource {
public:
    /// Of one file.
    DicomSource(InputFile& file, std::optional<std::int64_t> page) : only_(std::in_place, file) {
        std::vector<DicomFrame> frames = frames_of(*only_, page);
        describe_volume(have_positions(frames) ? arrange_by_position(std::move(frames), {""})
                                               : stack_frames(std::move(frames), *only_));
    }

    /// Of frames from those files.
    DicomSource(DicomVolume volume, Texts paths) : paths_(std::move(paths)) {
        describe_volume(std::move(volume));
    }

private:
    /// Gives what `use` gives of a frame's file. The last one stays open.
    template <class Use>
    auto with_file_of(const DicomFrame& frame, const Use& use) {
        if (only_) {
            return use(*only_);
        }
        const std::string& path = paths_[frame.file];
        if (!open_ || open_->input.path() != path) {
            InputFile file(path);
            naming_file(path, [&] { open_.emplace(unpacked(std::move(file))); });
        }
        return naming_file(path, [&] { return use(open_->dicom); });
    }

    void describe_volume(DicomVolume volume) {
        frames_ = std::move(volume.frames);
        ArrayForm form = frames_[0].form;
        for (const DicomFrame& frame : frames_) {
            form.type = promote(form.type, frame.form.type);
        }
        for (std::size_t axis = 0; axis < volume.shape.size(); ++axis) {
            form.shape.insert(axis, volume.shape[axis]);
        }
        info_ = {"DICOM", form, std::move(volume.calibration),
                 with_file_of(frames_[0], [](const DicomFile& dicom) { return dicom.tags(); })};
        Calibration& calibration = info_.calibration;
        calibration.axes += form.has_channels ? "yxc" : "yx";
        calibration.unit = calibration.spacing.empty() ? "" : "mm";
        calibration.channels = usual_channel_names(form, true);
    }

    void read_plane(std::int64_t plane, Extent rows, Extent columns, std::byte* pixels) override {
        const DicomFrame& frame = frames_[plane];
        with_file_of(frame, [&](DicomFile& dicom) {
            if (frame.index >= dicom.frame_count() || dicom.frame_form(frame.index) != frame.form) {
                throw damaged_file("DICOM", "it changed while it was read");
            }
            copy_plane_part(dicom.read_frame(frame.index), rows, columns, form().type, pixels);
        });
    }

    std::optional<DicomFile> only_;
    Texts paths_;
    std::optional<OpenDicom> open_;
    std::vector<DicomFrame> frames_;
};

/// Sorts files into series.
class SeriesFinder {
public:
    SeriesFinder(const Texts& paths, std::optional<std::int64_t> page) : page_(page) {
        for (const std::string& path : paths) {
            // A slice that has been emptied or overwritten must not pass for some other file.
            const bool must_be_dicom = extension_of(path) == ".dcm";
            std::error_code unknown;
            if (!must_be_dicom && std::filesystem::file_size(system_path(path), unknown) == 0) {
                continue;
            }
            InputFile packed(path);
            naming_file(path, [&] {
                InputFile file = unpacked(std::move(packed));
                if (is_dicom(file.head())) {
                    add(path, DicomFile(file));
                } else if (must_be_dicom) {
                    throw Error({"FILE", "FORMAT"}, "it is not DICOM");
                }
            });
        }
    }

    std::vector<DicomSeries> all;

    std::vector<SeriesEntry> entries() const {
        std::vector<SeriesEntry> listed;
        for (const DicomSeries& series : all) {
            SeriesEntry& entry = listed.emplace_back(series.entry);
            const Texts names = file_names(entry.files);
            entry.remark = names.size() == 1
                               ? "the file " + quote(names[0])
                               : fmt::format("{} files from {}", names.size(), quote(names[0]));
            const auto is_main_part = [&](const DicomSeries& other) {
                const std::size_t count = other.entry.files.size();
                return other.entry.id == entry.id &&
                       (count > names.size() || (count == names.size() && &other < &series));
            };
            if (std::any_of(all.begin(), all.end(), is_main_part)) {
                entry.remark += ", in another plane or size";
            }
        }
        return listed;
    }

private:
    void add(const std::string& path, DicomFile dicom) {
        if (!dicom.is_image()) {
            return;
        }
        DicomSeries found{{dicom.text("SeriesInstanceUID"),
                           dicom.text("SeriesDescription"),
                           dicom.text("Modality"),
                           {path}}};
        try {
            found.frames = frames_of(dicom, page_);
        } catch (const Error& error) {
            found.refusal = error.within(fmt::format("couldn't read \"{}\"", path));
        }
        const auto home = std::find_if(all.begin(), all.end(), [&](const DicomSeries& series) {
            return belong_together(series, found);
        });
        if (home == all.end()) {
            all.push_back(std::move(found));
            return;
        }
        for (DicomFrame& frame : found.frames) {
            frame.file = home->entry.files.size();
            home->frames.push_back(std::move(frame));
        }
        home->entry.files.push_back(path);
        home->refusal = home->refusal ? home->refusal : found.refusal;
    }

    static bool belong_together(const DicomSeries& a, const DicomSeries& b) {
        return a.entry.id == b.entry.id && (a.frames.empty() || b.frames.empty() ||
                                            (a.frames[0].form.shape == b.frames[0].form.shape &&
                                             a.frames[0].is_parallel_to(b.frames[0])));
    }

    std::optional<std::int64_t> page_;
};

/// The series that is wanted, or one slice of it.
std::unique_ptr<ImageSource> open_found(SeriesFinder finder,
                                        const std::optional<std::string>& wanted,
                                        std::optional<std::int64_t> slice) {
    auto& [entry, frames, refusal] = finder.all[choose_series(finder.entries(), wanted)];
    if (refusal) {
        throw Error(*refusal);
    }
    DicomVolume volume = have_positions(frames)
                             ? arrange_by_position(std::move(frames), file_names(entry.files))
                             : stack_files(std::move(frames), entry.files);
    return std::make_unique<DicomSource>(
        slice ? slice_of(volume, *slice) : with_first_axis(std::move(volume)), entry.files);
}

}  // namespace

bool is_dicom(std::string_view head) {
    constexpr std::size_t preamble_size = 128;
    if (head.size() > preamble_size && head.substr(preamble_size).starts_with("DICM")) {
        return true;
    }
    // Without a preamble, a file starts with an early element of group 2 or 8, in either byte
    // order.
    const auto starts_bare = [&](std::size_t low, std::size_t high) {
        return (head[low] == 2 || head[low] == 8) && head[high] == 0 &&
               static_cast<std::uint8_t>(head[2 + low]) <= 0x20 && head[2 + high] == 0;
    };
    return head.size() >= 8 && (starts_bare(0, 1) || starts_bare(1, 0));
}

std::unique_ptr<ImageSource> open_dicom(InputFile& file, const ImageChoice& choice) {
    return std::make_unique<DicomSource>(file, choice.page);
}

std::vector<SeriesEntry> list_dicom_series(const Texts& paths) {
    return SeriesFinder(paths, std::nullopt).entries();
}

std::unique_ptr<ImageSource> open_dicom_series(const Texts& paths, const ImageChoice& choice) {
    SeriesFinder finder(paths, choice.page);
    return finder.all.empty() ? nullptr
                              : open_found(std::move(finder), choice.series, std::nullopt);
}

std::unique_ptr<ImageSource> open_dicom_folder(const Texts& paths, const ImageChoice& choice) {
    SeriesFinder finder(paths, std::nullopt);
    if (finder.all.empty()) {
        throw Error(
            {"FILE", "MISSING"},
            "the folder has no DICOM images: for other files, give imread_series a pattern");
    }
    return open_found(std::move(finder), choice.series, choice.page);
}

std::unique_ptr<ImageSource> open_dicom_slices(const Texts& paths) {
    const SeriesFinder finder(paths, std::nullopt);
    if (finder.all.size() != 1) {
        return nullptr;
    }
    const auto& [entry, frames, refusal] = finder.all[0];
    if (refusal || entry.files != paths || frames.size() != paths.size() ||
        !have_positions(frames)) {
        return nullptr;
    }
    try {
        DicomVolume volume = arrange_by_position(frames, paths);
        const bool keeps_order = std::is_sorted(
            volume.frames.begin(), volume.frames.end(),
            [](const DicomFrame& a, const DicomFrame& b) { return a.file < b.file; });
        return keeps_order && volume.shape.size() < 2
                   ? std::make_unique<DicomSource>(with_first_axis(std::move(volume)), paths)
                   : nullptr;
    } catch (const Error&) {
        // Irregular slices are a plain stack, of which nothing more is claimed.
        return nullptr;
    }
}

}  // namespace pinion
