#include <algorithm>
#include <cerrno>
#include <forward_list>
#include <functional>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/sparse/assemble.hpp"
#include "base/file.hpp"
#include "io/archive/archive.hpp"
#include "io/archive/matio.hpp"
#include "io/unicode.hpp"

namespace pinion {
namespace mat {
namespace {

void check_variable_name(const std::string& name) {
    constexpr std::size_t longest = 63;
    constexpr std::string_view characters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    if (name.empty() || name.size() > longest || characters.find(name[0]) >= characters.find('_') ||
        name.find_first_not_of(characters) != std::string::npos) {
        throw Error({"VALUE", "TEXT"},
                    "bad name {} for MATLAB: must be a letter, and up to 62 letters, digits or "
                    "underscores",
                    quote(name));
    }
}

/// Whether the names are 0, 1, 2 and so on, as the reader gives those of cells.
bool is_cell_array(const Members& members) {
    std::size_t position = 0;
    return !members.empty() && std::ranges::all_of(members, [&](const Member& member) {
        return member.name == std::to_string(position++);
    });
}

/// Makes variables, and holds the elements that they point to.
class Builder {
public:
    Variable variable_of(const std::string& name, const Item& item) {
        return std::visit([&](const auto& content) { return make(name.c_str(), content); }, item);
    }

private:
    static Variable owned(matvar_t* variable) {
        if (variable == nullptr) {
            throw std::bad_alloc();
        }
        return Variable(variable);
    }

    static Variable create(const char* name, matio_classes kind, matio_types encoding,
                           std::vector<std::size_t> extents, const void* data, int flags = 0) {
        return owned(PINION_FROM(matio, Mat_VarCreate)(
            name, kind, encoding, static_cast<int>(extents.size()), extents.data(),
            const_cast<void*>(data), flags));
    }

    /// The elements in MATLAB's order; or if they are complex, their parts.
    void* held(const Array& array) {
        if (is_complex(array.type())) {
            return &parts_.emplace_front(
                mat_complex_split_t{held(apply(op::real, array)), held(apply(op::imag, array))});
        }
        const Array& dense = arrays_.emplace_back(dense_on_host(with_reversed_axes(array)));
        return const_cast<std::byte*>(dense.host_bytes());
    }

    static int flags_for(DType type) {
        return MAT_F_DONT_COPY_DATA | (is_complex(type) ? MAT_F_COMPLEX : 0) |
               (type == DType::boolean ? MAT_F_LOGICAL : 0);
    }

    Variable make(const char* name, const Array& array) {
        const DType stored =
            array.type() == DType::boolean ? DType::uint8 : part_type(array.type());
        const NumericClass& numeric =
            *std::ranges::find(numeric_classes, stored, &NumericClass::type);
        std::vector<std::size_t> extents(array.shape().begin(), array.shape().end());
        extents.resize(std::max<std::size_t>(extents.size(), 2), 1);
        return create(name, numeric.kind, numeric.encoding, extents, held(array),
                      flags_for(array.type()));
    }

    // MATLAB's sparse matrices go column by column, and are all float64.
    Variable make(const char* name, const SparseMatrix& matrix) {
        const auto [rows, columns, values] = triplets_of(matrix);
        const SparseMatrix turned =
            assemble({matrix.extent(1), matrix.extent(0)}, {columns, rows, values});
        const auto count = static_cast<mat_uint32_t>(turned.entries());
        const mat_sparse_t& sparse = sparse_.emplace_front(mat_sparse_t{
            .nzmax = std::max(count, 1U),
            .ir = static_cast<mat_uint32_t*>(held(turned.columns())),
            .nir = count,
            .jc = static_cast<mat_uint32_t*>(held(turned.starts())),
            .njc = static_cast<mat_uint32_t>(turned.starts().size()),
            .ndata = count,
            .data = held(cast(turned.values(), promote(matrix.type(), DType::float64)))});
        return create(name, MAT_C_SPARSE, MAT_T_DOUBLE,
                      {matrix.shape().begin(), matrix.shape().end()}, &sparse,
                      flags_for(matrix.type()));
    }

    static Variable make(const char* name, const std::string& text) {
        return create(name, MAT_C_CHAR, MAT_T_UTF8, {text.empty() ? 0U : 1U, to_utf32(text).size()},
                      text.c_str());
    }

