#include "array/random/random.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <random>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/random/distributions.cl.hpp"
#include "array/random/draw.cl.hpp"
#include "array/random/draw.hpp"
#include "array/random/philox.cl.hpp"
#include "array/random/random.cl.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

constexpr std::size_t block_bytes = 16;

/// The kernels' own arithmetic, with the names that OpenCL C gives it.
// NOLINTBEGIN(readability-identifier-naming)
template <class REAL>
struct Distributions {
    using uint = std::uint32_t;
    using ulong = std::uint64_t;
    using BITS = std::conditional_t<sizeof(REAL) == 4, std::int32_t, std::int64_t>;

    static constexpr REAL LN2 = std::numbers::ln2_v<REAL>;
    static constexpr REAL HALF_PI = std::numbers::pi_v<REAL> / 2;

    static REAL sqrt(REAL x) { return std::sqrt(x); }
    static BITS AS_BITS(REAL x) { return std::bit_cast<BITS>(x); }
    static REAL AS_REAL(BITS bits) { return std::bit_cast<REAL>(bits); }
    static ulong mul_hi(ulong a, ulong b) {
        return static_cast<ulong>(static_cast<__uint128_t>(a) * b >> 64);
    }

#define HELPER static
#define UNROLLED _Pragma("GCC unroll 16")
#include "array/random/distributions.cl"
#undef HELPER
#undef UNROLLED
};
// NOLINTEND(readability-identifier-naming)

philox4x32_ctr_t random_block(std::uint64_t key, std::uint64_t counter) {
    const auto low = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
    const philox4x32_ctr_t counter_words{{low(counter), low(counter >> 32), 0, 0}};
    const philox4x32_key_t key_words{{low(key), low(key >> 32)}};
    return philox4x32(counter_words, key_words);
}

std::uint64_t unpredictable_key() {
    std::random_device source;
    return std::uniform_int_distribution<std::uint64_t>()(source);
}

template <class Real>
using Reals = std::array<Real, block_bytes / sizeof(Real)>;

template <class Real>
Reals<Real> reals_of_block(Draw draw, std::uint64_t key, std::uint64_t block) {
    const auto fill =
        draw == Draw::uniform ? Distributions<Real>::uniform : Distributions<Real>::normal;
    Reals<Real> values{};
    fill(random_block(key, block).data(), values.data());
    return values;
}

template <class Real>
void draw_on_host(const Array& result, Draw draw, const RandomStream& stream) {
    constexpr std::size_t per_block = Reals<Real>().size();
    const auto count = static_cast<std::size_t>(result.size());
    Real* out = result.writable_host_data<Real>();
    for (std::size_t start = 0; start < count; start += per_block) {
        const auto values =
            reals_of_block<Real>(draw, stream.key, stream.next_block + start / per_block);
        std::copy_n(values.begin(), std::min(per_block, count - start), out + start);
    }
}

template <Draw Kind, class T>
void draw_each(void* result, const void* const* operands, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        std::array<std::uint64_t, 3> given{};
        for (std::size_t k = 0; k < given.size(); ++k) {
            std::memcpy(&given[k], static_cast<const std::uint64_t*>(operands[k]) + i, 8);
        }
        const auto [key, block, choice] = given;
        T value{};
        if constexpr (Kind == Draw::integer) {
            value = Distributions<float>::below(random_block(key, block).data(), choice);
        } else {
            value = reals_of_block<T>(Kind, key, block)[choice];
        }
        std::memcpy(static_cast<T*>(result) + i, &value, sizeof(T));
    }
}

std::string_view distribution_name(Draw draw) {
    return draw == Draw::integer ? "integer" : draw == Draw::uniform ? "uniform" : "normal";
}

std::size_t blocks_per_item(const Device& device) {
    return device.is_cpu() ? 1024 : 4;
}

using Macros = std::vector<std::pair<std::string, std::string>>;

Macros distribution_macros(DType real) {
    const bool wide = real == DType::float64;
    return {{"REAL", std::string(opencl_name(real))},
            {"BITS", wide ? "long" : "int"},
            {"AS_BITS", wide ? "as_long" : "as_int"},
            {"AS_REAL", wide ? "as_double" : "as_float"},
            {"HELPER", "static inline __attribute__((always_inline))"},
            {"UNROLLED", R"(_Pragma("unroll"))"},
            {"LN2", wide ? "M_LN2" : "M_LN2_F"},
            {"HALF_PI", wide ? "M_PI_2" : "M_PI_2_F"}};
}

void add_distributions(Defines& defines, const Macros& macros) {
    for (const auto& [name, value] : macros) {
        defines.add(name, value);
    }
    defines.add(philox_cl).add(distributions_cl);
}

Defines kernel_defines(const Device& device, DType element, DType real) {
    Defines defines;
    defines.add("T", opencl_name(element))
        .add("ON_CPU", device.is_cpu() ? 1 : 0)
        .add("BLOCKS_PER_ITEM", static_cast<long long>(blocks_per_item(device)));
    add_distributions(defines, distribution_macros(real));
    return defines;
}

