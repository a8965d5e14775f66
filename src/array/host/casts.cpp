#include "array/core/dispatch.hpp"
#include "array/host/map.hpp"

namespace pinion {
namespace {

template <class From, class To>
void convert_all(void* result, const void* const* operands, std::size_t count) {
    // A scalar's bytes are not an object of its type, so they are copied, not dereferenced.
    const auto* from = static_cast<const std::byte*>(operands[0]);
    auto* to = static_cast<std::byte*>(result);
    for (std::size_t i = 0; i < count; ++i) {
        From value;
        std::memcpy(static_cast<void*>(&value), from + i * sizeof(From), sizeof(From));
        const To converted = convert<To>(value);
        std::memcpy(to + i * sizeof(To), &converted, sizeof(To));
    }
}

template <std::size_t... Pair>
constexpr std::array<HostLoop, sizeof...(Pair)> all_casts(std::index_sequence<Pair...> /*pairs*/) {
    return {convert_all<std::tuple_element_t<Pair / dtype_count, ElementTypes>,
                        std::tuple_element_t<Pair % dtype_count, ElementTypes>>...};
}

constexpr auto casts = all_casts(std::make_index_sequence<dtype_count * dtype_count>{});

}  // namespace

HostLoop cast_loop(DType from, DType to) {
    return casts[index_of(from) * dtype_count + index_of(to)];
}

}  // namespace pinion
