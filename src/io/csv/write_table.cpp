// Writing a table whose columns each have their own type.

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "io/csv/cell.hpp"
#include "io/csv/header.hpp"
#include "io/csv/lines.hpp"
#include "io/csv/text.hpp"

namespace pinion {
namespace csv {
namespace {

/// Whether the reader would take the column for other than text, or its words for faults.
bool needs_marks(const Texts& texts) {
    std::size_t words = 0;
    bool has_measure = false;
    for (const std::string& text : texts) {
        const std::string_view cell = trim(text);
        words += is_only_text(cell) ? 1 : 0;
        if (!are_strays(words, texts.size() - words)) {
            return false;
        }
        has_measure = has_measure || (is_number(cell) && !is_whole(cell)) || is_date(cell);
    }
    return words == 0 || has_measure;
}

class ColumnWriter {
public:
    explicit ColumnWriter(const Texts& texts) : texts_(&texts), marks_values_(needs_marks(texts)) {}

    ColumnWriter(const Array& vector, bool has_dates)
        : numbers_(dense_on_host(vector)), has_dates_(has_dates) {
        constexpr double day = 86400;
        for (std::int64_t row = 0; has_dates && row < vector.size() && !has_times_; ++row) {
            has_times_ = std::abs(std::fmod(number(row).as<double>(), day)) > 0;
        }
    }

    std::int64_t height() const { return numbers_ ? numbers_->size() : std::ssize(*texts_); }
    bool has_numbers() const {
        return numbers_ && !has_dates_ && numbers_->type() != DType::boolean;
    }
    bool is_empty_at(std::int64_t row) const { return !numbers_ && trim((*texts_)[row]).empty(); }

    /// `is_row_empty` asks for a cell that keeps the row from being a gap.
    void add(LineWriter& lines, std::int64_t row, bool is_row_empty) const {
        if (numbers_) {
            add_number(lines, number(row));
            return;
        }
        const std::string& text = (*texts_)[row];
        const bool is_footer = row + 1 == height() && names_a_total(trim(text));
        const bool is_marked = (marks_values_ && !is_only_text(trim(text))) || is_row_empty ||
                               is_footer || is_formula(text) || has_text_mark(text);
        lines.add_text(is_marked ? text_mark + text : text);
    }

private:
    Scalar number(std::int64_t row) const {
        return {numbers_->type(), numbers_->host_bytes() + row * size_of(numbers_->type())};
    }

    void add_number(LineWriter& lines, const Scalar& value) const {
        if (has_dates_) {
            const auto moment = value.as<double>();
            lines.add_text(std::isnan(moment) ? "NaN" : date_text(moment, has_times_));
        } else if (value.type() == DType::boolean) {
            lines.add_text(value.as<bool>() ? "true" : "false");
        } else {
            // A fraction keeps a real from coming back as an integer.
            const std::string text = number_text(value);
            const bool looks_exact = text.find_first_of(".eNI") == std::string::npos;
            lines.add_number(looks_exact && !is_exact(value.type()) ? text + ".0" : text);
        }
    }

    const Texts* texts_ = nullptr;
    bool marks_values_ = false;
    std::optional<Array> numbers_;
    bool has_dates_ = false;
    bool has_times_ = false;
};

class TableWriter {
public:
    TableWriter(const Members& table, const Texts& dates) {
        for (const auto& [name, item] : table) {
            const bool has_dates = std::ranges::find(dates, name) != dates.end();
            if (const auto* texts = std::get_if<Texts>(&item); texts != nullptr && !has_dates) {
                names_.push_back(name);
                columns_.emplace_back(*texts);
                continue;
            }
            const auto* array = std::get_if<Array>(&item);
            if (array == nullptr || is_complex(array->type())) {
                throw Error({"VALUE", "TYPE"}, "can't write column {}: it must hold real numbers{}",
                            quote(name), has_dates ? " to be dates" : " or text");
            }
            add_array(name, *array, has_dates);
        }
        if (columns_.empty()) {
            throw Error({"VALUE", "EMPTY"}, "can't write a table without columns");
        }
    }

    void write(AtomicFile& file, const CsvOptions& options) const {
        LineWriter lines(options, columns_.size());
        const std::int64_t height = columns_.front().height();
        bool do_quotes_tell = false;
        for (std::size_t i = 0; i < columns_.size() && height > 0 && !lines.quotes_numbers(); ++i) {
            do_quotes_tell |= columns_[i].has_numbers() && is_text_in_quotes(trim(names_[i]));
        }
        // Without numbers below them, only quotes set the names apart.
        lines.add_names(without_repeats(names_), !do_quotes_tell, do_quotes_tell);
        file.write(lines.finish());

        for (std::int64_t row = 0; row < height; ++row) {
            const bool is_empty = columns_.size() > 1 &&
                                  std::ranges::all_of(columns_, [&](const ColumnWriter& column) {
                                      return column.is_empty_at(row);
                                  });
            for (const ColumnWriter& column : columns_) {
                column.add(lines, row, is_empty);
            }
            file.write(lines.finish());
        }
    }

private:
    /// An array of several axes makes columns such as centroid_0 and centroid_1.
    void add_array(const std::string& name, const Array& array, bool has_dates) {
        if (array.rank() == 1) {
            names_.push_back(name);
            columns_.emplace_back(array, has_dates);
            return;
        }
        const Array dense = dense_on_host(array);
        for (std::int64_t i = 0; i < dense.extent(1); ++i) {
            add_array(fmt::format("{}_{}", name, i), layer(dense, 1, i), has_dates);
        }
    }

    Texts names_;
    std::vector<ColumnWriter> columns_;
};

}  // namespace
}  // namespace csv

void write_table(AtomicFile& file, const Members& table, const CsvOptions& options,
                 const Texts& dates) {
    csv::TableWriter(table, dates).write(file, options);
}

}  // namespace pinion
