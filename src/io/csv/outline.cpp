// A row is left out only when it cannot be data. Whatever is in doubt stays, so that the reader
// reports it with its line.

#include "io/csv/outline.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <span>

#include "io/csv/cell.hpp"
#include "io/csv/separator.hpp"

namespace pinion::csv {
namespace {

using Rows = std::span<const Row>;

std::optional<std::int64_t> position_in(std::string_view column) {
    std::int64_t position = 0;
    const auto [stop, status] = std::from_chars(column.begin(), column.end(), position);
    return stop == column.end() && status == std::errc() ? std::optional(position) : std::nullopt;
}

/// Whether a label could be a number gone wrong, such as "1.5x" or a spreadsheet's "#DIV/0!".
bool is_spoilt_number(std::string_view cell) {
    const std::size_t start = cell.find_first_not_of("+-.,($");
    return (start != std::string_view::npos && cell[start] >= '0' && cell[start] <= '9') ||
           is_formula_error(cell);
}

bool is_unit(std::string_view cell) {
    return !is_spoilt_number(cell) && ((cell.starts_with('(') && cell.ends_with(')')) ||
                                       (cell.starts_with('[') && cell.ends_with(']')));
}

bool is_units_row(const Row& row) {
    return row.filled() > 0 &&
           std::all_of(row.cells.begin(), row.cells.end(),
                       [](const std::string& cell) { return cell.empty() || is_unit(cell); });
}

bool is_whole(std::string_view cell) {
    return is_number(cell) && cell.find_first_not_of("+-0123456789") == std::string_view::npos;
}

class Survey {
public:
    Survey(std::string_view text, const CsvOptions& options) : options_(options) {
        const std::optional<char> declared = declared_separator(text);
        const std::optional<char> known = options.separator ? options.separator : declared;
        is_separator_guessed_ = !known;
        outline_.separator = known ? *known : find_separator(text, options);
        outline_.skip = std::max<std::int64_t>(options.skip, declared ? 1 : 0);
        outline_.last_header_line = outline_.skip;

        sample_ = sample_rows(text, outline_.separator, outline_.skip);
        std::copy_if(sample_.begin(), sample_.end(), std::back_inserter(candidates_),
                     [&](const Row& row) { return row.line > outline_.skip && !row.is_comment; });
        body_ = candidates_;
    }

    Outline finish() {
        if (body_.empty()) {
            return outline_;
        }
        measure();
        const Row* header = header_by_names();
        if (header == nullptr) {
            header = header_by_form();
        }
        if (header != nullptr) {
            use_header(*header);
        } else {
            skip_titles();
        }
        choose_columns();
        return outline_;
    }

private:
    // The width that covers the most cells is the table's, and so never a title's.
    void measure() {
        std::map<std::size_t, std::size_t> cells_by_width;
        for (const Row& row : body_) {
            cells_by_width[row.cells.size()] += row.cells.size();
        }
        const auto fewer = [](const auto& a, const auto& b) { return a.second < b.second; };
        std::size_t width =
            std::max_element(cells_by_width.rbegin(), cells_by_width.rend(), fewer)->first;
        outline_.padded_width = width;

        const auto is_used = [&](std::size_t column) {
            return std::any_of(body_.begin(), body_.end(), [&](const Row& row) {
                return row.cells.size() == outline_.padded_width && !row.cell(column).empty();
            });
        };
        while (width > 1 && !is_used(width - 1)) {
            --width;
        }
        outline_.width = width;
    }

    /// The columns with numbers in the lower half of the sample, which is clear of any header.
    std::vector<std::size_t> numeric_columns() const {
        std::vector<std::size_t> columns;
        for (std::size_t column = 0; column < outline_.width; ++column) {
            std::size_t numbers = 0;
            std::size_t labels = 0;
            for (const Row& row : body_.subspan(body_.size() / 2)) {
                if (is_number(row.cell(column))) {
                    ++numbers;
                } else if (!is_missing(row.cell(column))) {
                    ++labels;
                }
            }
            if (numbers > 0 && numbers >= labels) {
                columns.push_back(column);
            }
        }
        return columns;
    }

