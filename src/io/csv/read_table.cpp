// Reading a table whose columns each have their own type.

#include <map>

#include "io/csv/body.hpp"
#include "io/csv/column.hpp"
#include "io/csv/element.hpp"
#include "io/csv/names.hpp"
#include "io/input_file.hpp"

namespace pinion {
namespace csv {
namespace {

std::vector<Column> empty_columns(const ColumnContext& context, CsvOptions options) {
    const Outline& outline = context.outline;
    std::map<std::size_t, ColumnType> types;
    if (!context.meaning.types.empty()) {
        options.columns.clear();
        for (const auto& [name, type] : context.meaning.types) {
            options.columns.push_back(name);
        }
        auto given = context.meaning.types.begin();
        for (const std::size_t position : choose_columns(outline.names, outline.width, options)) {
            types[position] = given++->second;
        }
    }
    std::vector<Column> columns;
    for (const std::size_t position : outline.columns) {
        const auto found = types.find(position);
        columns.emplace_back(context, position,
                             found != types.end() ? std::optional(found->second) : std::nullopt);
    }
    return columns;
}

/// A column that was asked for by name has that name, in whatever letter case the header has it.
Texts column_names(const Outline& outline, const CsvOptions& options) {
    Texts names;
    for (const std::size_t position : outline.columns) {
        std::string name = position < outline.names.size() ? name_in(outline.names[position]) : "";
        if (!options.columns.empty() && !position_in(options.columns[names.size()])) {
            name = options.columns[names.size()];
        }
        names.push_back(name.empty() ? std::to_string(position) : name);
    }
    return without_repeats(std::move(names));
}

/// Surveys the columns, and gives the table's decimal mark.
char survey_columns(std::vector<Column>& columns, char separator, std::optional<char> given) {
    struct Cell {
        std::string place;
        std::string_view text;
    };
    std::optional<Cell> point;
    std::optional<Cell> comma;
    std::optional<Cell> doubt;
    for (Column& column : columns) {
        const auto note = [&](std::optional<Cell>& first, std::optional<std::size_t> row) {
            if (row && !first) {
                first = {column.place(*row), column.cell(*row)};
            }
        };
        const MarkEvidence marks = column.survey();
        note(point, marks.point);
        note(comma, marks.comma);
        // Except between semicolons, a point needs no other cell to show that it is the mark.
        if (marks.doubt &&
            (separator == ';' || column.cell(*marks.doubt).find(',') != std::string_view::npos)) {
            note(doubt, marks.doubt);
        }
    }
    if (given) {
        return *given;
    }
    if (point && comma) {
        throw Error({"FILE", "AMBIGUOUS"},
                    "{} has {}, but {} has {}: give decimal=, and a column with the other mark "
                    "will be text",
                    point->place, quote(point->text), comma->place, quote(comma->text));
    }
    if (doubt && !point && !comma) {
        throw doubtful_mark(doubt->place, doubt->text);
    }
    return comma ? ',' : '.';
}

}  // namespace
}  // namespace csv

Members read_table(std::string_view text, CsvOptions options, const ColumnOptions& meaning) {
    options.is_typed = true;
    csv::Body body(csv::without_byte_order_mark(text), options);
    csv::ColumnContext context{body.outline(), meaning};
    std::vector<csv::Column> columns = csv::empty_columns(context, options);
    body.read([&](const csv::Row& row) {
        decoded_bytes(DType::float64, {body.count() + 1, std::ssize(columns)});
        context.lines.push_back(row.line);
        for (csv::Column& column : columns) {
            column.add(row);
        }
    });

    const char decimal = csv::survey_columns(columns, body.outline().separator, options.decimal);
    Members table;
    for (std::string& name : csv::column_names(body.outline(), options)) {
        table.push_back({std::move(name), columns[table.size()].convert(decimal)});
    }
    return table;
}

}  // namespace pinion
