#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "array/shape/create.hpp"
#include "io/csv/cell.hpp"
#include "io/csv/csv.hpp"
#include "io/csv/names.hpp"
#include "io/csv/outline.hpp"
#include "io/input_file.hpp"

namespace pinion {
namespace csv {
namespace {

/// A float64 holds every whole number below this.
constexpr double exact_below = 0x1p53;

template <class T>
std::optional<T> parse(std::string_view number) {
    T value{};
    const auto [stop, status] = std::from_chars(number.begin(), number.end(), value);
    return stop == number.end() && status == std::errc() ? std::optional(value) : std::nullopt;
}

/// Spreadsheets also write whole numbers as 3.0.
std::string_view without_zero_fraction(std::string_view number) {
    const std::size_t point = number.find('.');
    const bool is_zero = point != std::string_view::npos &&
                         number.find_first_not_of('0', point + 1) == std::string_view::npos;
    return is_zero ? number.substr(0, point) : number;
}

/// Whether `number` is written out as a whole number, and `value` is another.
bool is_rounded_whole(std::string_view number, double value) {
    if (std::abs(value) < exact_below) {
        return false;
    }
    std::string_view digits = without_zero_fraction(number);
    digits.remove_prefix(std::min(digits.find_first_not_of("-0"), digits.size()));
    return is_whole(digits) && digits != fmt::format("{:.0f}", std::abs(value));
}

std::optional<Scalar> exact_element(std::string_view number, DType type) {
    number = without_zero_fraction(number);
    std::optional<Scalar> value;
    if (const auto whole = parse<std::int64_t>(number)) {
        value = Scalar(*whole);
    } else if (const auto large = parse<std::uint64_t>(number)) {
        value = Scalar(*large);
    } else if (const auto real = parse<double>(number);
               real && std::abs(*real) < exact_below && *real == std::trunc(*real)) {
        // Such as 1E+06.
        value = Scalar(static_cast<std::int64_t>(*real));
    }
    if (!value) {
        return std::nullopt;
    }
    const bool fits = type == DType::boolean ? value->as<std::uint64_t>() <= 1 : value->fits(type);
    return fits ? std::optional(value->cast(type)) : std::nullopt;
}

/// Nothing if the type cannot hold the number.
std::optional<Scalar> element_of(std::string_view number, DType type) {
    if (is_exact(type)) {
        return exact_element(number, type);
    }
    // Going through float64 would round twice.
    if (const auto narrow = needs_float64(type) ? std::nullopt : parse<float>(number)) {
        return Scalar(*narrow).cast(type);
    }
    const std::optional<double> wide = parse<double>(number);
    if (!wide || (!needs_float64(type) && std::abs(*wide) > 1)) {
        return std::nullopt;
    }
    return Scalar(*wide).cast(type);
}

/// Whether the cell is a negative number as accounts have it: (5) or 5-.
bool is_accounting_negative(std::string_view cell) {
    if (cell.starts_with('(') && cell.ends_with(')')) {
        return is_number(cell.substr(1, cell.size() - 2));
    }
    return cell.ends_with('-') && is_number(cell.substr(0, cell.size() - 1));
}

bool is_totals_row(const Row& row) {
    static constexpr std::array words{"total",   "totals", "total:", "grand total", "sum", "mean",
                                      "average", "median", "sd",     "stdev",       "min", "max"};
    return std::any_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
        return !cell.empty() && cell.front() > '9' &&
               std::ranges::any_of(words, [&](const char* word) { return is_word(cell, word); });
    });
}

Shape table_shape(std::int64_t rows, std::int64_t columns) {
    return columns == 1 ? Shape{rows} : Shape{rows, columns};
}

class TableReader {
public:
    TableReader(std::string_view text, std::optional<DType> type, const CsvOptions& options)
        : text_(text),
          type_(type.value_or(DType::float64)),
          may_round_(type.has_value()),
          most_rows_(options.rows),
          decimal_(options.decimal),
          keeps_empty_rows_(options.keeps_empty_rows),
          outline_(find_outline(text, options)) {}

