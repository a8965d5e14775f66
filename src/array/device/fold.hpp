#pragma once

#include "array/device/launch.hpp"

namespace pinion {

/// The most sweeps that one kernel makes of a row.
inline constexpr std::size_t most_phases = 4;

/// How a program with folds runs on a device. The order in which it combines elements depends only
/// on the layouts and the device, so sums repeat exactly.
class Folding {
public:
    Folding(const Device& device, const Program& program);

    /// The number of parts into which each row is split. With more than one, `store_row` writes
    /// the total of each part, as an array of parts by rows, and another kernel must fold those.
    std::int64_t parts() const { return parts_; }

    /// Whether it is quick enough to give each row to one team. Only then can a kernel go on from
    /// a row's total.
    bool can_keep_rows_whole() const;
    void keep_rows_whole();

    Launch launch(Device& device) const;

private:
    void choose_loops();
    bool leaves_gpu_idle() const;
    void divide(std::int64_t largest_team, std::int64_t cpu_run);
    std::int64_t units() const;
    std::int64_t work() const;
    std::size_t group_size() const;

    const Device& device_;
    const Program& program_;
    Traversal traversal_;
    bool along_rows_ = true;

    // fold.cl explains these.
    std::int64_t team_ = 1;
    std::int64_t parts_ = 1;
    std::int64_t share_ = 0;
};

/// Whether a row of this length is best given to one team, if its elements lie in order.
bool suits_one_team(const Device& device, std::int64_t length);

}  // namespace pinion