    static Variable make_cells(const char* name, std::size_t count,
                               const std::function<Variable(std::size_t)>& make_cell) {
        Variable cells = create(name, MAT_C_CELL, MAT_T_CELL, {count, 1}, nullptr);
        for (std::size_t i = 0; i < count; ++i) {
            PINION_FROM(matio, Mat_VarSetCell)
            (cells.get(), static_cast<int>(i), make_cell(i).release());
        }
        return cells;
    }

    static Variable make(const char* name, const Texts& texts) {
        return make_cells(name, texts.size(), [&](std::size_t i) { return make("", texts[i]); });
    }

    Variable make(const char* name, const Members& members) {
        if (is_cell_array(members)) {
            return make_cells(name, members.size(),
                              [&](std::size_t i) { return variable_of("", members[i].item); });
        }
        std::vector<const char*> names;
        for (const Member& member : members) {
            check_variable_name(member.name);
            names.push_back(member.name.c_str());
        }
        std::array<std::size_t, 2> extents{1, 1};
        Variable whole = owned(PINION_FROM(matio, Mat_VarCreateStruct)(
            name, extents.size(), extents.data(), names.data(), names.size()));
        for (std::size_t i = 0; i < members.size(); ++i) {
            Variable field = variable_of(members[i].name, members[i].item);
            PINION_FROM(matio, Mat_VarSetStructFieldByIndex)(whole.get(), i, 0, field.release());
        }
        return whole;
    }

    std::vector<Array> arrays_;
    std::forward_list<mat_complex_split_t> parts_;
    std::forward_list<mat_sparse_t> sparse_;
};

/// With room for the tags.
std::size_t stored_bytes(const Item& item) {
    constexpr std::size_t tags = 256;
    std::size_t bytes = tags;
    if (const auto* array = std::get_if<Array>(&item)) {
        bytes += array->bytes();
    } else if (const auto* matrix = std::get_if<SparseMatrix>(&item)) {
        bytes += 3 * matrix->values().bytes() + sizeof(mat_uint32_t) * matrix->extent(1);
    } else if (const auto* string = std::get_if<std::string>(&item)) {
        bytes += string->size();
    } else if (const auto* texts = std::get_if<Texts>(&item)) {
        for (const std::string& text : *texts) {
            bytes += tags / 4 + text.size();
        }
    } else {
        for (const Member& member : std::get<Members>(item)) {
            bytes += stored_bytes(member.item);
        }
    }
    return bytes;
}

// Windows reports a full disk instead.
#ifdef EDQUOT
constexpr int over_quota = EDQUOT;
#else
constexpr int over_quota = ENOSPC;
#endif

mat_ft version_for(const Members& members) {
    const auto fits = [](const Member& member) { return stored_bytes(member.item) < INT32_MAX; };
    return std::ranges::all_of(members, fits) ? MAT_FT_MAT5 : MAT_FT_MAT73;
}

}  // namespace
}  // namespace mat

void write_mat(const std::string& path, const Members& members, bool compresses) {
    using namespace mat;
    // matio does not look at the results of its writes, so only `errno` tells of a full disk.
    const auto check = [&](bool has_succeeded) {
        if (!has_succeeded || errno == ENOSPC || errno == EFBIG || errno == EIO ||
            errno == over_quota) {
            throw file_error("write", path);
        }
    };
    start_listening();
    AtomicFile file(path, AtomicFile::Draft::named);
    errno = 0;
    mat::Handle output(PINION_FROM(matio, Mat_CreateVer)(file.draft_path().c_str(), nullptr,
                                                         version_for(members)));
    check(output != nullptr);
    for (const auto& [name, item] : members) {
        check_variable_name(name);
        Builder builder;
        const Variable variable = builder.variable_of(name, item);
        errno = 0;
        check(PINION_FROM(matio, Mat_VarWrite)(
                  output.get(), variable.get(),
                  compresses ? MAT_COMPRESSION_ZLIB : MAT_COMPRESSION_NONE) == 0);
    }
    check(PINION_FROM(matio, Mat_Close)(output.release()) == 0);
    file.commit();
}

}  // namespace pinion
