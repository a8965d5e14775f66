#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pinion::scale {

/// How many rows on either side a row depends on, and through which operations.
class Reach {
public:
    /// Those that are known. A kernel may look further.
    std::int64_t rows() const { return rows_; }
    bool has_kernel() const { return !kernel_.empty(); }

    /// Adds an operation that looks `rows` further.
    void extend(std::string_view operation, std::int64_t rows);

    /// Adds a user's kernel, of which only the user knows how far it looks.
    void extend_by_kernel(std::string_view name);

    /// Marks an array whose halo holds nothing of use, as that of `label`'s result.
    void lose_halo() { has_lost_halo_ = true; }

    bool is_like(const Reach& other) const;

    /// Makes this the reach of what depends on `other` as well.
    void join(const Reach& other);

    /// Refuses a halo that is too small, or lost, and the lack of one where there is a kernel.
    void check_halo(std::optional<std::int64_t> halo) const;

private:
    struct Step {
        std::string operation;
        std::int64_t rows;
    };

    std::int64_t rows_ = 0;
    /// The longest chain, with an entry for each operation however often it comes.
    std::vector<Step> steps_;
    std::string kernel_;
    bool has_lost_halo_ = false;
    /// An operation that reads the halo after it was lost.
    std::string late_reader_;
};

}  // namespace pinion::scale
