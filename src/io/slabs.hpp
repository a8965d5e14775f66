#pragma once

// What a format gives so that its files are read and written a piece at a time. A slab is a run of
// positions along an array's first axis.

#include "array/core/array.hpp"

namespace pinion {

/// All that there is to an array but its elements.
struct ArrayForm {
    DType type;
    Shape shape;
    bool has_channels = false;
    bool has_alpha = false;

    static ArrayForm of(const Array& array) {
        return {array.type(), array.shape(), array.has_channels(), pinion::has_alpha(array)};
    }

    /// The array, with this form's channels and alpha.
    Array marked(const Array& array) const {
        return array.with_channels(has_channels).with_alpha(has_alpha);
    }

    /// The form of a slab of `count` positions.
    ArrayForm slab(std::int64_t count) const {
        ArrayForm part = *this;
        part.shape[0] = count;
        return part;
    }

    bool operator==(const ArrayForm& other) const = default;
};

/// As in "2x3 uint8 with 4 channels", for messages.
std::string describe(const ArrayForm& form);

/// Rows by columns, and by marked channels if there are several.
ArrayForm image_form(DType type, std::int64_t height, std::int64_t width, std::int64_t channels,
                     bool has_alpha = false);

/// That of `count` arrays along a new first axis.
ArrayForm stack_form(ArrayForm form, std::int64_t count);

/// A new array. Its size is not checked against the file limit.
Array allocate(const ArrayForm& form);

class SlabSource {
public:
    virtual ~SlabSource() = default;

    virtual const ArrayForm& form() const = 0;

    /// On the host, but perhaps not in row-major order. The caller has checked the range.
    virtual Array read(std::int64_t first, std::int64_t count) = 0;

    /// The whole array, which must be within the file limit.
    Array read_all();
};

class SlabSink {
public:
    virtual ~SlabSink() = default;

    /// The caller gives slabs of the agreed form, in order.
    virtual void write(const Array& slab) = 0;

    /// Comes after the last slab.
    virtual void finish() {}
};

}  // namespace pinion
