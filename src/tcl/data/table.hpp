#pragma once

// A table is a dict of columns that have one number of rows.

#include "io/item.hpp"
#include "lang/run/value.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// An array, whose first axis is its rows, or a list of text.
class TableColumn {
public:
    explicit TableColumn(const Value& value);

    std::int64_t rows() const { return numbers_ ? numbers_->extent(0) : std::ssize(texts_); }
    bool is_text() const { return !numbers_; }
    const std::vector<Obj>& texts() const { return texts_; }

    /// Refuses text.
    const Array& numbers() const;

    /// A vector that orders the rows as their values do. Text goes by its characters' codes.
    Array keys() const;

    /// The column of those rows, which the caller has checked.
    Value take(const Array& positions) const;

    Item item() const;

private:
    std::optional<Array> numbers_;
    std::vector<Obj> texts_;
};

class DataTable {
public:
    struct Named {
        std::string name;
        TableColumn column;
    };

    explicit DataTable(const Value& dict);

    std::int64_t rows() const { return columns_.front().column.rows(); }

    /// The columns that a list of names, or one name, stands for.
    std::vector<const Named*> find(const Value& names) const;

    /// The dict of those rows, which the caller has checked.
    List take(const Array& positions) const;

    Members members() const;

private:
    std::vector<Named> columns_;
};

}  // namespace pinion::tcl
