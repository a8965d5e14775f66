#pragma once

// Checked calls and ownership for the OpenCL C API.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/system.hpp"

namespace pinion {

/// The name of a status without its `CL_` prefix, such as "INVALID_VALUE".
std::string status_name(cl_int status);

/// "CALL failed: DETAIL (CL_NAME)", with the code `OPENCL NAME CALL`.
Error driver_error(cl_int status, std::string_view call, std::string_view detail = {});

inline void check(cl_int status, std::string_view call) {
    if (status != CL_SUCCESS) {
        throw driver_error(status, call);
    }
}

/// Whether a call failed for want of memory or resources, which says nothing of what it asked.
bool is_shortage(cl_int status);
bool is_shortage(const Error& error);

/// Throws in a child forked after the driver started, where a driver call would hang.
void check_not_forked();

template <class T>
struct Counting;

#define PINION_COUNTING(type, noun)                                       \
    template <>                                                           \
    struct Counting<type> {                                               \
        static constexpr auto* retain = &clRetain##noun;                  \
        static constexpr auto* release = &clRelease##noun;                \
        static constexpr std::string_view retain_call = "clRetain" #noun; \
    }
PINION_COUNTING(cl_device_id, Device);
PINION_COUNTING(cl_context, Context);
PINION_COUNTING(cl_command_queue, CommandQueue);
PINION_COUNTING(cl_mem, MemObject);
PINION_COUNTING(cl_sampler, Sampler);
PINION_COUNTING(cl_program, Program);
PINION_COUNTING(cl_kernel, Kernel);
PINION_COUNTING(cl_event, Event);
#undef PINION_COUNTING

/// One reference to an OpenCL object. Copies share it, since a driver may refuse to add another.
/// Never make a static one: the driver may unload first.
template <class T>
class Handle {
public:
    Handle() = default;
    /// Takes over the reference that a `clCreate` call returned.
    explicit Handle(T object) { *receive() = object; }

    /// Adds a reference to an object that something else owns.
    static Handle share(T object) {
        if (object != nullptr) {
            check(Counting<T>::retain(object), Counting<T>::retain_call);
        }
        return Handle(object);
    }

    T get() const { return reference_ ? reference_->object : nullptr; }
    explicit operator bool() const { return get() != nullptr; }

    /// For a call that returns its object through a pointer.
    T* receive() {
        reference_ = std::make_shared<Reference>();
        return &reference_->object;
    }

private:
    struct Reference {
        T object = nullptr;

        ~Reference() {
            if (object != nullptr && !in_forked_child()) {
                Counting<T>::release(object);
            }
        }
    };

    std::shared_ptr<Reference> reference_;
};

/// An event that ends after all that is now in the queue, which is flushed.
Handle<cl_event> mark_queue(cl_command_queue queue);

/// Calls a `clCreate` function, supplying and checking its last argument, the status.
template <class Function, class... Args>
auto create(std::string_view call, Function function, Args... args) {
    cl_int status = CL_SUCCESS;
    auto* object = function(args..., &status);
    check(status, call);
    return Handle<decltype(object)>(object);
}

/// Calls a `clGet...Info` function for one value. `args` are the objects and the key.
template <class T, class Function, class... Args>
T query(std::string_view call, Function function, Args... args) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's objects are pointers
    check(function(args..., sizeof(T), &value, nullptr), call);
    return value;
}

/// As `query`, for an answer that is an array.
template <class T, class Function, class... Args>
std::vector<T> query_list(std::string_view call, Function function, Args... args) {
    std::size_t bytes = 0;
    check(function(args..., 0, nullptr, &bytes), call);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's objects are pointers
    std::vector<T> values(bytes / sizeof(T));
    if (bytes > 0) {
        check(function(args..., bytes, values.data(), nullptr), call);
    }
    return values;
}

/// As `query`, for an answer that is a string.
template <class Function, class... Args>
std::string query_text(std::string_view call, Function function, Args... args) {
    std::vector<char> text = query_list<char>(call, function, args...);
    text.push_back('\0');
    return text.data();
}

}  // namespace pinion
