#include "array/sort/key.hpp"

#include <algorithm>
#include <bit>

#include "array/core/dispatch.hpp"
#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/reduce/reduce.hpp"
#include "array/sort/key.cl.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

template <class T>
std::uint64_t key_of(T element) {
    constexpr std::uint64_t middle = std::uint64_t{1} << (8 * sizeof(T) - 1);
    if constexpr (std::is_floating_point_v<T>) {
        using Bits = Element<integer_type(sizeof(T), false)>;
        const std::uint64_t magnitude = std::bit_cast<Bits>(std::abs(element));
        if (std::isnan(element)) {
            return std::numeric_limits<Bits>::max();
        }
        return element < 0 ? middle - magnitude : middle + magnitude;
    } else {
        return convert<std::uint64_t>(element) + (std::is_signed_v<T> ? middle : 0);
    }
}

}  // namespace

void require_order(DType type, std::string_view action) {
    if (is_complex(type)) {
        throw Error({"VALUE", "TYPE"}, "can't {} complex numbers: they have no order", action);
    }
}

std::vector<std::uint64_t> keys_on_host(const Array& array) {
    const Array dense = dense_on_host(array);
    std::vector<std::uint64_t> keys(static_cast<std::size_t>(dense.size()));
    dispatch(dense.type(), [&]<class T>() {
        if constexpr (!ComplexElement<T>) {
            const T* const elements = dense.host_data<T>();
            std::transform(elements, elements + keys.size(), keys.begin(), key_of<T>);
        }
    });
    return keys;
}

std::uint64_t key_on_host(const Array& array, std::int64_t position) {
    return dispatch(array.type(), [&]<class T>() -> std::uint64_t {
        if constexpr (ComplexElement<T>) {
            return 0;
        } else {
            return key_of(array.host_data<T>()[position]);
        }
    });
}

std::pair<Scalar, Scalar> least_and_greatest(const Array& array) {
    const std::array extremes{reduce(Reduction::minimum, array, all_axes(array.rank())),
                              reduce(Reduction::maximum, array, all_axes(array.rank()))};
    evaluate(extremes);
    return {extremes[0].item(), extremes[1].item()};
}

void add_key_defines(Defines& defines, DType type) {
    defines.add("ELEMENT", bits_name(type))
        .add("KEY", size_of(type) == 8 ? "ulong" : "uint")
        .add("IS_REAL", is_exact(type) ? 0 : 1)
        .add("IS_SIGNED", is_signed(type) ? 1 : 0)
        .add(key_cl);
}

}  // namespace pinion
