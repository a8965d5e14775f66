#include "io/hdf5/types.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "array/core/placement.hpp"
#include "base/scope_exit.hpp"
#include "io/samples.hpp"

namespace pinion::h5 {
namespace {

H5T_class_t class_of(hid_t type) {
    return checked(PINION_H5(H5Tget_class)(type));
}

Id copy_of(hid_t type) {
    return Id(PINION_H5(H5Tcopy)(type));
}

/// Of a compound type or an enumeration.
Texts member_names(hid_t type) {
    Texts names(checked(PINION_H5(H5Tget_nmembers)(type)));
    for (unsigned i = 0; i < names.size(); ++i) {
        char* const name = PINION_H5(H5Tget_member_name)(type, i);
        checked(name != nullptr ? 0 : -1);
        names[i] = name;
        PINION_H5(H5free_memory)(name);
    }
    return names;
}

/// Fields of one type, side by side. The library matches fields by their names.
Id record_of(const Texts& names, hid_t field) {
    const std::size_t size = PINION_H5(H5Tget_size)(field);
    Id record(PINION_H5(H5Tcreate)(H5T_COMPOUND, names.size() * size));
    for (std::size_t i = 0; i < names.size(); ++i) {
        checked(PINION_H5(H5Tinsert)(record, names[i].c_str(), i * size, field));
    }
    return record;
}

Id text_type() {
    Id type = copy_of(PINION_H5(H5T_C_S1_g));
    checked(PINION_H5(H5Tset_size)(type, H5T_VARIABLE));
    checked(PINION_H5(H5Tset_cset)(type, H5T_CSET_UTF8));
    return type;
}

std::optional<NumberType> complex_number_type(hid_t stored) {
    const Texts names = member_names(stored);
    if (names != Texts{"r", "i"} && names != Texts{"real", "imag"}) {
        return std::nullopt;
    }
    const Id first(PINION_H5(H5Tget_member_type)(stored, 0));
    const Id second(PINION_H5(H5Tget_member_type)(stored, 1));
    const std::optional<NumberType> part = number_type(first);
    if (!part || kind_of(part->type) != Kind::real || PINION_H5(H5Tequal)(first, second) <= 0) {
        return std::nullopt;
    }
    return NumberType{complex_type(part->type), record_of(names, part->in_memory)};
}

Texts read_texts(hid_t stored, std::int64_t count, const ElementReader& read, DecodedTotal& total) {
    total.add(DType::uint8, {count, sizeof(std::string)});
    Texts texts;
    if (checked(PINION_H5(H5Tis_variable_str)(stored)) > 0) {
        std::vector<char*> strings(count);
        const ScopeExit release([&] { std::ranges::for_each(strings, PINION_H5(H5free_memory)); });
        read(stored, strings.data());
        for (const char* string : strings) {
            texts.emplace_back(string != nullptr ? string : "");
        }
        return texts;
    }
    const std::size_t length = PINION_H5(H5Tget_size)(stored);
    total.add(DType::uint8, {count, static_cast<std::int64_t>(length)});
    std::string bytes(count * length, 0);
    read(stored, bytes.data());
    const bool is_spaced = PINION_H5(H5Tget_strpad)(stored) == H5T_STR_SPACEPAD;
    for (std::size_t at = 0; at < bytes.size(); at += length) {
        std::string& text = texts.emplace_back(bytes, at, length);
        text.erase(std::min(text.find('\0'), is_spaced ? text.find_last_not_of(' ') + 1 : length));
    }
    return texts;
}

Members decode_fields(hid_t stored, const Shape& shape, const ElementReader& read,
                      DecodedTotal& total) {
    Members fields;
    for (const std::string& name : member_names(stored)) {
        const Id type(PINION_H5(H5Tget_member_type)(stored, fields.size()));
        const auto read_field = [&](hid_t in_memory, void* elements) {
            read(record_of({name}, in_memory), elements);
        };
        fields.push_back(
            {name, naming_item(name, [&] { return decode(type, shape, read_field, total); })});
    }
    return fields;
}

/// Each element is itself an array, whose axes come last.
Item decode_arrays(hid_t stored, Shape shape, const ElementReader& read, DecodedTotal& total) {
    Extents extents(checked(PINION_H5(H5Tget_array_ndims)(stored)));
    checked(PINION_H5(H5Tget_array_dims2)(stored, extents.data()));
    for (const hsize_t extent : extents) {
        shape.push_back(static_cast<std::int64_t>(extent));
    }
    const auto read_arrays = [&](hid_t in_memory, void* elements) {
        read(Id(PINION_H5(H5Tarray_create2)(in_memory, extents.size(), extents.data())), elements);
    };
    return decode(Id(PINION_H5(H5Tget_super)(stored)), shape, read_arrays, total);
}

}  // namespace

Id type_in_memory(DType type) {
    if (is_complex(type)) {
        return record_of({"r", "i"}, type_in_memory(part_type(type)));
    }
    if (type == DType::boolean) {
        Id truth(PINION_H5(H5Tenum_create)(PINION_H5(H5T_NATIVE_INT8_g)));
        for (const bool value : {false, true}) {
            checked(PINION_H5(H5Tenum_insert)(truth, value ? "TRUE" : "FALSE", &value));
        }
        return truth;
    }
    const std::array from_int8{PINION_H5(H5T_NATIVE_INT8_g),   PINION_H5(H5T_NATIVE_INT16_g),
                               PINION_H5(H5T_NATIVE_INT32_g),  PINION_H5(H5T_NATIVE_INT64_g),
                               PINION_H5(H5T_NATIVE_UINT8_g),  PINION_H5(H5T_NATIVE_UINT16_g),
                               PINION_H5(H5T_NATIVE_UINT32_g), PINION_H5(H5T_NATIVE_UINT64_g),
                               PINION_H5(H5T_NATIVE_FLOAT_g),  PINION_H5(H5T_NATIVE_DOUBLE_g)};
    return copy_of(from_int8[index_of(type) - index_of(DType::int8)]);
}

std::optional<NumberType> number_type(hid_t stored) {
    const H5T_class_t kind = class_of(stored);
    if (kind == H5T_COMPOUND) {
        return complex_number_type(stored);
    }
    const std::size_t size = std::bit_ceil(PINION_H5(H5Tget_size)(stored));
    if (size > sizeof(double) || (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM)) {
        return std::nullopt;
    }
    DType type = size == sizeof(double) ? DType::float64 : DType::float32;
    if (kind == H5T_ENUM && member_names(stored) == Texts{"FALSE", "TRUE"}) {
        type = DType::boolean;
    } else if (kind != H5T_FLOAT) {
        type = integer_type(size, checked(PINION_H5(H5Tget_sign)(stored)) != H5T_SGN_NONE);
    }
    return NumberType{type, type_in_memory(type)};
}

std::string type_word(hid_t stored) {
    if (const std::optional<NumberType> number = number_type(stored)) {
        return std::string(name_of(number->type));
    }
    const H5T_class_t kind = class_of(stored);
    return kind == H5T_STRING ? "text" : kind == H5T_COMPOUND ? "records" : "other";
}

Item decode(hid_t stored, const Shape& shape, const ElementReader& read, DecodedTotal& total) {
    if (const std::optional<NumberType> number = number_type(stored)) {
        total.add(number->type, shape);
        checked_size(shape.empty() ? Shape{1} : shape);
        const Array numbers(number->type, shape.empty() ? Shape{1} : shape);
        read(number->in_memory, numbers.writable_host_bytes());
        if (number->type == DType::boolean) {
            normalise_truths(numbers);
        }
        return shape.empty() ? Array(numbers.item()) : numbers;
    }
    const H5T_class_t kind = class_of(stored);
    if (kind == H5T_STRING && without_ones(shape).size() <= 1) {
        Texts texts = read_texts(stored, shape.product(), read, total);
        return shape.empty() ? Item(texts.front()) : Item(std::move(texts));
    }
    if (kind == H5T_COMPOUND) {
        return decode_fields(stored, shape, read, total);
    }
    if (kind == H5T_ARRAY) {
        return decode_arrays(stored, shape, read, total);
    }
    throw Error({"FILE", "FORMAT"}, "Pinion has no type for {}",
                kind == H5T_STRING      ? "text along several axes: read a row with count="
                : kind == H5T_VLEN      ? "its sequences of varying length"
                : kind == H5T_REFERENCE ? "its references to other objects"
                                        : "its elements");
}

Encoded::Encoded(const Item& item) : type_(text_type()) {
    if (const auto* array = std::get_if<Array>(&item)) {
        type_ = type_in_memory(array->type());
        shape_ = array->is_scalar() ? Shape() : array->shape();
        array_ = dense_on_host(*array);
    } else if (const auto* string = std::get_if<std::string>(&item)) {
        texts_.push_back(string->c_str());
    } else if (const auto* texts = std::get_if<Texts>(&item)) {
        shape_ = {std::ssize(*texts)};
        for (const std::string& text : *texts) {
            texts_.push_back(text.c_str());
        }
    } else {
        throw Error({"VALUE", "TYPE"}, "expected an array or text but got a {}",
                    std::holds_alternative<Members>(item) ? "dict" : "sparse matrix");
    }
}

const void* Encoded::elements() const {
    return array_ ? static_cast<const void*>(array_->host_bytes()) : texts_.data();
}

}  // namespace pinion::h5
