#include "lang/functions/image/display.hpp"

#include <cctype>

#include "image/display/colour.hpp"
#include "lang/functions/image/row.hpp"

namespace pinion {
namespace {

using namespace display;

/// The text of a value that is a name, and not numbers.
std::optional<std::string> name_in(const Value& value) {
    if (value.find_array() != nullptr || value.get_if<List>() != nullptr) {
        return std::nullopt;
    }
    std::string text = value.text();
    const bool is_word = std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
                         text.find(' ') == std::string::npos;
    return is_word ? std::optional(std::move(text)) : std::nullopt;
}

Array mapped(const Array& img, const Palette& map, const Contrast& range,
             const std::optional<Colour>& missing) {
    return colour_map(img, map, range, missing.value_or(Colour{}));
}

// Only bytes can be trusted to fill their type's range.
Array tinted(const Array& labels, const std::optional<Array>& img, double opacity,
             const std::optional<Contrast>& range) {
    const bool is_bytes = img && img->type() == DType::uint8;
    const Contrast usual{is_bytes ? Contrast::Rule::full : Contrast::Rule::automatic};
    return colour_labels(labels, img, opacity, range.value_or(usual));
}

List map_names() {
    const std::vector<std::string_view> names = palette_names();
    return {names.begin(), names.end()};
}

constexpr std::array display_rows{
    image_function<mapped>(
        "colour_map", R"(img, map="viridis", *, range="auto", missing=, channels=)",
        "A uint8 picture of the values in the colours of a map, by name or table."),
    function<map_names>("colour_maps", "", "The names of the colour maps."),
    function<tinted>("colour_labels", "labels, img=, *, opacity=0.5, range=",
                     "A uint8 picture with a colour for each label, over black or img."),
};

}  // namespace

template <>
Palette from_value(const Value& value) {
    const std::optional<std::string> name = name_in(value);
    return name ? named_palette(*name) : palette_of(value.array());
}

template <>
Contrast from_value(const Value& value) {
    if (const std::optional<std::string> name = name_in(value)) {
        const bool is_full = choose("range", *name, {"auto", "full"}) == 1;
        return {is_full ? Contrast::Rule::full : Contrast::Rule::automatic};
    }
    return {Contrast::Rule::given, ValueRange::of(value.array())};
}

template <>
Colour from_value(const Value& value) {
    return colour_of(value.array());
}

extern const FunctionGroup display_functions{"Colour maps", display_rows};

}  // namespace pinion
