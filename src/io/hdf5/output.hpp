#pragma once

#include "base/file.hpp"
#include "io/hdf5/library.hpp"

namespace pinion::h5 {

/// Errors of `write` get the file's name put before them.
template <class Write>
void naming_output(const std::string& path, const Write& write) {
    try {
        write();
    } catch (const Error& error) {
        throw error.within(fmt::format("couldn't write \"{}\"", path));
    }
}

/// A file that is being written. Its objects must be closed before the commit.
class Output {
public:
    enum class Older : std::uint8_t { replace, keep };

    /// Unless there is an older file to keep, the path gets the new one only at the commit.
    Output(const std::string& path, Older older, bool compresses = false);

    hid_t file() const { return *file_; }

    /// The dataset has no name yet, and goes when it is closed without one. It can grow.
    Id create_dataset(hid_t type, const Shape& shape) const;

    /// Gives a finished dataset its name, in the place of an older dataset.
    void link(hid_t dataset, hid_t group, const std::string& name) const;

    Id open_or_create_group(hid_t parent, const std::string& name) const;

    /// A full disk could leave an older file's own records half written, so this looks ahead.
    void check_room(std::size_t bytes) const;

    /// Closing a dataset writes its last chunks too, but would hide a failure.
    void flush() const;

    void commit();

private:
    std::string path_;
    bool compresses_;
    std::optional<AtomicFile> draft_;
    std::optional<Id> file_;
};

}  // namespace pinion::h5
