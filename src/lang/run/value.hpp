#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "array/indexing/selection.hpp"
#include "array/sparse/matrix.hpp"

namespace pinion {

class Value;

/// Several values. A dict is a list of keys and values in turn, as in Tcl.
using List = std::vector<Value>;

/// A counted reference to a value of the scripting language, which passes through unchanged.
class Foreign {
public:
    struct Methods {
        void (*retain)(void* object);
        void (*release)(void* object);
        /// The array that the value holds, or one put in `copy`; or null, after setting `number`.
        /// Throws if the value is neither an array nor a number.
        const Array* (*numeric)(void* object, Scalar& number, std::optional<Array>& copy);
        /// Null unless the value was made as an array.
        const Array* (*find_array)(void* object);
        /// Null unless the value is a sparse matrix.
        const SparseMatrix* (*find_sparse)(void* object);
        /// The items of what is already a short list or dict; else none.
        List (*parts)(void* object);
        std::string_view (*text)(void* object);
        List (*items)(void* object);
        /// Whether it is text that starts with a word, not a number. This converts nothing.
        bool (*is_words)(void* object);
    };

    Foreign(const Methods& methods, void* object) : methods_(&methods), object_(object) {
        methods_->retain(object_);
    }
    Foreign(const Foreign& other) : Foreign(*other.methods_, other.object_) {}
    Foreign(Foreign&& other) noexcept
        : methods_(other.methods_), object_(std::exchange(other.object_, nullptr)) {}
    Foreign& operator=(Foreign other) noexcept {
        std::swap(methods_, other.methods_);
        std::swap(object_, other.object_);
        return *this;
    }
    ~Foreign() {
        if (object_ != nullptr) {
            methods_->release(object_);
        }
    }

    const Methods& methods() const { return *methods_; }
    void* object() const { return object_; }

private:
    const Methods* methods_;
    void* object_;
};

/// What an expression gives. A Scalar is a plain number; without any value, it is the empty text.
class Value {
public:
    Value() = default;
    /// A `bool` stays one; any other scalar is widened.
    Value(const Scalar& number)
        : content_(is_widest(number.type()) || number.type() == DType::boolean ? number
                                                                               : number.widened()) {
    }
    template <class T>
    requires std::is_arithmetic_v<T> Value(T number) : Value(Scalar(number)) {}
    Value(Array array) : content_(std::move(array)) {}
    Value(SelectionPtr selection) : content_(std::move(selection)) {}
    Value(SparseMatrix matrix) : content_(std::move(matrix)) {}
    Value(std::string text) : content_(std::move(text)) {}
    Value(std::string_view text) : content_(std::string(text)) {}
    Value(const char* text) : content_(std::string(text)) {}
    Value(List items) : content_(std::move(items)) {}
    Value(Foreign object) : content_(std::move(object)) {}

    /// Whether there is no value, as for an optional argument that was left out.
    bool is_absent() const { return content_.index() == 0; }

    template <class T>
    const T* get_if() const {
        return std::get_if<T>(&content_);
    }
    template <class T>
    T* get_if() {
        return std::get_if<T>(&content_);
    }

    /// Null unless the value was made as an array. This compacts a Selection, as all that follow
    /// do.
    const Array* find_array() const;

    /// Null unless the value is a sparse matrix.
    const SparseMatrix* find_sparse() const {
        const auto* foreign = get_if<Foreign>();
        return foreign != nullptr ? foreign->methods().find_sparse(foreign->object())
                                  : get_if<SparseMatrix>();
    }

    /// That, or else the array.
    AnyMatrix matrix() const;

    /// The value as a Scalar or an Array. These throw `PINION VALUE ...` for anything else.
    Value numeric() const;
    Array array() const;
    Scalar number() const;
    std::int64_t integer() const;
    double real() const;

    /// An integer, or a real with no fraction, such as `1e6`.
    std::int64_t whole_number() const;

    /// One of those or several; in a list, each item may be a vector.
    Dims whole_numbers() const;

    /// The text of a string or a number.
    std::string text() const;

    /// The items of a list, the elements of a vector, or the rows of any other array.
    List items() const;

    /// The items of a List, or of a short list or dict such as a shape. It converts nothing.
    List parts() const;

private:
    std::variant<std::monostate, Scalar, Array, SelectionPtr, std::string, List, Foreign,
                 SparseMatrix>
        content_;
};

/// A scalar as a plain number, which may be pending, as reductions and indexing give it; else the
/// array.
Value plain(const Array& array);

/// An element of a vector as a plain number, or a row of any other array.
Value item_at(const Array& array, std::int64_t position);

}  // namespace pinion
