#pragma once

// Samples as unsigned integers of the same size and order, so that one kernel serves signed and
// unsigned types, and finds a maximum as a minimum. keys.cl is the same for kernels.

#include "image/border.hpp"

namespace pinion {

enum class Order : std::uint8_t { rising, falling };

/// In either order NaN has the key 0, which no other real has, and -0 is less than 0.
class Keys {
public:
    Keys(DType type, Order order);

    std::uint64_t of(const std::byte* sample) const;
    void store(std::uint64_t key, std::byte* sample) const;

    /// The key of a constant border's samples.
    std::uint64_t beyond(const Boundary& boundary) const;

    bool is_nan(std::uint64_t key) const { return is_real() && key == 0; }

    /// The argument that keys.cl calls `flip`.
    std::uint64_t flip() const { return flip_; }

    /// Adds keys.cl.
    void add_to(Defines& defines) const;

private:
    bool is_real() const { return kind_of(type_) == Kind::real; }

    DType type_;
    std::uint64_t sign_;
    std::uint64_t flip_;
};

}  // namespace pinion
