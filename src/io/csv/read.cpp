// Reading a table of numbers as one array.

#include <algorithm>

#include "array/shape/create.hpp"
#include "io/csv/body.hpp"
#include "io/csv/cell.hpp"
#include "io/csv/element.hpp"
#include "io/csv/names.hpp"
#include "io/input_file.hpp"

namespace pinion {
namespace csv {
namespace {

Shape table_shape(std::int64_t rows, std::int64_t columns) {
    return columns == 1 ? Shape{rows} : Shape{rows, columns};
}

class MatrixReader {
public:
    MatrixReader(std::string_view text, std::optional<DType> type, const CsvOptions& options)
        : type_(type.value_or(DType::float64)),
          may_round_(type.has_value()),
          most_rows_(options.rows),
          decimal_(options.decimal),
          body_(text, options),
          outline_(body_.outline()) {}

    Array read() {
        body_.read([&](const Row& row) {
            decoded_bytes(type_, shape(body_.count() + 1));
            for (const std::size_t column : outline_.columns) {
                const Scalar value = element(row, column);
                elements_.append(reinterpret_cast<const char*>(value.data()), size_of(type_));
            }
        });
        return from_memory(elements_.data(), type_, shape(body_.count()));
    }

private:
    Shape shape(std::int64_t rows) const { return table_shape(rows, std::ssize(outline_.columns)); }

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
            if (keeping.empty() && element_of(number, type)) {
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
        } else if (!advice_on_spoilt(cell).empty()) {
            advice = advice_on_spoilt(cell);
        } else if (body_.count() == 0 && outline_.columns.size() == outline_.width &&
                   std::any_of(row.cells.begin(), row.cells.end(), is_number)) {
            advice = "; to keep columns of text, use load_table; to leave them out, give columns=" +
                     body_.advice_on(row);
        } else {
            advice = body_.advice_on(row);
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
        body_.for_each_row([&](const Row& row) {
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
        throw doubtful_mark(outline_.place(doubtful, column), cell);
    }

    DType type_;
    bool may_round_;
    std::optional<std::int64_t> most_rows_;
    std::optional<char> decimal_;
    Body body_;
    const Outline& outline_;
    std::string elements_;
};

}  // namespace
}  // namespace csv

Array read_csv(std::string_view text, std::optional<DType> type, const CsvOptions& options) {
    text = csv::without_byte_order_mark(text);
    if (const std::optional<Shape> shape = csv::noted_shape(text)) {
        const std::int64_t rows = (*shape)[0];
        const std::int64_t width = (*shape)[1];
        const std::int64_t chosen =
            options.columns.empty() ? width : std::ssize(csv::choose_columns({}, width, options));
        return from_memory(text.data(), type.value_or(DType::float64),
                           csv::table_shape(rows, chosen));
    }
    return csv::MatrixReader(text, type, options).read();
}

}  // namespace pinion
