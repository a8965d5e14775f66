#pragma once

// The cells of one column of a typed table, and the type that they have together.

#include "io/csv/outline.hpp"

namespace pinion::csv {

/// What all the columns share.
struct ColumnContext {
    const Outline& outline;
    const ColumnOptions& meaning;
    /// The line of each row.
    std::vector<std::int64_t> lines;
};

/// What a column shows of the decimal mark, if it has nothing but numbers. Each is a first row.
struct MarkEvidence {
    /// A number only with a decimal point, or only with a decimal comma.
    std::optional<std::size_t> point;
    std::optional<std::size_t> comma;
    /// One such as 1,234.
    std::optional<std::size_t> doubt;
};

class Column {
public:
    Column(const ColumnContext& context, std::size_t position, std::optional<ColumnType> type)
        : context_(context), position_(position), type_(type) {}

    void add(const Row& row);

    /// Looks at all the cells. Call it once, before `convert`.
    MarkEvidence survey();

    Item convert(char decimal) const;

    /// Without the spaces around it.
    std::string_view cell(std::size_t row) const;

    /// As `Outline::place` gives it.
    std::string place(std::size_t row) const;

private:
    std::size_t height() const { return ends_.size(); }
    std::string_view text(std::size_t row) const;
    bool is_absent(std::string_view cell) const;
    Error bad_cell(std::size_t row, std::string_view complaint) const;

    Texts as_text() const;
    Array as_numbers(DType type, char decimal) const;
    std::optional<Array> as_exact(DType type, char decimal) const;
    std::optional<Array> as_truths() const;
    std::optional<Array> as_dates() const;

    const ColumnContext& context_;
    std::size_t position_;
    /// As the user gave it.
    std::optional<ColumnType> type_;
    /// The cells, one after another, and where each ends.
    std::string bytes_;
    std::vector<std::size_t> ends_;
    /// Absent unless the cells are numbers.
    std::optional<MarkEvidence> marks_;
};

}  // namespace pinion::csv