    Array read() {
        for_each_row([&](const Row& row) {
            if (row.is_comment) {
                check_comment(row);
            } else if (row.is_blank() || (row.filled() == 0 && outline_.width > 1)) {
                take_empty(row);
            } else {
                take(row);
            }
            return count_ != most_rows_;
        });
        const bool is_cut = !text_.ends_with('\n') && !text_.ends_with('\r');
        if (outline_.columns.empty() || (count_ == 0 && (!outline_.may_be_empty || is_cut))) {
            throw Error({"FILE", "EMPTY"}, "it has no rows of data");
        }
        if (totals_line_ != 0 && rows_above_totals_ > 0 && !most_rows_) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "line {} looks like a row of totals: give rows={} to leave it out, or "
                        "rows={} to keep it",
                        totals_line_, rows_above_totals_, count_);
        }
        return from_memory(elements_.data(), type_, shape());
    }

private:
    /// Goes on while `visit` gives true.
    template <class Visit>
    void for_each_row(const Visit& visit) const {
        RowReader reader(text_, outline_.separator, outline_.skip);
        while (const Row* row = reader.next()) {
            if (row->line > outline_.last_header_line && !visit(*row)) {
                return;
            }
        }
    }

    Shape shape() const { return table_shape(count_, std::ssize(outline_.columns)); }

    // A spreadsheet saves an empty cell of a single column as a blank line, and leaving that out
    // would move all the values below it. A file that has "" for such a cell shows that it doesn't.
    void take_empty(const Row& row) {
        if (keeps_empty_rows_ == true) {
            append({.line = row.line, .cells = std::vector<std::string>(outline_.width)});
        } else if (!keeps_empty_rows_ && outline_.width == 1 && gap_line_ == 0 &&
                   (count_ > 0 || !outline_.names.empty())) {
            gap_line_ = row.line;
            if (text_.find("\n\"\"") != std::string_view::npos) {
                keeps_empty_rows_ = false;
            }
        }
    }

    void take(const Row& row) {
        append(row);
        if (gap_line_ != 0 && !keeps_empty_rows_) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "line {} is empty, which may be a missing value or a gap: give "
                        "empty_rows=\"keep\" to read NaN, or empty_rows=\"skip\"",
                        gap_line_);
        }
        if (!is_totals_row(row)) {
            totals_line_ = 0;
        } else if (totals_line_ == 0) {
            totals_line_ = row.line;
            rows_above_totals_ = count_ - 1;
        }
    }

    void append(const Row& row) {
        if (!outline_.fits(row)) {
            throw misfit(row);
        }
        for (const std::size_t column : outline_.columns) {
            const Scalar value = element(row, column);
            elements_.append(reinterpret_cast<const char*>(value.data()), size_of(type_));
        }
        ++count_;
        decoded_bytes(type_, shape());
    }

    Error misfit(const Row& row) const {
        std::string advice = advice_on(row);
        if (outline_.separator == ',' && row.cells.size() > outline_.width) {
            advice = outline_.width == 1 ? R"(; for decimal commas, give decimal=",")"
                                         : "; a cell with a comma in it needs quotes" + advice;
        }
        return Error({"FILE", "ROW"}, "line {} has {} cell{}, but the table has {}{}", row.line,
                     row.cells.size(), row.cells.size() == 1 ? "" : "s", outline_.width, advice);
    }

    void check_comment(const Row& row) const {
        if (outline_.width > 1 && outline_.separator != ' ' && outline_.fits(row) &&
            is_label(row.cell(0)) &&
            std::all_of(outline_.columns.begin(), outline_.columns.end(),
                        [&](std::size_t column) { return is_number(row.cell(column)); })) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "line {} may be a comment or a row: remove it, or put {} in quotes",
                        row.line, quote("# " + row.cells[0]));
        }
    }

    /// How to leave out a row at either end of the table.
    std::string advice_on(const Row& row) const {
        if (count_ == 0) {
            return fmt::format("; if the data starts below it, give skip={}", row.line);
        }
        return fmt::format("; if the data ends above it, give rows={}", count_);
    }

    Scalar element(const Row& row, std::size_t column) {
        const std::string& cell = row.cells[column];
        if (!decimal_ && cell.find_first_of(".,") != std::string::npos && is_number(cell)) {
            decimal_ = find_decimal(row, column);
        }
        const std::optional<std::string> number =
            is_missing(cell) ? "nan" : plain_number(cell, decimal_.value_or('.'));
        if (!number) {
            throw not_a_number(row, column);
        }
        const std::optional<Scalar> value = element_of(*number, type_);
        if (!value) {
            throw Error({"FILE", "CELL"}, "{}: {} does not fit in {}", outline_.place(row, column),
                        quote(cell), name_of(type_));
        }
        if (!may_round_ && is_rounded_whole(*number, value->as<double>())) {
            throw rounded(row, column, *number);
        }
        return *value;
    }

    Error rounded(const Row& row, std::size_t column, std::string_view number) const {
        std::string keeping;
        for (const DType type : {DType::int64, DType::uint64}) {
            if (keeping.empty() && exact_element(number, type)) {
                keeping = fmt::format("type=\"{}\" to keep it, or ", name_of(type));
            }
        }
        return Error(
            {"FILE", "CELL"},
            "{}: {} has more digits than float64 holds: give {}type=\"float64\" to round it",
            outline_.place(row, column), quote(row.cells[column]), keeping);
    }

    Error not_a_number(const Row& row, std::size_t column) const {
        const std::string& cell = row.cells[column];
        std::string advice;
        if (is_number(cell)) {
            advice = fmt::format("; the table's decimal mark is \"{}\"", decimal_.value_or('.'));
        } else if (is_accounting_negative(cell)) {
            advice = "; write a negative number with a minus sign in front";
        } else if (is_formula_error(cell)) {
            advice = "; correct the spreadsheet's formula, or empty the cell to read NaN";
        } else if (count_ == 0 && outline_.columns.size() == outline_.width &&
                   std::any_of(row.cells.begin(), row.cells.end(), is_number)) {
            advice = "; to leave out columns of text, give columns=" + advice_on(row);
        } else {
            advice = advice_on(row);
        }
        return Error({"FILE", "CELL"}, "{}: expected a number but got {}{}",
                     outline_.place(row, column), quote(cell), advice);
    }

    // 1,234 and 1.234 are numbers either way, so other cells must decide: those that are read, or
    // failing them, any. With no sign at all, a point is a decimal point, except between
    // semicolons, which are used where it groups thousands.
    char find_decimal(const Row& doubtful, std::size_t column) const {
        std::optional<char> shown;
        std::optional<char> shown_elsewhere;
        std::int64_t seen = 0;
        for_each_row([&](const Row& row) {
            if (row.is_comment || row.is_blank()) {
                return true;
            }
            for (const std::size_t wanted : outline_.columns) {
                shown = shown ? shown : decimal_shown_by(row.cell(wanted));
            }
            for (const std::string& cell : row.cells) {
                shown_elsewhere = shown_elsewhere ? shown_elsewhere : decimal_shown_by(cell);
            }
            return !shown && ++seen != most_rows_;
        });
        if (shown) {
            return *shown;
        }

        // Other columns may hold text, such as the list 1,2, so they count only when they agree
        // with the cell's own mark or with the usual one.
        const std::string& cell = doubtful.cells[column];
        const char usual = outline_.separator == ';' ? ',' : '.';
        const char mark = cell[cell.find_first_of(".,")];
        if (shown_elsewhere == mark || shown_elsewhere == usual) {
            return *shown_elsewhere;
        }
        if (mark == '.' && usual == '.' && !shown_elsewhere) {
            return '.';
        }
        throw Error({"FILE", "AMBIGUOUS"},
                    "{}: {} may be {} or {}: give decimal=\".\" for the first, or decimal=\",\" "
                    "for the second",
                    outline_.place(doubtful, column), quote(cell),
                    plain_number(cell, '.').value_or(cell), plain_number(cell, ',').value_or(cell));
    }

    std::string_view text_;
    DType type_;
    bool may_round_;
    std::optional<std::int64_t> most_rows_;
    std::optional<char> decimal_;
    std::optional<bool> keeps_empty_rows_;
    Outline outline_;
    std::int64_t count_ = 0;
    /// The first blank line that may be a missing value, or 0.
    std::int64_t gap_line_ = 0;
    /// Where the rows of totals start that nothing else has followed so far, or 0.
    std::int64_t totals_line_ = 0;
    std::int64_t rows_above_totals_ = 0;
    std::string elements_;
};

}  // namespace
}  // namespace csv

Array read_csv(std::string_view text, std::optional<DType> type, const CsvOptions& options) {
    constexpr std::string_view byte_order_mark = "\ufeff";
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    if (const std::optional<Shape> shape = csv::noted_shape(text)) {
        const std::int64_t rows = (*shape)[0];
        const std::int64_t width = (*shape)[1];
        const std::int64_t chosen =
            options.columns.empty() ? width : std::ssize(csv::choose_columns({}, width, options));
        return from_memory(text.data(), type.value_or(DType::float64),
                           csv::table_shape(rows, chosen));
    }
    return csv::TableReader(text, type, options).read();
}

}  // namespace pinion
