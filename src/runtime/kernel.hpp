#pragma once

// The parts of a launch: source, definitions, arguments and range.

#include <array>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/arithmetic.hpp"
#include "runtime/opencl.hpp"

namespace pinion {

/// An embedded `.cl` file.
struct KernelSource {
    /// Its folder under `src/`. The self-test has a check for each.
    std::string_view family;
    std::string_view file;
    std::string_view text;
};

/// The text that comes before a `.cl` file: the macros that it asks for, and shared helpers.
class Defines {
public:
    Defines& add(std::string_view name, std::string_view value);
    Defines& add(std::string_view name, long long value);
    Defines& remove(std::string_view name);
    /// Puts a file of helper functions here, after the macros added so far.
    Defines& add(const KernelSource& helpers);

    /// Puts generated code here. `pinion::explain` shows it.
    Defines& add_generated(std::string_view code);

    const std::string& text() const { return text_; }
    const std::string& generated() const { return generated_; }

private:
    std::string text_;
    std::string generated_;
};

/// A kernel belongs to one thread, because setting arguments is not thread-safe.
struct Kernel {
    /// Empty until it is built, and until then `max_group_size` is not known either.
    Handle<cl_kernel> handle;
    std::string name;
    /// The part of its source that was generated for it.
    std::string generated;
    std::size_t max_group_size = 1;
};

/// One argument of a launch. A number must have exactly the size of its parameter.
class KernelArg {
public:
    template <class T>
    requires std::is_arithmetic_v<T> KernelArg(T value) : KernelArg(&value, sizeof(T)) {}

    /// `traffic` is the number of bytes that the kernel moves through this buffer.
    KernelArg(cl_mem buffer, std::size_t traffic = 0) : KernelArg(&buffer, sizeof(cl_mem)) {
        traffic_ = traffic;
        is_buffer_ = true;
    }

    /// A value of up to 16 bytes.
    static KernelArg bytes(const void* value, std::size_t size) { return {value, size}; }

    /// A number or a vector of any size, which must last until the launch.
    static KernelArg borrowed(const void* value, std::size_t size) {
        KernelArg argument(0);
        argument.size_ = size;
        argument.is_inline_ = false;
        argument.borrowed_ = value;
        return argument;
    }

    /// A struct, for a parameter that the kernel declares with `RECORD`. It too must last.
    static KernelArg record(const void* value, std::size_t size) {
        KernelArg argument = borrowed(value, size);
        argument.is_record_ = true;
        return argument;
    }

    template <class T>
    static KernelArg record(const T& value) {
        return record(&value, sizeof(T));
    }

    static KernelArg local_memory(std::size_t size) { return borrowed(nullptr, size); }

    const void* value() const { return is_inline_ ? value_.data() : borrowed_; }
    std::size_t size() const { return size_; }
    std::size_t traffic() const { return traffic_; }
    bool is_borrowed() const { return borrowed_ != nullptr; }
    bool is_record() const { return is_record_; }

    /// The same argument, borrowed from a copy of its bytes.
    KernelArg borrowing_from(const void* copy) const {
        KernelArg argument = *this;
        argument.borrowed_ = copy;
        return argument;
    }

    /// Null unless it is one.
    cl_mem buffer() const {
        cl_mem buffer = nullptr;
        if (is_buffer_) {
            std::memcpy(&buffer, value_.data(), sizeof(cl_mem));
        }
        return buffer;
    }

private:
    KernelArg(const void* value, std::size_t size) : size_(size) {
        std::memcpy(value_.data(), value, size);
    }

    alignas(16) std::array<std::byte, 16> value_{};
    std::size_t size_;
    std::size_t traffic_ = 0;
    const void* borrowed_ = nullptr;
    bool is_inline_ = true;
    bool is_buffer_ = false;
    bool is_record_ = false;
};

/// The work-items of a launch. A local size of 0 leaves the choice to the driver.
struct Range {
    enum class Groups : std::uint8_t {
        /// A script chose their size.
        given,
        /// The kernel was written for their size; see `with_fitting_groups`.
        fixed,
        /// The launch makes them smaller, if the device allows this kernel no more.
        any,
    };

    cl_uint dimensions = 1;
    std::array<std::size_t, 3> global{1, 1, 1};
    std::array<std::size_t, 3> local{1, 1, 1};
    Groups kind = Groups::given;

    /// At least `items` work-items, in whole groups of a power of two. The kernel must ignore the
    /// extra ones, and work in groups of any size.
    static Range covering(std::size_t items, std::size_t group_size) {
        Range range = groups(divide_up(items, group_size), group_size);
        range.kind = Groups::any;
        return range;
    }

    static Range groups(std::size_t count, std::size_t group_size) {
        return {1, {count * group_size, 1, 1}, {group_size, 1, 1}, Groups::fixed};
    }
};

}  // namespace pinion
