#pragma once

// The HDF5 library's handles and errors.

#include <hdf5.h>

#include <string>
#include <utility>

#include "base/error.hpp"
#include "base/optional_library.hpp"
#include "io/cutout.hpp"

// Many of the header's constants call the library through these, which would link it.
#undef H5OPEN
#undef H5CHECK
#define H5OPEN
#define H5CHECK

/// One of the library's functions or variables. The header's macros choose among their versions.
#define PINION_H5(name) PINION_FROM(library, name)

namespace pinion::h5 {

inline constexpr OptionalLibrary library{"HDF5", PINION_HDF5_FILE, PINION_HDF5_VERSION,
                                         "libhdf5-dev"};

/// Comes before a thread's other calls.
void start_library();

/// For the call that has just failed.
Error last_error();

template <class Status>
Status checked(Status status) {
    if (status < 0) {
        throw last_error();
    }
    return status;
}

/// Owns a handle of any kind.
class Id {
public:
    /// Takes a call's result, and throws if that is a failure.
    explicit Id(hid_t id) : id_(checked(id)) {}
    Id(Id&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
    Id& operator=(Id other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Id();

    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

using Extents = std::vector<hsize_t>;

inline Extents extents_of(const Dims& values) {
    return {values.begin(), values.end()};
}

/// `access` is H5F_ACC_RDONLY or H5F_ACC_RDWR.
Id open_file(const std::string& path, unsigned access, hid_t settings = H5P_DEFAULT);

/// Nothing if no link has that name.
std::optional<Id> open_object(hid_t place, const std::string& name);

/// The same, but the error names the datasets that there are.
Id require_object(hid_t file, const std::string& name);

/// All the datasets, by their paths.
std::vector<Entry> list_datasets(hid_t file);

bool is_group(hid_t object);

/// Without axes, a single value's.
Id space_of(const Shape& shape);
Shape shape_of_space(hid_t space);

/// A dataset's space, in which an exact cutout is selected.
Id select_cutout(hid_t dataset, const Cutout& exact);

/// Adds each name to the `Texts` that it gets. It suits every version of the library's iterators.
inline constexpr auto collect_name = [](hid_t, const char* name, const auto*, void* names) {
    static_cast<Texts*>(names)->emplace_back(name);
    return herr_t{0};
};

}  // namespace pinion::h5
