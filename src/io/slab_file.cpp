#include "io/slab_file.hpp"

#include "array/core/placement.hpp"
#include "base/system_files.hpp"
#include "io/extension.hpp"
#include "io/npy.hpp"
#include "io/tiff/tiff.hpp"

namespace pinion {
namespace {

std::unique_ptr<SlabSource> open_source(InputFile& file) {
    if (!is_npy(file.head()) && !is_tiff(file.head())) {
        throw Error({"FILE", "FORMAT"}, "only .npy and TIFF files can be read in slabs");
    }
    file.allow_seeking();
    auto source = is_npy(file.head()) ? open_npy(file) : open_tiff(file);
    decoded_bytes(source->form().type, source->form().slab(1).shape);
    return source;
}

}  // namespace

SlabReader::SlabReader(std::string path)
    : path_(std::move(path)),
      file_(path_),
      source_(naming_file(path_, [this] { return open_source(file_); })) {}

Array SlabReader::read(std::int64_t first, std::int64_t count) {
    const std::int64_t extent = form().shape[0];
    if (first < 0 || count < 0 || count > extent - first) {
        throw Error({"VALUE", "INDEX"}, "can't read {} positions from {}: the first axis has {}",
                    count, first, extent);
    }
    return dense_on_host(naming_file(path_, [&] { return source_->read(first, count); }));
}

void SlabWriter::check_name(const std::string& path) {
    if (!may_write(path)) {
        throw file_error("write", path);
    }
    const std::string extension = extension_of(path);
    if (extension != ".npy" && extension != ".tif" && extension != ".tiff") {
        throw unknown_extension(path, {".npy", ".tif", ".tiff"});
    }
}

SlabWriter::SlabWriter(const std::string& path, const ArrayForm& form) : form_(form), file_(path) {
    check_name(path);
    checked_size(form.shape);
    sink_ = extension_of(path) == ".npy" ? create_npy(file_, form)
                                         : create_tiff(file_, form, TiffCompression::none);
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
    sink_.reset();
    file_.commit();
}

}  // namespace pinion
