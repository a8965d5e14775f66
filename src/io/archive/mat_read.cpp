#include <algorithm>
#include <span>

#include "array/core/placement.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/convert.hpp"
#include "io/archive/archive.hpp"
#include "io/archive/mat_elements.hpp"
#include "io/archive/matio.hpp"
#include "io/samples.hpp"
#include "io/unicode.hpp"

namespace pinion {
namespace mat {
namespace {

void check_read(bool has_succeeded) {
    if (!has_succeeded || !complaint().empty()) {
        throw damaged_file(".mat", complaint().empty() ? "a variable is malformed" : complaint());
    }
}

/// An empty cell or field may have no axes.
Shape extents_of(const matvar_t& variable) {
    if (variable.dims == nullptr || variable.rank < 1) {
        return {0, 0};
    }
    Shape shape;
    for (const std::size_t extent : std::span(variable.dims, variable.rank)) {
        shape.push_back(static_cast<std::int64_t>(extent));
    }
    checked_size(shape);
    return shape;
}

/// That of each part, if the variable is complex.
std::optional<DType> stored_type(const matvar_t& variable) {
    // matio gives an object of version 7.3 the class of an empty cell.
    const bool is_empty = variable.class_type == MAT_C_EMPTY && extents_of(variable).contains(0);
    const matio_classes kind = is_empty ? MAT_C_DOUBLE : variable.class_type;
    const auto* const found = std::ranges::find(numeric_classes, kind, &NumericClass::kind);
    return found != numeric_classes.end() ? std::optional(found->type) : std::nullopt;
}

DType array_type(const matvar_t& variable, DType stored) {
    if (variable.isComplex != 0) {
        return complex_type(stored);
    }
    return variable.isLogical != 0 ? DType::boolean : stored;
}

std::string_view type_word(const matvar_t& variable) {
    if (const std::optional<DType> stored = stored_type(variable)) {
        return name_of(array_type(variable, *stored));
    }
    switch (variable.class_type) {
        case MAT_C_CHAR:
            return "text";
        case MAT_C_CELL:
            return "cell";
        case MAT_C_STRUCT:
            return "struct";
        case MAT_C_SPARSE:
            return "sparse";
        default:
            return "object";
    }
}

/// The cells, or the fields of each struct in turn. Any may be null.
std::span<matvar_t* const> children_of(const matvar_t& variable) {
    const bool has_any = variable.data != nullptr &&
                         (variable.class_type == MAT_C_CELL || variable.class_type == MAT_C_STRUCT);
    return {static_cast<matvar_t* const*>(variable.data),
            has_any ? variable.nbytes / sizeof(matvar_t*) : 0};
}

/// Comes before matio takes memory for the elements.
void check_readable(const matvar_t& variable, DecodedTotal& total, int depth) {
    check_nesting(depth);
    if (variable.class_type == MAT_C_SPARSE) {
        total.add(DType::uint32, {extents_of(variable)[0]});
        return;
    }
    if (type_word(variable) == "object") {
        throw Error({"FILE", "FORMAT"},
                    "it is an object, such as a string or a table: convert it with char, cellstr "
                    "or table2struct, or give name= for each of the other variables");
    }
    total.add(array_type(variable, stored_type(variable).value_or(DType::uint64)),
              extents_of(variable));
    for (const matvar_t* child : children_of(variable)) {
        if (child != nullptr) {
            check_readable(*child, total, depth + 1);
        }
    }
}

/// For a complex type, `data` points to the parts.
Array array_from(const void* data, DType stored, DType type, const Shape& shape) {
    Array numbers(type, shape);
    std::byte* const bytes = numbers.writable_host_bytes();
    const auto count = static_cast<std::size_t>(numbers.size());
    check_read(count == 0 || data != nullptr);
    if (count > 0 && !is_complex(type)) {
        convert_samples(stored, data, type, bytes, count);
    } else if (count > 0) {
        const auto& parts = *static_cast<const mat_complex_split_t*>(data);
        const Array apart(part_type(type), {2, numbers.size()});
        std::byte* const reals = apart.writable_host_bytes();
        convert_samples(stored, parts.Re, apart.type(), reals, count);
        convert_samples(stored, parts.Im, apart.type(), reals + apart.bytes() / 2, count);
        copy_to_memory(swap_axes(apart, 0, 1), bytes);
    }
    return numbers;
}

Array numbers_of(const matvar_t& variable, DType stored) {
    Shape shape = extents_of(variable);
    std::reverse(shape.begin(), shape.end());
    check_read(variable.nbytes >= shape.product() * size_of(stored));
    return with_reversed_axes(
        array_from(variable.data, stored, array_type(variable, stored), shape));
}

/// The file has the entries column after column, and where each column starts.
SparseMatrix sparse_of(const matvar_t& variable) {
    const auto* const sparse = static_cast<const mat_sparse_t*>(variable.data);
    const Shape shape = extents_of(variable);
    const auto* const stored =
        std::ranges::find(numeric_classes, variable.data_type, &NumericClass::encoding);
    check_read(sparse != nullptr && sparse->jc != nullptr && shape.size() == 2 &&
               sparse->njc == shape[1] + 1);
    const std::span starts(sparse->jc, sparse->njc);
    const std::int64_t count = starts.back();
    check_read(starts.front() == 0 && std::ranges::is_sorted(starts) &&
               (count == 0 || (count <= std::min(sparse->nir, sparse->ndata) &&
                               stored != numeric_classes.end())));
    const Array columns(DType::int64, {count});
    auto* const column_of = columns.writable_host_data<std::int64_t>();
    for (std::int64_t column = 0; column < shape[1]; ++column) {
        std::fill(column_of + starts[column], column_of + starts[column + 1], column);
    }
    const DType type = variable.isComplex != 0 ? DType::complex128 : DType::float64;
    return sparse_from_triplets(
        {array_from(sparse->ir, DType::uint32, DType::int64, {count}), columns,
         array_from(sparse->data, count > 0 ? stored->type : type, type, {count})},
        {shape});
}

/// Code points, or for an encoding of 16 bits, its units.
std::u32string characters_of(const matvar_t& variable) {
    const auto* const bytes = static_cast<const char*>(variable.data);
    if (variable.data_type == MAT_T_UTF8) {
        return to_utf32({bytes, variable.nbytes});
    }
    const auto size = static_cast<std::size_t>(variable.data_size);
    check_read(size == 1 || size == 2 || size == 4);
    std::u32string characters(variable.nbytes / size, 0);
    convert_samples(integer_type(size, false), bytes, DType::uint32, characters.data(),
                    characters.size());
    return characters;
}

/// A string for each row. MATLAB fills the shorter ones with spaces.
Item text_of(const matvar_t& variable) {
    const Shape shape = extents_of(variable);
    if (shape.contains(0) || variable.nbytes == 0) {
        return std::string();
    }
    check_read(variable.data != nullptr);
    if (shape.size() > 2) {
        throw Error({"FILE", "FORMAT"}, "it holds text along more than two axes");
    }
    const std::u32string characters = characters_of(variable);
    const auto rows = static_cast<std::size_t>(shape[0]);
    Texts texts;
    for (std::size_t row = 0; row < rows; ++row) {
        std::u32string line;
        for (std::size_t at = row; at < characters.size(); at += rows) {
            line += characters[at];
        }
        line.erase(rows > 1 ? line.find_last_not_of(U' ') + 1 : line.size());
        texts.push_back(variable.data_size == 2
                            ? from_utf16(std::u16string(line.begin(), line.end()))
                            : from_utf32(line));
    }
    return rows == 1 ? Item(texts.front()) : Item(std::move(texts));
}

/// Texts if all are strings; else members that have their positions as names.
Item list_of(std::vector<Item> items) {
    Texts texts;
    Members members;
    for (Item& item : items) {
        if (const auto* text = std::get_if<std::string>(&item)) {
            texts.push_back(*text);
        }
        members.push_back({std::to_string(members.size()), std::move(item)});
    }
    return texts.size() == members.size() ? Item(std::move(texts)) : Item(std::move(members));
}

class MatArchive final : public Archive {
public:
    MatArchive(const std::string& path, bool keeps_axes) : keeps_axes_(keeps_axes) {
        start_listening();
        file_.reset(PINION_FROM(matio, Mat_Open)(path.c_str(), MAT_ACC_RDONLY));
        check_read(file_ != nullptr);
        if (PINION_FROM(matio, Mat_GetVersion)(file_.get()) == MAT_FT_MAT5) {
            elements_.emplace(path);
        }
    }

