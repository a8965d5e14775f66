#include "io/csv/header.hpp"

#include <algorithm>
#include <cmath>

#include "base/from_text.hpp"
#include "io/csv/cell.hpp"
#include "io/csv/date.hpp"

namespace pinion::csv {
namespace {

/// The number in a cell of at most nine digits and nothing else.
std::optional<int> count_in(std::string_view cell) {
    constexpr std::size_t most_digits = 9;
    if (cell.empty() || cell.size() > most_digits ||
        cell.find_first_not_of("0123456789") != std::string_view::npos) {
        return std::nullopt;
    }
    return std::stoi(std::string(cell));
}

/// Zero for a cell that is no number.
double magnitude_in(std::string_view cell) {
    const std::string number =
        plain_number(cell, decimal_shown_by(cell).value_or('.')).value_or("");
    double value = 0;
    return from_text(number, value).ec == std::errc() ? std::abs(value) : 0;
}

bool is_real(std::string_view cell) {
    return is_number(cell) && !is_whole(cell);
}

bool is_year(std::string_view cell) {
    const int year = count_in(cell).value_or(0);
    return year >= 1900 && year <= 2100;
}

/// A first row's whole numbers, and the cells below them.
class Scale {
public:
    /// Nothing unless the row's cells in those columns all rise or all fall.
    static std::optional<Scale> find(Rows table, std::vector<std::size_t> columns) {
        std::vector<int> values;
        for (const std::size_t column : columns) {
            const std::optional<int> value = count_in(table.front().cell(column));
            if (!value) {
                return std::nullopt;
            }
            values.push_back(*value);
        }
        if (values.empty() ||
            (std::ranges::adjacent_find(values, std::greater_equal()) != values.end() &&
             std::ranges::adjacent_find(values, std::less_equal()) != values.end())) {
            return std::nullopt;
        }
        return Scale(table, std::move(columns), std::move(values));
    }

    /// As pandas names columns. A single 0 also starts many a vector, so it counts only above a
    /// number such as 2.0, whose writer would have put 0.0.
    bool is_positions() const {
        if (values_.front() != 0 || values_.back() != std::ssize(values_) - 1) {
            return false;
        }
        const auto is_whole_real = [](std::string_view cell) {
            return cell.ends_with(".0") || cell.ends_with(",0");
        };
        const bool is_above_index =
            columns_.front() == 1 && first_.cell(0).empty() && below_.front().cell(0) == "0";
        return is_above_index ||
               (values_.size() > 1 ? any_below(is_real) : any_below(is_whole_real));
    }

    bool is_years() const {
        return values_.size() > 1 && !any_below(is_year) &&
               std::ranges::all_of(columns_,
                                   [&](std::size_t i) { return is_year(first_.cell(i)); });
    }

    /// Such as wavelengths above absorbances.
    bool is_far_above_reals() const {
        const int least = std::min(values_.front(), values_.back());
        const auto is_near = [&](std::string_view cell) { return magnitude_in(cell) * 10 > least; };
        return values_.size() > 2 && below_.size() > 1 && least >= 100 && any_below(is_real) &&
               !any_below(is_near);
    }

    /// Such as "dose,1,2,5" above measurements that have their names on the left.
    bool is_beside_corner() const {
        const auto has_real = [&](const Row& row) { return any_in(row, is_real); };
        return columns_.front() > 0 && values_.size() > 1 && below_.size() > 1 &&
               std::ranges::all_of(below_, has_real);
    }

private:
    Scale(Rows table, std::vector<std::size_t> columns, std::vector<int> values)
        : first_(table.front()),
          below_(table.subspan(1)),
          columns_(std::move(columns)),
          values_(std::move(values)) {}

    template <class Test>
    bool any_in(const Row& row, const Test& test) const {
        return std::ranges::any_of(columns_, [&](std::size_t i) { return test(row.cell(i)); });
    }

    template <class Test>
    bool any_below(const Test& test) const {
        return std::ranges::any_of(below_, [&](const Row& row) { return any_in(row, test); });
    }

