#include "io/csv/names.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "io/csv/cell.hpp"
#include "io/csv/text.hpp"

namespace pinion::csv {
namespace {

class ColumnChooser {
public:
    ColumnChooser(const std::vector<std::string>& names, std::size_t width,
                  const CsvOptions& options)
        : names_(names), index_(names, options), width_(static_cast<std::int64_t>(width)) {}

    std::size_t choose(const std::string& column) const {
        const std::vector<std::size_t> found = index_.find(column);
        const std::optional<std::int64_t> position = position_in(column);
        if (position && *position >= -width_ && *position < width_) {
            return at(*position, found);
        }
        if (found.size() > 1) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "columns {} and {} are both named {}: give the position of one", found[0],
                        found[1], quote(column));
        }
        if (found.empty() && position) {
            throw Error({"FILE", "COLUMN"}, "there is no column {}: the columns are 0 to {}",
                        *position, width_ - 1);
        }
        if (found.empty()) {
            throw unknown_name(column);
        }
        return found.front();
    }

private:
    /// `namesakes` are the columns that have the number as their name.
    std::size_t at(std::int64_t position, const std::vector<std::size_t>& namesakes) const {
        if (position < 0) {
            return position + width_;
        }
        if (!namesakes.empty() && namesakes.front() != static_cast<std::size_t>(position)) {
            throw Error({"FILE", "AMBIGUOUS"},
                        "column {} may be a position or a name: count from the end, and give {} "
                        "for the position or {} for the name",
                        position, position - width_,
                        static_cast<std::int64_t>(namesakes.front()) - width_);
        }
        return position;
    }

    Error unknown_name(const std::string& name) const {
        if (names_.empty()) {
            return Error({"FILE", "COLUMN"},
                         "no header has a column {}: give positions, from 0 to {}", quote(name),
                         width_ - 1);
        }
        return Error({"FILE", "COLUMN"}, "there is no column {}: the header has {}", quote(name),
                     list_names(names_));
    }

    const std::vector<std::string>& names_;
    Names index_;
    std::int64_t width_;
};

}  // namespace

std::string name_in(std::string_view cell) {
    return std::string(trim(cell.substr(cell.starts_with(text_mark) ? 1 : 0)));
}

Names::Names(const std::vector<std::string>& cells, const CsvOptions& options) : options_(options) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
        const std::string& cell = cells[column];
        const std::string name = name_in(cell);
        exact_[name].push_back(column);
        loose_[options.lower_case(name)].push_back(column);
        // Another program may have meant the mark as part of the name.
        if (cell.starts_with(text_mark)) {
            loose_[options.lower_case(cell)].push_back(column);
        }
    }
}

std::vector<std::size_t> Names::find(std::string_view name) const {
    const std::string trimmed(trim(name));
    if (const auto exact = exact_.find(trimmed); exact != exact_.end()) {
        return exact->second;
    }
    const auto loose = loose_.find(options_.lower_case(trimmed));
    return loose != loose_.end() ? loose->second : std::vector<std::size_t>();
}

std::vector<std::size_t> choose_columns(const std::vector<std::string>& names, std::size_t width,
                                        const CsvOptions& options) {
    std::vector<std::size_t> columns;
    if (options.columns.empty()) {
        columns.resize(width);
        std::iota(columns.begin(), columns.end(), 0);
        return columns;
    }
    const ColumnChooser chooser(names, width, options);
    for (const std::string& column : options.columns) {
        columns.push_back(chooser.choose(column));
    }
    return columns;
}

std::optional<std::int64_t> position_in(std::string_view column) {
    std::int64_t position = 0;
    const auto [stop, status] = std::from_chars(column.begin(), column.end(), position);
    return stop == column.end() && status == std::errc() ? std::optional(position) : std::nullopt;
}

}  // namespace pinion::csv