    std::vector<Entry> entries() override {
        std::vector<Entry> entries;
        for_each_variable([&](matvar_t& variable, const std::string& name, std::size_t /*index*/) {
            Shape shape = extents_of(variable);
            if (variable.class_type == MAT_C_CHAR) {
                shape = shape[0] > 1 ? Shape{shape[0]} : Shape();
            } else if (variable.class_type != MAT_C_SPARSE) {
                shape = given_shape(shape);
            }
            entries.push_back({name, std::string(type_word(variable)), shape});
        });
        return entries;
    }

    Members read_all() override {
        Members members;
        for_each_variable([&](matvar_t& variable, const std::string& name, std::size_t index) {
            members.push_back({name, read(variable, name, index)});
        });
        return members;
    }

    std::optional<Item> read(const std::string& wanted, const Cutout& cutout) override {
        std::optional<Item> found;
        for_each_variable([&](matvar_t& variable, const std::string& name, std::size_t index) {
            if (name == wanted) {
                found = cutout_of(read(variable, name, index), cutout);
            }
        });
        return found;
    }

private:
    using Visitor = std::function<void(matvar_t&, const std::string& name, std::size_t index)>;

    /// The variables have no elements yet. Bytes without a name are the insides of objects.
    void for_each_variable(const Visitor& visit) {
        PINION_FROM(matio, Mat_Rewind)(file_.get());
        for (std::size_t index = 0; !elements_ || index < elements_->count(); ++index) {
            if (elements_) {
                elements_->verify_sizes(index);
            }
            start_listening();
            const Variable variable(PINION_FROM(matio, Mat_VarReadNextInfo)(file_.get()));
            if (!variable) {
                check_read(!elements_);
                return;
            }
            const bool is_named = variable->name != nullptr && variable->name[0] != 0;
            if (type_word(*variable) == "object") {
                // matio may not find an object's name.
                visit(*variable, is_named ? variable->name : std::to_string(index), index);
            } else if (is_named && variable->rank > 0) {
                visit(*variable, variable->name, index);
            } else {
                check_read(index > 0 && variable->class_type == MAT_C_UINT8);
            }
        }
    }

