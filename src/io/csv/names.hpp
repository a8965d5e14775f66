#pragma once

// The names of columns, as a header's cells hold them.

#include <unordered_map>

#include "io/csv/csv.hpp"

namespace pinion::csv {

/// The name that a header's cell holds, which is without any mark for text.
std::string name_in(std::string_view cell);

/// Finds a row's cells by name, each in constant time.
class Names {
public:
    Names(const std::vector<std::string>& cells, const CsvOptions& options);

    /// The columns that have the name in its own letter case, or failing that, in any.
    std::vector<std::size_t> find(std::string_view name) const;

private:
    using Index = std::unordered_map<std::string, std::vector<std::size_t>>;

    const CsvOptions& options_;
    Index exact_;
    Index loose_;
};

/// The columns that `options` asks for, in a table of that width with these names or none.
std::vector<std::size_t> choose_columns(const std::vector<std::string>& names, std::size_t width,
                                        const CsvOptions& options);

/// The number, if a column is asked for by one.
std::optional<std::int64_t> position_in(std::string_view column);

}  // namespace pinion::csv
