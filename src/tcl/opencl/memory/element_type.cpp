#include "tcl/opencl/memory/element_type.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/arithmetic.hpp"
#include "tcl/core/interp_data.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::size_t largest_structure = std::size_t{1} << 24;
constexpr std::size_t deepest_structure = 32;

constexpr DType scalar_types[] = {
    DType::int32,  DType::float32, DType::float64, DType::int64, DType::uint32,
    DType::uint64, DType::uint8,   DType::int8,    DType::int16, DType::uint16,
};

using DefinedTypes = std::map<std::string, ElementType, std::less<>>;

DefinedTypes& defined_types(Tcl_Interp* interp) {
    return interp_data<DefinedTypes>(interp, "pinion::opencl::types");
}

/// 0 unless the text is the suffix of a scalar or a vector type.
std::uint8_t lanes_of(std::string_view suffix) {
    if (suffix.size() == 1 && std::string_view("2348").find(suffix[0]) != std::string_view::npos) {
        return static_cast<std::uint8_t>(suffix[0] - '0');
    }
    return suffix.empty() ? 1 : suffix == "16" ? 16 : 0;
}

std::optional<ElementType> find_array_type(std::string_view name) {
    for (const DType type : scalar_types) {
        if (name == name_of(type)) {
            return ElementType{type};
        }
    }
    return std::nullopt;
}

void check_new_name(std::string_view name) {
    if (!is_identifier(name) || find_builtin_type(name) || find_array_type(name)) {
        throw Error({"VALUE", "TYPE"}, "bad type name {}: must be an identifier, and not built in",
                    quote(name));
    }
}

ElementType strict_type_of_word(Tcl_Interp* interp, std::string_view word) {
    ElementType type = type_of_word(interp, word, "unknown type");
    type.is_loose_int = false;
    return type;
}

/// Reads `name` or `name[count]`.
Field field_of(std::string_view text, ElementType type) {
    const std::size_t bracket = std::min(text.find('['), text.size());
    Field field{std::string(text.substr(0, bracket)), std::move(type)};
    bool is_valid = is_identifier(field.name);
    if (bracket < text.size()) {
        const char* const end = text.data() + text.size();
        const char* stop = std::from_chars(text.data() + bracket + 1, end, field.count).ptr;
        is_valid = is_valid && field.count > 0 && std::string_view(stop, end) == "]";
    }
    if (!is_valid) {
        throw Error({"VALUE", "TYPE"}, "bad field {}: must be a name, or name[length]",
                    quote(text));
    }
    return field;
}

void append_field(Structure& structure, Field field) {
    for (const Field& earlier : structure.fields) {
        if (earlier.name == field.name) {
            throw Error({"VALUE", "TYPE"}, "the field {} appears twice", quote(field.name));
        }
    }
    field.offset = round_up(structure.size, field.type.alignment());
    const std::size_t count = std::clamp<std::size_t>(field.count, 1, largest_structure + 1);
    structure.size = field.offset + count * field.type.size();
    structure.alignment = std::max(structure.alignment, field.type.alignment());
    if (field.type.structure) {
        structure.depth = std::max(structure.depth, field.type.structure->depth + 1);
    }
    if (structure.size > largest_structure) {
        throw Error({"LIMIT", "SIZE"}, "a struct may have at most {} bytes", largest_structure);
    }
    if (structure.depth > deepest_structure) {
        throw Error({"LIMIT", "DEPTH"}, "structs may nest at most {} deep", deepest_structure);
    }
    structure.fields.push_back(std::move(field));
}

std::string declaration_of(const Structure& structure) {
    std::string text = fmt::format("typedef struct {} {{\n", structure.name);
    for (const Field& field : structure.fields) {
        const std::string length = field.count > 0 ? fmt::format("[{}]", field.count) : "";
        text += fmt::format("    {} {}{};\n", field.type.name(), field.name, length);
    }
    return text + fmt::format("}} {};\n", structure.name);
}

