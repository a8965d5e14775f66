#pragma once

#include <array>
#include <cstring>

#include "array/core/dtype.hpp"

namespace pinion {

/// One element of any type.
class Scalar {
public:
    template <class T>
    requires std::is_arithmetic_v<T>
    explicit Scalar(T value) : type_(dtype_of<T>()) {
        std::memcpy(bytes_.data(), &value, sizeof(T));
    }

    /// Zero.
    explicit Scalar(DType type) : type_(type) {}

    Scalar(DType type, const void* element) : type_(type) {
        std::memcpy(bytes_.data(), element, size_of(type));
    }

    static Scalar complex(double real, double imaginary);

    DType type() const { return type_; }
    const std::byte* data() const { return bytes_.data(); }
    std::byte* data() { return bytes_.data(); }

    /// Converts as `convert` does.
    Scalar cast(DType type) const;

    /// In the widest type of its kind, as a plain Tcl number is: uint64 only past int64's range.
    Scalar widened() const;

    /// Whether a cast to the integer type `type` would keep the value of this integer.
    bool fits(DType type) const;

    /// Whether both have the same type and the same bits.
    bool is_same(const Scalar& other) const {
        return type_ == other.type_ && std::memcmp(data(), other.data(), size_of(type_)) == 0;
    }

    template <class T>
    T as() const {
        T value;
        if (type_ == dtype_of<T>()) {
            std::memcpy(static_cast<void*>(&value), data(), sizeof(T));
        } else {
            std::memcpy(static_cast<void*>(&value), cast(dtype_of<T>()).data(), sizeof(T));
        }
        return value;
    }

    double imaginary() const;

private:
    alignas(8) std::array<std::byte, 16> bytes_{};
    DType type_;
};

}  // namespace pinion
