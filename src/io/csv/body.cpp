#include "io/csv/body.hpp"

#include <algorithm>

#include "io/csv/cell.hpp"
#include "io/csv/date.hpp"

namespace pinion::csv {
namespace {

bool may_head_footer(std::string_view cell) {
    return !cell.empty() && cell.front() > '9' &&
           (names_a_total(cell) || is_word(cell, "sd") || is_word(cell, "min") ||
            is_word(cell, "max"));
}

/// Whether the row is a remark that a spreadsheet has padded, in a column of values.
bool is_remark(const Row& row, const Outline& outline) {
    return outline.width > 1 && !outline.value_columns.empty() && outline.value_columns[0] == 0 &&
           row.filled() == 1 && is_prose(row.cell(0)) && !is_date(row.cell(0));
}

/// As where logs have been joined. Among text alone, such a row may be data.
bool repeats_header(const Row& row, const Outline& outline) {
    return row.cells == outline.names && row.is_quoted == outline.are_names_quoted &&
           std::ranges::any_of(outline.value_columns,
                               [&](std::size_t column) { return is_prose(row.cell(column)); });
}

}  // namespace

Body::Body(std::string_view text, const CsvOptions& options)
    : text_(text),
      options_(options),
      keeps_empty_rows_(options.keeps_empty_rows),
      outline_(find_outline(text, options)) {}

void Body::read(const std::function<void(const Row&)>& take) {
    for_each_row([&](const Row& row) {
        const bool is_empty = row.is_blank() || (row.filled() == 0 && outline_.width > 1);
        if (row.is_comment) {
            check_comment(row);
        } else if (is_empty && keeps_empty_rows_ == true) {
            take({.line = row.line, .cells = std::vector<std::string>(outline_.width)});
            ++count_;
        } else if (is_empty) {
            note_gap(row);
        } else if (!outline_.fits(row)) {
            throw misfit(row);
        } else if (!repeats_header(row, outline_)) {
            take(row);
            note_data(row);
            ++count_;
        }
        return count_ != options_.rows;
    });
    check_end();
}

void Body::for_each_row(const std::function<bool(const Row&)>& visit) const {
    RowReader reader(text_, outline_.separator, outline_.skip);
    while (const Row* row = reader.next()) {
        if (row->line > outline_.last_header_line && !visit(*row)) {
            return;
        }
    }
}

std::string Body::advice_on(const Row& row) const {
    if (count_ == 0) {
        return fmt::format("; if the data starts below it, give skip={}", row.line);
    }
    return fmt::format("; if the data ends above it, give rows={}", count_);
}

// A spreadsheet saves an empty cell of a single column as a blank line, and leaving that out
// would move all the values below it. A file that has "" for such a cell shows that it doesn't.
void Body::note_gap(const Row& row) {
    if (!keeps_empty_rows_ && outline_.width == 1 && gap_line_ == 0 &&
        (count_ > 0 || !outline_.names.empty())) {
        gap_line_ = row.line;
        if (text_.find("\n\"\"") != std::string_view::npos) {
            keeps_empty_rows_ = false;
        }
    }
}

void Body::note_data(const Row& row) {
    if (gap_line_ != 0 && !keeps_empty_rows_) {
        throw Error({"FILE", "AMBIGUOUS"},
                    "line {} is empty, which may be a missing value or a gap: give "
                    "empty_rows=\"keep\" to read NaN, or empty_rows=\"skip\"",
                    gap_line_);
    }
    if (std::ranges::none_of(row.cells, may_head_footer) && !is_remark(row, outline_)) {
        has_totals_within_ = has_totals_within_ || (footer_ && footer_->is_evident);
        footer_.reset();
        return;
    }
    if (!footer_) {
        footer_ = Footer{row.line, count_};
    }
    if (is_remark(row, outline_) || std::ranges::any_of(row.cells, names_a_total)) {
        footer_->is_evident = true;
    }
}

void Body::check_comment(const Row& row) const {
    const std::vector<std::size_t>& columns =
        options_.is_typed ? outline_.value_columns : outline_.columns;
    const auto has_value = [&](std::size_t column) {
        return is_number(row.cell(column)) || (options_.is_typed && is_date(row.cell(column)));
    };
    const auto lacks_value = [&](std::size_t column) { return is_missing(row.cell(column)); };
    // No value starts with "# ", so the first column of a row like this is one of text.
    const bool may_start_with_text = std::ranges::find(columns, 0U) == columns.end() &&
                                     (options_.is_typed || is_label(row.cell(0)));
    if (outline_.width > 1 && outline_.separator != ' ' && outline_.fits(row) &&
        may_start_with_text &&
        (std::ranges::any_of(columns, has_value) || std::ranges::all_of(columns, lacks_value))) {
        throw Error({"FILE", "AMBIGUOUS"},
                    "line {} may be a comment or a row: remove it, or put {} in quotes", row.line,
                    quote("# " + row.cells[0]));
    }
}

void Body::check_end() const {
    const bool is_cut = !text_.ends_with('\n') && !text_.ends_with('\r');
    if (outline_.columns.empty() || (count_ == 0 && (!outline_.may_be_empty || is_cut))) {
        throw Error({"FILE", "EMPTY"}, "it has no rows of data");
    }
    if (!footer_ || footer_->rows_above == 0 || options_.rows) {
        return;
    }
    if (!options_.is_typed || (footer_->is_evident && !has_totals_within_)) {
        throw Error({"FILE", "AMBIGUOUS"},
                    "line {} looks like a row of totals: give rows={} to leave it out, or "
                    "rows={} to keep it",
                    footer_->line, footer_->rows_above, count_);
    }
}

Error Body::misfit(const Row& row) const {
    std::string advice = advice_on(row);
    if (outline_.separator == ',' && row.cells.size() > outline_.width) {
        advice = outline_.width == 1 ? R"(; for decimal commas, give decimal=",")"
                                     : "; a cell with a comma in it needs quotes" + advice;
    }
    return Error({"FILE", "ROW"}, "line {} has {} cell{}, but the table has {}{}", row.line,
                 row.cells.size(), row.cells.size() == 1 ? "" : "s", outline_.width, advice);
}

}  // namespace pinion::csv
