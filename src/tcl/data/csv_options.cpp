#include "tcl/data/csv_options.hpp"

#include "base/bounds.hpp"
#include "lang/functions/function.hpp"
#include "tcl/data/texts.hpp"

namespace pinion::tcl {
namespace {

std::string lower_case(std::string name) {
    // Tcl works in place, and would stop at a zero.
    if (name.find('\0') == std::string::npos) {
        name.resize(Tcl_UtfToLower(name.data()));
    }
    return name;
}

Texts columns_of(const Value& columns) {
    Texts names = utf8_texts_of(columns);
    if (names.empty()) {
        throw Error({"VALUE", "EMPTY"}, "columns is empty: give at least one, or leave it out");
    }
    return names;
}

ColumnType column_type(const std::string& word) {
    if (word == "text" || word == "date") {
        return word == "text" ? Spelling::text : Spelling::date;
    }
    try {
        return parse_dtype(word);
    } catch (const Error& error) {
        throw error.within("a column's type is text, date or that of an array");
    }
}

char separator_of(const std::string& word) {
    if (word == "tab") {
        return '\t';
    }
    if (word.size() != 1 || word.find_first_of(",;:|\t ") != 0) {
        throw Error({"VALUE", "CHOICE"},
                    R"(bad separator {}: must be ",", ";", ":", "|", " ", or "tab")", quote(word));
    }
    return word.front();
}

}  // namespace

CsvOptions csv_options(const Value& columns, const OptionalText& separator,
                       const OptionalText& decimal) {
    CsvOptions options;
    options.lower_case = lower_case;
    if (!columns.is_absent()) {
        options.columns = columns_of(columns);
    }
    if (separator) {
        options.separator = separator_of(*separator);
    }
    if (decimal) {
        if (*decimal != "." && *decimal != ",") {
            throw Error({"VALUE", "CHOICE"}, R"(bad decimal {}: must be "." or ",")",
                        quote(*decimal));
        }
        options.decimal = decimal->front();
    }
    return options;
}

void choose_rows(CsvOptions& options, std::int64_t skip, std::optional<std::int64_t> rows,
                 const OptionalText& empty_rows) {
    options.skip = check_at_least("skip", skip, 0);
    if (rows) {
        options.rows = check_at_least("rows", *rows, 1);
    }
    if (empty_rows) {
        options.keeps_empty_rows = choose("empty_rows", *empty_rows, {"skip", "keep"}) == 1;
    }
}

void choose_header(CsvOptions& options, const Value& header) {
    if (header.is_absent()) {
        return;
    }
    const std::optional<bool> word = boolean_word(header);
    const std::int64_t lines = word ? *word : check_at_least("header", header.whole_number(), 0);
    options.has_header = lines > 0;
    options.more_header_rows = std::max<std::int64_t>(lines - 1, 0);
}

ColumnOptions column_options(const Value& types, const OptionalText& date_order,
                             const Value& missing) {
    ColumnOptions meaning{.missing = utf8_texts_of(missing)};
    const Texts words = utf8_texts_of(types);
    if (words.size() % 2 != 0) {
        throw Error({"VALUE", "LIST"}, "types must have a column's name before each type");
    }
    for (std::size_t i = 0; i < words.size(); i += 2) {
        meaning.types.emplace_back(words[i], column_type(words[i + 1]));
    }
    if (date_order) {
        meaning.date_order =
            static_cast<csv::DateOrder>(choose("date_order", *date_order, {"dmy", "mdy", "ymd"}));
    }
    return meaning;
}

}  // namespace pinion::tcl
