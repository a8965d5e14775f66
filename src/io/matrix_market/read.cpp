#include <algorithm>
#include <vector>

#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/sparse/convert.hpp"
#include "array/sparse/support.hpp"
#include "base/from_text.hpp"
#include "io/csv/cell.hpp"
#include "io/gzip.hpp"
#include "io/input_file.hpp"
#include "io/matrix_market/matrix_market.hpp"

namespace pinion {
namespace {

constexpr std::string_view format_name = "Matrix Market file";

// Hands out a text's lines, and the words of the current one.
class LineReader {
public:
    explicit LineReader(std::string_view text) : rest_(text) {}

    bool next_line() {
        if (rest_.empty()) {
            return false;
        }
        const auto* const end =
            std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
        line_ = {rest_.begin(), end};
        rest_.remove_prefix(line_.size());
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
        ++number_;
        skip_blanks();
        return true;
    }

    /// Skips comments and empty lines.
    bool next_data() {
        while (next_line()) {
            if (!line_.empty() && line_.front() != '%') {
                return true;
            }
        }
        return false;
    }

    /// Empty at the end of the line.
    std::string_view word() {
        const std::string_view found(line_.begin(), std::ranges::find_if(line_, is_blank));
        line_.remove_prefix(found.size());
        skip_blanks();
        return found;
    }

    template <class T>
    T number(std::string_view what) {
        const std::string_view text = word();
        T value{};
        if (!parse(text, value)) {
            fail(fmt::format("expected {} but found {}", what,
                             text.empty() ? "the end of the line" : quote(text)));
        }
        return value;
    }

    void end_line() {
        if (!line_.empty() && line_.front() != '%') {
            fail(fmt::format("expected the end of the line but found {}", quote(word())));
        }
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw damaged_file(format_name, fmt::format("line {}: {}", number_, cause));
    }

private:
    static bool is_blank(char c) { return c == ' ' || c == '\t'; }

    void skip_blanks() { line_ = {std::ranges::find_if_not(line_, is_blank), line_.end()}; }

    template <class T>
    static bool parse(std::string_view text, T& value) {
        text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
        const auto [end, status] = from_text(text, value);
        if (std::is_integral_v<T> || end == text.end() || (*end != 'D' && *end != 'd')) {
            return status == std::errc() && end == text.end();
        }
        // Fortran's exponent.
        std::string usual(text);
        usual[end - text.begin()] = 'e';
        return parse(usual, value);
    }

    std::string_view rest_;
    std::string_view line_;
    std::int64_t number_ = 0;
};

enum class Field : std::uint8_t { real, integer, complex, pattern };

struct Header {
    bool is_dense;
    Field field;
    Symmetry symmetry;
    Shape shape;
    /// The lines of data.
    std::int64_t count;

