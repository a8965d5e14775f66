#include <algorithm>
#include <charconv>
#include <cmath>

#include "array/shape/create.hpp"
#include "io/csv/cell.hpp"
#include "io/csv/csv.hpp"
#include "io/csv/outline.hpp"
#include "io/input_file.hpp"

namespace pinion {
namespace csv {
namespace {

template <class T>
std::optional<T> parse(std::string_view number) {
    T value{};
    const auto [stop, status] = std::from_chars(number.begin(), number.end(), value);
    return stop == number.end() && status == std::errc() ? std::optional(value) : std::nullopt;
}

std::optional<Scalar> exact_element(std::string_view number, DType type) {
    // Spreadsheets also write whole numbers as 3.0 or 1E+06.
    constexpr double exact_below = 0x1p53;
    std::optional<Scalar> value;
    if (const auto whole = parse<std::int64_t>(number)) {
        value = Scalar(*whole);
    } else if (const auto large = parse<std::uint64_t>(number)) {
        value = Scalar(*large);
    } else if (const auto real = parse<double>(number);
               real && std::abs(*real) < exact_below && *real == std::trunc(*real)) {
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

/// The decimal mark, if the cell is a number with one and not with the other.
std::optional<char> decimal_shown_by(std::string_view cell) {
    if (cell.find_first_of(".,") == std::string_view::npos) {
        return std::nullopt;
    }
    const bool by_point = plain_number(cell, '.').has_value();
    const bool by_comma = plain_number(cell, ',').has_value();
    return by_point == by_comma ? std::nullopt : std::optional(by_point ? '.' : ',');
}

/// Whether the cell is a negative number as accounts have it: (5) or 5-.
bool is_accounting_negative(std::string_view cell) {
    if (cell.starts_with('(') && cell.ends_with(')')) {
        return is_number(cell.substr(1, cell.size() - 2));
    }
    return cell.ends_with('-') && is_number(cell.substr(0, cell.size() - 1));
}

bool is_totals_row(const Row& row) {
    return std::any_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
        return is_word(cell, "total") || is_word(cell, "totals") || is_word(cell, "total:") ||
               is_word(cell, "grand total") || is_word(cell, "sum");
    });
}

class TableReader {
public:
    TableReader(std::string_view text, DType type, const CsvOptions& options)
        : text_(text),
          type_(type),
          most_rows_(options.rows),
          decimal_(options.decimal),
          outline_(find_outline(text, options)) {}

    Array read() {
        std::int64_t totals_line = 0;
        for_each_row([&](const Row& row) {
            if (row.is_comment) {
                check_comment(row);
                return true;
            }
            if (row.filled() == 0 && outline_.width > 1) {
                return true;
            }
            append(row);
            totals_line = is_totals_row(row) ? row.line : 0;
            return count_ != most_rows_;
        });
        if (count_ == 0) {
            throw Error({"FILE", "EMPTY"}, "it has no rows of data");
        }
        if (totals_line != 0 && count_ > 1 && !most_rows_) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "line {} looks like a row of totals: give rows={} to leave it out, or "
                        "rows={} to keep it",
                        totals_line, count_ - 1, count_);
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

    Shape shape() const {
        const auto width = static_cast<std::int64_t>(outline_.columns.size());
        return width == 1 ? Shape{count_} : Shape{count_, width};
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
        if (const std::optional<Scalar> value = element_of(*number, type_)) {
            return *value;
        }
        throw Error({"FILE", "CELL"}, "{}: {} does not fit in {}", outline_.place(row, column),
                    quote(cell), name_of(type_));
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
            if (row.is_comment) {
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
    std::optional<std::int64_t> most_rows_;
    std::optional<char> decimal_;
    Outline outline_;
    std::int64_t count_ = 0;
    std::string elements_;
};

}  // namespace
}  // namespace csv

Array read_csv(std::string_view text, DType type, const CsvOptions& options) {
    constexpr std::string_view byte_order_mark = "\ufeff";
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    return csv::TableReader(text, type, options).read();
}

}  // namespace pinion
