#pragma once

#include <limits>
#include <utility>
#include <variant>

#include "array/core/array.hpp"
#include "base/error.hpp"

namespace pinion {

/// The most rows, columns and entries. Kernels count them in 32 bits.
inline constexpr std::int64_t most_in_sparse_matrix = std::numeric_limits<std::int32_t>::max();

/// Something that is worked out on first use, and then kept.
class Memo {
public:
    /// Every call on one memo must make the same type.
    template <class Make>
    const auto& get(const Make& make) const {
        struct Box final : Counted {
            explicit Box(const Make& source) : value(source()) {}
            decltype(make()) value;
        };
        if (!box_) {
            box_ = Ref<Counted>(new Box(make));
        }
        return static_cast<const Box&>(*box_).value;
    }

private:
    mutable Ref<Counted> box_;
};

/// A matrix that stores only its entries, which are the elements other than zero. It never changes,
/// and is cheap to copy.
///
/// The entries lie row after row, each row's by rising column. Its vectors are whole arrays, which
/// move between the host and a device as any other does.
class SparseMatrix {
public:
    /// The caller has put the vectors in that order, and has left out the zeros.
    SparseMatrix(const Shape& shape, const Array& starts, const Array& columns,
                 const Array& values);

    /// The same places with other values, of which none is zero.
    SparseMatrix(const SparseMatrix& like, const Array& values);

    const Shape& shape() const { return body_->pattern->shape; }
    std::int64_t extent(std::size_t axis) const { return shape()[axis]; }
    std::int64_t entries() const { return values().size(); }
    /// Always a real or a complex type.
    DType type() const { return values().type(); }

    /// The uint32 position of each row's first entry, and then the number of entries.
    const Array& starts() const { return body_->pattern->starts; }
    /// The uint32 column of each entry.
    const Array& columns() const { return body_->pattern->columns; }
    const Array& values() const { return body_->values; }

    /// What a loop would otherwise work out again in each pass.
    const Memo& kept_passes() const { return body_->pattern->passes; }
    const Memo& kept_bands() const { return body_->bands; }
    const Memo& kept_transpose() const { return body_->transpose; }
    const Memo& kept_factors() const { return body_->factors; }

    /// Notes that it multiplies a vector, and gives whether it has done so before.
    bool note_product() const { return std::exchange(body_->has_multiplied, true); }

    /// Whether one is a copy of the other.
    bool is(const SparseMatrix& other) const { return body_.get() == other.body_.get(); }

private:
    struct Pattern final : Counted {
        Pattern(const Shape& extents, Array row_starts, Array entry_columns)
            : shape(extents), starts(std::move(row_starts)), columns(std::move(entry_columns)) {}

        Shape shape;
        Array starts;
        Array columns;
        Memo passes;
    };

    struct Body final : Counted {
        Body(Ref<Pattern> places, Array entry_values)
            : pattern(std::move(places)), values(std::move(entry_values)) {}

        Ref<Pattern> pattern;
        Array values;
        Memo bands;
        Memo transpose;
        Memo factors;
        bool has_multiplied = false;
    };

    Ref<Body> body_;
};

/// For what takes a dense array as well.
using AnyMatrix = std::variant<SparseMatrix, Array>;

/// Such as "a sparse matrix, float64 3x3".
std::string describe(const SparseMatrix& matrix);

/// The error for a sparse matrix that is given where only an array will do.
Error dense_needed(const SparseMatrix& matrix);

}  // namespace pinion
