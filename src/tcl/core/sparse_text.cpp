#include "tcl/core/sparse_text.hpp"

#include <algorithm>

#include "array/shape/views.hpp"
#include "array/sparse/convert.hpp"
#include "base/system.hpp"
#include "tcl/core/array_text.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/core/summary.hpp"

namespace pinion::tcl {
namespace {

constexpr std::array<std::string_view, 5> sparse_keys{"sparse", "shape", "rows", "columns",
                                                      "values"};

// Three numbers for each are as many as an array's text may have, and stay under 2 GiB.
constexpr std::int64_t most_listed_entries = 22'000'000;

std::string sparse_dict_text(const SparseMatrix& matrix) {
    const auto [rows, columns, values] = triplets_of(matrix);
    return fmt::format("sparse {} shape {{{} {}}} rows {{{}}} columns {{{}}} values {{{}}}",
                       name_of(matrix.type()), matrix.extent(0), matrix.extent(1),
                       text_of(make_array_text(rows).get()),
                       text_of(make_array_text(columns).get()),
                       text_of(make_array_text(values).get()));
}

// The items, if the value is a list with as many as a sparse matrix's dict.
Words sparse_dict_items(Tcl_Obj* object) {
    Tcl_Size count = 0;
    const bool fits = Tcl_ListObjLength(nullptr, object, &count) == TCL_OK &&
                      static_cast<std::size_t>(count) == 2 * sparse_keys.size();
    return fits ? items_of(object) : Words();
}

bool is_sparse_key(Tcl_Obj* item, std::size_t place) {
    return is_text(item) && text_of(item) == sparse_keys[place];
}

}  // namespace

void set_sparse_text(Tcl_Obj* object, const SparseMatrix& matrix) noexcept {
    try {
        set_text(object, matrix.entries() <= most_listed_entries
                             ? sparse_dict_text(matrix)
                             : summary_of(matrix, "too large for text: use mmwrite or triplets"));
    } catch (const std::exception&) {
        set_text(object, summary_of(matrix, "its text could not be made"));
    }
}

bool looks_sparse(Tcl_Obj* object) {
    if (holds_characters(object)) {
        const std::string_view text = text_of(object);
        const auto rest = text.substr(std::min(text.find_first_not_of(" \t\n\r"), text.size()));
        return rest.starts_with(sparse_keys[0]) || is_summary(rest);
    }
    static const Tcl_ObjType* const list_type = Tcl_GetObjType("list");
    static const Tcl_ObjType* const dict_type = Tcl_GetObjType("dict");
    Tcl_Size size = 0;
    if (object->typePtr == dict_type) {
        Tcl_DictObjSize(nullptr, object, &size);
    }
    if (object->typePtr != list_type && static_cast<std::size_t>(size) != sparse_keys.size()) {
        return false;
    }
    const Words items = sparse_dict_items(object);
    return !items.empty() && is_sparse_key(items[0], 0);
}

std::optional<SparseMatrix> read_sparse_dict(Tcl_Obj* object) {
    const Words words = sparse_dict_items(object);
    for (std::size_t place = 0; place < sparse_keys.size(); ++place) {
        if (words.empty() || !is_sparse_key(words[2 * place], place)) {
            return std::nullopt;
        }
    }
    const std::vector<Obj> items(words.begin(), words.end());
    check_stack();
    try {
        const Array shape = array_of(items[3].get());
        if (shape.shape() != Shape{2} || !is_exact(shape.type())) {
            throw Error({"VALUE", "SHAPE"}, "its shape must be two integers");
        }
        const auto extent = [&](std::int64_t axis) {
            return layer(shape, 0, axis).item().as<std::int64_t>();
        };
        return sparse_from_triplets(
            {array_of(items[5].get()), array_of(items[7].get()), array_of(items[9].get())},
            {Shape{extent(0), extent(1)}, parse_dtype(text_of(items[1].get()))});
    } catch (const Error& error) {
        throw error.within("bad sparse matrix");
    }
}

}  // namespace pinion::tcl
