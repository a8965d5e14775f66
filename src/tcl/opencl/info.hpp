#pragma once

// The `info` methods. Each kind of object has a table of keys.

#include <functional>

#include "tcl/opencl/handle.hpp"
#include "tcl/opencl/words.hpp"

namespace pinion::tcl::opencl {

/// How a driver's answer becomes a Tcl value.
enum class As : std::uint8_t {
    /// An unsigned integer of any width, which covers booleans.
    number,
    sizes,
    text,
    bytes,
    /// Text with semicolons between its items.
    items,
    /// One of the key's names.
    word,
    words,
    /// Those of the key's names whose bits are set.
    flags,
    version,
    /// Pairs of a name and a version.
    versions,
};

struct InfoKey {
    std::string_view name;
    cl_uint code = 0;
    As as = As::number;
    Names names = {};
    /// For what the object knows better than its driver, such as the handles of other objects.
    Obj (*compute)(Tcl_Interp* interp, Object& object) = nullptr;
    bool is_in_summary = true;

    /// The key answers when asked by name, but stays out of the dict of all keys.
    constexpr InfoKey on_request() const { return {name, code, as, names, compute, false}; }
};

template <class T>
Obj info_value(Tcl_Interp* /*interp*/, const T& value) {
    return result_of(value);
}

template <class T>
Obj info_value(Tcl_Interp* interp, const Ref<T>& object) {
    return object ? object->handle(interp) : make_text("");
}

template <class T>
Obj info_value(Tcl_Interp* interp, const std::vector<T>& values) {
    ListBuilder list;
    for (const T& value : values) {
        list.add(info_value(interp, value));
    }
    return list.list();
}

/// A key whose value is a member of T, or a function of one.
template <class T, auto get>
constexpr InfoKey known(std::string_view name) {
    return {.name = name, .compute = [](Tcl_Interp* interp, Object& object) {
                return info_value(interp, std::invoke(get, static_cast<T&>(object)));
            }};
}

/// A `clGet...Info` function with its objects bound.
struct InfoSource {
    /// For a table whose keys are all known without the driver.
    InfoSource() = default;

    template <class Function, class... Objects>
    InfoSource(std::string_view call_name, Function function, Objects... objects)
        : call(call_name),
          fetch([=](cl_uint code, std::size_t size, void* value, std::size_t* needed) {
              return function(objects..., code, size, value, needed);
          }) {}

    std::string_view call;
    std::function<cl_int(cl_uint, std::size_t, void*, std::size_t*)> fetch;
};

/// Answers a query as a driver does, for an InfoSource that knows a value itself.
cl_int reply(std::string_view answer, std::size_t size, void* value, std::size_t* needed);
cl_int reply(cl_ulong answer, std::size_t size, void* value, std::size_t* needed);

/// The items of a text that has semicolons between them.
std::vector<std::string> split_items(std::string_view text);

using OptionalKey = std::optional<std::string_view>;

/// The value of `key`; or without one, a dict of all that the driver can answer.
Obj answer_info(Tcl_Interp* interp, Object& object, std::span<const InfoKey> keys,
                const InfoSource& source, OptionalKey key,
                std::string_view complaint = "Invalid parameter");

}  // namespace pinion::tcl::opencl
