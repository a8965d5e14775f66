#pragma once

// Slabs are runs of rows: positions along an array's first axis. These are the two ends of a
// stream of them.

#include <algorithm>
#include <optional>

#include "io/scan/calibration.hpp"
#include "io/slabs.hpp"

namespace pinion {
struct SlabFile;
}

namespace pinion::scale {

/// The rows from `first` up to `end`, which is not among them.
struct Rows {
    std::int64_t first = 0;
    std::int64_t end = 0;

    std::int64_t count() const { return end - first; }

    /// With `halo` more on either side, as far as an array of `total` rows has them.
    Rows widened(std::int64_t halo, std::int64_t total) const {
        return {first - std::min(halo, first), end + std::min(halo, total - end)};
    }

    /// The same rows, counted from `origin`.
    Rows from(std::int64_t origin) const { return {first - origin, end - origin}; }
};

/// A view of those rows.
Array rows_of(const Array& array, Rows rows);

std::size_t row_bytes(const ArrayForm& form);

/// Whether rows of both could be rows of one array.
bool can_join(const ArrayForm& a, const ArrayForm& b);

/// A new array on the host, with elements that the caller must set.
Array host_array(const ArrayForm& form);

class Source {
public:
    virtual ~Source() = default;

    /// That of the whole.
    virtual ArrayForm form() const = 0;

    /// Nothing unless it is an image's file.
    virtual std::optional<ImageInfo> info() const { return std::nullopt; }

    /// The rows, dense and on the host.
    virtual Array read(Rows rows) = 0;
};

/// Takes each of its rows once, in any order.
class Sink {
public:
    virtual ~Sink() = default;

    /// Dense host memory for `rows` of a result whose rows have that form. It is an error if those
    /// of earlier results had another.
    Array room_for(Rows rows, const ArrayForm& form);

    /// Takes back a room that has been filled.
    virtual void accept(Rows rows, const Array& room) = 0;

    /// The number of slabs that it holds until an earlier one comes.
    virtual std::size_t backlog() const { return 0; }

    /// Call it after the last slab. Gives the joined array, unless that went elsewhere.
    virtual std::optional<Array> finish() = 0;

private:
    virtual Array make_room(Rows rows, const ArrayForm& form) = 0;

    std::optional<ArrayForm> form_;
};

/// The source of an array of `total` rows, of which `part` has those from `first` on.
std::unique_ptr<Source> array_source(const Array& part, std::int64_t first, std::int64_t total);

/// Joins `rows` in an array on the host.
std::unique_ptr<Sink> array_sink(Rows rows);

/// The file takes its name when the sink is finished.
std::unique_ptr<Source> file_source(const SlabFile& place);
std::unique_ptr<Sink> file_sink(const SlabFile& place, std::int64_t rows);

}  // namespace pinion::scale
