#pragma once

// Ownership of Tcl values, and conversions between them and plain C++ values.

#include <tcl.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#if TCL_MAJOR_VERSION < 9 && !defined(TCL_SIZE_MAX)
using Tcl_Size = int;
#endif

namespace pinion::tcl {

/// The words of a command, or the items of a list.
using Words = std::span<Tcl_Obj* const>;

/// One reference to a Tcl value.
class Obj {
public:
    Obj() = default;
    Obj(Tcl_Obj* object) : object_(object) {
        if (object_ != nullptr) {
            Tcl_IncrRefCount(object_);
        }
    }
    Obj(const Obj& other) : Obj(other.object_) {}
    Obj(Obj&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Obj& operator=(Obj other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Obj() {
        if (object_ != nullptr) {
            Tcl_DecrRefCount(object_);
        }
    }

    Tcl_Obj* get() const { return object_; }
    explicit operator bool() const { return object_ != nullptr; }

private:
    Tcl_Obj* object_ = nullptr;
};

/// The text is in Tcl's own encoding, and lasts until the value changes. This and the conversions
/// below refuse a value for which Tcl would have to make a large array's text.
std::string_view text_of(Tcl_Obj* object);

/// These fail with Tcl's own message, and a code under `PINION VALUE`. An integer must fit in
/// 64 bits with a sign, and a real may be NaN.
std::int64_t integer_of(Tcl_Obj* object);
double real_of(Tcl_Obj* object);
bool boolean_of(Tcl_Obj* object);

/// Whether the value's internal form is an integer of 64 bits or fewer.
bool is_cached_integer(const Tcl_Obj* object);

/// Whether the value's internal form is a list, or one of Tcl 9's abstract lists, as from `lseq`.
bool is_cached_list(const Tcl_Obj* object);

/// Whether the value has its text. What `format` or `string map` gives may have it only in the
/// internal form.
bool holds_characters(const Tcl_Obj* object);

/// Whether a value could be a name or an option: its text is at hand, unlike that of a long list or
/// an array that was never printed.
bool is_text(Tcl_Obj* object);

/// The most values that one call may have Tcl make: it ends the process when memory runs out.
std::size_t most_values();

/// The items last until the value is changed or is used as something other than a list.
Words items_of(Tcl_Obj* object);

/// Refuses arrays, and characters above 255. The bytes last as `items_of`'s items do.
std::span<const std::byte> bytes_of(Tcl_Obj* object);

/// A Tcl file name as the operating system takes it.
std::string native_path_of(Tcl_Obj* object);

/// As Tcl_EvalObjEx, but an error in a list that holds a large array leaves that out of
/// `errorInfo`.
int evaluate_script(Tcl_Interp* interp, Tcl_Obj* script, int flags = 0);

Obj make_text(std::string_view text);
Obj make_integer(std::int64_t value);
Obj make_unsigned(std::uint64_t value);
Obj make_real(double value);
Obj make_list(std::span<const Obj> items);

/// A byte array of `size` bytes to be filled through `bytes`. Too large a size is an error.
Obj make_bytes(std::size_t size, std::byte*& bytes);

/// Builds a list, or with `put`, a dict.
class ListBuilder {
public:
    ListBuilder& add(const Obj& item);
    ListBuilder& put(std::string_view key, const Obj& value);
    const Obj& list() const { return list_; }

private:
    Obj list_ = Tcl_NewListObj(0, nullptr);
};

}  // namespace pinion::tcl
