#include "tcl/core/object.hpp"

#include <algorithm>
#include <cstddef>
#include <exception>
#include <limits>

#include "base/error.hpp"
#include "base/room.hpp"
#include "base/system.hpp"
#include "base/system_files.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/core/summary.hpp"

namespace pinion::tcl {
namespace {

// With its text and its place in a list.
constexpr std::size_t bytes_per_value = 128;

// Tcl panics when asked for a value beyond its size.
Tcl_Size checked_length(std::size_t length, std::string_view what) {
    constexpr auto longest = static_cast<std::size_t>(std::numeric_limits<Tcl_Size>::max()) - 64;
    if (length > longest) {
        throw Error({"LIMIT", "SIZE"}, "{} of {} bytes is too long: a Tcl value may have {}", what,
                    length, longest);
    }
    return static_cast<Tcl_Size>(length);
}

bool has_type(const Tcl_Obj* object, std::string_view name) {
    return object->typePtr != nullptr && object->typePtr->name == name;
}

// Tcl panics when it finds no memory for a value, too. So each megabyte that values take is
// followed by a try for a few more. That must not keep an error from getting its message.
void check_room(std::size_t bytes) {
    constexpr std::size_t step = 1 << 20;
    thread_local std::size_t taken = 0;
    taken += bytes;
    if (taken < step || std::current_exception()) {
        return;
    }
    taken = 0;
    if (bytes > physical_memory() || !could_allocate(1, bytes + 4 * step)) {
        throw Error({"MEMORY"}, "out of memory on the host for a Tcl value");
    }
}

// Tcl is about to make a value for each word of the text.
void check_room_for_items(const Tcl_Obj* object) {
    if (object->bytes != nullptr) {
        const auto spaces = std::count_if(object->bytes, object->bytes + object->length,
                                          [](unsigned char c) { return c <= ' '; });
        check_room((spaces + 1) * bytes_per_value + object->length);
    }
}

bool is_abstract_list([[maybe_unused]] const Tcl_Obj* object) {
#if TCL_MAJOR_VERSION >= 9
    const Tcl_ObjType* type = object->typePtr;
    return type != nullptr && type->version > offsetof(Tcl_ObjType, indexProc) &&
           type->indexProc != nullptr;
#else
    return false;
#endif
}

/// An abstract list of any length costs nothing, until Tcl must make its items or its text.
void check_expansion(Tcl_Obj* object) {
    Tcl_Size length = 0;
    if (is_abstract_list(object) && Tcl_ListObjLength(nullptr, object, &length) == TCL_OK &&
        static_cast<std::size_t>(length) > most_values()) {
        throw Error({"LIMIT", "SIZE"}, "a list of {} items is too long to expand: the limit is {}",
                    length, most_values());
    }
}

bool is_virtual_path(Tcl_Obj* path) {
    const Tcl_Filesystem* system = Tcl_FSGetFileSystemForPath(path);
    return system != nullptr && std::string_view(system->typeName) != "native";
}

}  // namespace

bool is_cached_integer(const Tcl_Obj* object) {
    // These differ in Tcl 8.6 where a long has 32 bits.
    static const Tcl_ObjType* const narrow = make_integer(0).get()->typePtr;
    static const Tcl_ObjType* const wide = make_integer(INT64_MAX).get()->typePtr;
    return object->typePtr == narrow || object->typePtr == wide;
}

bool is_cached_list(const Tcl_Obj* object) {
    static const Tcl_ObjType* const list = Tcl_GetObjType("list");
    return object->typePtr == list || is_abstract_list(object);
}

bool holds_characters(const Tcl_Obj* object) {
    return object->bytes != nullptr ||
           (object->typePtr != nullptr &&
            std::string_view(object->typePtr->name).ends_with("string"));
}

bool is_text(Tcl_Obj* object) {
    constexpr std::size_t longest_name = 256;
    if (holds_characters(object)) {
        return true;
    }
    if (has_type(object, "bytearray")) {
        return bytes_of(object).size() <= longest_name;
    }
    // `lrange` and a proc's `args` give a single word as a list.
    Tcl_Size length = 0;
    return is_cached_list(object) && Tcl_ListObjLength(nullptr, object, &length) == TCL_OK &&
           length == 1 && holds_characters(items_of(object)[0]);
}

std::size_t most_values() {
    constexpr std::size_t longest_list = std::size_t{1} << 27;
    return std::min(physical_memory() / bytes_per_value, longest_list);
}

std::string_view text_of(Tcl_Obj* object) {
    if (object->bytes == nullptr) {
        check_expansion(object);
        refuse_large_array(object, {"VALUE", "TEXT"}, "text");
    }
    Tcl_Size length = 0;
    const char* text = Tcl_GetStringFromObj(object, &length);
    return {text, static_cast<std::size_t>(length)};
}

std::int64_t integer_of(Tcl_Obj* object) {
    if (sizeof(long) == sizeof(std::int64_t) && is_cached_integer(object)) {
        return object->internalRep.longValue;
    }
    check_expansion(object);
    refuse_large_array(object, {"VALUE", "INTEGER"}, "integer");
    Tcl_WideInt value = 0;
    if (Tcl_GetWideIntFromObj(nullptr, object, &value) == TCL_OK && !has_type(object, "bignum")) {
        return value;
    }
    // Tcl 8.6 wraps integers of up to 64 bits without a sign, but leaves them as bignums.
    if (has_type(object, "bignum")) {
        throw Error({"VALUE", "RANGE"}, "integer value too large to represent: {}",
                    quote(text_of(object)));
    }
    throw Error({"VALUE", "INTEGER"}, "expected integer but got {}", quote(text_of(object)));
}

double real_of(Tcl_Obj* object) {
    check_expansion(object);
    refuse_large_array(object, {"VALUE", "NUMBER"}, "floating-point number");
    double value = 0;
    if (Tcl_GetDoubleFromObj(nullptr, object, &value) == TCL_OK) {
        return value;
    }
    // Tcl parses NaN, and then refuses to hand it over.
    if (has_type(object, "double")) {
        return object->internalRep.doubleValue;
    }
    throw Error({"VALUE", "NUMBER"}, "expected floating-point number but got {}",
                quote(text_of(object)));
}

bool boolean_of(Tcl_Obj* object) {
    check_expansion(object);
    refuse_large_array(object, {"VALUE", "BOOLEAN"}, "boolean value");
    int value = 0;
    if (Tcl_GetBooleanFromObj(nullptr, object, &value) != TCL_OK) {
        throw Error({"VALUE", "BOOLEAN"}, "expected boolean value but got {}",
                    quote(text_of(object)));
    }
    return value != 0;
}

Words items_of(Tcl_Obj* object) {
    check_expansion(object);
    if (!is_cached_list(object) && !has_type(object, "dict")) {
        refuse_large_array(object, {"VALUE", "LIST"}, "a short list");
        check_room_for_items(object);
    }
    Tcl_Size count = 0;
    Tcl_Obj** items = nullptr;
    if (Tcl_ListObjGetElements(nullptr, object, &count, &items) != TCL_OK) {
        throw Error({"VALUE", "LIST"}, "expected a list but got {}", quote(text_of(object)));
    }
    return {items, static_cast<std::size_t>(count)};
}

std::span<const std::byte> bytes_of(Tcl_Obj* object) {
    if (find_array(object) != nullptr) {
        throw Error({"VALUE", "BYTES"}, "expected bytes but got an array: tobytes gives its bytes");
    }
    // Tcl 8.6 would drop each character's high bits, where Tcl 9 gives null. In UTF-8, the
    // characters up to 255 use no byte above 0xC3.
    const bool is_pure = object->bytes == nullptr && has_type(object, "bytearray");
    const std::string_view text = is_pure ? "" : text_of(object);
    refuse_summary(text);
    const bool fits =
        std::all_of(text.begin(), text.end(), [](unsigned char c) { return c <= 0xC3; });
    Tcl_Size length = 0;
    const unsigned char* bytes = fits ? Tcl_GetByteArrayFromObj(object, &length) : nullptr;
    if (bytes == nullptr) {
        throw Error({"VALUE", "BYTES"}, "expected bytes but got text with a character above 255");
    }
    return {reinterpret_cast<const std::byte*>(bytes), static_cast<std::size_t>(length)};
}

std::string native_path_of(Tcl_Obj* object) {
    // A copy, so that the caller's value does not turn into a path.
    const Obj path = make_text(text_of(object));
    const void* native = text_of(object).empty() ? nullptr : Tcl_FSGetNativePath(path.get());
    if (native == nullptr) {
        throw Error({"FILE", "PATH"}, "bad file name {}{}", quote(text_of(object)),
                    is_virtual_path(path.get()) ? ": it is in a virtual file system" : "");
    }
    return path_string(static_cast<const std::filesystem::path::value_type*>(native));
}

int evaluate_script(Tcl_Interp* interp, Tcl_Obj* script, int flags) {
    if (!is_cached_list(script) || find_large_array(script) == nullptr) {
        refuse_large_array(script, {"VALUE", "TEXT"}, "a script");
        return Tcl_EvalObjEx(interp, script, flags);
    }
    // The command may use the script as something other than a list.
    const Obj copy = Tcl_DuplicateObj(script);
    const Words words = items_of(copy.get());
    refuse_large_array(words[0], {"VALUE", "TEXT"}, "a command's name");
    return Tcl_EvalObjv(interp, static_cast<Tcl_Size>(words.size()), words.data(),
                        flags | TCL_EVAL_NOERR);
}

Obj make_text(std::string_view text) {
    const Tcl_Size length = checked_length(text.size(), "text");
    check_room(sizeof(Tcl_Obj) + text.size());
    return Tcl_NewStringObj(text.data(), length);
}

Obj make_integer(std::int64_t value) {
    return Tcl_NewWideIntObj(value);
}

Obj make_unsigned(std::uint64_t value) {
    if (std::in_range<std::int64_t>(value)) {
        return make_integer(static_cast<std::int64_t>(value));
    }
    return make_text(std::to_string(value));
}

Obj make_real(double value) {
    return Tcl_NewDoubleObj(value);
}

Obj make_list(std::span<const Obj> items) {
    ListBuilder builder;
    for (const Obj& item : items) {
        builder.add(item);
    }
    return builder.list();
}

Obj make_bytes(std::size_t size, std::byte*& bytes) {
    Tcl_Size length = checked_length(size, "a byte array");
    check_room(size);
    Obj object = Tcl_NewByteArrayObj(nullptr, length);
    bytes = reinterpret_cast<std::byte*>(Tcl_GetByteArrayFromObj(object.get(), &length));
    return object;
}

ListBuilder& ListBuilder::add(const Obj& item) {
    check_room(sizeof(Tcl_Obj));
    if (Tcl_ListObjAppendElement(nullptr, list_.get(), item.get()) != TCL_OK) {
        throw std::bad_alloc();
    }
    return *this;
}

ListBuilder& ListBuilder::put(std::string_view key, const Obj& value) {
    return add(make_text(key)).add(value);
}

}  // namespace pinion::tcl
