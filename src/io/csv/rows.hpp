#pragma once

// Splitting text into rows of cells.

#include <csv.h>

#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pinion::csv {

struct Row {
    /// Where the row starts, counted from 1.
    std::int64_t line = 0;
    /// Without their quotes or the spaces around them.
    std::vector<std::string> cells;
    /// Whether the line starts with "# ", which is not among the cells.
    bool is_comment = false;
    /// Whether every cell is in quotes.
    bool is_quoted = false;
    /// Known only in a sample.
    bool follows_blank = false;
    /// The cells that have spaces at an end within their quotes, by rising column.
    std::vector<std::pair<std::size_t, std::string>> padded;

    /// The cell, or nothing if the row is too short.
    std::string_view cell(std::size_t column) const {
        return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
    }
    /// The same, with any such spaces.
    std::string_view text(std::size_t column) const;
    /// How many cells are not empty.
    std::size_t filled() const;
    /// A line of just "" is not blank: that is how a table of one column holds an empty cell.
    bool is_blank() const { return filled() == 0 && !(is_quoted && cells.size() == 1); }
};

using Rows = std::span<const Row>;

std::string_view without_byte_order_mark(std::string_view text);

/// Takes one line off the front of `text`, with its end: LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

class RowReader {
public:
    /// Text from the first `loose_lines` lines is split without any quote running past a line.
    RowReader(std::string_view text, char separator, std::int64_t loose_lines);
    RowReader(const RowReader&) = delete;
    RowReader& operator=(const RowReader&) = delete;
    ~RowReader();

    /// The next row, which lasts until the next call; or null.
    const Row* next();

private:
    void read_row();
    bool feed(std::string_view bytes, bool is_strict);
    static void on_cell(void* bytes, std::size_t size, void* reader) noexcept;
    static void on_row_end(int terminator, void* reader) noexcept;

    std::string_view rest_;
    /// That of the text's first line.
    std::string_view usual_line_end_;
    char separator_;
    std::int64_t loose_lines_;
    std::int64_t lines_read_ = 0;
    csv_parser parser_{};
    Row row_;
    bool row_ended_ = false;
    std::size_t quotes_in_row_ = 0;
    /// What a callback could not throw through libcsv.
    std::exception_ptr failure_;
};

}  // namespace pinion::csv
