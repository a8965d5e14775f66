// A row is left out only when it cannot be data. Whatever is in doubt stays, so that the reader
// reports it with its line.

#include "io/csv/outline.hpp"

#include <algorithm>
#include <map>

#include "io/csv/cell.hpp"
#include "io/csv/header.hpp"
#include "io/csv/names.hpp"
#include "io/csv/separator.hpp"

namespace pinion::csv {
namespace {

bool is_unit(std::string_view cell) {
    return !is_spoilt_number(cell) && ((cell.starts_with('(') && cell.ends_with(')')) ||
                                       (cell.starts_with('[') && cell.ends_with(']')));
}

bool is_units_row(const Row& row) {
    return row.filled() > 0 &&
           std::all_of(row.cells.begin(), row.cells.end(),
                       [](const std::string& cell) { return cell.empty() || is_unit(cell); });
}

class Survey {
public:
    Survey(std::string_view text, const CsvOptions& options) : text_(text), options_(options) {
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
        const Row* const named = header_by_names();
        const Row* header = named;
        if (header == nullptr && options_.has_header != false) {
            header = options_.is_typed ? header_of_typed_table() : header_by_form();
        }
        if (header == nullptr) {
            header = header_below_titles();
        }
        if (options_.is_typed && named == nullptr && !body_.empty()) {
            refuse_if_titles_are_rows(header != nullptr ? *header : body_.front());
        }
        if (header != nullptr) {
            use_header(*header);
        }
        if (options_.is_typed) {
            settle_typed_header(header);
        }
        outline_.columns = choose_columns(outline_.names, outline_.width, options_);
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

    /// The first row with all the names that were asked for, preferring one of the table's width.
    const Row* header_by_names() const {
        const std::vector<std::string>& wanted = options_.columns;
        if (std::all_of(wanted.begin(), wanted.end(), position_in)) {
            return nullptr;
        }
        const Row* misfit = nullptr;
        for (const Row& row : sample_) {
            if (options_.has_header == false && row.line > outline_.skip && !row.is_comment) {
                break;
            }
            const Names names(row.cells, options_);
            if (std::all_of(wanted.begin(), wanted.end(), [&](const std::string& name) {
                    return position_in(name) || !names.find(name).empty();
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
        std::vector<std::size_t> columns = numeric_columns(body_, outline_.width);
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
                words += is_prose(cell) ? 1 : 0;
                // A first column that numbers the rows often has no name.
                labels += is_label(cell) || (column == 0 && cell.empty()) ? 1 : 0;
            }
            const bool is_header = words > 0 && labels == columns.size();
            if (is_header && (header == nullptr || row.follows_blank || follows_setting)) {
                header = &row;
                follows_setting = false;
            } else if (numbers > 0 && (words == 0 || is_number(row.cell(0)))) {
                break;
            } else if (numbers > 0 && is_label(row.cell(0)) && columns.front() == 0) {
                follows_setting = true;
            }
        }
        return header;
    }

    const Row* header_of_typed_table() const {
        if (body_.front().cells.size() >= outline_.width && has_quoted_header(body_)) {
            return &body_.front();
        }
        if (const Row* header = find_typed_header(body_, outline_.width)) {
            return header;
        }
        // NumPy writes its header as a comment.
        const auto above = std::ranges::find(sample_, body_.front().line - 1, &Row::line);
        const bool has_names = above != sample_.end() && above->is_comment &&
                               above->cells.size() == outline_.width && !options_.has_header &&
                               std::ranges::all_of(above->cells, is_prose);
        return has_names ? &*above : nullptr;
    }

    // Among text alone, rows with separators that lack their quotes can pass for the table, and the
    // true rows just above them for its titles.
    void refuse_if_titles_are_rows(const Row& top) const {
        if (top.is_comment || top.is_quoted || !value_columns(body_, outline_.width).empty()) {
            return;
        }
        const auto first = std::ranges::find(candidates_, top.line, &Row::line);
        const bool is_suspect = first + 1 == candidates_.end() || is_spaced_as_prose(top);
        for (auto below = first; below != candidates_.begin() && !below->follows_blank; --below) {
            const Row& row = *(below - 1);
            if (row.cells.size() < outline_.width && (is_suspect || row.cells.size() > 1)) {
                throw Error({"FILE", "AMBIGUOUS"},
                            "line {} has more cells than line {}: put a cell with {} in it in "
                            "quotes, or give skip={} if the table starts there",
                            top.line, row.line, quote(std::string(1, outline_.separator)),
                            top.line - 1);
            }
        }
    }

    /// Whether a space follows a separator, as in "late, sick".
    bool is_spaced_as_prose(const Row& row) const {
        std::string_view rest = text_;
        for (std::int64_t line = 1; line < row.line; ++line) {
            take_line(rest);
        }
        return take_line(rest).find(std::string{outline_.separator, ' '}) != std::string_view::npos;
    }

    // Any cell can be text, so a row that is no data would not be an error further on.
    void settle_typed_header(const Row* header) {
        if (header == nullptr && options_.has_header != false && !body_.empty()) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "line {}: {} does not look like a header: give header=1 if it is one, "
                        "header=0 if there is none, or skip= if that is further down",
                        body_.front().line, quote(text_of(body_.front())));
        }
        std::int64_t more = options_.more_header_rows;
        for (; !body_.empty(); body_ = body_.subspan(1)) {
            const std::int64_t line = body_.front().line;
            const bool is_in_header = header != nullptr && line > header->line && more-- > 0;
            if (line > outline_.last_header_line && !is_in_header) {
                break;
            }
            outline_.last_header_line = std::max(outline_.last_header_line, line);
        }
        outline_.value_columns = value_columns(body_, outline_.width);
        const bool is_settled = options_.has_header || header == nullptr || body_.empty() ||
                                (header->is_quoted && !body_.front().is_quoted);
        if (!is_settled && may_continue_header(body_, outline_.value_columns)) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "line {}: {} may be a second line of header: give header=2 to leave it "
                        "out, skip={} if it has the names, or header=1 if it is data",
                        body_.front().line, quote(text_of(body_.front())), header->line);
        }
    }

