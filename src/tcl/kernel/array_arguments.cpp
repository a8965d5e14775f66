#include "tcl/kernel/array_arguments.hpp"

#include "array/core/placement.hpp"
#include "array/indexing/write.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "tcl/core/guard.hpp"

namespace pinion::tcl::opencl {
namespace {

/// The type of the arrays whose elements are those of `type`, or the numbers of its vectors.
DType array_type_for(const Array& array, const ElementType& type) {
    if (type.structure || type.is_half) {
        throw Error({"VALUE", "TYPE"}, "no array has elements of type {}", type.name());
    }
    const bool is_pair = is_complex(array.type()) && type.lanes == 2 && !type.is_integer();
    return is_pair ? complex_type(type.scalar) : type.scalar;
}

std::size_t length_as(const Array& array, const ElementType& type) {
    const std::size_t lanes = is_complex(array.type()) ? 1 : type.lanes;
    if (static_cast<std::size_t>(array.size()) % lanes != 0) {
        throw Error({"VALUE", "SHAPE"}, "{} numbers are not a whole number of {} elements",
                    array.size(), type.name());
    }
    return static_cast<std::size_t>(array.size()) / lanes;
}

/// There is no empty buffer, and a null pointer would make a stray read fatal.
Array one_element(const ElementType& type) {
    return full(Scalar(type.scalar), {static_cast<std::int64_t>(type.slots())});
}

/// Rows of four, of which the first three are the array's numbers.
Array padded_triples(const Array& array) {
    const std::int64_t count = array.size() / 3;
    Array padded = full(Scalar(array.type()), {count, 4});
    make_writable(padded);
    store(narrow(padded, 1, 0, 3), reshape(array, {count, 3}));
    return padded;
}

}  // namespace

Array readable_elements(const Array& array, const ElementType& type, Device& device) {
    const DType wanted = array_type_for(array, type);
    const Array converted = cast(array, wanted);
    if (length_as(converted, type) == 0) {
        return dense_on_device(one_element(type), device);
    }
    if (is_exact(wanted) && promote(array.type(), wanted) != wanted && any_of(converted != array)) {
        throw Error({"VALUE", "RANGE"}, "the array has a value that does not fit in the type {}",
                    opencl_name(wanted));
    }
    return dense_on_device(type.lanes == 3 ? padded_triples(converted) : converted, device);
}

void WrittenArrays::add(Tcl_Obj* name, ElementType type, std::string what) {
    if (find_array(name) != nullptr) {
        throw Error({"USAGE"}, "{} is written to: pass a variable's name, or declare it const",
                    what);
    }
    for (const Entry& earlier : entries_) {
        if (text_of(earlier.name) == text_of(name)) {
            throw Error({"USAGE"}, "{}: the variable {} is written through another argument too",
                        what, quote(text_of(name)));
        }
    }
    entries_.push_back({name, std::move(type), std::move(what), read_variable(interp_, name)});
}

void WrittenArrays::open() {
    for (Entry& entry : entries_) {
        open(entry);
    }
}

void WrittenArrays::open(Entry& entry) {
    const ElementType& type = entry.type;
    const Array& array = entry.update.emplace(interp_, entry.name, std::move(entry.value)).array();
    try {
        if (const DType wanted = array_type_for(array, type); array.type() != wanted) {
            throw Error({"VALUE", "TYPE"}, "the variable {} must hold {} elements, not {}",
                        quote(text_of(entry.name)), name_of(wanted), name_of(array.type()));
        }
        entry.length = length_as(array, type);
    } catch (const Error& error) {
        throw error.within(entry.what);
    }
    if (entry.length == 0) {
        entry.stand_in = one_element(type);
    } else if (type.lanes == 3) {
        entry.has_triples = true;
        entry.stand_in = padded_triples(array);
    }
}

cl_mem WrittenArrays::buffer(std::size_t index, Device& device) {
    Entry& entry = entries_[index];
    Array& array = entry.stand_in ? *entry.stand_in : entry.update->array();
    make_writable(array);
    return array.writable_buffer(device);
}

void WrittenArrays::commit() {
    for (Entry& entry : entries_) {
        if (entry.has_triples && entry.stand_in) {
            Array& array = entry.update->array();
            const Array triples = reshape(narrow(*entry.stand_in, 1, 0, 3), array.shape());
            evaluate(triples);
            array = triples.with_channels_of(array);
        }
        entry.value = entry.update->finish();
    }
    set_variables();
}

// Those that changed in place cannot be put back, so the others must not be left behind.
void WrittenArrays::set_variables() {
    Tcl_InterpState first_failure = nullptr;
    for (const Entry& entry : entries_) {
        const Tcl_Obj* stored =
            Tcl_ObjSetVar2(interp_, entry.name, nullptr, entry.value.get(), TCL_LEAVE_ERR_MSG);
        if (stored == nullptr && first_failure == nullptr) {
            first_failure = Tcl_SaveInterpState(interp_, TCL_ERROR);
        }
    }
    if (first_failure != nullptr) {
        throw Unwind{Tcl_RestoreInterpState(interp_, first_failure)};
    }
}

}  // namespace pinion::tcl::opencl
