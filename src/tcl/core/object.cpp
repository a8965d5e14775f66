#include "tcl/core/object.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "base/system_files.hpp"

namespace pinion::tcl {
namespace {

// Tcl panics when asked for a value beyond its size, and a value's text can be twice its bytes.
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

}  // namespace

std::string_view text_of(Tcl_Obj* object) {
    Tcl_Size length = 0;
    const char* text = Tcl_GetStringFromObj(object, &length);
    return {text, static_cast<std::size_t>(length)};
}

std::int64_t integer_of(Tcl_Obj* object) {
    static const Tcl_ObjType* const plain_integer = make_integer(0).get()->typePtr;
    if (sizeof(long) == sizeof(std::int64_t) && object->typePtr == plain_integer) {
        return object->internalRep.longValue;
    }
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
    int value = 0;
    if (Tcl_GetBooleanFromObj(nullptr, object, &value) != TCL_OK) {
        throw Error({"VALUE", "BOOLEAN"}, "expected boolean value but got {}",
                    quote(text_of(object)));
    }
    return value != 0;
}

Words items_of(Tcl_Obj* object) {
    Tcl_Size count = 0;
    Tcl_Obj** items = nullptr;
    if (Tcl_ListObjGetElements(nullptr, object, &count, &items) != TCL_OK) {
        throw Error({"VALUE", "LIST"}, "expected a list but got {}", quote(text_of(object)));
    }
    return {items, static_cast<std::size_t>(count)};
}

std::span<const std::byte> bytes_of(Tcl_Obj* object) {
    if (object->bytes != nullptr || !has_type(object, "bytearray")) {
        // In UTF-8, the characters up to 255 use no byte above 0xC3.
        const std::string_view text = text_of(object);
        if (std::any_of(text.begin(), text.end(), [](unsigned char c) { return c > 0xC3; })) {
            throw Error({"VALUE", "BYTES"},
                        "expected bytes but got text with a character above 255");
        }
    }
    Tcl_Size length = 0;
    const unsigned char* bytes = Tcl_GetByteArrayFromObj(object, &length);
    return {reinterpret_cast<const std::byte*>(bytes), static_cast<std::size_t>(length)};
}

std::string native_path_of(Tcl_Obj* object) {
    // A copy, so that the caller's value does not turn into a path.
    const Obj path = make_text(text_of(object));
    const void* native = text_of(object).empty() ? nullptr : Tcl_FSGetNativePath(path.get());
    if (native == nullptr) {
        throw Error({"FILE", "PATH"}, "bad file name {}", quote(text_of(object)));
    }
    return path_string(static_cast<const std::filesystem::path::value_type*>(native));
}

Obj make_text(std::string_view text) {
    return Tcl_NewStringObj(text.data(), checked_length(text.size(), "text"));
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
    Obj object = Tcl_NewByteArrayObj(nullptr, checked_length(size, "a byte array"));
    Tcl_Size length = 0;
    bytes = reinterpret_cast<std::byte*>(Tcl_GetByteArrayFromObj(object.get(), &length));
    return object;
}

ListBuilder& ListBuilder::add(const Obj& item) {
    if (Tcl_ListObjAppendElement(nullptr, list_.get(), item.get()) != TCL_OK) {
        throw Error({"LIMIT", "SIZE"}, "a list is too long for Tcl");
    }
    return *this;
}

ListBuilder& ListBuilder::put(std::string_view key, const Obj& value) {
    return add(make_text(key)).add(value);
}

}  // namespace pinion::tcl