std::string define_struct(Tcl_Interp* interp, std::string_view name, Tcl_Obj* fields) {
    check_new_name(name);
    const Words words = items_of(fields);
    if (words.empty() || words.size() % 2 != 0) {
        throw Error({"VALUE", "LIST"}, "expected pairs of a type and a field's name but got {}",
                    quote(text_of(fields)));
    }
    auto structure = std::make_shared<Structure>();
    structure->name = name;
    for (std::size_t i = 0; i < words.size(); i += 2) {
        append_field(*structure, field_of(text_of(words[i + 1]),
                                          strict_type_of_word(interp, text_of(words[i]))));
    }
    structure->size = round_up(structure->size, structure->alignment);
    defined_types(interp)[structure->name] = {.structure = structure};
    return declaration_of(*structure);
}

std::string define_alias(Tcl_Interp* interp, std::string_view name, std::string_view word) {
    check_new_name(name);
    const ElementType type = strict_type_of_word(interp, word);
    defined_types(interp)[std::string(name)] = type;
    return fmt::format("typedef {} {};\n", type.name(), name);
}

Obj type_info(Tcl_Interp* interp, std::string_view word) {
    const ElementType type = strict_type_of_word(interp, word);
    ListBuilder offsets;
    if (type.structure) {
        for (const Field& field : type.structure->fields) {
            offsets.put(field.name, make_unsigned(field.offset));
        }
    }
    return ListBuilder()
        .put("name", make_text(type.name()))
        .put("size", make_unsigned(type.size()))
        .put("alignment", make_unsigned(type.alignment()))
        .put("offsets", offsets.list())
        .list();
}

constexpr Subcommand type_command_rows[] = {
    subcommand<define_struct>("defineStruct", "name fields"),
    subcommand<define_alias>("defineAlias", "name type"),
    subcommand<type_info>("typeInfo", "type"),
};

}  // namespace

const Table type_commands = type_command_rows;

ElementType ElementType::of(DType type) {
    if (is_complex(type)) {
        return {part_type(type), 2};
    }
    return {type == DType::boolean ? DType::uint8 : type};
}

std::size_t ElementType::alignment() const {
    return structure ? structure->alignment : size();
}

std::string ElementType::name() const {
    if (structure) {
        return structure->name;
    }
    const std::string base(is_half ? "half" : opencl_name(scalar));
    return lanes > 1 ? base + std::to_string(lanes) : base;
}

std::optional<ElementType> find_builtin_type(std::string_view name) {
    const auto digit = std::find_if(name.begin(), name.end(), [](char c) { return c <= '9'; });
    const std::string_view base(name.begin(), digit);
    const std::uint8_t lanes = lanes_of({digit, name.end()});
    if (lanes == 0) {
        return std::nullopt;
    }
    for (const DType type : scalar_types) {
        if (base == opencl_name(type)) {
            return ElementType{type, lanes};
        }
    }
    return base == "half" ? std::optional(ElementType{DType::uint16, lanes, true}) : std::nullopt;
}

std::optional<ElementType> find_declared_type(Tcl_Interp* interp, std::string_view name) {
    if (std::optional<ElementType> builtin = find_builtin_type(name)) {
        return builtin;
    }
    if (constexpr std::string_view tag = "struct "; name.starts_with(tag)) {
        name.remove_prefix(tag.size());
    }
    const DefinedTypes& defined = defined_types(interp);
    const auto found = defined.find(name);
    return found != defined.end() ? std::optional(found->second) : std::nullopt;
}

ElementType type_of_word(Tcl_Interp* interp, std::string_view word, std::string_view complaint) {
    if (word == "int") {
        return {.scalar = DType::int32, .is_loose_int = true};
    }
    if (std::optional<ElementType> type = find_declared_type(interp, word)) {
        return std::move(*type);
    }
    if (std::optional<ElementType> type = find_array_type(word)) {
        return std::move(*type);
    }
    throw Error({"VALUE", "TYPE"},
                "{} {}: expected a scalar or vector type such as int, double or float4, or the "
                "name of a struct or an alias",
                complaint, quote(word));
}

bool is_identifier(std::string_view text) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    const auto is_allowed = [&](char c) {
        return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    };
    return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), is_allowed);
}

}  // namespace pinion::tcl::opencl
