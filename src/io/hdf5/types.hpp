#pragma once

// Between HDF5's types and items, with h5py's conventions for `bool`, complex numbers and text.

#include "io/hdf5/library.hpp"
#include "io/input_file.hpp"

namespace pinion::h5 {

/// An array's type, and the same as the library knows it.
struct NumberType {
    DType type;
    Id in_memory;
};

Id type_in_memory(DType type);

/// Nothing unless an array can hold what is stored so.
std::optional<NumberType> number_type(hid_t stored);

/// For an Entry.
std::string type_word(hid_t stored);

/// Fills memory with the elements of a dataset or an attribute, converted to a type.
using ElementReader = std::function<void(hid_t in_memory, void* elements)>;

Item decode(hid_t stored, const Shape& shape, const ElementReader& read, DecodedTotal& total);

/// An array or text as the library takes it. The item must outlive it.
class Encoded {
public:
    explicit Encoded(const Item& item);

    hid_t type() const { return type_; }
    /// Empty for a single value.
    const Shape& shape() const { return shape_; }
    const void* elements() const;
    std::size_t bytes() const { return array_ ? array_->bytes() : texts_.size() * sizeof(hvl_t); }

private:
    Id type_;
    Shape shape_;
    std::optional<Array> array_;
    std::vector<const char*> texts_;
};

}  // namespace pinion::h5
