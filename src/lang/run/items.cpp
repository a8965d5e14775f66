// The evaluator's reads and writes of the elements of Tcl's arrays, and of the items of dicts.

#include <algorithm>

#include "array/core/placement.hpp"
#include "base/error.hpp"
#include "lang/run/evaluator.hpp"

namespace pinion {
namespace {

/// An item of the dict that a variable, or an element of a Tcl array, holds; or with no keys, all
/// of that element.
class ItemPlace {
public:
    ItemPlace(Run& run, Frame& frame, const Symbol& symbol, std::vector<std::string> keys)
        : environment_(run.environment), frame_(frame), symbol_(symbol), keys_(std::move(keys)) {
        if (!frame.find(symbol) && frame.is_tcl_array(symbol)) {
            element_ = environment_.exported(
                fmt::format("{}({})", Value(symbol.name).text(), keys_.front()));
            keys_.erase(keys_.begin());
        }
    }

    Value read() const {
        Value value = element_ ? environment_.get(*element_) : frame_.read({&symbol_});
        for (const std::string& key : keys_) {
            value = environment_.item(environment_.exported(value), key);
        }
        return value;
    }

    void write(const Value& item) const {
        Value whole = environment_.exported(item);
        if (!keys_.empty()) {
            const Foreign& name = element_ ? *element_ : symbol_.name;
            whole = environment_.with_item(
                frame_.has_slots() ? nullptr : &name,
                element_ ? environment_.find(name) : frame_.find(symbol_), keys_, whole);
        }
        if (element_) {
            environment_.set(*element_, whole);
        } else {
            frame_.write({&symbol_}, whole);
        }
    }

    /// A large array leaves its place meanwhile, so that it can change without a copy.
    Array change(const std::function<void(Array&)>& work) const {
        Array array = read().array();
        const bool leaves = array.bytes() >= least_bytes_to_reclaim && !is_traced();
        if (leaves) {
            write({});
        }
        try {
            work(array);
        } catch (const std::exception&) {
            if (leaves) {
                write(array);
            }
            throw;
        }
        write(array);
        return array;
    }

private:
    bool is_traced() const {
        return !frame_.has_slots() && (environment_.is_traced(symbol_.name) ||
                                       (element_ && environment_.is_traced(*element_)));
    }

    Environment& environment_;
    Frame& frame_;
    const Symbol& symbol_;
    std::vector<std::string> keys_;
    std::optional<Foreign> element_;
};

}  // namespace

bool is_key(const std::vector<Subscript>& subscripts, const std::optional<List>& entries) {
    if (!entries || entries->size() != 1) {
        return false;
    }
    const auto* foreign = entries->front().get_if<Foreign>();
    return entries->front().get_if<std::string>() != nullptr ||
           (foreign != nullptr &&
            (subscripts[0].is_quoted || foreign->methods().is_words(foreign->object())));
}

// Several are joined by commas, as is the custom with Tcl's arrays.
std::string key_from(const std::optional<List>& entries) {
    if (!entries || entries->empty()) {
        throw Error({"VALUE", "INDEX"}, "a Tcl array takes a key in brackets, and no range");
    }
    std::string key;
    for (const Value& entry : *entries) {
        key += (&entry == entries->data() ? "" : ",") + entry.text();
    }
    return key;
}

Value Evaluator::tcl_array_element(const Symbol& symbol, const std::optional<List>& entries) {
    ++run_.effects;
    return ItemPlace(run_, frame_, symbol, {key_from(entries)}).read();
}

Value Evaluator::store_in_item(const Target& target, const Operation* operation, Value value) {
    const Symbol& symbol = *target.variable.symbol;
    std::vector<std::string> keys;
    for (const std::vector<Subscript>& subscripts : target.path) {
        const std::optional<List> given = entries(subscripts);
        if (!is_key(subscripts, given) && !(keys.empty() && frame_.is_tcl_array(symbol))) {
            throw Error({"VALUE", "INDEX"},
                        "to assign to a part of a part, put the indices together: m[i, j]");
        }
        keys.push_back(key_from(given));
    }
    const std::optional<List> given = entries(target.subscripts);
    if (!target.is_points && is_key(target.subscripts, given)) {
        keys.push_back(key_from(given));
        return store_item(symbol, std::move(keys), operation, std::move(value));
    }
    std::vector<Index> indices =
        target.is_points ? std::vector<Index>() : indices_from(given, target.subscripts);
    return change_item(symbol, std::move(keys), [&](Array& array) {
        if (target.is_points) {
            write_points(array, *given, operation, std::move(value));
        } else {
            write_part(array, std::move(indices), operation, std::move(value));
        }
    });
}

Value Evaluator::store_item(const Symbol& symbol, std::vector<std::string> keys,
                            const Operation* operation, Value value) {
    if (operation != nullptr) {
        return change_item(symbol, std::move(keys), [&](Array& array) {
            write_part(array, {}, operation, std::move(value));
        });
    }
    ++run_.effects;
    ItemPlace(run_, frame_, symbol, std::move(keys)).write(value);
    return value;
}

Value Evaluator::change_item(const Symbol& symbol, std::vector<std::string> keys,
                             const std::function<void(Array&)>& change) {
    ++run_.effects;
    return ItemPlace(run_, frame_, symbol, std::move(keys)).change(change);
}

}  // namespace pinion
