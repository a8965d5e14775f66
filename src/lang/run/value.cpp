#include "lang/run/value.hpp"

#include <cmath>

#include "array/core/placement.hpp"
#include "array/graph/numbers.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "scale/tracker.hpp"

namespace pinion {
namespace {

std::string spell(const Scalar& number) {
    if (number.type() == DType::uint64) {
        return std::to_string(number.as<std::uint64_t>());
    }
    if (is_exact(number.type())) {
        return std::to_string(number.as<std::int64_t>());
    }
    if (is_complex(number.type())) {
        return fmt::format("{}{:+}i", number.as<double>(), number.imaginary());
    }
    return fmt::format("{:#}", number.as<double>());
}

Error not_an_integer(const Scalar& number) {
    return Error({"VALUE", "INTEGER"}, "expected integer but got \"{}\"", spell(number));
}

std::int64_t integer_from(const Scalar& number) {
    if (!is_exact(number.type())) {
        throw not_an_integer(number);
    }
    if (number.type() == DType::uint64 && !number.fits(DType::int64)) {
        throw Error({"VALUE", "RANGE"}, "integer {} is too large", spell(number));
    }
    return number.as<std::int64_t>();
}

std::int64_t whole_number_from(const Scalar& number) {
    if (kind_of(number.type()) != Kind::real) {
        return integer_from(number);
    }
    const auto real = number.as<double>();
    if (!std::isfinite(real) || real != std::trunc(real)) {
        throw not_an_integer(number);
    }
    if (real < -0x1p63 || real >= 0x1p63) {
        throw Error({"VALUE", "RANGE"}, "integer {} is too large", real);
    }
    return static_cast<std::int64_t>(real);
}

Array array_from(const List& items) {
    if (items.empty()) {
        return to_host(Array(DType::int64, {0}));
    }
    std::vector<Array> arrays;
    arrays.reserve(items.size());
    for (const Value& item : items) {
        arrays.push_back(item.array());
        scale::check_untracked("making an array of a list", arrays.back());
    }
    return stack(arrays);
}

}  // namespace

const Array* Value::find_array() const {
    if (const auto* foreign = get_if<Foreign>()) {
        return foreign->methods().find_array(foreign->object());
    }
    if (const auto* selection = get_if<SelectionPtr>()) {
        return &(*selection)->compacted();
    }
    return get_if<Array>();
}

AnyMatrix Value::matrix() const {
    const SparseMatrix* sparse = find_sparse();
    return sparse != nullptr ? AnyMatrix(*sparse) : array();
}

Value Value::numeric() const {
    if (const auto* foreign = get_if<Foreign>()) {
        Scalar scalar(0);
        std::optional<Array> copy;
        const Array* elements = foreign->methods().numeric(foreign->object(), scalar, copy);
        return elements != nullptr ? Value(*elements) : Value(scalar);
    }
    if (const auto* selection = get_if<SelectionPtr>()) {
        return (*selection)->compacted();
    }
    if (const auto* list = get_if<List>()) {
        return array_from(*list);
    }
    if (is_absent()) {
        return array_from({});
    }
    if (const auto* matrix = get_if<SparseMatrix>()) {
        throw dense_needed(*matrix);
    }
    if (const auto* words = get_if<std::string>()) {
        throw Error({"VALUE", "NUMBER"}, "expected a number but got {}", quote(*words));
    }
    return *this;
}

Array Value::array() const {
    if (const Array* found = find_array()) {
        return *found;
    }
    if (const auto* scalar = get_if<Scalar>()) {
        return Array(*scalar);
    }
    return numeric().array();
}

Scalar Value::number() const {
    if (const auto* scalar = get_if<Scalar>()) {
        return *scalar;
    }
    const auto* elements = get_if<Array>();
    if (elements == nullptr) {
        return numeric().number();
    }
    scale::check_untracked("a condition, a bound or an index", *elements);
    if (elements->size() != 1) {
        throw Error({"VALUE", "SHAPE"}, "expected one number but got an array of shape {}",
                    describe(elements->shape()));
    }
    return elements->item();
}

std::int64_t Value::integer() const {
    return integer_from(number());
}

std::int64_t Value::whole_number() const {
    return whole_number_from(number());
}

double Value::real() const {
    const Scalar value = number();
    if (is_complex(value.type())) {
        throw Error({"VALUE", "TYPE"}, "expected a real number but got \"{}\"", spell(value));
    }
    return value.as<double>();
}

Dims Value::whole_numbers() const {
    Dims values;
    if (const auto* list = get_if<List>()) {
        for (const Value& item : *list) {
            for (const std::int64_t value : item.whole_numbers()) {
                values.push_back(value);
            }
        }
    } else if (const auto* scalar = get_if<Scalar>()) {
        values.push_back(whole_number_from(*scalar));
    } else {
        const Array vector = flat(array());
        for (std::int64_t i = 0; i < vector.size(); ++i) {
            values.push_back(whole_number_from(layer(vector, 0, i).item()));
        }
    }
    return values;
}

std::string Value::text() const {
    if (const auto* words = get_if<std::string>()) {
        return *words;
    }
    if (const auto* scalar = get_if<Scalar>()) {
        return spell(*scalar);
    }
    if (const auto* foreign = get_if<Foreign>()) {
        return std::string(foreign->methods().text(foreign->object()));
    }
    if (const auto* pending = get_if<Array>(); pending != nullptr && pending->is_number()) {
        return spell(pending->item());
    }
    if (is_absent()) {
        return {};
    }
    const auto* matrix = get_if<SparseMatrix>();
    throw Error({"VALUE", "TEXT"}, "expected text but got {}",
                matrix != nullptr ? describe(*matrix) : "several values");
}

List Value::items() const {
    if (const auto* list = get_if<List>()) {
        return *list;
    }
    if (const Array* elements = find_array()) {
        List rows;
        for (std::int64_t i = 0; i < elements->extent(0); ++i) {
            rows.push_back(item_at(*elements, i));
        }
        return rows;
    }
    if (const SparseMatrix* matrix = find_sparse()) {
        throw dense_needed(*matrix);
    }
    if (const auto* foreign = get_if<Foreign>()) {
        return foreign->methods().items(foreign->object());
    }
    return is_absent() ? List{} : List{*this};
}

List Value::parts() const {
    if (const auto* foreign = get_if<Foreign>()) {
        return foreign->methods().parts(foreign->object());
    }
    const auto* list = get_if<List>();
    return list != nullptr ? *list : List{};
}

Value plain(const Array& array) {
    if (!array.is_scalar()) {
        return array;
    }
    std::optional<Array> pending = pending_number(array);
    return pending ? Value(std::move(*pending)) : Value(array.item().widened());
}

Value item_at(const Array& array, std::int64_t position) {
    scale::check_untracked("taking an array apart", array);
    return plain(layer(array, 0, position));
}

}  // namespace pinion
