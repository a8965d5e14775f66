#include <algorithm>
#include <cstring>

#include "array/core/placement.hpp"
#include "image/label/components.hpp"

namespace pinion {
namespace {

struct Run {
    // Positions in the whole plane.
    std::int32_t start;
    std::int32_t end;
    // An earlier run of its component, or itself.
    std::uint32_t parent;
};

// The runs of a plane, each with the first run of its component for a parent.
class HostForest {
public:
    explicit HostForest(const Components& components)
        : grid_(components.grid),
          pixels_(dense_on_host(components.pixels)),
          bytes_(pixels_.host_bytes()),
          sample_size_(static_cast<std::int64_t>(size_of(pixels_.type()))),
          is_inverted_(components.is_inverted) {
        row_starts_.push_back(0);
        for (std::int64_t row = 0; row < grid_.size / grid_.width; ++row) {
            find_runs(row);
            const std::uint32_t edges = grid_.edges(row);
            for (const NeighbourRow& neighbour : grid_.neighbours) {
                if ((edges & neighbour.blocking_edges) == 0) {
                    join_rows(static_cast<std::size_t>(row), neighbour);
                }
            }
        }
        for (Run& run : runs_) {
            run.parent = runs_[run.parent].parent;
        }
    }

    const std::vector<Run>& runs() const { return runs_; }

private:
    std::uint64_t sample(std::int64_t position) const {
        if (sample_size_ == 1) {
            return static_cast<std::uint64_t>(bytes_[position]);
        }
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes_ + position * sample_size_,
                    static_cast<std::size_t>(sample_size_));
        return bits;
    }

    void find_runs(std::int64_t row) {
        const auto row_end = static_cast<std::int32_t>((row + 1) * grid_.width);
        for (auto start = static_cast<std::int32_t>(row * grid_.width); start < row_end;) {
            const std::uint64_t value = sample(start);
            std::int32_t end = start + 1;
            while (end < row_end && sample(end) == value) {
                ++end;
            }
            if ((value == 0) == is_inverted_) {
                runs_.push_back({start, end, static_cast<std::uint32_t>(runs_.size())});
            }
            start = end;
        }
        row_starts_.push_back(static_cast<std::uint32_t>(runs_.size()));
    }

    void join_rows(std::size_t row, const NeighbourRow& neighbour) {
        const std::size_t earlier_row = row - static_cast<std::size_t>(neighbour.rows_back);
        const std::int64_t offset = neighbour.rows_back * grid_.width;
        const std::int64_t reach = neighbour.is_diagonal ? 1 : 0;
        std::uint32_t first = row_starts_[earlier_row];
        const std::uint32_t end = row_starts_[earlier_row + 1];
        for (std::uint32_t run = row_starts_[row]; run < row_starts_[row + 1]; ++run) {
            const std::int64_t from = runs_[run].start - offset - reach;
            const std::int64_t to = runs_[run].end - offset + reach;
            while (first < end && runs_[first].end <= from) {
                ++first;
            }
            for (std::uint32_t other = first; other < end && runs_[other].start < to; ++other) {
                if (sample(runs_[other].start) == sample(runs_[run].start)) {
                    const std::uint32_t a = root(run);
                    const std::uint32_t b = root(other);
                    runs_[std::max(a, b)].parent = std::min(a, b);
                }
            }
        }
    }

    std::uint32_t root(std::uint32_t run) {
        while (runs_[run].parent != run) {
            runs_[run].parent = runs_[runs_[run].parent].parent;
            run = runs_[run].parent;
        }
        return run;
    }

    const RowGrid& grid_;
    Array pixels_;
    const std::byte* bytes_;
    std::int64_t sample_size_;
    bool is_inverted_;
    std::vector<Run> runs_;
    std::vector<std::uint32_t> row_starts_;
};

bool reaches_border(const Run& run, const RowGrid& grid) {
    return run.start % grid.width == 0 || run.end % grid.width == 0 ||
           grid.edges(run.start / grid.width) != 0;
}

}  // namespace

Array label_on_host(const Components& components) {
    Array result(DType::int32, components.pixels.shape());
    auto* const labels = result.writable_host_data<std::int32_t>();
    std::fill_n(labels, result.size(), 0);

    const HostForest forest(components);
    std::int32_t count = 0;
    for (const Run& run : forest.runs()) {
        const Run& root = forest.runs()[run.parent];
        const std::int32_t number = &root == &run ? ++count : labels[root.start];
        std::fill(labels + run.start, labels + run.end, number);
    }
    return result;
}

Array sift_on_host(const Components& components, const Sieve& sieve) {
    const HostForest forest(components);
    const Array marker = dense_on_host(sieve.marker.value_or(Array(false)));
    const bool* const marks = marker.host_data<bool>();
    std::vector<std::int64_t> weights(forest.runs().size());
    for (const Run& run : forest.runs()) {
        if (sieve.counted == Sieve::Counted::all) {
            weights[run.parent] += run.end - run.start;
        } else if (sieve.counted == Sieve::Counted::marked) {
            weights[run.parent] += std::count(marks + run.start, marks + run.end, true);
        } else if (reaches_border(run, components.grid)) {
            ++weights[run.parent];
        }
    }

    Array result(DType::boolean, components.pixels.shape());
    bool* const out = result.writable_host_data<bool>();
    std::fill_n(out, result.size(), sieve.elsewhere);
    for (const Run& run : forest.runs()) {
        const bool is_heavy = weights[run.parent] >= sieve.least_heavy;
        std::fill(out + run.start, out + run.end, is_heavy ? sieve.heavy : sieve.light);
    }
    return result;
}

}  // namespace pinion
