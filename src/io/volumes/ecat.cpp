// ECAT is blocks of 512 bytes: a main header, and then lists of matrices, each of which is a header
// and a volume.

#include <map>

#include "array/shape/create.hpp"
#include "array/shape/rearrange.hpp"
#include "io/scan/derived_source.hpp"
#include "io/scan/fields.hpp"
#include "io/scan/raw_source.hpp"
#include "io/scan/units.hpp"
#include "io/scan/voxel_grid.hpp"
#include "io/volumes/volumes.hpp"

namespace pinion {
namespace ecat {
namespace {

constexpr std::size_t block_size = 512;

enum MainField : std::uint16_t {
    version = 46,
    file_type = 50,
    isotope = 66,
    half_life = 74,
    tracer = 78,
    calibration_factor = 144,
    study = 296,
    patient_orientation = 330,
    data_units = 466,
};

/// Those with one for each axis run from columns to slices. Lengths are in cm, and times in ms.
enum MatrixField : std::uint8_t {
    data_type = 0,
    extents = 4,
    offsets = 10,
    scale_factor = 26,
    pixel_sizes = 34,
    duration = 46,
    start_time = 50,
};

struct Matrix {
    Fields header;
    /// Of its samples.
    std::size_t start;
};

/// By their numbers, which hold their frames, beds and gates.
using Matrices = std::map<std::int32_t, Matrix>;

/// Blocks count from 1.
Fields read_block(InputFile& file, std::int64_t block, const Fields& main) {
    if (block < 2) {
        throw damaged_file("ECAT", "its list of matrices leads nowhere");
    }
    file.seek((block - 1) * block_size);
    return Fields::read(file, block_size, main.is_big_endian);
}

/// A list has rows of four numbers. Its first row leads on to the next list, or back to the first.
Matrices read_matrices(InputFile& file, const Fields& main) {
    constexpr std::int32_t most_rows = 31;
    constexpr std::int32_t deleted = -1;
    Matrices matrices;
    for (std::int64_t block = 2, before = 0; block > before;) {
        const Fields list = read_block(file, block, main);
        const auto cell = [&](std::size_t row, std::size_t column) {
            return list.at<std::int32_t>(16 * row + 4 * column);
        };
        before = std::exchange(block, cell(0, 1));
        if (cell(0, 3) < 0 || cell(0, 3) > most_rows || (block > 2 && block <= before)) {
            throw damaged_file("ECAT", "its list of matrices is not valid");
        }
        for (std::int32_t row = 1; row <= cell(0, 3); ++row) {
            if (cell(row, 0) > 0 && cell(row, 3) != deleted) {
                Matrix matrix{read_block(file, cell(row, 1), main), file.position()};
                if (!matrices.emplace(cell(row, 0), std::move(matrix)).second ||
                    matrices.size() > file.size() / block_size) {
                    throw damaged_file("ECAT", "it lists a matrix twice");
                }
            }
        }
    }
    if (matrices.empty()) {
        throw damaged_file("ECAT", "it lists no matrix");
    }
    return matrices;
}

RawRun run_of(const Matrix& matrix, const Fields& main, std::int64_t voxels) {
    const double factor =
        double{main.at<float>(calibration_factor)} * matrix.header.at<float>(scale_factor);
    if (!std::isfinite(factor)) {
        throw damaged_file("ECAT", "its scale factor is not a number");
    }
    const auto run = [&](DType type, bool is_big_endian) {
        return RawRun{matrix.start, voxels, type, is_big_endian, {factor}};
    };
    switch (const auto code = matrix.header.at<std::uint16_t>(data_type)) {
        case 1:
            return run(DType::uint8, false);
        // These two are a VAX's.
        case 2:
            return run(DType::int16, false);
        case 3:
            return run(DType::int32, false);
        case 5:
            return run(DType::float32, main.is_big_endian);
        case 6:
            return run(DType::int16, main.is_big_endian);
        case 7:
            return run(DType::int32, main.is_big_endian);
        default:
            throw Error({"FILE", "FORMAT"}, "an ECAT file of data type {} is not supported", code);
    }
}

ImageInfo describe_space(const Matrices& matrices) {
    const Fields& first = matrices.begin()->second.header;
    Shape shape{std::ssize(matrices)};
    VoxelGrid grid;
    for (std::size_t axis = 3; axis-- > 0;) {
        shape.push_back(first.at<std::uint16_t>(extents + 2 * axis));
        grid.steps.emplace_back()[axis] = 10 * first.real(pixel_sizes + 4 * axis);
        grid.anchor[axis] = 10 * first.real(offsets + 4 * axis);
    }
    for (const auto& [number, matrix] : matrices) {
        if (matrix.header.bytes.compare(extents, 6, first.bytes, extents, 6) != 0 ||
            matrix.header.bytes.compare(pixel_sizes, 12, first.bytes, pixel_sizes, 12) != 0) {
            throw Error({"FILE", "GEOMETRY"},
                        "its frames differ in their shapes or their spacings");
        }
    }
    ImageInfo info = volume_info("ECAT", shape);
    if (std::ranges::find(grid.steps, Vector3{}) == grid.steps.end()) {
        grid.anchor_middle(shape);
        grid.place(info);
    }
    return info;
}

void describe_time_and_tags(const Matrices& matrices, const Fields& main, ImageInfo& info) {
    Numbers starts;
    Numbers durations;
    for (const auto& [number, matrix] : matrices) {
        starts.push_back(matrix.header.at<std::uint32_t>(start_time));
        durations.push_back(matrix.header.at<std::uint32_t>(duration));
    }
    constexpr std::int32_t frame_and_gate = 0x3f0001ff;
    const auto is_elsewhere = [&](const auto& entry) {
        return ((entry.first ^ matrices.begin()->first) & ~frame_and_gate) != 0;
    };
    if (std::ranges::any_of(matrices, is_elsewhere)) {
        // Other beds or planes make no series in time.
        info.calibration.axes[0] = 'i';
    } else if (const auto step = starts.size() > 1 ? even_step(starts, 100) : std::nullopt;
               step > 0) {
        info.calibration.interval = in_unit(step.value(), "ms", "s");
    }
    info.tags = {{"study_description", main.text(study, 32)},
                 {"isotope_name", main.text(isotope, 8)},
                 {"isotope_halflife", Array(main.real(half_life))},
                 {"radiopharmaceutical", main.text(tracer, 32)},
                 {"data_units", main.text(data_units, 32)},
                 {"ecat_calibration_factor", Array(main.real(calibration_factor))},
                 {"patient_orientation", Array(int{main.at<std::uint16_t>(patient_orientation)})},
                 {"frame_start_time", vector_of(starts)},
                 {"frame_duration", vector_of(durations)}};
}

/// If it is known how the patient lay, slices and rows are reversed; and columns too, for one who
/// went in head first.
std::unique_ptr<ImageSource> turned_to_patient(std::unique_ptr<ImageSource> stored, int posture) {
    constexpr int unknown = 8;
    if (posture >= unknown) {
        return stored;
    }
    ImageInfo info = stored->info();
    const auto z = static_cast<std::int64_t>(info.calibration.axes.find('z'));
    const Axes reversed = posture % 2 == 1 ? Axes{z, z + 1, z + 2} : Axes{z, z + 1};
    return derived_source(
        std::move(info), [=, source = std::shared_ptr(std::move(stored))](Cutout box) {
            for (const std::int64_t axis : reversed) {
                box.start[axis] = source->form().shape[axis] - box.start[axis] - box.count[axis];
            }
            return flip(source->read_box(box), reversed);
        });
}

}  // namespace
}  // namespace ecat

bool is_ecat(std::string_view head) {
    return head.starts_with("MATRIX7");
}

std::unique_ptr<ImageSource> open_ecat(InputFile& file, const ImageChoice& choice) {
    file.allow_seeking();
    Fields main = Fields::read(file, ecat::block_size);
    main.is_big_endian = main.at<std::uint16_t>(ecat::version) < 256;
    constexpr std::array image_types{0, 2, 6, 7, 10};
    if (const int type = main.at<std::uint16_t>(ecat::file_type);
        std::ranges::find(image_types, type) == image_types.end()) {
        throw Error({"FILE", "FORMAT"}, "an ECAT file of type {} is no image, but raw data", type);
    }
    const ecat::Matrices matrices = ecat::read_matrices(file, main);
    ImageInfo info = ecat::describe_space(matrices);
    ecat::describe_time_and_tags(matrices, main, info);
    std::vector<RawRun> runs;
    for (const auto& [number, matrix] : matrices) {
        runs.push_back(
            ecat::run_of(matrix, main, info.form.shape.product() / std::ssize(matrices)));
    }
    return page_of(ecat::turned_to_patient(open_raw_image(file, std::move(info), std::move(runs)),
                                           main.at<std::uint16_t>(ecat::patient_orientation)),
                   choice.page);
}

}  // namespace pinion
