#pragma once

#include <functional>

#include "io/csv/outline.hpp"

namespace pinion::csv {

/// The rows of a table's data, without the comments and gaps among them.
class Body {
public:
    /// Both must outlive it.
    Body(std::string_view text, const CsvOptions& options);

    const Outline& outline() const { return outline_; }

    /// Gives `take` each row, with a cell for every column. Call it once.
    void read(const std::function<void(const Row&)>& take);

    /// How many rows have been taken.
    std::int64_t count() const { return count_; }

    /// Shows every row below the header, whatever it holds, while `visit` gives true.
    void for_each_row(const std::function<bool(const Row&)>& visit) const;

    /// How to leave out the row that comes next, if it is at either end of the table.
    std::string advice_on(const Row& row) const;

private:
    /// Rows that look like totals, which nothing else has followed so far.
    struct Footer {
        std::int64_t line = 0;
        std::int64_t rows_above = 0;
        /// Whether it has more to show for that than a word such as Max, which may be a name.
        bool is_evident = false;
    };

    void note_gap(const Row& row);
    void note_data(const Row& row);
    void check_comment(const Row& row) const;
    void check_end() const;
    Error misfit(const Row& row) const;

    std::string_view text_;
    const CsvOptions& options_;
    std::optional<bool> keeps_empty_rows_;
    Outline outline_;
    std::int64_t count_ = 0;
    /// The first blank line that may be a missing value, or 0.
    std::int64_t gap_line_ = 0;
    std::optional<Footer> footer_;
    /// Whether a word such as Total has been among the data, and so is one of a column's values.
    bool has_totals_within_ = false;
};

}  // namespace pinion::csv
