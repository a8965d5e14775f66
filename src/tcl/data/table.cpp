#include "tcl/data/table.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "array/core/placement.hpp"
#include "array/indexing/index.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/data/items.hpp"
#include "tcl/data/texts.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

/// For each text, its place among the different ones in rising order.
Array ranks_of(const std::vector<Obj>& texts) {
    std::unordered_map<std::string_view, std::int64_t> ranks;
    std::vector<const std::int64_t*> rank_of_row;
    rank_of_row.reserve(texts.size());
    for (const Obj& text : texts) {
        rank_of_row.push_back(&ranks[text_of(text.get())]);
    }
    std::vector<std::pair<std::string_view, std::int64_t*>> distinct;
    distinct.reserve(ranks.size());
    for (auto& [text, rank] : ranks) {
        distinct.emplace_back(text, &rank);
    }
    std::sort(distinct.begin(), distinct.end());
    for (std::int64_t i = 0; i < std::ssize(distinct); ++i) {
        *distinct[i].second = i;
    }
    Array result(DType::int64, {std::ssize(texts)});
    std::ranges::transform(rank_of_row, result.writable_host_data<std::int64_t>(),
                           [](const std::int64_t* rank) { return *rank; });
    return result;
}

}  // namespace

TableColumn::TableColumn(const Value& value) : numbers_(numbers_in(value)) {
    if (!numbers_) {
        texts_ = words_of(value);
    } else if (numbers_->is_scalar()) {
        numbers_ = numbers_->with_mark(Mark::none);
    }
}

const Array& TableColumn::numbers() const {
    if (!numbers_) {
        const auto is_word = [](const Obj& text) { return !numbers_in(foreign_of(text.get())); };
        const auto word = std::ranges::find_if(texts_, is_word);
        throw Error({"VALUE", "TYPE"}, "expected numbers but got text, such as {}",
                    quote(text_of((word != texts_.end() ? *word : texts_.front()).get())));
    }
    return *numbers_;
}

Array TableColumn::keys() const {
    if (numbers_ && numbers_->rank() > 1) {
        throw Error({"VALUE", "SHAPE"}, "a key must be a vector, not of shape {}",
                    describe(numbers_->shape()));
    }
    return numbers_ ? *numbers_ : ranks_of(texts_);
}

Value TableColumn::take(const Array& positions) const {
    if (numbers_) {
        return numbers_->rank() == 1 ? elements_at(*numbers_, positions)
                                     : select(*numbers_, std::array{Index(positions)});
    }
    const Array places = dense_on_host(positions);
    std::vector<Obj> taken;
    taken.reserve(places.size());
    for (const std::int64_t row : std::span(places.host_data<std::int64_t>(), places.size())) {
        taken.push_back(texts_[row]);
    }
    return foreign_of(make_text_list(taken).get());
}

Item TableColumn::item() const {
    if (numbers_) {
        return *numbers_;
    }
    Texts texts;
    texts.reserve(texts_.size());
    for (const Obj& text : texts_) {
        texts.push_back(utf8_of(text_of(text.get())));
    }
    return texts;
}

DataTable::DataTable(const Value& dict) {
    for (const auto& pair : pairs_of(dict)) {
        const std::string name(text_of(pair.first.get()));
        columns_.push_back({name, naming_item(name, [&] { return TableColumn(pair.second); })});
        if (const std::int64_t own = columns_.back().column.rows(); own != rows()) {
            throw Error({"VALUE", "SHAPE"}, "column {} has {} row{}, but {} has {}", quote(name),
                        own, own == 1 ? "" : "s", quote(columns_.front().name), rows());
        }
    }
    if (columns_.empty()) {
        throw Error({"VALUE", "EMPTY"}, "the table has no columns");
    }
}

std::vector<const DataTable::Named*> DataTable::find(const Value& names) const {
    if (names.is_absent()) {
        return {};
    }
    std::unordered_map<std::string_view, const Named*> by_name;
    for (const Named& named : columns_) {
        by_name[named.name] = &named;
    }
    const auto is_known = [&](std::string_view name) { return by_name.contains(name); };
    std::vector<const Named*> found;
    for (const Obj& word : words_among(names, is_known)) {
        const std::string_view name = text_of(word.get());
        if (!is_known(name)) {
            throw Error({"VALUE", "CHOICE"}, "there is no column {}: the table has {}", quote(name),
                        list_names(names_of(columns_)));
        }
        found.push_back(by_name[name]);
    }
    return found;
}

List DataTable::take(const Array& positions) const {
    evaluate(positions);
    List dict;
    for (const auto& [name, column] : columns_) {
        dict.emplace_back(name);
        dict.push_back(column.take(positions));
    }
    return dict;
}

Members DataTable::members() const {
    Members members;
    for (const auto& [name, column] : columns_) {
        members.push_back({utf8_of(name), column.item()});
    }
    return members;
}

}  // namespace pinion::tcl
