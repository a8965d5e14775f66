#include "image/rank/keys.hpp"

#include <cmath>

#include "array/device/handwritten.hpp"
#include "image/rank/keys.cl.hpp"

namespace pinion {

Keys::Keys(DType type, Order order)
    : type_(type), sign_(std::uint64_t{1} << (8 * size_of(type) - 1)) {
    const std::uint64_t all = sign_ | (sign_ - 1);
    flip_ = (is_signed(type) ? sign_ : 0) ^ (order == Order::falling ? all : 0);
}

std::uint64_t Keys::of(const std::byte* sample) const {
    auto bits = Scalar(integer_type(size_of(type_), false), sample).as<std::uint64_t>();
    if (is_real()) {
        if (std::isnan(Scalar(type_, sample).as<double>())) {
            return 0;
        }
        bits ^= (bits & sign_) != 0 ? sign_ - 1 : 0;
    }
    return bits ^ flip_;
}

void Keys::store(std::uint64_t key, std::byte* sample) const {
    std::uint64_t bits = key ^ flip_;
    if (is_real()) {
        bits ^= (bits & sign_) != 0 ? sign_ - 1 : 0;
    }
    const Scalar narrowed = Scalar(bits).cast(integer_type(size_of(type_), false));
    std::memcpy(sample, narrowed.data(), size_of(type_));
}

std::uint64_t Keys::beyond(const Boundary& boundary) const {
    return of(boundary.sample(type_).data());
}

void Keys::add_to(Defines& defines) const {
    defines.add("KEY", bits_name(type_))
        .add("KEY_BYTES", static_cast<long long>(size_of(type_)))
        .add("IS_REAL", is_real() ? 1 : 0)
        .add(keys_cl);
}

}  // namespace pinion
