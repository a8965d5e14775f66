#include "io/hdf5/library.hpp"

#include <array>

#include "io/hdf5/types.hpp"
#include "io/input_file.hpp"

namespace pinion::h5 {

void start_library() {
    // Every file is closed by then, and the library's own exit handler crashes after a full disk.
    static const herr_t once = PINION_H5(H5dont_atexit)();
    static_cast<void>(once);
    std::array<unsigned, 3> release{};
    checked(PINION_H5(H5get_libversion)(release.data(), &release[1], &release[2]));
    library.check_release({release[0], release[1]}, {H5_VERS_MAJOR, H5_VERS_MINOR});
    checked(PINION_H5(H5open)());
    PINION_H5(H5Eset_auto2)(H5E_DEFAULT, nullptr, nullptr);
}

Error last_error() {
    std::string cause = "the library gave no reason";
    const auto take_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) {
        if (depth == 0 && error->desc != nullptr) {
            *static_cast<std::string*>(text) = error->desc;
        }
        return herr_t{0};
    };
    PINION_H5(H5Ewalk2)(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &cause);

    // A failure of the system comes with the time, a descriptor and addresses.
    constexpr std::string_view label = "error message = '";
    const std::size_t at = cause.find(label);
    if (at == std::string::npos) {
        return damaged_file("HDF5", cause);
    }
    if (cause.starts_with("unable to lock")) {
        return Error({"FILE", "ACCESS"}, "another program has the file open");
    }
    const std::string reason = cause.substr(at + label.size());
    return Error({"FILE", "ACCESS"}, "{}", reason.substr(0, reason.find('\'')));
}

Id::~Id() {
    if (id_ < 0) {
        return;
    }
    // Closing a dataset can write. If that fails, only this way gives up the freed object's handle,
    // which HDF5 1.14 would follow when it closes the file.
    if (PINION_H5(H5Iget_type)(id_) == H5I_DATASET) {
        PINION_H5(H5Dclose)(id_);
    } else {
        PINION_H5(H5Idec_ref)(id_);
    }
}

Id open_file(const std::string& path, unsigned access, hid_t settings) {
    start_library();
    if (PINION_H5(H5Fis_hdf5)(path.c_str()) == 0) {
        throw Error({"FILE", "FORMAT"}, "it is not an HDF5 file");
    }
    return Id(PINION_H5(H5Fopen)(path.c_str(), access, settings));
}

std::optional<Id> open_object(hid_t place, const std::string& name) {
    // The question fails if a group on the way is absent.
    if (PINION_H5(H5Lexists)(place, name.c_str(), H5P_DEFAULT) <= 0) {
        return std::nullopt;
    }
    H5L_info_t link{};
    checked(name == "/" ? 0 : PINION_H5(H5Lget_info)(place, name.c_str(), &link, H5P_DEFAULT));
    const hid_t object = PINION_H5(H5Oopen)(place, name.c_str(), H5P_DEFAULT);
    if (object < 0 && link.type != H5L_TYPE_HARD) {
        throw Error({"FILE", "MISSING"}, "the link {} leads nowhere", quote(name));
    }
    return Id(object);
}

Id require_object(hid_t file, const std::string& name) {
    std::optional<Id> object = open_object(file, name);
    if (!object) {
        throw absent_name(name, list_datasets(file));
    }
    return std::move(*object);
}

std::vector<Entry> list_datasets(hid_t file) {
    Texts names;
    checked(PINION_H5(H5Lvisit)(file, H5_INDEX_NAME, H5_ITER_INC, collect_name, &names));
    std::vector<Entry> entries;
    for (const std::string& name : names) {
        if (PINION_H5(H5Oexists_by_name)(file, name.c_str(), H5P_DEFAULT) <= 0) {
            continue;
        }
        const Id object(PINION_H5(H5Oopen)(file, name.c_str(), H5P_DEFAULT));
        if (PINION_H5(H5Iget_type)(object) == H5I_DATASET) {
            entries.push_back({name, type_word(Id(PINION_H5(H5Dget_type)(object))),
                               shape_of_space(Id(PINION_H5(H5Dget_space)(object)))});
        }
    }
    return entries;
}

bool is_group(hid_t object) {
    return PINION_H5(H5Iget_type)(object) == H5I_GROUP;
}

Id space_of(const Shape& shape) {
    return Id(shape.empty() ? PINION_H5(H5Screate)(H5S_SCALAR)
                            : PINION_H5(H5Screate_simple)(static_cast<int>(shape.size()),
                                                          extents_of(shape).data(), nullptr));
}

Shape shape_of_space(hid_t space) {
    if (checked(PINION_H5(H5Sget_simple_extent_type)(space)) == H5S_NULL) {
        return {0};
    }
    Extents extents(checked(PINION_H5(H5Sget_simple_extent_ndims)(space)));
    checked(PINION_H5(H5Sget_simple_extent_dims)(space, extents.data(), nullptr));
    Shape shape;
    for (const hsize_t extent : extents) {
        shape.push_back(static_cast<std::int64_t>(std::min<hsize_t>(extent, INT64_MAX)));
    }
    return shape;
}

Id select_cutout(hid_t dataset, const Cutout& exact) {
    Id space(PINION_H5(H5Dget_space)(dataset));
    if (!exact.is_everything()) {
        checked(PINION_H5(H5Sselect_hyperslab)(space, H5S_SELECT_SET,
                                               extents_of(exact.start).data(), nullptr,
                                               extents_of(exact.count).data(), nullptr));
    }
    return space;
}

}  // namespace pinion::h5
