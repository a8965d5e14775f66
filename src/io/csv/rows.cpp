#include "io/csv/rows.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "io/csv/cell.hpp"

namespace pinion::csv {
namespace {

constexpr std::size_t max_columns = 1 << 20;
constexpr unsigned char usual_options = CSV_REPALL_NL | CSV_EMPTY_IS_NULL;

std::string_view without_line_end(std::string_view line) {
    return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

std::string_view end_of(std::string_view line) {
    return line.substr(without_line_end(line).size());
}

}  // namespace

std::string_view Row::text(std::size_t column) const {
    const auto found =
        std::ranges::lower_bound(padded, column, {}, [](const auto& entry) { return entry.first; });
    return found != padded.end() && found->first == column ? found->second : cell(column);
}

std::size_t Row::filled() const {
    return std::count_if(cells.begin(), cells.end(),
                         [](const std::string& text) { return !text.empty(); });
}

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\ufeff";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string_view take_line(std::string_view& text) {
    const auto* const end =
        std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
    const std::size_t length = end - text.begin();
    // A program that writes CRLF to a file of text on Windows gets a second CR.
    const std::string_view tail = text.substr(length);
    const std::size_t ending = tail.starts_with("\r\r\n") ? 3 : tail.starts_with("\r\n") ? 2 : 1;
    const std::string_view line = text.substr(0, length + ending);
    text.remove_prefix(line.size());
    return line;
}

RowReader::RowReader(std::string_view text, char separator, std::int64_t loose_lines)
    : rest_(text), separator_(separator), loose_lines_(loose_lines) {
    csv_init(&parser_, usual_options);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    // The buffer for a cell grows by this step, and an unclosed quote makes one cell of the rest.
    csv_set_blk_size(&parser_, 256 + text.size() / 64);
    usual_line_end_ = end_of(take_line(text));
}

RowReader::~RowReader() {
    csv_free(&parser_);
}

const Row* RowReader::next() {
    if (rest_.empty()) {
        return nullptr;
    }
    const bool starts_with_quote = rest_.starts_with('"');
    read_row();
    row_.is_quoted = starts_with_quote && quotes_in_row_ >= 2 * row_.cells.size();
    return &row_;
}

void RowReader::read_row() {
    row_.cells.clear();
    row_.padded.clear();
    row_.line = ++lines_read_;
    row_ended_ = false;
    quotes_in_row_ = 0;
    std::string_view whole_line = take_line(rest_);
    std::string_view line = without_line_end(whole_line);
    row_.is_comment = line == "#" || line.starts_with("# ");
    line.remove_prefix(row_.is_comment ? 1 : 0);

    feed(line, false);
    if (row_.is_comment || row_.line <= loose_lines_) {
        csv_fini(&parser_, on_cell, on_row_end, this);
        return;
    }
    // Within quotes, a line's end is "\n", unless it differs from the file's and so was meant.
    const auto feed_end = [&](bool is_strict) {
        const std::string_view end = end_of(whole_line);
        for (const char byte : end.empty() || end == usual_line_end_ ? "\n" : end) {
            if (!row_ended_) {
                feed({&byte, 1}, is_strict);
            }
        }
    };
    feed_end(false);

    // Within a line, a stray quote is only text, as in 5" disk. In a cell that runs over several
    // lines it means that the opening quote was a mistake, which would swallow rows.
    while (!row_ended_) {
        ++lines_read_;
        whole_line = take_line(rest_);
        if (whole_line.empty() || !feed(without_line_end(whole_line), true)) {
            throw Error({"FILE", "DAMAGED"}, "line {}, column {}: the opening quote is not closed",
                        row_.line, row_.cells.size());
        }
        feed_end(true);
    }
}

bool RowReader::feed(std::string_view bytes, bool is_strict) {
    quotes_in_row_ += std::count(bytes.begin(), bytes.end(), '"');
    csv_set_opts(&parser_, usual_options | (is_strict ? CSV_STRICT : 0));
    const std::size_t used =
        csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_row_end, this);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (used < bytes.size() && csv_error(&parser_) != CSV_EPARSE) {
        throw std::bad_alloc();
    }
    return used == bytes.size();
}

void RowReader::on_cell(void* bytes, std::size_t size, void* reader) noexcept {
    RowReader& self = *static_cast<RowReader*>(reader);
    if (self.failure_ || (bytes == nullptr && self.separator_ == ' ')) {
        return;
    }
    try {
        if (self.row_.cells.size() == max_columns) {
            throw Error({"LIMIT", "SIZE"}, "line {} has more than {} columns", self.row_.line,
                        max_columns);
        }
        const std::string_view text(static_cast<const char*>(bytes), size);
        // libcsv has taken the spaces off a cell without quotes.
        if (self.row_.cells.emplace_back(trim(text)).size() < size && self.quotes_in_row_ > 0) {
            self.row_.padded.emplace_back(self.row_.cells.size() - 1, text);
        }
    } catch (...) {
        self.failure_ = std::current_exception();
    }
}

void RowReader::on_row_end(int /*terminator*/, void* reader) noexcept {
    static_cast<RowReader*>(reader)->row_ended_ = true;
}

}  // namespace pinion::csv
