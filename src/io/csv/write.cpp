// Writing an array as a table of numbers.

#include <algorithm>

#include "array/core/placement.hpp"
#include "io/csv/cell.hpp"
#include "io/csv/header.hpp"
#include "io/csv/lines.hpp"
#include "io/csv/outline.hpp"
#include "io/csv/separator.hpp"

namespace pinion {
namespace csv {
namespace {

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

class MatrixWriter {
public:
    MatrixWriter(const Array& array, const CsvOptions& options)
        : height_(array.extent(0)),
          width_(array.rank() > 1 ? array.extent(1) : 1),
          options_(options),
          table_(dense_on_host(array)) {}

    void write(AtomicFile& file) const {
        LineWriter lines(options_, width_);
        if (!options_.columns.empty()) {
            file.write(header_line(lines));
        } else if (table_.size() == 0) {
            file.write(empty_table_note(height_, width_));
        }
        if (table_.size() == 0) {
            return;
        }
        // A fraction tells the reader that these are not names.
        const bool needs_fractions = options_.columns.empty() && starts_like_header();
        for (std::int64_t row = 0; row < height_; ++row) {
            file.write(line_of(lines, row, row == 0 && needs_fractions));
        }
    }

private:
    std::string header_line(LineWriter& lines) const {
        const Texts& names = options_.columns;
        const bool do_quotes_tell = table_.size() > 0 && !lines.quotes_numbers() &&
                                    std::ranges::any_of(names, [](const std::string& name) {
                                        return is_text_in_quotes(trim(name));
                                    });
        const bool is_lone_name = names.size() == 1 && table_.size() == 0;
        lines.add_names(names, is_lone_name, do_quotes_tell);
        return lines.finish();
    }

    bool starts_like_header() const {
        // Most tables can be passed without writing a sample twice.
        if (!is_whole(number_text(table_.item()))) {
            return false;
        }
        const std::size_t rows = std::min<std::size_t>(
            {static_cast<std::size_t>(height_), sampled_rows, sampled_cells / width_ + 1});
        LineWriter lines(options_, width_);
        std::string head;
        for (std::size_t row = 0; row < rows; ++row) {
            head += line_of(lines, static_cast<std::int64_t>(row), false);
        }
        return may_have_header(sample_rows(head, lines.separator(), 0));
    }

    std::string line_of(LineWriter& lines, std::int64_t row, bool needs_fractions) const {
        const std::size_t size = size_of(table_.type());
        const std::byte* element = table_.host_bytes() + row * width_ * size;
        for (std::int64_t column = 0; column < width_; ++column, element += size) {
            const std::string cell = number_text(Scalar(table_.type(), element));
            lines.add_number(needs_fractions && is_whole(cell) ? cell + ".0" : cell);
        }
        return lines.finish();
    }

    std::int64_t height_;
    std::int64_t width_;
    const CsvOptions& options_;
    Array table_;
};

}  // namespace
}  // namespace csv

void write_csv(AtomicFile& file, const Array& array, const CsvOptions& options) {
    csv::check_table(array, options);
    csv::MatrixWriter(array, options).write(file);
}

}  // namespace pinion