    /// The columns that have the name in its own letter case, or failing that, in any.
    std::vector<std::size_t> matches(const std::vector<std::string>& names,
                                     const std::string& name) const {
        std::vector<std::size_t> exact;
        std::vector<std::size_t> loose;
        for (std::size_t column = 0; column < names.size(); ++column) {
            if (names[column] == name) {
                exact.push_back(column);
            } else if (options_.same_name(names[column], name)) {
                loose.push_back(column);
            }
        }
        return exact.empty() ? loose : exact;
    }

    /// The first row with all the names that were asked for, preferring one of the table's width.
    const Row* header_by_names() const {
        const std::vector<std::string>& wanted = options_.columns;
        if (std::all_of(wanted.begin(), wanted.end(), position_in)) {
            return nullptr;
        }
        const Row* misfit = nullptr;
        for (const Row& row : sample_) {
            if (std::all_of(wanted.begin(), wanted.end(), [&](const std::string& name) {
                    return position_in(name) || !matches(row.cells, name).empty();
                })) {
                if (row.cells.size() >= outline_.width) {
                    return &row;
                }
                misfit = misfit != nullptr ? misfit : &row;
            }
        }
        return misfit;
    }

    /// A row above the data with a label over each column of numbers.
    const Row* header_by_form() const {
        std::vector<std::size_t> columns = numeric_columns();
        if (columns.empty()) {
            const Row& first = body_.front();
            return std::all_of(first.cells.begin(), first.cells.end(), is_label) &&
                           !is_spoilt_number(first.cell(0))
                       ? &first
                       : nullptr;
        }
        const Row* header = nullptr;
        // Whether a line such as "Gain,2" has shown that the labels above it were a setting too.
        bool follows_setting = false;
        for (const Row& row : body_) {
            std::size_t numbers = 0;
            std::size_t words = 0;
            std::size_t labels = 0;
            for (const std::size_t column : columns) {
                const std::string_view cell = row.cell(column);
                numbers += is_number(cell) ? 1 : 0;
                words += is_label(cell) && !is_spoilt_number(cell) ? 1 : 0;
                // A first column that numbers the rows often has no name.
                labels += is_label(cell) || (column == 0 && cell.empty()) ? 1 : 0;
            }
            const bool is_header = words > 0 && labels == columns.size();
            if (is_header && (header == nullptr || row.follows_blank || follows_setting)) {
                header = &row;
                follows_setting = false;
            } else if (numbers > 0 && words == 0) {
                break;
            } else if (numbers > 0 && is_label(row.cell(0)) && columns.front() == 0) {
                follows_setting = true;
            }
        }
        return header;
    }

    void use_header(const Row& header) {
        outline_.names = header.cells;
        outline_.last_header_line = std::max(header.line, outline_.skip);
        while (!body_.empty() && body_.front().line < header.line) {
            body_ = body_.subspan(1);
        }
        if (!body_.empty()) {
            measure();
        }
        // Among skipped lines, a header may go on past the table, to name settings.
        if (header.line <= outline_.skip && header.cells.size() > outline_.padded_width) {
            outline_.names.resize(outline_.width);
        } else if (header.cells.size() < outline_.width ||
                   std::any_of(header.cells.begin() + static_cast<std::ptrdiff_t>(outline_.width),
                               header.cells.end(), is_label)) {
            // A header that is too short would give its names to the wrong columns.
            outline_.width = outline_.padded_width = header.cells.size();
        }
        for (const Row& row : body_) {
            if (row.line > outline_.last_header_line) {
                if (!is_units_row(row)) {
                    break;
                }
                outline_.last_header_line = row.line;
            }
        }
    }