Range range_of_blocks(const Device& device, std::size_t blocks) {
    return Range::covering(divide_up(blocks, blocks_per_item(device)),
                           device.group_size(device.is_cpu() ? 1 : 256));
}

Array random_reals(Draw distribution, const Shape& shape, DType type) {
    if (kind_of(type) != Kind::real) {
        throw Error({"VALUE", "TYPE"}, "bad type \"{}\": must be float32 or float64",
                    name_of(type));
    }
    const std::int64_t count = checked_size(shape);
    Array result(type, shape);
    const std::size_t blocks = divide_up(result.bytes(), block_bytes);
    RandomStream& stream = thread_stream();

    if (Device* device = choose_device(count, type, {}, HostCost{20})) {
        Defines defines = kernel_defines(*device, type, type);
        defines.add("DISTRIBUTION", distribution_name(distribution));
        const Kernel& kernel = device->kernel(random_cl, "random_reals", defines);
        device->launch(kernel, range_of_blocks(*device, blocks),
                       {result.output(*device), count, stream.key, stream.next_block});
    } else if (type == DType::float32) {
        draw_on_host<float>(result, distribution, stream);
    } else {
        draw_on_host<double>(result, distribution, stream);
    }
    stream.next_block += blocks;
    return result;
}

void check_integer_range(std::int64_t low, std::int64_t high, DType type) {
    if (kind_of(type) != Kind::integer) {
        throw Error({"VALUE", "TYPE"}, "bad type \"{}\": must be an integer type", name_of(type));
    }
    if (low > high) {
        throw Error({"VALUE", "RANGE"}, "bad range {} to {}: the low end comes first", low, high);
    }
    if (!Scalar(low).fits(type) || !Scalar(high).fits(type)) {
        throw Error({"VALUE", "RANGE"}, "bad range {} to {}: it does not fit {}", low, high,
                    name_of(type));
    }
}

}  // namespace

RandomStream& thread_stream() {
    thread_local RandomStream stream{unpredictable_key(), 0};
    return stream;
}

HostLoop draw_loop(Draw draw, DType type) {
    const bool wide = type == DType::float64;
    switch (draw) {
        case Draw::uniform:
            return wide ? draw_each<Draw::uniform, double> : draw_each<Draw::uniform, float>;
        case Draw::normal:
            return wide ? draw_each<Draw::normal, double> : draw_each<Draw::normal, float>;
        default:
            return draw_each<Draw::integer, std::uint64_t>;
    }
}

// One kernel may draw both float32 and float64, so each helper gets a name for its type.
void define_draws(Defines& defines, DType real) {
    Macros macros = distribution_macros(real);
    for (const char* helper : {"philox", "joined", "bits_for", "fraction", "positive_fraction",
                               "logarithm", "circle_series", "uniform", "normal", "below"}) {
        macros.emplace_back(helper, fmt::format("{}_{}", helper, name_of(real)));
    }
    add_distributions(defines, macros);
    defines.add("F(name)", fmt::format("name##_{}", name_of(real))).add(draw_cl).remove("F");
    for (const auto& macro : macros) {
        defines.remove(macro.first);
    }
}

std::string draw_function(Draw draw, DType real) {
    return fmt::format("draw_{}_{}", distribution_name(draw), name_of(real));
}

void seed_random(std::uint64_t seed) {
    thread_stream() = {seed, 0};
}

Array random_uniform(const Shape& shape, DType type) {
    return random_reals(Draw::uniform, shape, type);
}

Array random_normal(const Shape& shape, DType type) {
    return random_reals(Draw::normal, shape, type);
}

Array random_integers(std::int64_t low, std::int64_t high, const Shape& shape, DType type) {
    check_integer_range(low, high, type);
    const std::int64_t count = checked_size(shape);
    const auto blocks = static_cast<std::size_t>(count);
    const auto first = static_cast<std::uint64_t>(low);
    const std::uint64_t choices = static_cast<std::uint64_t>(high) - first + 1;
    RandomStream& stream = thread_stream();

    Device* device = choose_device(count, type, {}, HostCost{20});
    const Array result(device != nullptr ? type : DType::int64, shape);
    if (device != nullptr) {
        const Defines defines =
            kernel_defines(*device, integer_type(size_of(type), false), DType::float32);
        const Kernel& kernel = device->kernel(random_cl, "random_integers", defines);
        device->launch(
            kernel, range_of_blocks(*device, blocks),
            {result.output(*device), count, stream.key, stream.next_block, first, choices});
    } else {
        auto* out = result.writable_host_data<std::uint64_t>();
        for (std::size_t i = 0; i < blocks; ++i) {
            const philox4x32_ctr_t block = random_block(stream.key, stream.next_block + i);
            out[i] = first + Distributions<float>::below(block.data(), choices);
        }
    }
    stream.next_block += blocks;
    return cast(result, type);
}

}  // namespace pinion