    DType type() const { return field == Field::complex ? DType::complex128 : DType::float64; }
};

std::size_t read_keyword(LineReader& reader, const std::vector<std::string_view>& choices) {
    const std::string_view word = reader.word();
    const auto found = std::ranges::find_if(
        choices, [&](std::string_view choice) { return csv::is_word(word, choice); });
    if (found == choices.end()) {
        throw Error({"FILE", "FORMAT"}, "its first line has {} where it should have {}",
                    quote(word), list_choices(choices));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

Header read_header(LineReader& reader) {
    std::string_view banner;
    while (banner.empty() && reader.next_line()) {
        banner = reader.word();
    }
    if (!csv::is_word(banner, "%%matrixmarket") && !csv::is_word(banner, "%matrixmarket")) {
        throw Error({"FILE", "FORMAT"},
                    "it does not start with %%MatrixMarket: if it is an archive, unpack it");
    }
    read_keyword(reader, {"matrix"});
    Header header{};
    header.is_dense = read_keyword(reader, {"coordinate", "array"}) == 1;
    // Some programs write "double" for "real".
    header.field = static_cast<Field>(
        read_keyword(reader, {"real", "integer", "complex", "pattern", "double"}) % 4);
    header.symmetry =
        static_cast<Symmetry>(read_keyword(reader, {symmetry_names.begin(), symmetry_names.end()}));
    if (header.is_dense && header.field == Field::pattern) {
        reader.fail("an array can't be a pattern");
    }

    if (!reader.next_data()) {
        throw damaged_file(format_name, "it ends before the size of the matrix");
    }
    const auto rows = reader.number<std::int64_t>("the number of rows");
    const auto columns = reader.number<std::int64_t>("the number of columns");
    header.shape = {rows, columns};
    header.count = header.is_dense ? 0 : reader.number<std::int64_t>("the number of entries");
    reader.end_line();
    if (std::min({rows, columns, header.count}) < 0) {
        reader.fail("a size is negative");
    }
    if (header.symmetry != Symmetry::general && rows != columns) {
        reader.fail(fmt::format("a {} matrix can't be symmetric", describe(header.shape)));
    }
    check_sparse_shape(header.shape);
    if (!header.is_dense) {
        // Even a matrix with no entries has a number for each row.
        decoded_bytes(DType::uint32, {rows});
        return header;
    }
    decoded_bytes(header.type(), header.shape);
    const std::int64_t on_diagonal = header.symmetry == Symmetry::skew_symmetric ? 0 : rows;
    header.count =
        header.symmetry == Symmetry::general ? rows * columns : rows * (rows - 1) / 2 + on_diagonal;
    return header;
}

using Complex = std::complex<double>;

Complex read_value(LineReader& reader, Field field) {
    if (field == Field::pattern) {
        return 1;
    }
    if (field == Field::integer) {
        const auto whole = reader.number<std::int64_t>("an integer");
        if (std::abs(static_cast<double>(whole)) >= 0x1p53) {
            throw Error({"FILE", "CELL"}, "the integer {} is too large for float64", whole);
        }
        return static_cast<double>(whole);
    }
    const auto real = reader.number<double>("a number");
    return {real, field == Field::complex ? reader.number<double>("an imaginary part") : 0};
}

std::int64_t read_index(LineReader& reader, std::string_view what, std::int64_t extent) {
    const auto index = reader.number<std::int64_t>(what);
    if (index < 1 || index > extent) {
        reader.fail(fmt::format("expected {} from 1 to {} but found {}", what, extent, index));
    }
    return index - 1;
}

Complex mirror_image(Complex value, Symmetry symmetry) {
    if (symmetry == Symmetry::hermitian) {
        return std::conj(value);
    }
    return symmetry == Symmetry::skew_symmetric ? -value : value;
}

// The entries that a file stands for, with those that its symmetry implies.
class EntryCollector {
public:
    explicit EntryCollector(const Header& header) : header_(header) {}

    void read(LineReader& reader, std::int64_t row, std::int64_t column) {
        const Complex value = read_value(reader, header_.field);
        reader.end_line();
        add(row, column, value);
        if (header_.symmetry == Symmetry::general) {
            return;
        }
        const Complex image = mirror_image(value, header_.symmetry);
        if (row != column) {
            add(column, row, image);
            const std::int64_t place =
                std::max(row, column) * header_.shape[1] + std::min(row, column);
            (row > column ? below_ : above_).push_back(place);
        } else if (std::abs(image - value) > 0) {
            reader.fail(fmt::format("the diagonal of a {} matrix can't have this value",
                                    symmetry_names[static_cast<std::size_t>(header_.symmetry)]));
        }
    }

    /// A file that has both halves of a symmetric matrix would give twice its values.
    void check_halves() {
        std::ranges::sort(above_);
        for (const std::int64_t place : below_) {
            if (std::ranges::binary_search(above_, place)) {
                throw Error({"FILE", "AMBIGUOUS"},
                            "its first line says that half is left out, but it has both ({0}, {1}) "
                            "and ({1}, {0}): if it is complete, end that line with \"general\"",
                            place / header_.shape[1] + 1, place % header_.shape[1] + 1);
            }
        }
    }

    Triplets triplets() const {
        const Shape count{static_cast<std::int64_t>(rows_.size())};
        return {from_memory(rows_.data(), DType::int64, count),
                from_memory(columns_.data(), DType::int64, count),
                from_memory(parts_.data(), header_.type(), count)};
    }

private:
    void add(std::int64_t row, std::int64_t column, Complex value) {
        rows_.push_back(row);
        columns_.push_back(column);
        parts_.push_back(value.real());
        if (header_.field == Field::complex) {
            parts_.push_back(value.imag());
        }
    }

    const Header& header_;
    std::vector<std::int64_t> rows_;
    std::vector<std::int64_t> columns_;
    std::vector<double> parts_;
    /// The places of the entries on each side of the diagonal, both as if they lay below it.
    std::vector<std::int64_t> below_;
    std::vector<std::int64_t> above_;
};

// The first row that an array's file has of a column.
std::int64_t first_row(const Header& header, std::int64_t column) {
    if (header.symmetry == Symmetry::general) {
        return 0;
    }
    return header.symmetry == Symmetry::skew_symmetric ? column + 1 : column;
}

Triplets read_entries(LineReader& reader, const Header& header) {
    EntryCollector entries(header);
    std::int64_t row = first_row(header, 0) - 1;
    std::int64_t column = 0;
    for (std::int64_t done = 0; done < header.count; ++done) {
        if (!reader.next_data()) {
            throw damaged_file(
                format_name, fmt::format("it ends after {} of its {} entries", done, header.count));
        }
        if (!header.is_dense) {
            row = read_index(reader, "a row", header.shape[0]);
            column = read_index(reader, "a column", header.shape[1]);
        } else if (++row == header.shape[0]) {
            row = first_row(header, ++column);
        }
        entries.read(reader, row, column);
    }
    if (reader.next_data()) {
        reader.fail(
            fmt::format("there are more than the {} entries that it tells of", header.count));
    }
    entries.check_halves();
    return entries.triplets();
}

AnyMatrix parse_matrix_market(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\ufeff";
    LineReader reader(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
    const Header header = read_header(reader);
    const SparseMatrix matrix = assemble(header.shape, read_entries(reader, header));
    if (!header.is_dense) {
        return matrix;
    }
    return cast(to_dense(matrix), header.field == Field::integer ? DType::int64 : header.type());
}

}  // namespace

AnyMatrix read_matrix_market(const std::string& path) {
    InputFile file(path);
    return naming_file(path, [&] { return parse_matrix_market(unpacked(std::move(file)).rest()); });
}

}  // namespace pinion
