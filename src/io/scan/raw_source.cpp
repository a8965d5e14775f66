#include "io/scan/raw_source.hpp"

#include "io/extension.hpp"
#include "io/gzip.hpp"

namespace pinion {
namespace {

class RawSource final : public PlaneSource {
public:
    RawSource(InputFile& file, ImageInfo info, std::vector<RawRun> runs)
        : file_(&file), runs_(std::move(runs)) {
        describe_runs(std::move(info));
    }

    RawSource(const std::string& path, ImageInfo info, std::vector<RawRun> runs)
        : own_file_(std::in_place, path), file_(&*own_file_), runs_(std::move(runs)) {
        naming_own_file([&] {
            // Samples may start with any bytes, those of gzip too.
            if (extension_of(path) == ".gz") {
                *file_ = unpacked(std::move(*file_));
            }
            describe_runs(std::move(info));
        });
    }

private:
    void naming_own_file(const std::function<void()>& work) const {
        own_file_ ? naming_file(std::string(own_file_->path()), work) : work();
    }

    void describe_runs(ImageInfo info) {
        info_ = std::move(info);
        std::optional<DType> type;
        std::size_t total = 0;
        std::size_t end = 0;
        for (const RawRun& run : runs_) {
            if (run.scale.changes_values() && is_complex(run.type)) {
                throw Error({"FILE", "FORMAT"}, "complex {} with a slope is not supported",
                            info_.format);
            }
            const DType own = run.scale.changes_values() ? inexact_type(run.type) : run.type;
            type = promote(type.value_or(own), own);
            firsts_.push_back(firsts_.back() + run.count);
            total += run.count * size_of(run.type);
            end = std::max<std::uint64_t>(end, run.start + run.count * size_of(run.type));
        }
        info_.form.type = type.value();
        // Runs may overlap, so their ends alone do not bound their total.
        file_->expect(std::max({total, end, file_->position()}) - file_->position());
    }

    void read_plane(std::int64_t plane, Extent rows, Extent columns, std::byte* pixels) override {
        const Shape& shape = form().shape;
        const std::size_t y = info_.calibration.axes.find('y');
        const std::int64_t width = info_.calibration.has_axis('x') ? shape[y + 1] : 1;
        const std::int64_t channels = form().has_channels ? shape.back() : 1;
        const std::int64_t row_size = width * channels;
        const std::int64_t first = (plane * shape[y] + rows.first) * row_size;
        const Extent samples{first, first + rows.size() * row_size};
        if (columns.size() == width) {
            naming_own_file([&] { read_samples(samples, pixels); });
            return;
        }
        const Array whole_rows = allocate(image_form(form().type, rows.size(), width, channels));
        naming_own_file([&] { read_samples(samples, whole_rows.writable_host_bytes()); });
        copy_plane_part(whole_rows, {0, rows.size()}, columns, form().type, pixels);
    }

    void read_samples(Extent samples, std::byte* values) {
        auto index = std::ranges::upper_bound(firsts_, samples.first) - firsts_.begin() - 1;
        for (; firsts_[index] < samples.end; ++index) {
            const RawRun& run = runs_[index];
            const Extent part = samples.within(firsts_[index], run.count);
            const Array stored(run.type, {part.size()});
            seek(run.start + (part.first - firsts_[index]) * size_of(run.type));
            file_->read(stored.writable_host_bytes(), stored.bytes());
            if (run.is_big_endian == host_is_little_endian) {
                swap_byte_order(stored);
            }
            run.scale.convert(run.type, stored.host_bytes(), form().type, values, part.size());
            values += part.size() * size_of(form().type);
        }
    }

    /// A gzip file streams past until the first step back, and is held in memory from then on.
    void seek(std::size_t position) {
        if (file_->is_pipe() && position < file_->position()) {
            *file_ = unpacked(InputFile(file_->path()));
            file_->allow_seeking();
        }
        file_->seek(position);
    }

    std::optional<InputFile> own_file_;
    InputFile* file_;
    std::vector<RawRun> runs_;
    /// Where each run starts in the image, and then the image's size.
    std::vector<std::int64_t> firsts_{0};
};

}  // namespace

std::unique_ptr<ImageSource> open_raw_image(InputFile& file, ImageInfo info,
                                            std::vector<RawRun> runs) {
    return std::make_unique<RawSource>(file, std::move(info), std::move(runs));
}

std::unique_ptr<ImageSource> open_raw_image(const std::string& path, ImageInfo info,
                                            std::vector<RawRun> runs) {
    return std::make_unique<RawSource>(path, std::move(info), std::move(runs));
}

}  // namespace pinion
