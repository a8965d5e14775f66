#pragma once

// The calls that every rank makes together. They throw a SharedError on all ranks, or another
// error on one, which its caller must announce. An array that is optional is needed on the root.

#include <functional>

#include "array/operations/operation.hpp"
#include "scale/world.hpp"

namespace pinion::scale {

/// The rows that a rank's part holds of its neighbours' parts, before and after its own.
struct Halo {
    std::int64_t rows = 0;
    /// Whether the first and the last rank are neighbours.
    bool wraps = false;
};

/// Whether arrays must have one shape, or may differ in the number of their rows.
enum class Likeness : std::uint8_t { whole, rows };

/// Throws a SharedError unless each form that an agreement gave is like that of rank 0.
void require_alike(const World::Forms& forms, Likeness likeness);

Array broadcast(World& world, const std::optional<Array>& array, int root);

/// Combines the elements at each position. Sums and products of integers are 64-bit.
Array all_reduce(World& world, const Array& array, const Operation& operation);

/// Gives this rank's share of the root's array, with its halo.
Array scatter(World& world, const std::optional<Array>& array, int root, Halo halo);

/// Gives the root all the parts, without their halos, joined in the order of the ranks.
std::optional<Array> gather(World& world, const Array& part, int root, Halo halo);

/// Fills the part's halo from the rows that its neighbours own. Only those rows leave a device.
void exchange_halo(World& world, Array& part, Halo halo);

/// Moves an array from one rank to another, into the dense host array that `make_room` gives
/// there, and gives that rank the room. The other ranks take part in the agreements alone.
std::optional<Array> deliver(World& world, const std::optional<Array>& array, int from, int to,
                             const std::function<Array(const ArrayForm&)>& make_room);

}  // namespace pinion::scale
