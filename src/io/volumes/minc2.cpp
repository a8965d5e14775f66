#include "base/system_files.hpp"
#include "io/gzip.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/scan/derived_source.hpp"
#include "io/volumes/header_text.hpp"
#include "io/volumes/minc_file.hpp"

namespace pinion {
namespace {

/// The file is open only during a read, so that the file limit is for each box.
Array read_dataset_box(const std::string& path, const Entry& entry, const Cutout& box) {
    const std::optional<Item> item =
        open_hdf5(path)->read(entry.name, entry.shape.empty() ? Cutout() : box);
    const Array* const array = item ? std::get_if<Array>(&*item) : nullptr;
    if (array == nullptr || array->size() != (entry.shape.empty() ? 1 : box.count.product()) ||
        array->rank() > box.count.size() || is_complex(array->type())) {
        throw damaged_file("MINC",
                           fmt::format("{} is not an array of real numbers", quote(entry.name)));
    }
    return *array;
}

std::unique_ptr<ImageSource> open_dataset(const std::string& path, const Entry& entry,
                                          std::size_t file_size) {
    const Shape shape = entry.shape.empty() ? Shape{1} : entry.shape;
    const Cutout nothing = Cutout{{}, {0}}.within(shape);
    const DType type = read_dataset_box(path, entry, nothing).type();
    // The library would fill in whatever the file does not store.
    if (checked_size(shape) * size_of(type) / best_gzip_ratio > file_size || shape.contains(0)) {
        throw damaged_file(
            "MINC", fmt::format("it can't hold the {} samples that it claims", describe(shape)));
    }
    return derived_source(ImageInfo::plain("MINC", {type, shape}),
                          [=](const Cutout& box) { return read_dataset_box(path, entry, box); });
}

}  // namespace

MincFile read_minc2(InputFile& file) {
    if (file.is_pipe()) {
        throw Error({"FILE", "FORMAT"},
                    "MINC 2 can't come through gzip or a pipe: unpack it first");
    }
    const std::string path = path_string(std::filesystem::absolute(system_path(file.path())));
    MincFile minc;
    for (const Entry& entry : open_hdf5(path)->entries()) {
        const std::size_t slash = entry.name.rfind('/');
        const std::string group = entry.name.substr(0, slash);
        // The other images are coarser copies.
        if (group != "minc-2.0/image/0" && group != "minc-2.0/dimensions" &&
            group != "minc-2.0/info") {
            continue;
        }
        MincVariable variable{
            .attributes = read_hdf5_attributes(path, entry.name),
            .open = [=, size = file.size()] { return open_dataset(path, entry, size); }};
        const std::string order = variable.text("dimorder");
        for (std::string_view rest = order; variable.dimensions.size() < entry.shape.size();) {
            variable.dimensions.emplace_back(take_until(rest, ","));
        }
        minc.variables.emplace(entry.name.substr(slash + 1), std::move(variable));
    }
    if (minc.variables.empty()) {
        throw Error({"FILE", "FORMAT"}, "it is HDF5, but not MINC: read it with load");
    }
    minc.attributes = read_hdf5_attributes(path, "minc-2.0");
    return minc;
}

}  // namespace pinion
