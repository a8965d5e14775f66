#include "tcl/core/list_reader.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <vector>

#include "array/host/map.hpp"
#include "array/shape/join.hpp"
#include "base/error.hpp"
#include "base/from_text.hpp"
#include "scale/tracker.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/core/conversions.hpp"
#include "tcl/core/real_vectcl.hpp"
#include "tcl/core/registry.hpp"
#include "tcl/core/summary.hpp"

namespace pinion::tcl {
namespace {

bool is_array(Tcl_Obj* object) {
    return find_array(object) != nullptr || is_vectcl_array(object);
}

// What Tcl allows round a number, and between the items of a list.
constexpr std::string_view blanks = " \t\n\v\f\r";

std::string_view without_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// Reads a real number with an optional sign from the front of `text`.
std::optional<double> take_real(std::string_view& text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double value = 0;
    const auto [end, status] = from_text(text, value);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return status == std::errc() ? std::optional(value) : std::nullopt;
}

std::optional<Scalar> parse_complex(std::string_view text) {
    if (!text.ends_with('i') && !text.ends_with('I')) {
        return std::nullopt;
    }
    text.remove_suffix(1);
    const std::optional<double> first = take_real(text);
    if (first && text.empty()) {
        return Scalar::complex(0, *first);
    }
    if (!first || (text.front() != '+' && text.front() != '-')) {
        return std::nullopt;
    }
    const std::optional<double> second = take_real(text);
    return second && text.empty() ? std::optional(Scalar::complex(*first, *second)) : std::nullopt;
}

// Whether a list's text has, or would have, braces, quotes or backslashes for its only item.
bool quotes_item(Tcl_Obj* list, Tcl_Obj* item) {
    if (list->bytes != nullptr) {
        return text_of(list).find_first_of("{\"\\") != std::string_view::npos;
    }
    return is_text(item) && text_of(item).find_first_of(blanks) != std::string_view::npos;
}

// A table's text is in quotes where it looks like numbers. Tcl 8.6 would take "010" there for 8.
void refuse_quoted_codes(Tcl_Obj* list) {
    const std::string_view text = holds_characters(list) ? text_of(list) : "";
    for (std::size_t at = text.starts_with('"') ? text.find("\"0") : text.size(); at < text.size();
         at = text.find("\"0", at + 1)) {
        if (text.find_first_not_of("0123456789", at + 1) > at + 2) {
            throw Error({"VALUE", "NUMBER"}, "expected numbers but got the text {}",
                        text.substr(at, text.find('"', at + 1) - at + 1));
        }
    }
}

// The items of what is not a number, and so must be a list.
Words sublist(Tcl_Obj* object) {
    if (const SparseMatrix* matrix = find_sparse(object)) {
        throw dense_needed(*matrix);
    }
    if (!is_cached_list(object) && holds_characters(object)) {
        refuse_summary(text_of(object));
    }
    refuse_quoted_codes(object);
    const Words items = items_of(object);
    if (items.size() == 1 && object->bytes != nullptr && text_of(items[0]) == text_of(object)) {
        throw Error({"VALUE", "NUMBER"}, "expected a number but got {}", quote(text_of(object)));
    }
    return items;
}

bool is_past_int64(const Scalar& number) {
    return number.type() == DType::uint64 ||
           (number.type() == DType::float64 && number.as<double>() >= 0x1p63);
}

bool is_exact_as_real(std::uint64_t whole) {
    return std::countl_zero(whole) + std::countr_zero(whole) >= 64 - 53;
}

// The integer that a number is, if uint64 holds it. Tcl hands over none past int64 but as text.
std::optional<std::uint64_t> unsigned_of(Tcl_Obj* number) {
    if (Scalar cached(0); read_cached_number(number, cached)) {
        return cached.type() == DType::int64 && cached.fits(DType::uint64)
                   ? std::optional(cached.as<std::uint64_t>())
                   : std::nullopt;
    }
    const std::string_view text = without_blanks(text_of(number));
    std::uint64_t whole = 0;
    const auto [end, status] = std::from_chars(text.begin(), text.end(), whole);
    // A leading zero may mean octal.
    const bool is_decimal =
        status == std::errc() && end == text.end() && (text.size() == 1 || !text.starts_with('0'));
    return is_decimal ? std::optional(whole) : std::nullopt;
}

[[noreturn]] void ragged() {
    throw Error({"VALUE", "SHAPE"},
                "the list is ragged: the items at each level must all have one length");
}

// Fills an array from lists that hold only numbers, widening it when it meets a higher type.
class Filler {
public:
    explicit Filler(const Shape& shape)
        : array_(DType::int64, shape), bytes_(array_.writable_host_bytes()) {}

    // Gives false if some item is an array.
    bool fill(Tcl_Obj* object, std::size_t axis) {
        const Words items = sublist(object);
        if (static_cast<std::int64_t>(items.size()) != array_.extent(axis)) {
            ragged();
        }
        const bool holds_numbers = axis + 1 == array_.rank();
        for (Tcl_Obj* item : items) {
            if (is_array(item)) {
                return false;
            }
            Scalar number(0);
            const bool is_element = read_number(item, number);
            if (is_element && holds_numbers) {
                has_wide_integer_ = has_wide_integer_ || is_past_int64(number);
                put(number.type() == DType::uint64 ? number.cast(DType::float64) : number);
            } else if (is_element) {
                ragged();
            } else if (holds_numbers) {
                // A word has an error of its own.
                sublist(item);
                ragged();
            } else if (!fill(item, axis + 1)) {
                return false;
            }
        }
        return true;
    }

