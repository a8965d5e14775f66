#include "io/hdf5/output.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/arithmetic.hpp"
#include "base/system_files.hpp"

namespace pinion::h5 {
namespace {

Id new_settings(hid_t kind) {
    return Id(PINION_H5(H5Pcreate)(kind));
}

/// A table's columns come back in their order.
Id keeping_order(hid_t kind) {
    Id settings = new_settings(kind);
    checked(PINION_H5(H5Pset_link_creation_order)(settings, H5P_CRT_ORDER_TRACKED));
    return settings;
}

/// From version 1.8 on, the format has checksums for the records of groups and datasets.
Id with_checksums() {
    Id settings = new_settings(PINION_H5(H5P_CLS_FILE_ACCESS_ID_g));
    checked(PINION_H5(H5Pset_libver_bounds)(settings, H5F_LIBVER_V18, H5F_LIBVER_LATEST));
    return settings;
}

Id link_settings() {
    Id settings = new_settings(PINION_H5(H5P_CLS_LINK_CREATE_ID_g));
    checked(PINION_H5(H5Pset_create_intermediate_group)(settings, 1));
    checked(PINION_H5(H5Pset_char_encoding)(settings, H5T_CSET_UTF8));
    return settings;
}

/// Runs of the elements in row-major order, which fit in the library's cache. Each axis is split
/// evenly, since a chunk takes all its room. A small array's has room for more rows.
Extents chunk_for(const Shape& shape, std::int64_t element_size) {
    constexpr std::int64_t most_bytes = 1 << 19;
    constexpr std::int64_t least_bytes = 1 << 12;
    Extents chunk(shape.size());
    std::int64_t bytes = element_size;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        const std::int64_t extent =
            std::max({shape[axis], std::int64_t{1}, axis == 0 ? least_bytes / bytes : 0});
        const std::int64_t length = divide_up(extent, divide_up(extent, most_bytes / bytes));
        chunk[axis] = length;
        bytes *= length;
    }
    return chunk;
}

bool has_bytes(const std::string& path) {
    std::error_code failure;
    return std::filesystem::file_size(system_path(path), failure) > 0 && !failure;
}

}  // namespace

Output::Output(const std::string& path, Older older, bool compresses)
    : path_(path), compresses_(compresses) {
    start_library();
    if (older == Older::keep && has_bytes(path)) {
        if (!may_write(path)) {
            throw file_error("write", path);
        }
        naming_output(path, [&] { file_ = open_file(path, H5F_ACC_RDWR, with_checksums()); });
        return;
    }
    draft_.emplace(path, AtomicFile::Draft::named);
    naming_output(path, [&] {
        const Id settings = keeping_order(PINION_H5(H5P_CLS_FILE_CREATE_ID_g));
        file_.emplace(PINION_H5(H5Fcreate)(draft_->draft_path().c_str(), H5F_ACC_TRUNC, settings,
                                           with_checksums()));
    });
}

Id Output::create_dataset(hid_t type, const Shape& shape) const {
    const Id settings = new_settings(PINION_H5(H5P_CLS_DATASET_CREATE_ID_g));
    Id space = space_of(shape);
    if (!shape.empty()) {
        const auto rank = static_cast<int>(shape.size());
        const auto size = static_cast<std::int64_t>(PINION_H5(H5Tget_size)(type));
        checked(PINION_H5(H5Sset_extent_simple)(space, rank, extents_of(shape).data(),
                                                Extents(rank, H5S_UNLIMITED).data()));
        checked(PINION_H5(H5Pset_chunk)(settings, rank, chunk_for(shape, size).data()));
        if (compresses_ && PINION_H5(H5Tget_class)(type) != H5T_STRING) {
            constexpr unsigned level = 4;
            checked(PINION_H5(H5Pset_shuffle)(settings));
            checked(PINION_H5(H5Pset_deflate)(settings, level));
        }
    }
    return Id(PINION_H5(H5Dcreate_anon)(file(), type, space, settings, H5P_DEFAULT));
}

void Output::link(hid_t dataset, hid_t group, const std::string& name) const {
    flush();
    if (const std::optional<Id> older = open_object(group, name)) {
        if (is_group(*older)) {
            throw Error({"FILE", "NAME"}, "{} is a group, which a dataset may not replace",
                        quote(name));
        }
        checked(PINION_H5(H5Ldelete)(group, name.c_str(), H5P_DEFAULT));
    }
    if (PINION_H5(H5Olink)(dataset, group, name.c_str(), link_settings(), H5P_DEFAULT) < 0) {
        throw Error({"FILE", "NAME"}, "bad name {}: it is empty, or leads through a dataset",
                    quote(name));
    }
}

Id Output::open_or_create_group(hid_t parent, const std::string& name) const {
    if (std::optional<Id> older = open_object(parent, name)) {
        if (!is_group(*older)) {
            throw Error({"FILE", "NAME"}, "{} is a dataset, which a group may not replace",
                        quote(name));
        }
        return std::move(*older);
    }
    Id group(PINION_H5(H5Gcreate_anon)(file(), keeping_order(PINION_H5(H5P_CLS_GROUP_CREATE_ID_g)),
                                       H5P_DEFAULT));
    link(group, parent, name);
    return group;
}

void Output::check_room(std::size_t bytes) const {
    constexpr std::size_t records = 1 << 20;
    std::error_code ignored;
    if (!draft_ &&
        std::filesystem::space(system_path(path_), ignored).available < bytes + records) {
        throw Error({"FILE", "ACCESS"}, "{}", std::strerror(ENOSPC));
    }
}

void Output::flush() const {
    checked(PINION_H5(H5Fflush)(file(), H5F_SCOPE_LOCAL));
}

void Output::commit() {
    naming_output(path_, [&] { flush(); });
    file_.reset();
    if (draft_) {
        draft_->commit();
    }
}

}  // namespace pinion::h5
