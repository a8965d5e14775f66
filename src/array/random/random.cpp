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

/// A place in the stream of one key.
struct Stream {
    std::uint64_t key;
    std::uint64_t next_block;

    philox4x32_ctr_t block(std::size_t index) const {
        const auto low = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
        const std::uint64_t counter = next_block + index;
        const philox4x32_ctr_t counter_words{{low(counter), low(counter >> 32), 0, 0}};
        const philox4x32_key_t key_words{{low(key), low(key >> 32)}};
        return philox4x32(counter_words, key_words);
    }
};

std::uint64_t unpredictable_key() {
    std::random_device source;
    return std::uniform_int_distribution<std::uint64_t>()(source);
}

Stream& thread_stream() {
    thread_local Stream stream{unpredictable_key(), 0};
    return stream;
}

enum class Distribution : std::uint8_t { uniform, normal };

template <class Real>
void draw_on_host(const Array& result, Distribution distribution, const Stream& stream) {
    constexpr std::size_t per_block = block_bytes / sizeof(Real);
    const auto draw = distribution == Distribution::uniform ? Distributions<Real>::uniform
                                                            : Distributions<Real>::normal;
    const auto count = static_cast<std::size_t>(result.size());
    Real* out = result.writable_host_data<Real>();
    for (std::size_t start = 0; start < count; start += per_block) {
        std::array<Real, per_block> values{};
        draw(stream.block(start / per_block).data(), values.data());
        std::copy_n(values.begin(), std::min(per_block, count - start), out + start);
    }
}

std::size_t blocks_per_item(const Device& device) {
    return device.is_cpu() ? 1024 : 4;
}

Defines kernel_defines(const Device& device, DType element, DType real) {
    const bool wide = real == DType::float64;
    Defines defines;
    defines.add("T", opencl_name(element))
        .add("REAL", opencl_name(real))
        .add("BITS", wide ? "long" : "int")
        .add("AS_BITS", wide ? "as_long" : "as_int")
        .add("AS_REAL", wide ? "as_double" : "as_float")
        .add("HELPER", "static inline __attribute__((always_inline))")
        .add("UNROLLED", R"(_Pragma("unroll"))")
        .add("ON_CPU", device.is_cpu() ? 1 : 0)
        .add("LN2", wide ? "M_LN2" : "M_LN2_F")
        .add("HALF_PI", wide ? "M_PI_2" : "M_PI_2_F")
        .add("BLOCKS_PER_ITEM", static_cast<long long>(blocks_per_item(device)))
        .add(distributions_cl);
    return defines;
}

Range range_of_blocks(const Device& device, std::size_t blocks) {
    return Range::covering(divide_up(blocks, blocks_per_item(device)),
                           device.group_size(device.is_cpu() ? 1 : 256));
}

Array random_reals(Distribution distribution, const Shape& shape, DType type) {
    if (kind_of(type) != Kind::real) {
        throw Error({"VALUE", "TYPE"}, "bad type \"{}\": must be float32 or float64",
                    name_of(type));
    }
    const std::int64_t count = checked_size(shape);
    Array result(type, shape);
    const std::size_t blocks = divide_up(result.bytes(), block_bytes);
    Stream& stream = thread_stream();

    if (Device* device = choose_device(count, type, {}, HostCost{20})) {
        Defines defines = kernel_defines(*device, type, type);
        defines.add("DISTRIBUTION", distribution == Distribution::uniform ? "uniform" : "normal");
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

void seed_random(std::uint64_t seed) {
    thread_stream() = {seed, 0};
}

Array random_uniform(const Shape& shape, DType type) {
    return random_reals(Distribution::uniform, shape, type);
}

Array random_normal(const Shape& shape, DType type) {
    return random_reals(Distribution::normal, shape, type);
}

Array random_integers(std::int64_t low, std::int64_t high, const Shape& shape, DType type) {
    check_integer_range(low, high, type);
    const std::int64_t count = checked_size(shape);
    const auto blocks = static_cast<std::size_t>(count);
    const auto first = static_cast<std::uint64_t>(low);
    const std::uint64_t choices = static_cast<std::uint64_t>(high) - first + 1;
    Stream& stream = thread_stream();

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
            out[i] = first + Distributions<float>::below(stream.block(i).data(), choices);
        }
    }
    stream.next_block += blocks;
    return cast(result, type);
}

}  // namespace pinion
