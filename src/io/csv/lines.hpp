#pragma once

// Writing the lines of a table so that the readers are in no doubt about them.

#include "io/csv/csv.hpp"

namespace pinion::csv {

/// In the fewest digits that read back as the same value.
std::string number_text(const Scalar& value);

class LineWriter {
public:
    LineWriter(const CsvOptions& options, std::size_t width);

    char separator() const { return separator_; }

    /// In a single column, no other separator shows that a comma is not one.
    bool quotes_numbers() const { return decimal_ == ',' && (separator_ == ',' || width_ == 1); }

    /// `number` has a point as its decimal mark.
    void add_number(std::string number);

    /// In quotes, if any separator that a reader tries could split it.
    void add_text(std::string_view text);

    /// Quotes around every name show the reader a header, if `do_quotes_tell`: that takes numbers
    /// without quotes below. Otherwise the mark for text does.
    void add_names(const Texts& names, bool needs_quotes, bool do_quotes_tell);

    /// Gives the line, with its end, and starts another.
    std::string finish();

private:
    void add_cell(std::string_view cell, bool is_quoted);

    std::size_t width_;
    char decimal_;
    char separator_;
    bool is_mark_in_doubt_;
    std::string line_;
};

}  // namespace pinion::csv
