#include "lang/functions/image/row.hpp"

#include "base/error.hpp"
#include "lang/functions/image/box_size.hpp"

namespace pinion {

template <>
Border from_value(const Value& value) {
    return static_cast<Border>(
        choose("border", value.text(), {"constant", "nearest", "reflect", "mirror", "wrap"}));
}

template <>
std::vector<double> from_value(const Value& value) {
    const Array numbers = value.array();
    if (numbers.rank() != 1 || numbers.size() > std::int64_t{max_rank}) {
        throw Error({"VALUE", "SHAPE"}, "expected a number, or one for each axis, but got {}",
                    describe(numbers.shape()));
    }
    std::vector<double> result;
    for (std::int64_t i = 0; i < numbers.size(); ++i) {
        result.push_back(item_at(numbers, i).real());
    }
    return result;
}

template <>
BoxSize from_value(const Value& value) {
    if (value.get_if<List>() == nullptr) {
        const Array cells = value.array();
        if (cells.rank() > 1 || cells.type() == DType::boolean) {
            throw Error({"VALUE", "SHAPE"},
                        "expected a size, but got {} {} cells: give an element as element=",
                        describe(cells.shape()), name_of(cells.type()));
        }
    }
    return {value.whole_numbers()};
}

}  // namespace pinion
