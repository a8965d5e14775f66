#include "io/csv/separator.hpp"

#include <algorithm>
#include <map>

#include "io/csv/cell.hpp"
#include "io/csv/header.hpp"

namespace pinion::csv {
namespace {

/// Leaves out "1," and ",2", whose commas are more likely separators.
bool is_full_number(const std::string& cell) {
    return is_number(cell) && !cell.starts_with(',') && !cell.ends_with(',');
}

// Spaces also part the words of text, so they count only where nothing else could be meant.
bool is_spaced_row(const Row& row, const CsvOptions& options) {
    const auto has_separator = [](const std::string& cell) {
        return cell.find_first_of(",;|\t") != std::string::npos;
    };
    return std::all_of(row.cells.begin(), row.cells.end(), is_full_number) ||
           (!options.is_typed && is_number(row.cells.back()) &&
            std::none_of(row.cells.begin(), row.cells.end(), has_separator));
}

/// Counts the characters of numbers, not the numbers, so that "1,5;2,5" is best split in two. A
/// row that is split at all adds a little, which lets a header settle a close case.
std::size_t merit_of(std::string_view text, char separator, const CsvOptions& options) {
    constexpr std::size_t merit_of_a_split = 2;
    const std::int64_t skip = options.skip;
    std::size_t merit = 0;
    for (const Row& row : sample_rows(text, separator, skip)) {
        if (row.line <= skip || row.is_comment || row.cells.size() < 2 ||
            (separator == ' ' && !is_spaced_row(row, options))) {
            continue;
        }
        merit += merit_of_a_split;
        for (const std::string& cell : row.cells) {
            merit += is_number(cell) ? cell.size() : 0;
        }
    }
    return merit;
}

/// How many rows have the commonest number of cells above 1; or 0 if they are fewer than half, or
/// the first of them could not be the header.
std::size_t rows_in_step(std::string_view text, char separator, const CsvOptions& options) {
    std::vector<Row> rows = sample_rows(text, separator, options.skip);
    std::erase_if(rows, [&](const Row& row) { return row.line <= options.skip || row.is_comment; });
    std::map<std::size_t, std::size_t> counts;
    for (const Row& row : rows) {
        counts[row.cells.size()] += row.cells.size() > 1 ? 1 : 0;
    }
    const auto commonest =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    if (counts.empty() || 2 * commonest->second < rows.size()) {
        return 0;
    }
    const std::size_t width = commonest->first;
    std::erase_if(rows, [&](const Row& row) { return row.cells.size() != width; });
    const Row& first = rows.front();
    const bool has_names = options.has_header == false || first.is_quoted ||
                           std::ranges::none_of(first.cells, is_number);
    const bool is_prose_alone = separator == ' ' && numeric_columns(rows, width).empty();
    return has_names && !is_prose_alone ? commonest->second : 0;
}

std::optional<char> separator_by_form(std::string_view text, const CsvOptions& options) {
    std::optional<char> best;
    std::pair<std::size_t, std::size_t> best_merit;
    for (const char separator : {'\t', ';', '|', ','}) {
        const std::pair merit{rows_in_step(text, separator, options),
                              merit_of(text, separator, options)};
        // Without a header, decimal commas keep in step as well as any separator.
        const bool is_better =
            options.has_header == false ? merit.second > best_merit.second : merit > best_merit;
        if (merit.first > 0 && is_better) {
            best = separator;
            best_merit = merit;
        }
    }
    return !best && rows_in_step(text, ' ', options) > 0 ? std::optional(' ') : best;
}

// "1,5 200" is 1 and 5200, or 1.5 and 200.
void refuse_if_spaced(std::string_view text, std::int64_t skip) {
    const std::vector<Row> rows = sample_rows(text, ' ', skip);
    const auto reads_by_spaces = [&](const Row& row) {
        return row.line <= skip || row.is_comment ||
               (row.cells.size() > 1 && std::ranges::all_of(row.cells, is_full_number));
    };
    if (!rows.empty() && std::ranges::all_of(rows, reads_by_spaces)) {
        throw Error(
            {"FILE", "AMBIGUOUS"},
            "commas or spaces may part its columns: give separator=\",\" or separator=\" \"");
    }
}

}  // namespace

std::vector<Row> sample_rows(std::string_view text, char separator, std::int64_t skip) {
    std::vector<Row> rows;
    RowReader reader(text, separator, skip);
    std::size_t after_skip = 0;
    std::size_t cells = 0;
    bool follows_blank = false;
    try {
        while (const Row* row = reader.next()) {
            if (row->is_blank()) {
                follows_blank = true;
                continue;
            }
            if (row->line > skip || rows.size() < sampled_rows) {
                rows.push_back(*row);
                rows.back().follows_blank = follows_blank;
            }
            follows_blank = false;
            if (row->line > skip && !row->is_comment) {
                cells += row->cells.size();
                if (++after_skip == sampled_rows || cells > sampled_cells) {
                    break;
                }
            }
        }
    } catch (const Error&) {
        return rows;
    }
    return rows;
}

std::optional<char> declared_separator(std::string_view text) {
    const std::string_view line = take_line(text);
    if (is_word(line.substr(0, 4), "sep=") && line.find_first_of("\r\n") == 5) {
        return line[4];
    }
    return std::nullopt;
}

char find_separator(std::string_view text, const CsvOptions& options) {
    if (const auto evident = options.is_typed ? separator_by_form(text, options) : std::nullopt) {
        return *evident;
    }
    // Decimal commas can stand between commas only in quotes.
    const bool allows_comma = options.decimal != ',' || text.find('"') != std::string_view::npos;
    char best = allows_comma ? ',' : ';';
    std::size_t best_merit = 0;
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
        if (separator == ',' && !allows_comma) {
            continue;
        }
        const std::size_t merit = merit_of(text, separator, options);
        if (merit > best_merit) {
            best = separator;
            best_merit = merit;
        }
    }
    if (best == ',' && best_merit > 0 && options.decimal != '.') {
        refuse_if_spaced(text, options.skip);
    }
    return best;
}

}  // namespace pinion::csv
