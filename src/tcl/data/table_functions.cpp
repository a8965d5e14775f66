// The functions of tables, and those that take text as well as numbers.

#include <algorithm>
#include <unordered_set>

#include "array/core/placement.hpp"
#include "array/indexing/index.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "array/sort/sort.hpp"
#include "array/table/order.hpp"
#include "array/table/summary.hpp"
#include "lang/functions/function.hpp"
#include "tcl/data/table.hpp"
#include "tcl/data/texts.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

using NamedColumns = std::vector<const DataTable::Named*>;

std::vector<Array> keys_of(const NamedColumns& columns) {
    if (columns.empty()) {
        throw Error({"VALUE", "EMPTY"}, "give the name of at least one column as a key");
    }
    std::vector<Array> keys;
    for (const DataTable::Named* key : columns) {
        keys.push_back(naming_item(key->name, [&] { return key->column.keys(); }));
    }
    return keys;
}

List group_by(const Value& dict, const Value& key_names, const Value& count, const Value& sum,
              const Value& mean, const Value& min, const Value& max, const Value& median) {
    const DataTable table(dict);
    const NamedColumns keys = table.find(key_names);
    const Groups groups = find_groups(keys_of(keys));
    Texts names;
    List columns;
    for (const DataTable::Named* key : keys) {
        names.push_back(key->name);
        columns.push_back(key->column.take(groups.firsts));
    }
    names.emplace_back("count");
    columns.emplace_back(groups.sizes);

    const auto add = [&](Statistic statistic, std::string_view word, const Value& wanted) {
        for (const DataTable::Named* source : table.find(wanted)) {
            names.push_back(fmt::format("{}_{}", source->name, word));
            columns.emplace_back(naming_item(source->name, [&] {
                return summarise(statistic, source->column.numbers(), groups);
            }));
        }
    };
    add(Statistic::count, "count", count);
    add(Statistic::sum, "sum", sum);
    add(Statistic::mean, "mean", mean);
    add(Statistic::minimum, "min", min);
    add(Statistic::maximum, "max", max);
    add(Statistic::median, "median", median);

    List result;
    for (std::string& name : without_repeats(std::move(names))) {
        Value& column = columns[result.size() / 2];
        result.emplace_back(std::move(name));
        result.push_back(std::move(column));
    }
    return result;
}

List select_rows(const Value& dict, const Array& rows) {
    const DataTable table(dict);
    const Index index = as_vector(rows, "rows").with_mark(Mark::none);
    return table.take(select(positions(table.rows()), std::span(&index, 1)));
}

List sort_rows(const Value& dict, const Value& key_names, const Dims& descending) {
    const DataTable table(dict);
    std::vector<Array> keys = keys_of(table.find(key_names));
    if (descending.size() != 1 && descending.size() != keys.size()) {
        throw Error({"VALUE", "SHAPE"}, "descending must have one entry, or one for each key");
    }
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (descending[descending.size() > 1 ? i : 0] != 0) {
            keys[i] = with_reversed_order(keys[i]);
        }
    }
    return table.take(order_by_keys(keys));
}

Value unique_values(const Value& a, bool gives_firsts, bool gives_members, bool gives_sizes) {
    const std::optional<Array> numbers = numbers_in(a);
    if (numbers && !gives_firsts && !gives_members && !gives_sizes) {
        return unique(*numbers);
    }
    const TableColumn column(numbers ? Value(flat(*numbers).with_mark(Mark::none)) : a);
    const Groups groups = find_groups(std::array{column.keys()});
    List results{column.take(groups.firsts)};
    if (gives_firsts) {
        results.emplace_back(groups.firsts);
    }
    if (gives_members) {
        results.emplace_back(numbers ? reshape(groups.members, numbers->shape()) : groups.members);
    }
    if (gives_sizes) {
        results.emplace_back(groups.sizes);
    }
    return results.size() > 1 ? Value(std::move(results)) : results.front();
}

Value isin(const Value& a, const Value& values) {
    if (const std::optional<Array> numbers = numbers_in(a)) {
        // A column of text that has no rows is an empty list like any other.
        return plain(is_among(*numbers, numbers->size() > 0 ? values.array() : *numbers));
    }
    const std::vector<Obj> texts = words_of(a);
    const auto is_present = [&](std::string_view text) {
        return std::ranges::any_of(texts,
                                   [&](const Obj& one) { return text_of(one.get()) == text; });
    };
    const std::vector<Obj> words = words_among(values, is_present);
    std::unordered_set<std::string_view> wanted;
    for (const Obj& word : words) {
        wanted.insert(text_of(word.get()));
    }
    Array mask(DType::boolean, {std::ssize(texts)});
    std::ranges::transform(texts, mask.writable_host_data<bool>(),
                           [&](const Obj& text) { return wanted.contains(text_of(text.get())); });
    return mask;
}

constexpr std::array table_rows{
    function<group_by>("group_by", "table, keys, *, count=, sum=, mean=, min=, max=, median=",
                       "A table with a row for each value of the keys, and statistics of columns."),
    function<select_rows>("select_rows", "table, rows",
                          "The table of the rows that a mask or a vector of positions selects."),
    function<sort_rows>("sort_rows", "table, keys, *, descending=0",
                        "The table with its rows in the order of the key columns."),
    function<unique_values>("unique", "a, *, return_index=0, return_inverse=0, return_counts=0",
                            "A sorted vector with each number or text once."),
    function<isin>("isin", "a, values", "Whether each number or text is one of the values."),
};

}  // namespace

extern const FunctionGroup table_functions{"Tables", table_rows};

}  // namespace pinion::tcl