    void use_header(const Row& header) {
        outline_.names = header.cells;
        outline_.are_names_quoted = header.is_quoted;
        // Any line of prose would pass for the header of a table with no rows.
        outline_.may_be_empty =
            header.line >= outline_.skip && (header.cells.size() > 1 || header.is_quoted ||
                                             options_.has_header || !options_.columns.empty());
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
                if (!is_units_row(row) || is_data_in_brackets(header, row)) {
                    break;
                }
                outline_.last_header_line = row.line;
            }
        }
    }

    /// Units are over numbers, where text such as "(none)" is not.
    bool is_data_in_brackets(const Row& header, const Row& row) const {
        if (!options_.is_typed) {
            return false;
        }
        const auto has_unit = [&](std::size_t column) { return !row.cell(column).empty(); };
        return (header.is_quoted && !row.is_quoted) ||
               std::ranges::none_of(value_columns(body_, outline_.width), has_unit);
    }

    /// Whether the body starts with a title. A spreadsheet pads one with empty cells.
    bool starts_with_title(bool has_numbers_first) const {
        if (body_.empty() || outline_.width == 1 || !is_prose(body_.front().cell(0))) {
            return false;
        }
        if (body_.front().cells.size() == 1) {
            return true;
        }
        // Above a column of text, a padded line may be a row. And it may be the promised header.
        const Rows rest = body_.subspan(1);
        return body_.front().filled() == 1 && has_numbers_first && !rest.empty() &&
               (options_.has_header != true || rest.front().follows_blank || may_have_header(rest));
    }

    /// Goes past any titles, to a row that has not been told from data by its labels.
    const Row* header_below_titles() {
        const std::vector<std::size_t> columns = numeric_columns(body_, outline_.width);
        bool has_lone_name = false;
        for (; starts_with_title(!columns.empty() && columns.front() == 0);
             body_ = body_.subspan(1)) {
            outline_.last_header_line = body_.front().line;
            has_lone_name = has_lone_name || body_.front().cells.size() == 1;
        }
        if (body_.empty()) {
            return nullptr;
        }
        const Row& first = body_.front();
        if (options_.has_header != false && has_quoted_header(body_)) {
            return &first;
        }
        if (is_separator_guessed_ && outline_.separator == ',' && !options_.decimal) {
            refuse_if_one_column(has_lone_name);
        }
        if (is_separator_guessed_ && outline_.separator == ' ' && has_lone_name) {
            refuse_if_thousands();
        }
        if (options_.has_header == true) {
            return &first;
        }
        // Whoever skips lines has said where the data starts.
        if (!options_.has_header && options_.skip == 0 && may_have_header(body_)) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "line {}: {} may be a header or a row of data: give header=1 for a header, "
                        "or header=0 for data",
                        first.line, quote(text_of(first)));
        }
        return nullptr;
    }

    std::string text_of(const Row& row) const {
        std::string text;
        for (const std::string& cell : row.cells) {
            text += cell + outline_.separator;
        }
        text.pop_back();
        return text;
    }

    // Pairs of whole numbers are two columns, unless something hints at decimal commas: a single
    // name above them, a second number such as 05, or a row without one.
    void refuse_if_one_column(bool has_lone_name) const {
        const Row* pair = nullptr;
        bool has_hint = has_lone_name;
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

    // Under a single name, spaces may group the digits of a single column.
    void refuse_if_thousands() const {
        if (std::ranges::all_of(body_, [&](const Row& row) { return is_number(text_of(row)); }) &&
            outline_.width > 1) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "line {}: {} may be one number or several: give separator=\";\" for one, "
                        "or separator=\" \" for several",
                        body_.back().line, quote(text_of(body_.back())));
        }
    }

    std::string_view text_;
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

std::string Outline::place(std::int64_t line, std::size_t column) const {
    const bool is_named = column < names.size() && !names[column].empty();
    return fmt::format("line {}, column {}{}", line, column,
                       is_named ? " (" + quote(names[column]) + ")" : "");
}

std::string empty_table_note(std::int64_t rows, std::int64_t columns) {
    return fmt::format("# rows: {} columns: {}\n", rows, columns);
}

std::optional<Shape> noted_shape(std::string_view text) {
    const std::string_view line = take_line(text);
    if (!text.empty() || !line.starts_with("# rows: ")) {
        return std::nullopt;
    }
    RowReader reader(line, ' ', 1);
    const Row& words = *reader.next();
    const std::int64_t rows = position_in(words.cell(1)).value_or(-1);
    const std::int64_t columns = position_in(words.cell(3)).value_or(-1);
    return std::min(rows, columns) == 0 ? std::optional(Shape{rows, columns}) : std::nullopt;
}

Outline find_outline(std::string_view text, const CsvOptions& options) {
    return Survey(text, options).finish();
}

}  // namespace pinion::csv
