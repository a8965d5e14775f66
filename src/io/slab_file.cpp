#include "io/slab_file.hpp"

#include "array/core/placement.hpp"
#include "base/system_files.hpp"
#include "io/dicom/dicom.hpp"
#include "io/extension.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/npy.hpp"
#include "io/tiff/tiff.hpp"

namespace pinion {
namespace {

void refuse_dataset(const SlabFile& place) {
    if (place.dataset) {
        throw Error({"USAGE"}, "only an HDF5 file has a dataset to name");
    }
}

std::unique_ptr<SlabSource> open_source(ImageInput& input, const SlabFile& place) {
    InputFile& file = input.file();
    const bool is_archive = is_hdf5(file.head()) && extension_of(place.path) != ".mnc";
    if (is_npy(file.head()) || (input.opens_as_source() && !is_archive)) {
        refuse_dataset(place);
        if (!is_hdf5(file.head())) {
            file.allow_seeking();
        }
        return is_npy(file.head()) ? open_npy(file) : input.open({});
    }
    if (!file.is_pipe() && (is_archive || has_hdf5_extension(place.path))) {
        return open_hdf5_slabs(place.path, place.dataset);
    }
    throw Error({"FILE", "FORMAT"}, "only .npy, HDF5, TIFF and scans can be read in slabs");
}

/// All but the channels.
Shape grid_of(const ArrayForm& form) {
    Shape shape = form.shape;
    if (form.has_channels) {
        shape.erase(shape.size() - 1);
    }
    return shape;
}

std::unique_ptr<SlabSink> create_tiff_like_source(AtomicFile& file, const SlabFile& place,
                                                  ArrayForm form) {
    const bool is_ome = two_extensions_of(place.path).starts_with(".ome.");
    const std::optional<ImageInfo>& source = place.source;
    const bool is_calibrated = source && source->calibration.says_anything(source->form);
    if (is_calibrated && source->form.has_channels && source->form.shape == form.shape) {
        form.has_channels = true;
    }
    Calibration calibration;
    if (is_calibrated && grid_of(source->form) == grid_of(form)) {
        calibration = complete_calibration(form, {}, source);
    } else if (is_ome) {
        calibration = complete_calibration(form, {}, std::nullopt);
    }
    const auto compression = place.compresses ? TiffCompression::deflate : TiffCompression::none;
    return create_tiff(file, form, calibration, compression, is_ome);
}

}  // namespace

SlabReader::SlabReader(const SlabFile& place) : path_(place.path) {
    if (!place.folder_files) {
        file_.emplace(InputFile(path_));
    }
    naming_file(path_, [&] {
        source_ = file_ ? open_source(*file_, place)
                        : open_dicom_folder(*place.folder_files, {.series = place.dataset});
        decoded_bytes(form().type, form().slab(1).shape);
    });
}

std::optional<ImageInfo> SlabReader::info() const {
    const auto* const image = dynamic_cast<const ImageSource*>(source_.get());
    return image != nullptr ? std::optional(image->info()) : std::nullopt;
}

Array SlabReader::read(std::int64_t first, std::int64_t count) {
    const std::int64_t extent = form().shape[0];
    if (first < 0 || count < 0 || count > extent - first) {
        throw Error({"VALUE", "INDEX"}, "can't read {} positions from {}: the first axis has {}",
                    count, first, extent);
    }
    return dense_on_host(naming_file(path_, [&] { return source_->read(first, count); }));
}

void SlabWriter::check_name(const SlabFile& place) {
    if (!may_write(place.path)) {
        throw file_error("write", place.path);
    }
    if (has_hdf5_extension(place.path)) {
        return;
    }
    const std::string extension = extension_of(place.path);
    if (extension != ".npy" && extension != ".tif" && extension != ".tiff") {
        throw unknown_extension(place.path, {".npy", ".tif", ".tiff", ".h5", ".hdf5"});
    }
    if (extension == ".npy" && place.compresses) {
        throw Error({"USAGE"}, "a .npy file can't be compressed: write TIFF or HDF5");
    }
    refuse_dataset(place);
}

SlabWriter::SlabWriter(const SlabFile& place, const ArrayForm& form) : form_(form) {
    check_name(place);
    checked_size(form.shape);
    if (has_hdf5_extension(place.path)) {
        sink_ = create_hdf5_slabs(place.path, place.dataset.value_or(default_item_name), form,
                                  place.compresses);
        return;
    }
    AtomicFile& file = file_.emplace(place.path);
    sink_ = extension_of(place.path) == ".npy" ? create_npy(file, form)
                                               : create_tiff_like_source(file, place, form);
}

void SlabWriter::write(const Array& slab) {
    const ArrayForm rest = form_.slab(form_.shape[0] - written_);
    if (slab.type() != form_.type || slab.shape() != form_.slab(slab.extent(0)).shape ||
        slab.extent(0) > rest.shape[0]) {
        throw Error({"VALUE", slab.type() != form_.type ? "TYPE" : "SHAPE"},
                    "can't write a slab of {} where {} remains", describe(ArrayForm::of(slab)),
                    describe(rest));
    }
    sink_->write(slab);
    written_ += slab.extent(0);
}

void SlabWriter::commit() {
    if (written_ != form_.shape[0]) {
        throw Error({"VALUE", "SHAPE"}, "only {} of the file's {} positions were written", written_,
                    form_.shape[0]);
    }
    sink_->finish();
    sink_.reset();
    if (file_) {
        file_->commit();
    }
}

}  // namespace pinion