    Item read(matvar_t& variable, const std::string& name, std::size_t index) {
        return naming_item(name, [&] {
            check_readable(variable, total_, 0);
            if (elements_) {
                elements_->verify(index);
            }
            check_read(PINION_FROM(matio, Mat_VarReadDataAll)(file_.get(), &variable) == 0);
            try {
                return item_of(&variable);
            } catch (const Error& error) {
                // Such as an index of a sparse matrix.
                throw error.code()[1] == "VALUE" ? damaged_file(".mat", error.what()) : error;
            }
        });
    }

    Shape given_shape(const Shape& extents) const {
        if (keeps_axes_ || extents.size() > 2) {
            return extents;
        }
        return extents == Shape{0, 0} ? Shape{0} : without_ones(extents);
    }

    Item item_of(matvar_t* variable) const {
        if (variable == nullptr) {
            return full(Scalar(DType::float64), {0});
        }
        if (const std::optional<DType> stored = stored_type(*variable)) {
            const Array numbers = numbers_of(*variable, *stored);
            const Shape shape = given_shape(numbers.shape());
            return shape.empty() ? Array(numbers.item()) : reshape(numbers, shape);
        }
        if (variable->class_type == MAT_C_CHAR) {
            return text_of(*variable);
        }
        if (variable->class_type == MAT_C_SPARSE) {
            return sparse_of(*variable);
        }
        std::vector<Item> items;
        for (matvar_t* child : children_of(*variable)) {
            items.push_back(item_of(child));
        }
        return variable->class_type == MAT_C_CELL ? list_of(std::move(items))
                                                  : structs_of(*variable, std::move(items));
    }

    static Item structs_of(matvar_t& variable, std::vector<Item> fields) {
        const std::size_t width = PINION_FROM(matio, Mat_VarGetNumberOfFields)(&variable);
        char* const* const names = PINION_FROM(matio, Mat_VarGetStructFieldnames)(&variable);
        if (fields.empty()) {
            return Members();
        }
        check_read(width > 0 && names != nullptr && fields.size() % width == 0 &&
                   std::count(names, names + width, nullptr) == 0);
        const Texts distinct = without_repeats({names, names + width});
        std::vector<Item> structs;
        for (auto field = fields.begin(); field != fields.end();) {
            Members members;
            for (const std::string& name : distinct) {
                members.push_back({name, std::move(*field++)});
            }
            structs.emplace_back(std::move(members));
        }
        return structs.size() == 1 ? std::move(structs.front()) : list_of(std::move(structs));
    }

    bool keeps_axes_;
    Handle file_;
    std::optional<Elements> elements_;
    DecodedTotal total_;
};

}  // namespace
}  // namespace mat

bool is_mat(std::string_view head) {
    using namespace std::string_view_literals;
    constexpr std::size_t version_place = 124;
    const std::string_view version = head.substr(std::min(version_place, head.size()), 4);
    return version == "\0\1IM"sv || version == "\1\0MI"sv || version == "\0\2IM"sv;
}

std::unique_ptr<Archive> open_mat(const std::string& path, bool keeps_axes) {
    return std::make_unique<mat::MatArchive>(path, keeps_axes);
}

}  // namespace pinion
