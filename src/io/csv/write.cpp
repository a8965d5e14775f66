#include <csv.h>

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "io/csv/cell.hpp"
#include "io/csv/csv.hpp"
#include "io/csv/header.hpp"
#include "io/csv/names.hpp"
#include "io/csv/outline.hpp"
#include "io/csv/separator.hpp"

namespace pinion {
namespace csv {
namespace {

std::string text_of(const Scalar& value) {
    if (is_exact(value.type())) {
        return is_signed(value.type()) ? std::to_string(value.as<std::int64_t>())
                                       : std::to_string(value.as<std::uint64_t>());
    }
    const auto real = value.as<double>();
    if (std::isnan(real)) {
        return "NaN";
    }
    if (std::isinf(real)) {
        return real < 0 ? "-Inf" : "Inf";
    }
    return value.type() == DType::float32 ? fmt::format("{}", value.as<float>())
                                          : fmt::format("{}", real);
}

void append_quoted(std::string& line, std::string_view cell) {
    std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), 0);
    csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
    line += quoted;
}

/// Whether the name reads as one without quotes, whatever separator a reader tries.
bool is_plain_name(std::string_view name) {
    return is_prose(name) && name == trim(name) && !name.starts_with("\ufeff") &&
           name.find_first_of(",;:|\t\"\r\n#=") == std::string_view::npos &&
           !is_number(name.substr(name.rfind(' ') + 1));
}

void check_table(const Array& array, const CsvOptions& options) {
    if (array.rank() > 2) {
        throw Error({"VALUE", "SHAPE"},
                    "can't write an array of shape {} as a table: reshape it, or save it as .npy",
                    describe(array.shape()));
    }
    if (is_complex(array.type())) {
        throw Error({"VALUE", "TYPE"},
                    "can't write {} as a table: save its real and imaginary parts, or use .npy",
                    name_of(array.type()));
    }
    const auto width = static_cast<std::size_t>(array.rank() > 1 ? array.extent(1) : 1);
    // Joining columns that have no rows can lose count of them.
    if (!options.columns.empty() && options.columns.size() != width && array.extent(0) > 0) {
        throw Error({"VALUE", "SHAPE"}, "got {} names for {} columns", options.columns.size(),
                    width);
    }
}

class TableWriter {
public:
    TableWriter(const Array& array, const CsvOptions& options)
        : height_(array.extent(0)),
          width_(array.rank() > 1 ? array.extent(1) : 1),
          decimal_(options.decimal.value_or('.')),
          separator_(options.separator.value_or(decimal_ == ',' ? ';' : ',')),
          names_(options.columns),
          table_(dense_on_host(array)) {}

    void write(AtomicFile& file) {
        if (!names_.empty()) {
            file.write(header_line());
        } else if (table_.size() == 0) {
            file.write(empty_table_note(height_, width_));
        }
        if (table_.size() == 0) {
            return;
        }
        // A fraction tells the reader that these are not names.
        const bool needs_fractions = names_.empty() && starts_like_header();
        is_mark_in_doubt_ = decimal_ == ',' || separator_ == ';';
        for (std::int64_t row = 0; row < height_; ++row) {
            file.write(line_of(row, row == 0 && needs_fractions));
        }
    }

private:
    // In a single column, no other separator shows that a comma is not one.
    bool quotes_numbers() const { return decimal_ == ',' && (separator_ == ',' || width_ == 1); }

    // Quotes around every name show the reader a header, unless the rows have them too, or there
    // are none to compare with. Then the mark for text does.
    std::string header_line() const {
        const bool is_lone_name = names_.size() == 1 && table_.size() == 0;
        const bool needs_quotes =
            is_lone_name || std::ranges::any_of(names_, [&](const std::string& name) {
                return !is_plain_name(name) || name.find(separator_) != std::string::npos;
            });
        const bool do_quotes_tell = table_.size() > 0 && !quotes_numbers() &&
                                    std::ranges::any_of(names_, [](const std::string& name) {
                                        return is_text_in_quotes(trim(name));
                                    });
        std::string line;
        for (const std::string& name : names_) {
            const bool is_marked =
                needs_text_mark(name) || (!do_quotes_tell && !is_prose(trim(name)));
            append_cell(line, is_marked ? text_mark + name : name, needs_quotes);
        }
        line.back() = '\n';
        return line;
    }

    bool starts_like_header() {
        // Most tables can be passed without writing a sample twice.
        if (!is_whole(text_of(table_.item()))) {
            return false;
        }
        const std::size_t rows =
            std::min({static_cast<std::size_t>(height_), sampled_rows, sampled_cells / width_ + 1});
        std::string head;
        for (std::size_t row = 0; row < rows; ++row) {
            head += line_of(static_cast<std::int64_t>(row), false);
        }
        return may_have_header(sample_rows(head, separator_, 0));
    }

    std::string line_of(std::int64_t row, bool needs_fractions) {
        const std::size_t size = size_of(table_.type());
        const std::byte* element = table_.host_bytes() + row * width_ * size;
        std::string line;
        for (std::int64_t column = 0; column < width_; ++column, element += size) {
            std::string cell = text_of(Scalar(table_.type(), element));
            cell += needs_fractions && is_whole(cell) ? ".0" : "";
            std::replace(cell.begin(), cell.end(), '.', decimal_);
            // The first number with a mark settles it, and 1,234 could not.
            if (is_mark_in_doubt_ && cell.find(decimal_) != std::string::npos) {
                cell.insert(std::min(cell.find('e'), cell.size()),
                            decimal_shown_by(cell) ? "" : "0");
                is_mark_in_doubt_ = false;
            }
            append_cell(line, cell, quotes_numbers());
        }
        line.back() = '\n';
        return line;
    }

    void append_cell(std::string& line, std::string_view cell, bool is_quoted) const {
        if (is_quoted) {
            append_quoted(line, cell);
        } else {
            line += cell;
        }
        line += separator_;
    }

    std::int64_t height_;
    std::int64_t width_;
    char decimal_;
    char separator_;
    const std::vector<std::string>& names_;
    Array table_;
    bool is_mark_in_doubt_ = false;
};

}  // namespace
}  // namespace csv

void write_csv(AtomicFile& file, const Array& array, const CsvOptions& options) {
    csv::check_table(array, options);
    csv::TableWriter(array, options).write(file);
}

}  // namespace pinion