    const Array& array() const { return array_; }
    /// Whether some number may be an integer that only uint64 holds.
    bool has_wide_integer() const { return has_wide_integer_; }

private:
    void put(const Scalar& number) {
        if (kind_of(number.type()) > kind_of(array_.type())) {
            const Array wider(number.type(), array_.shape());
            const void* const filled = std::exchange(bytes_, wider.writable_host_bytes());
            cast_loop(array_.type(), wider.type())(bytes_, &filled, count_);
            array_ = wider;
        }
        const DType type = array_.type();
        const Scalar element = number.type() == type ? number : number.cast(type);
        std::memcpy(bytes_ + count_++ * size_of(type), element.data(), size_of(type));
    }

    Array array_;
    std::byte* bytes_;
    std::size_t count_ = 0;
    bool has_wide_integer_ = false;
};

bool collect_unsigned(Tcl_Obj* object, std::size_t depth, std::uint64_t*& next) {
    if (depth == 0) {
        const std::optional<std::uint64_t> whole = unsigned_of(object);
        *next++ = whole.value_or(0);
        return whole.has_value();
    }
    const Words items = items_of(object);
    return std::all_of(items.begin(), items.end(),
                       [&](Tcl_Obj* item) { return collect_unsigned(item, depth - 1, next); });
}

// The list as uint64, if that holds its numbers and `reals` has rounded some.
Array exact_if_rounded(Tcl_Obj* list, const Array& reals) {
    const Array exact(DType::uint64, reals.shape());
    auto* const first = exact.writable_host_data<std::uint64_t>();
    std::uint64_t* end = first;
    const bool is_better =
        collect_unsigned(list, reals.rank(), end) && !std::all_of(first, end, is_exact_as_real);
    return is_better ? exact : reals;
}

// The shape that the first items imply; nothing if one of them is an array.
std::optional<Shape> shape_of_lists(Tcl_Obj* object) {
    Shape shape;
    do {
        const Words items = sublist(object);
        shape.push_back(static_cast<std::int64_t>(items.size()));
        if (items.empty() && shape.size() > 1) {
            throw Error({"VALUE", "SHAPE"}, "an inner list of an array must not be empty");
        }
        if (items.empty()) {
            break;
        }
        object = items[0];
        if (is_array(object)) {
            return std::nullopt;
        }
    } while (!is_number(object));
    return shape;
}

Array stack_items(Tcl_Obj* object) {
    std::vector<Array> arrays;
    const Words items = sublist(object);
    for (const Obj& item : std::vector<Obj>(items.begin(), items.end())) {
        arrays.push_back(read_item(item.get()));
    }
    Array stacked = stack(arrays);
    stacked.storage().set_may_be_mask(true);
    return stacked;
}

}  // namespace

bool read_cached_number(Tcl_Obj* object, Scalar& number) {
    static const Tcl_ObjType* const real_type = make_real(0).get()->typePtr;
    if (object->typePtr == real_type) {
        number = Scalar(object->internalRep.doubleValue);
        return true;
    }
    Tcl_WideInt integer = 0;
    if (!is_cached_integer(object) || Tcl_GetWideIntFromObj(nullptr, object, &integer) != TCL_OK) {
        return false;
    }
    number = Scalar(std::int64_t{integer});
    return true;
}

bool read_number(Tcl_Obj* object, Scalar& number) {
    // A list of one number is that number, unless its text quotes it.
    while (is_cached_list(object)) {
        const Words items = items_of(object);
        if (items.size() != 1 || quotes_item(object, items[0]) || is_array(items[0])) {
            return false;
        }
        object = items[0];
    }
    if (read_cached_number(object, number)) {
        return true;
    }
    const auto take = [&](const std::optional<Scalar>& found) {
        number = found.value_or(number);
        return found.has_value();
    };
    if (is_vectcl_array(object)) {
        return take(vectcl_number(object));
    }
    if (find_large_array(object) != nullptr) {
        return false;
    }
    // This gives the value its numeric form, even for a NaN, which it then refuses.
    double real = 0;
    const bool is_real = Tcl_GetDoubleFromObj(nullptr, object, &real) == TCL_OK;
    if (read_cached_number(object, number)) {
        return true;
    }
    if (!is_real) {
        return take(parse_complex(without_blanks(text_of(object))));
    }
    const std::optional<std::uint64_t> whole = unsigned_of(object);
    return take(whole && !is_exact_as_real(*whole) ? Scalar(*whole) : Scalar(real));
}

Array read_item(Tcl_Obj* item) {
    const HeldArray* held = find_held(item);
    if (held != nullptr) {
        ++conversions().read;
    }
    const Array array = held != nullptr ? held->array : read_nested_lists(item);
    scale::check_untracked("a Tcl list or command", array);
    // A list of truth values is a list of integers, as its text says.
    const bool is_truth = array.is_scalar() && array.type() == DType::boolean;
    return is_truth ? Array(array.item().widened()) : array;
}

Array read_nested_lists(Tcl_Obj* object) {
    if (is_vectcl_array(object)) {
        return copy_from_vectcl(object);
    }
    if (Scalar number(0); read_number(object, number)) {
        ++conversions().read;
        return Array(number);
    }
    if (const std::optional<Shape> shape = shape_of_lists(object)) {
        Filler filler(*shape);
        if (filler.fill(object, 0)) {
            Array array = filler.has_wide_integer() ? exact_if_rounded(object, filler.array())
                                                    : filler.array();
            array.storage().set_may_be_mask(true);
            conversions().read += array.size();
            return array;
        }
    }
    check_stack();
    return stack_items(object);
}

}  // namespace pinion::tcl
