#pragma once

#include <optional>
#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// Labels a plane that comes in slabs along its first axis, as `label` would the whole. Each slab's
/// own components are *pieces* of the objects. It keeps one number for each piece, and one row.
class JoinedLabels {
public:
    /// Tells a slab's own labels from those of other pixels.
    struct Fingerprint {
        std::int32_t count;
        std::int64_t checksum;

        bool operator==(const Fingerprint& other) const = default;
    };

    /// What `add` needs to know of a slab, on the host.
    struct Pieces {
        Fingerprint print;
        /// The slab's own labels in its first and its last row, and the pixels of the last.
        Array first_labels;
        Array last_labels;
        Array last_pixels;
        /// The labels of the row before the slab and its first, taken together.
        std::optional<Array> seam;
        /// For each piece, how many of its pixels count; or empty.
        std::vector<std::int64_t> weights;
    };

    explicit JoinedLabels(std::int64_t connectivity) : connectivity_(connectivity) {}

    /// Of the next slab, which has `bool` or integer pixels, and is not empty. For `sift_objects`,
    /// `counted` is a mask of the pixels that give their objects weight.
    Pieces find_pieces(const Array& slab, const std::optional<Array>& counted) const;
    void add(const Pieces& pieces);

    /// Comes after the last slab.
    void number_objects();

    /// Comes after that. Labels the objects of at least that weight 1 and the others 0, or if not
    /// `keeps_heavy`, the other way round.
    void sift_objects(std::int64_t least_heavy, bool keeps_heavy);

    /// The labels of a slab that was added, by its position among them. Absent if it has changed.
    std::optional<Array> labels_of(const Array& slab, std::size_t position) const;

private:
    std::int32_t root_of(std::int32_t piece);
    void join_across_seam(const Pieces& earlier, const Pieces& later);

    std::int64_t connectivity_;
    /// Pieces count from 1 through all slabs. For each, an earlier piece of its object, or itself;
    /// and in the end, its object's label.
    std::vector<std::int32_t> links_{0};
    /// Of each piece, for `sift_objects`.
    std::vector<std::int64_t> weights_{0};
    /// The number of pieces before each slab, and after the last.
    std::vector<std::int32_t> starts_{0};
    std::vector<Fingerprint> prints_;
    std::optional<Pieces> latest_;
};

}  // namespace pinion
