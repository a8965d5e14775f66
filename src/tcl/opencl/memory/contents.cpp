#include "tcl/opencl/memory/contents.hpp"

#include <algorithm>
#include <charconv>

#include "array/core/dispatch.hpp"
#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "tcl/core/array_text.hpp"
#include "tcl/core/real_vectcl.hpp"
#include "tcl/opencl/words.hpp"

// After the others, which choose the version of OpenCL.
#include <CL/cl_half.h>

namespace pinion::tcl::opencl {
namespace {

// Tcl ends the process when it cannot allocate a value, and a dict is large for what it holds.
constexpr std::size_t most_bytes_as_dicts = std::size_t{1} << 26;

// Numbers go from any type to any other by way of int64, uint64 or double, which keeps the number
// of loops to compile small. A chunk stays in the cache between the two steps.
constexpr std::size_t chunk_length = 1024;

ElementType lane_type(ElementType type) {
    type.lanes = 1;
    return type;
}

template <class Wide>
[[noreturn]] void refuse_value(Wide value, const ElementType& type) {
    throw Error({"VALUE", "RANGE"}, "{} does not fit in the type {}", value,
                lane_type(type).name());
}

template <class To, class Wide>
void narrow_to(std::span<const Wide> values, const ElementType& type, To* out) {
    for (const Wide value : values) {
        const auto narrowed = static_cast<To>(value);
        if constexpr (std::is_integral_v<To>) {
            if (!std::in_range<To>(value) &&
                !(type.is_loose_int && std::in_range<std::uint32_t>(value))) {
                refuse_value(value, type);
            }
        } else if (std::isinf(narrowed) && !std::isinf(static_cast<double>(value))) {
            refuse_value(value, type);
        }
        *out++ = narrowed;
    }
}

/// Stores numbers as the scalars of `type`. Reals never come here for an integer type.
template <class Wide>
void store_scalars(std::span<const Wide> values, const ElementType& type, std::byte* bytes) {
    if (type.is_half) {
        auto* out = reinterpret_cast<cl_half*>(bytes);
        for (const Wide value : values) {
            *out = cl_half_from_double(static_cast<double>(value), CL_HALF_RTE);
            if (std::isinf(cl_half_to_float(*out++)) && !std::isinf(static_cast<double>(value))) {
                refuse_value(value, type);
            }
        }
        return;
    }
    dispatch(type.scalar, [&]<class To>() {
        if constexpr (std::is_floating_point_v<To> ||
                      (IntegerElement<To> && std::is_integral_v<Wide>)) {
            narrow_to(values, type, reinterpret_cast<To*>(bytes));
        }
    });
}

template <class From>
void convert_scalars(const From* from, std::size_t count, const ElementType& type, std::byte* out) {
    using Integer = std::conditional_t<std::is_signed_v<From>, std::int64_t, std::uint64_t>;
    using Wide = std::conditional_t<std::is_floating_point_v<From>, double, Integer>;
    std::array<Wide, chunk_length> chunk;
    for (std::size_t done = 0; done < count; done += chunk_length) {
        const std::size_t length = std::min(chunk_length, count - done);
        std::copy_n(from + done, length, chunk.begin());
        store_scalars<Wide>({chunk.data(), length}, type, out + done * size_of(type.scalar));
    }
}

/// The upper half of ulong is beyond the integers that Tcl hands over, so it is read from text.
bool pack_large_unsigned(Tcl_Obj* value, std::byte* bytes) {
    std::string_view text = text_of(value);
    const int base = text.starts_with("0x") ? 16 : 10;
    text.remove_prefix(base == 16 ? 2 : 0);
    std::uint64_t number = 0;
    const auto [stop, status] = std::from_chars(text.begin(), text.end(), number, base);
    std::memcpy(bytes, &number, sizeof(number));
    return status == std::errc() && stop == text.end() && !std::in_range<std::int64_t>(number);
}

void pack_scalar(Tcl_Obj* value, const ElementType& type, std::byte* bytes) {
    if (!type.is_integer()) {
        const double real = real_of(value);
        store_scalars<double>({&real, 1}, type, bytes);
    } else if (type.scalar != DType::uint64 || !pack_large_unsigned(value, bytes)) {
        const std::int64_t integer = integer_of(value);
        store_scalars<std::int64_t>({&integer, 1}, type, bytes);
    }
}

void pack_list(Tcl_Obj* list, std::size_t count, const ElementType& item_type, std::byte* bytes) {
    const Array* array = find_array(list);
    const bool fits = array != nullptr && array->extent(0) == static_cast<std::int64_t>(count);
    const Obj listed = fits ? make_nested_lists(*array) : Obj(list);
    const Words items = items_of(listed.get());
    if (items.size() != count) {
        throw Error({"VALUE", "SHAPE"}, "expected {} values of type {} but got {}", count,
                    item_type.name(), items.size());
    }
    for (Tcl_Obj* item : items) {
        pack(item, item_type, bytes);
        bytes += item_type.size();
    }
}

void pack_struct(Tcl_Obj* dict, const Structure& structure, std::byte* bytes) {
    refuse_large_keys(dict, {"VALUE", "TYPE"});
    Tcl_Size count = 0;
    if (Tcl_DictObjSize(nullptr, dict, &count) != TCL_OK ||
        static_cast<std::size_t>(count) > structure.fields.size()) {
        throw Error({"VALUE", "TYPE"}, "expected a dict of the {} fields of {} but got {}",
                    structure.fields.size(), structure.name, quote(text_of(dict)));
    }
    for (const Field& field : structure.fields) {
        Tcl_Obj* value = nullptr;
        Tcl_DictObjGet(nullptr, dict, make_text(field.name).get(), &value);
        if (value == nullptr) {
            throw Error({"VALUE", "TYPE"}, "the field {} of {} is missing from {}", field.name,
                        structure.name, quote(text_of(dict)));
        }
        try {
            if (field.count > 0) {
                pack_list(value, field.count, field.type, bytes + field.offset);
            } else {
                pack(value, field.type, bytes + field.offset);
            }
        } catch (const Error& error) {
            throw error.within("field " + field.name);
        }
    }
}

Obj unpack(const std::byte* bytes, const ElementType& type);

Obj unpack_list(const std::byte* bytes, std::size_t count, const ElementType& item_type) {
    ListBuilder list;
    for (std::size_t i = 0; i < count; ++i) {
        list.add(unpack(bytes + i * item_type.size(), item_type));
    }
    return list.list();
}

Obj unpack(const std::byte* bytes, const ElementType& type) {
    if (type.structure) {
        ListBuilder dict;
        for (const Field& field : type.structure->fields) {
            const std::byte* start = bytes + field.offset;
            dict.put(field.name, field.count > 0 ? unpack_list(start, field.count, field.type)
                                                 : unpack(start, field.type));
        }
        return dict.list();
    }
    if (type.lanes > 1) {
        return unpack_list(bytes, type.lanes, lane_type(type));
    }
    const Scalar scalar(type.scalar, bytes);
    if (type.is_half) {
        return make_real(cl_half_to_float(scalar.as<cl_half>()));
    }
    if (!type.is_integer()) {
        return make_real(scalar.as<double>());
    }
    return is_signed(type.scalar) ? make_integer(scalar.as<std::int64_t>())
                                  : make_unsigned(scalar.as<std::uint64_t>());
}

Array vector_of_length(DType type, std::size_t count) {
    return {type, {static_cast<std::int64_t>(count)}};
}

/// Copies 3-vectors between rows of three and four scalars. The fourth of a row becomes zero.
void respace_triples(const Array& from, std::size_t from_slots, const Array& to,
                     std::size_t to_slots) {
    const std::size_t size = size_of(from.type());
    const std::byte* source = from.host_bytes();
    std::byte* target = to.writable_host_bytes();
    std::fill_n(target, to.bytes(), std::byte{0});
    for (std::size_t i = 0; i < static_cast<std::size_t>(from.size()) / from_slots; ++i) {
        std::memcpy(target + i * to_slots * size, source + i * from_slots * size, 3 * size);
    }
}

std::size_t scalar_count(const Array& array) {
    return static_cast<std::size_t>(array.size()) * (is_complex(array.type()) ? 2 : 1);
}

Array encode_bytes(Tcl_Obj* value, const ElementType& type) {
    if (find_array(value) != nullptr) {
        throw Error({"VALUE", "BYTES"}, "expected bytes but got an array: use -as array");
    }
    const std::span<const std::byte> bytes = bytes_of(value);
    if (bytes.size() % type.size() != 0) {
        throw Error({"VALUE", "SHAPE"}, "{} bytes are not a whole number of elements of {} bytes",
                    bytes.size(), type.size());
    }
    Array encoded = vector_of_length(DType::uint8, bytes.size());
    std::copy(bytes.begin(), bytes.end(), encoded.writable_host_bytes());
    return encoded;
}

Array encode_structs(Tcl_Obj* list, const ElementType& type) {
    const std::size_t count = items_of(list).size();
    Array encoded = vector_of_length(DType::uint8, total_bytes(count, type.size()));
    std::fill_n(encoded.writable_host_bytes(), encoded.bytes(), std::byte{0});
    pack_list(list, count, type, encoded.writable_host_bytes());
    return encoded;
}

std::byte* pack_leaves(Tcl_Obj* list, std::size_t depth, std::byte* bytes) {
    if (depth == 0) {
        pack_scalar(list, {DType::uint64}, bytes);
        return bytes + sizeof(std::uint64_t);
    }
    for (Tcl_Obj* item : items_of(list)) {
        bytes = pack_leaves(item, depth - 1, bytes);
    }
    return bytes;
}

/// The numbers of a value. A list with integers beyond int64 is an array of reals to the rest of
/// Pinion, so for ulong it is read again, exactly.
Array numbers_of(Tcl_Obj* value, const ElementType& type) {
    Array array = array_of(value);
    if (type.scalar != DType::uint64 || array.type() != DType::float64 || array.size() == 0 ||
        find_large_array(value) != nullptr) {
        return array;
    }
    Array exact(DType::uint64, array.shape());
    pack_leaves(value, array.rank(), exact.writable_host_bytes());
    return exact;
}

Array encode_numbers(const Array& array, const ElementType& type) {
    if (has_bytes_of(array, type)) {
        if (array.is_dense()) {
            return array;
        }
        return array.storage().is_on_host() ? dense_on_host(array) : copy(array);
    }
    const std::size_t count = scalar_count(array);
    if (count > 0 && ((type.is_integer() && !is_exact(array.type())) ||
                      (is_complex(array.type()) && type.lanes != 2))) {
        throw Error({"VALUE", "TYPE"}, "wrong type: {} values do not convert to {}",
                    name_of(array.type()), type.name());
    }
    if (count % type.lanes != 0) {
        throw Error({"VALUE", "SHAPE"}, "{} numbers are not a whole number of {} elements", count,
                    type.name());
    }
    const Array source = dense_on_host(array);
    Array converted = vector_of_length(type.scalar, count);
    dispatch(part_type(source.type()), [&]<class From>() {
        if constexpr (!ComplexElement<From>) {
            convert_scalars(source.host_data<From>(), count, type, converted.writable_host_bytes());
        }
    });
    if (type.lanes != 3) {
        return converted;
    }
    Array padded = vector_of_length(type.scalar, count / 3 * 4);
    respace_triples(converted, 3, padded, 4);
    return padded;
}

template <class From, class To, class Convert>
Array map_elements(const Array& array, Convert convert) {
    const Array result(dtype_of<To>(), array.shape());
    const From* from = array.host_data<From>();
    std::transform(from, from + array.size(), result.writable_host_data<To>(), convert);
    return result.with_channels_of(array);
}

Array decode_numbers(Array array, const ElementType& type) {
    if (type.lanes == 3) {
        Shape shape = array.shape();
        shape.back() = 3;
        const Array triples(array.type(), shape);
        respace_triples(array, 4, triples, 3);
        array = triples;
    }
    if (type.is_half) {
        return map_elements<cl_half, float>(array, cl_half_to_float);
    }
    if (type.is_loose_int) {
        return map_elements<std::int32_t, std::int64_t>(array, [](std::int32_t n) { return n; });
    }
    return array;
}

Array decode_resident(const Array& array, const ElementType& type) {
    if (type.lanes == 3) {
        return narrow(array, array.rank() - 1, 0, 3);
    }
    return type.is_loose_int ? cast(array, DType::int64) : array;
}

}  // namespace

Form form_of(Tcl_Obj* word, Form usual, bool may_be_resident) {
    static constexpr Named forms[] = {
        {"array", static_cast<cl_ulong>(Form::array)},
        {"bytes", static_cast<cl_ulong>(Form::bytes)},
        {"resident", static_cast<cl_ulong>(Form::resident)},
    };
    const Names allowed = Names(forms).first(may_be_resident ? 3 : 2);
    return word != nullptr ? static_cast<Form>(choose(text_of(word), allowed, "bad form")) : usual;
}

void pack(Tcl_Obj* value, const ElementType& type, std::byte* bytes) {
    if (type.structure) {
        pack_struct(value, *type.structure, bytes);
    } else if (type.lanes == 1) {
        pack_scalar(value, type, bytes);
    } else if (const Words items = items_of(value); items.size() == 1) {
        // As in OpenCL C, one number fills a vector.
        for (std::size_t lane = 0; lane < type.lanes; ++lane) {
            pack_scalar(items[0], type, bytes + lane * size_of(type.scalar));
        }
    } else {
        pack_list(value, type.lanes, lane_type(type), bytes);
    }
}

std::vector<std::byte> packed(Tcl_Obj* value, const ElementType& type) {
    std::vector<std::byte> bytes(type.size());
    pack(value, type, bytes.data());
    return bytes;
}

bool has_bytes_of(const Array& array, const ElementType& type) {
    return !type.structure && !type.is_half && type.lanes != 3 &&
           ElementType::of(array.type()).scalar == type.scalar &&
           (!is_complex(array.type()) || type.lanes == 2) && scalar_count(array) % type.lanes == 0;
}

Array encode(Tcl_Obj* value, const ElementType& type, Form form, std::string_view call) {
    try {
        if (form == Form::bytes) {
            return encode_bytes(value, type);
        }
        return type.structure ? encode_structs(value, type)
                              : encode_numbers(numbers_of(value, type), type);
    } catch (const Error& error) {
        throw error.within(call);
    }
}

void require_length(const Array& encoded, const ElementType& type, Form form, std::size_t wanted,
                    std::string_view call) {
    if (encoded.bytes() == wanted * type.size()) {
        return;
    }
    if (form == Form::bytes) {
        throw Error({"VALUE", "SHAPE"},
                    "{} failed: expected {} bytes but got {}; numbers need -as array", call,
                    wanted * type.size(), encoded.bytes());
    }
    throw Error({"VALUE", "SHAPE"}, "{} failed: expected {} elements of type {} but got {}", call,
                wanted, type.name(), encoded.bytes() / type.size());
}

Array receptacle(const ElementType& type, Shape shape, Form form) {
    const std::size_t bytes = static_cast<std::size_t>(shape.product()) * type.size();
    if (form == Form::resident && (type.structure || type.is_half)) {
        throw Error({"VALUE", "TYPE"}, "no array has elements of type {}", type.name());
    }
    if (type.structure && form == Form::array && bytes > most_bytes_as_dicts) {
        throw Error({"LIMIT", "SIZE"},
                    "{} bytes of structs are too many for dicts, which may hold {}: read a range, "
                    "or use -as bytes",
                    bytes, most_bytes_as_dicts);
    }
    if (type.size() > size_of(type.scalar)) {
        shape.push_back(static_cast<std::int64_t>(type.size() / size_of(type.scalar)));
    }
    return {type.scalar, shape};
}

Obj decode(const Array& received, const ElementType& type, Form form) {
    if (form == Form::bytes) {
        return byte_array_of({received.host_data<char>(), received.bytes()});
    }
    if (type.structure) {
        return unpack_list(received.host_bytes(), received.bytes() / type.size(), type);
    }
    if (form == Form::resident) {
        return make_array(decode_resident(received, type));
    }
    // Scripts for 0.7 hand the result to VecTcl, which would take any other value through text.
    const Array numbers = decode_numbers(received, type);
    const Obj theirs = copy_to_vectcl(numbers);
    return theirs ? theirs : make_array(numbers);
}

}  // namespace pinion::tcl::opencl
