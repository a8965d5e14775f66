#include "io/slab_file.hpp"

#include "array/core/placement.hpp"
#include "base/system_files.hpp"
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

std::unique_ptr<SlabSource> open_source(InputFile& file, const SlabFile& place) {
    if (is_npy(file.head()) || is_tiff(file.head())) {
        refuse_dataset(place);
        file.allow_seeking();
        if (is_npy(file.head())) {
            return open_npy(file);
        }
        return open_tiff(file);
    }
    if (!file.is_pipe() && (is_hdf5(file.head()) || has_hdf5_extension(place.path))) {
        return open_hdf5_slabs(place.path, place.dataset);
    }
    throw Error({"FILE", "FORMAT"}, "only .npy, TIFF and HDF5 files can be read in slabs");
}

}  // namespace

SlabReader::SlabReader(const SlabFile& place) : path_(place.path), file_(path_) {
    naming_file(path_, [&] {
        source_ = open_source(file_, place);
        decoded_bytes(form().type, form().slab(1).shape);
    });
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
    const auto compression = place.compresses ? TiffCompression::deflate : TiffCompression::none;
    sink_ = extension_of(place.path) == ".npy" ? create_npy(file, form)
                                               : create_tiff(file, form, compression);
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
