#include "image/label/joined_labels.hpp"

#include <algorithm>
#include <numeric>

#include "array/bins/sum_by_key.hpp"
#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/label/label.hpp"

namespace pinion {
namespace {

Array row_on_host(const Array& slab, std::int64_t row) {
    return to_host(narrow(slab, 0, row, 1));
}

JoinedLabels::Fingerprint fingerprint_of(const Array& labels) {
    const Array all = flat(labels);
    const std::array totals{reduce(Reduction::maximum, all, {0}),
                            reduce(Reduction::sum, all * (positions(all.size()) + 1), {0})};
    evaluate(totals);
    return {totals[0].item().as<std::int32_t>(), totals[1].item().as<std::int64_t>()};
}

}  // namespace

JoinedLabels::Pieces JoinedLabels::find_pieces(const Array& slab,
                                               const std::optional<Array>& counted) const {
    evaluate(slab);
    const Array labels = label(slab, connectivity_);
    const std::int64_t last = slab.extent(0) - 1;
    Pieces pieces{fingerprint_of(labels), row_on_host(labels, 0), row_on_host(labels, last),
                  row_on_host(slab, last), std::nullopt};
    if (pieces.print.count >= INT32_MAX - starts_.back()) {
        throw Error({"LIMIT", "SIZE"}, "the slabs have more than {} pieces of objects to label",
                    INT32_MAX - 1);
    }
    if (latest_) {
        const Array rows = concatenate(latest_->last_pixels, row_on_host(slab, 0), 0);
        pieces.seam = dense_on_host(label(rows, connectivity_));
    }
    if (counted) {
        const Array counts =
            dense_on_host(cast(sum_by_key(labels, *counted, pieces.print.count + 1), DType::int64));
        const auto* const first = counts.host_data<std::int64_t>();
        pieces.weights.assign(first + 1, first + counts.size());
    }
    return pieces;
}

void JoinedLabels::add(const Pieces& pieces) {
    const std::int32_t start = starts_.back();
    links_.resize(links_.size() + static_cast<std::size_t>(pieces.print.count));
    std::iota(links_.begin() + start + 1, links_.end(), start + 1);
    if (latest_) {
        join_across_seam(*latest_, pieces);
    }
    starts_.push_back(start + pieces.print.count);
    weights_.insert(weights_.end(), pieces.weights.begin(), pieces.weights.end());
    prints_.push_back(pieces.print);
    latest_ = pieces;
}

std::int32_t JoinedLabels::root_of(std::int32_t piece) {
    std::int32_t* const links = links_.data();
    while (links[piece] != piece) {
        links[piece] = links[links[piece]];
        piece = links[piece];
    }
    return piece;
}

// Pieces that meet one component of the seam are one object.
void JoinedLabels::join_across_seam(const Pieces& earlier, const Pieces& later) {
    const std::int64_t width = later.first_labels.size();
    const auto* component = later.seam->host_data<std::int32_t>();
    std::vector<std::int32_t> first_met(static_cast<std::size_t>(2 * width) + 1);
    const auto meet = [&](const Array& row, std::int32_t start) {
        const auto* const labels = row.host_data<std::int32_t>();
        for (std::int64_t i = 0; i < width; ++i, ++component) {
            if (labels[i] == 0) {
                continue;
            }
            std::int32_t& met = first_met[static_cast<std::size_t>(*component)];
            const std::int32_t own = root_of(start + labels[i]);
            const std::int32_t other = met != 0 ? root_of(met) : own;
            met = std::min(own, other);
            links_[static_cast<std::size_t>(std::max(own, other))] = met;
        }
    };
    meet(earlier.last_labels, starts_.back() - earlier.print.count);
    meet(later.first_labels, starts_.back());
}

// Pieces are in the order of their first pixels, so an object's first piece has its first pixel.
void JoinedLabels::number_objects() {
    std::int32_t count = 0;
    for (std::size_t piece = 1; piece < links_.size(); ++piece) {
        const auto link = static_cast<std::size_t>(links_[piece]);
        links_[piece] = link == piece ? ++count : links_[link];
    }
    latest_.reset();
}

void JoinedLabels::sift_objects(std::int64_t least_heavy, bool keeps_heavy) {
    std::vector<std::int64_t> totals(links_.size());
    for (std::size_t piece = 1; piece < links_.size(); ++piece) {
        totals[links_[piece]] += weights_[piece];
    }
    for (std::int32_t& link : links_) {
        link = (totals[link] >= least_heavy) == keeps_heavy ? 1 : 0;
    }
    weights_ = {};
}

std::optional<Array> JoinedLabels::labels_of(const Array& slab, std::size_t position) const {
    const Array own = label(slab, connectivity_);
    const std::int32_t count = prints_[position].count;
    if (fingerprint_of(own) != prints_[position]) {
        return std::nullopt;
    }
    const Array table(DType::int32, {count + 1});
    auto* const labels = table.writable_host_data<std::int32_t>();
    labels[0] = 0;
    std::copy_n(links_.begin() + starts_[position] + 1, count, labels + 1);
    return elements_at(table, cast(own, DType::int64));
}

}  // namespace pinion
