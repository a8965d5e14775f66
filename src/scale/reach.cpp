#include "scale/reach.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace pinion::scale {

void Reach::extend(std::string_view operation, std::int64_t rows) {
    // More than any array has, and too few to overflow.
    constexpr std::int64_t farthest = std::int64_t{1} << 56;
    rows = std::min(rows, farthest - rows_);
    if (rows <= 0) {
        return;
    }
    rows_ += rows;
    if (has_lost_halo_) {
        late_reader_ = operation;
    }
    const auto found = std::find_if(steps_.begin(), steps_.end(),
                                    [&](const Step& step) { return step.operation == operation; });
    if (found != steps_.end()) {
        found->rows += rows;
    } else {
        steps_.push_back({std::string(operation), rows});
    }
}

void Reach::extend_by_kernel(std::string_view name) {
    kernel_ = name;
    if (has_lost_halo_) {
        late_reader_ = name;
    }
}

bool Reach::is_like(const Reach& other) const {
    return rows_ == other.rows_ && has_kernel() == other.has_kernel() &&
           has_lost_halo_ == other.has_lost_halo_ && late_reader_ == other.late_reader_;
}

void Reach::join(const Reach& other) {
    if (other.rows_ > rows_) {
        rows_ = other.rows_;
        steps_ = other.steps_;
    }
    if (!has_kernel()) {
        kernel_ = other.kernel_;
    }
    has_lost_halo_ = has_lost_halo_ || other.has_lost_halo_;
    if (late_reader_.empty()) {
        late_reader_ = other.late_reader_;
    }
}

void Reach::check_halo(std::optional<std::int64_t> halo) const {
    if (!late_reader_.empty()) {
        throw Error(
            {"TILED", "WHOLE"},
            "{} reads the labels of other rows, which label and its like give only to their "
            "own slab: call it in a second job, on the result",
            late_reader_);
    }
    if (!halo && has_kernel()) {
        throw Error({"TILED", "HALO"},
                    "the kernel {} may read any row: give -halo, with the rows on either side that "
                    "the whole command needs",
                    kernel_);
    }
    if (halo && *halo < rows_) {
        std::string shares;
        for (const Step& step : steps_) {
            shares +=
                fmt::format("{}{} for {}", shares.empty() ? "" : ", ", step.rows, step.operation);
        }
        throw Error({"TILED", "HALO"}, "a halo of {} is too small: the command needs {} ({}){}",
                    *halo, rows_, shares,
                    has_kernel() ? ", and what its kernels need" : "; leave -halo out");
    }
}

}  // namespace pinion::scale