    const Row& first_;
    Rows below_;
    std::vector<std::size_t> columns_;
    std::vector<int> values_;
};

std::vector<std::size_t> columns_mostly(bool (*is_wanted)(std::string_view), Rows table,
                                        std::size_t width) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < width; ++column) {
        std::size_t numbers = 0;
        std::size_t labels = 0;
        for (const Row& row : table.subspan(table.size() / 2)) {
            if (is_wanted(row.cell(column))) {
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

bool is_value(std::string_view cell) {
    return is_number(cell) || is_date(cell);
}

/// What a row has in the columns of values.
struct Census {
    std::size_t values = 0;
    std::size_t words = 0;

    Census(const Row& row, const std::vector<std::size_t>& columns) {
        for (const std::size_t column : columns) {
            const std::string_view cell = row.cell(column);
            if (is_value(cell)) {
                ++values;
            } else if (!is_missing(cell) && !is_formula_error(cell)) {
                ++words;
            }
        }
        // A first column that numbers the rows often has no name.
        words += words > 0 && columns.front() == 0 && row.cell(0).empty() ? 1 : 0;
    }
};

/// How many columns the row would name, or 0 for a title, which names half of them at most.
std::size_t named_by(const Row& row, std::size_t width) {
    const std::size_t named = row.filled() + (row.cell(0).empty() ? 1 : 0);
    return row.cells.size() >= width && 2 * named > width ? named : 0;
}

// With nothing but text, only a gap can set a fuller row apart from the settings above it.
const Row* header_above_text(Rows table, std::size_t width) {
    const Row* header = nullptr;
    for (const Row& row : table) {
        const std::size_t named = named_by(row, width);
        if (header == nullptr) {
            header = named > 0 ? &row : nullptr;
        } else if (named > named_by(*header, width)) {
            return row.follows_blank ? &row : header;
        }
    }
    return header;
}

}  // namespace

std::vector<std::size_t> numeric_columns(Rows table, std::size_t width) {
    return columns_mostly(is_number, table, width);
}

std::vector<std::size_t> value_columns(Rows table, std::size_t width) {
    return columns_mostly(is_value, table, width);
}

const Row* find_typed_header(Rows table, std::size_t width) {
    const std::vector<std::size_t> columns = value_columns(table, width);
    if (columns.empty()) {
        return header_above_text(table, width);
    }
    const auto has_words = [&](const Row& row) { return Census(row, columns).words > 0; };
    const Row* header = nullptr;
    std::pair<std::size_t, std::size_t> best_merit;
    for (const Row& row : table) {
        const Census census(row, columns);
        const std::pair merit{census.words, named_by(row, width)};
        const bool is_setting = width > 2 && row.filled() <= 2 && is_prose(row.cell(0));
        if (census.values > census.words && row.cells.size() >= width && !is_setting) {
            break;
        }
        if (census.words == 0 || merit.second == 0 || merit < best_merit) {
            continue;
        }
        // A row as good as an earlier one is data, unless it stands apart and ends the words.
        if (merit == best_merit &&
            (!row.follows_blank ||
             std::any_of(&row + 1, std::to_address(table.end()), has_words))) {
            break;
        }
        header = &row;
        best_merit = merit;
    }
    return header;
}

// A lone word above whole numbers is more likely an identifier among others.
bool may_continue_header(Rows table, const std::vector<std::size_t>& columns) {
    const Census census(table.front(), columns);
    const auto is_word_above_measures = [&](std::size_t column) {
        const std::string_view below = table.back().cell(column);
        return is_prose(table.front().cell(column)) &&
               (census.words > 1 || (is_value(below) && !is_whole(below)));
    };
    return census.values == 0 && std::ranges::any_of(columns, is_word_above_measures);
}

// A number with a separator in it needs its quotes, and some writers quote a missing value.
bool is_text_in_quotes(std::string_view cell) {
    return is_label(cell) ||
           (is_number(cell) && cell.find_first_of(", ") == std::string_view::npos);
}

bool has_quoted_header(Rows table) {
    const Row& first = table.front();
    if (!first.is_quoted || table.size() < 2 ||
        std::ranges::any_of(table.subspan(1), &Row::is_quoted)) {
        return false;
    }
    return std::ranges::any_of(numeric_columns(table, first.cells.size()), [&](std::size_t column) {
        return is_text_in_quotes(first.cell(column));
    });
}

bool may_have_header(Rows table) {
    if (table.size() < 2) {
        return false;
    }
    const Row& first = table.front();
    std::vector<std::size_t> columns = numeric_columns(table, first.cells.size());
    const auto is_name = [&](std::size_t column) { return is_prose(first.cell(column)); };
    if (std::ranges::any_of(columns, is_name)) {
        return true;
    }
    // A first column that numbers the rows often has no name.
    if (!columns.empty() && columns.front() == 0 && first.cell(0).empty()) {
        columns.erase(columns.begin());
    }
    const std::optional<Scale> scale = Scale::find(table, std::move(columns));
    return scale && (scale->is_positions() || scale->is_years() || scale->is_far_above_reals() ||
                     scale->is_beside_corner());
}

}  // namespace pinion::csv
