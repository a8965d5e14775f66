#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace pinion {

inline constexpr std::size_t max_rank = 16;

/// One integer for each axis, held without allocating. Growing past `max_rank` throws.
class Dims {
public:
    Dims() { values_[0] = values_[1] = 0; }
    Dims(std::initializer_list<std::int64_t> values) : Dims() {
        for (const std::int64_t value : values) {
            push_back(value);
        }
    }
    Dims(const Dims& other) { copy(other); }
    Dims& operator=(const Dims& other) {
        if (this != &other) {
            copy(other);
        }
        return *this;
    }
    ~Dims() = default;

    static Dims filled(std::size_t count, std::int64_t value);

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    std::int64_t& operator[](std::size_t axis) { return values_[axis]; }
    std::int64_t operator[](std::size_t axis) const { return values_[axis]; }
    std::int64_t& back() { return values_[size_ - 1]; }
    std::int64_t back() const { return values_[size_ - 1]; }
    std::int64_t* begin() { return values_.data(); }
    std::int64_t* end() { return values_.data() + size_; }
    const std::int64_t* begin() const { return values_.data(); }
    const std::int64_t* end() const { return values_.data() + size_; }

    void push_back(std::int64_t value) {
        if (size_ == max_rank) {
            too_many_axes();
        }
        values_[size_++] = value;
    }
    void insert(std::size_t axis, std::int64_t value);
    void erase(std::size_t axis);
    bool contains(std::int64_t value) const;

    std::int64_t product() const {
        std::int64_t result = 1;
        for (const std::int64_t value : *this) {
            result *= value;
        }
        return result;
    }

    bool operator==(const Dims& other) const {
        bool same = size_ == other.size_;
        for (std::size_t i = 0; same && i < size_; ++i) {
            same = values_[i] == other.values_[i];
        }
        return same;
    }

private:
    [[noreturn]] static void too_many_axes();

    // Most arrays have few axes, and two fixed moves beat a loop or a call.
    void copy(const Dims& other) {
        size_ = other.size_;
        values_[0] = other.values_[0];
        values_[1] = other.values_[1];
        if (size_ > 2) {
            values_ = other.values_;
        }
    }

    std::size_t size_ = 0;
    std::array<std::int64_t, max_rank> values_;
};

using Shape = Dims;
/// Counted in elements. They may be negative, or 0 along a stretched axis.
using Strides = Dims;
using Axes = Dims;

/// As in "2x3", for messages.
std::string describe(const Shape& shape);

/// Checks a shape from a user, and gives its number of elements.
std::int64_t checked_size(const Shape& shape);

/// Checks an axis from a user, for whom -1 is the last.
std::size_t resolve_axis(std::int64_t axis, std::size_t rank);

/// Checks axes from a user, and gives them from 0 in rising order.
Axes resolve_axes(const Axes& axes, std::size_t rank);

Axes all_axes(std::size_t rank);

/// The shape with its extents of 1 struck out, which may leave none.
Shape without_ones(const Shape& shape);

}  // namespace pinion