    void skip_titles() {
        const auto is_title = [&](const Row& row) {
            return row.cells.size() == 1 && outline_.width > 1 && is_label(row.cell(0)) &&
                   !is_spoilt_number(row.cell(0));
        };
        bool has_title = false;
        for (; !body_.empty() && is_title(body_.front()); body_ = body_.subspan(1)) {
            outline_.last_header_line = body_.front().line;
            has_title = true;
        }
        if (is_separator_guessed_ && outline_.separator == ',' && !options_.decimal) {
            refuse_if_one_column(has_title);
        }
    }

    // Pairs of whole numbers are two columns, unless something hints at decimal commas: a single
    // name above them, a second number such as 05, or a row without one.
    void refuse_if_one_column(bool has_title) const {
        const Row* pair = nullptr;
        bool has_hint = has_title;
        for (const Row& row : body_) {
            if (row.cells.size() > 2 ||
                !std::all_of(row.cells.begin(), row.cells.end(), is_whole) ||
                row.cell(1).starts_with('-')) {
                return;
            }
            if (pair == nullptr && row.cells.size() == 2) {
                pair = &row;
            }
            has_hint = has_hint || row.cells.size() == 1 ||
                       (row.cell(1).size() > 1 && row.cell(1).starts_with('0'));
        }
        if (pair != nullptr && has_hint) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "line {}: {} may be one number or two: give decimal=\",\" for one, or "
                        "separator=\",\" for two",
                        pair->line, quote(pair->cells[0] + ',' + pair->cells[1]));
        }
    }

    void choose_columns() {
        if (options_.columns.empty()) {
            outline_.columns.resize(outline_.width);
            std::iota(outline_.columns.begin(), outline_.columns.end(), 0);
        }
        for (const std::string& column : options_.columns) {
            const std::optional<std::int64_t> position = position_in(column);
            outline_.columns.push_back(position ? column_at(*position) : column_named(column));
        }
    }

    std::size_t column_at(std::int64_t position) const {
        const auto width = static_cast<std::int64_t>(outline_.width);
        if (position < -width || position >= width) {
            throw Error({"FILE", "COLUMN"}, "there is no column {}: the columns are 0 to {}",
                        position, width - 1);
        }
        return static_cast<std::size_t>(position < 0 ? position + width : position);
    }

    std::size_t column_named(const std::string& name) const {
        const std::vector<std::size_t> found = matches(outline_.names, name);
        if (found.size() == 1) {
            return found.front();
        }
        if (found.size() > 1) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "columns {} and {} are both named {}: give the position of one", found[0],
                        found[1], quote(name));
        }
        if (outline_.names.empty()) {
            throw Error({"FILE", "COLUMN"},
                        "no header has a column {}: give positions, from 0 to {}", quote(name),
                        outline_.width - 1);
        }
        constexpr std::size_t most_listed = 20;
        std::string known;
        for (std::size_t i = 0; i < std::min(outline_.names.size(), most_listed); ++i) {
            known += (i > 0 ? ", " : "") + quote(outline_.names[i]);
        }
        throw Error({"FILE", "COLUMN"}, "there is no column {}: the header has {}{}", quote(name),
                    known, outline_.names.size() > most_listed ? ", ..." : "");
    }

    const CsvOptions& options_;
    Outline outline_;
    bool is_separator_guessed_ = false;
    std::vector<Row> sample_;
    /// The sample without skipped lines or comments.
    std::vector<Row> candidates_;
    /// The candidates from the top of the table, as far as that is known.
    Rows body_;
};

}  // namespace

bool Outline::fits(const Row& row) const {
    return row.cells.size() >= width && row.cells.size() <= padded_width &&
           std::all_of(row.cells.begin() + static_cast<std::ptrdiff_t>(width), row.cells.end(),
                       [](const std::string& cell) { return cell.empty(); });
}

std::string Outline::place(const Row& row, std::size_t column) const {
    const bool is_named = column < names.size() && !names[column].empty();
    return fmt::format("line {}, column {}{}", row.line, column,
                       is_named ? " (" + quote(names[column]) + ")" : "");
}

Outline find_outline(std::string_view text, const CsvOptions& options) {
    return Survey(text, options).finish();
}

}  // namespace pinion::csv
