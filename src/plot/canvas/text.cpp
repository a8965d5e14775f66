#include "plot/canvas/text.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/room.hpp"
#include "plot/canvas/libraries.hpp"

namespace pinion::plot {
namespace {

/// More than any label has room for.
constexpr std::size_t most_bytes = 2000;

/// With nothing that Pango or XML refuses.
std::string printable(const std::string& text) {
    const auto length = static_cast<gssize>(std::min(text.size(), most_bytes));
    const Owned<char> valid(PINION_FROM(libglib, g_utf8_make_valid)(text.data(), length));
    std::string result = valid.get();
    std::ranges::replace_if(
        result, [](unsigned char byte) { return byte < ' ' && byte != '\n'; }, ' ');
    for (const std::string_view refused : {"\uFFFE", "\uFFFF"}) {
        for (std::size_t at = 0; (at = result.find(refused, at)) != std::string::npos;) {
            result.replace(at, refused.size(), "\uFFFD");
        }
    }
    return result;
}

// Pango ends the process if it can't read its fonts, or start the threads that do so.
PangoFontMap* font_map() {
    constexpr std::size_t bytes_to_start = 128 << 20;
    thread_local bool has_started = false;
    if (!has_started && !could_allocate(1, bytes_to_start)) {
        throw Error({"MEMORY"}, "out of memory on the host for a plot's fonts");
    }
    has_started = true;
    return PINION_PANGO_CAIRO(font_map_get_default)();
}

Lines broken(const std::string& text, const Font& font, double width, PangoWrapMode mode) {
    const Owned<PangoLayout> layout = shaped(text, font);
    PINION_PANGO(layout_set_wrap)(layout.get(), mode);
    const auto units = static_cast<int>(std::clamp(width, 1.0, 1e5) * PANGO_SCALE);
    PINION_PANGO(layout_set_width)(layout.get(), units);
    Lines lines;
    for (const GSList* link = PINION_PANGO(layout_get_lines_readonly)(layout.get());
         link != nullptr; link = link->next) {
        const auto* line = static_cast<const PangoLayoutLine*>(link->data);
        lines.push_back(text.substr(line->start_index, line->length));
    }
    return lines;
}

}  // namespace

Owned<PangoLayout> shaped(const std::string& text, const Font& font) {
    const Owned<PangoContext> context(PINION_PANGO(font_map_create_context)(font_map()));
    cairo_font_options_t* options = PINION_CAIRO(font_options_create)();
    PINION_CAIRO(font_options_set_antialias)(options, CAIRO_ANTIALIAS_GRAY);
    PINION_CAIRO(font_options_set_hint_style)(options, CAIRO_HINT_STYLE_SLIGHT);
    PINION_CAIRO(font_options_set_hint_metrics)(options, CAIRO_HINT_METRICS_OFF);
    PINION_PANGO_CAIRO(context_set_font_options)(context.get(), options);
    PINION_CAIRO(font_options_destroy)(options);
    // Before 1.44, Pango rounds positions only with the metrics.
    static const bool rounds_positions = libpango.has("pango_context_set_round_glyph_positions");
    if (rounds_positions) {
        PINION_PANGO(context_set_round_glyph_positions)(context.get(), FALSE);
    }

    Owned<PangoLayout> layout(PINION_PANGO(layout_new)(context.get()));
    const std::string families = font.family + ",sans-serif";
    const PangoWeight weight = font.is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL;
    PangoFontDescription* description = PINION_PANGO(font_description_new)();
    PINION_PANGO(font_description_set_family)(description, families.c_str());
    PINION_PANGO(font_description_set_weight)(description, weight);
    PINION_PANGO(font_description_set_absolute_size)(description, font.size * PANGO_SCALE);
    PINION_PANGO(layout_set_font_description)(layout.get(), description);
    const Owned<PangoFont> found(PINION_PANGO(context_load_font)(context.get(), description));
    PINION_PANGO(font_description_free)(description);
    // Pango would go on, and give sizes at random.
    if (!found) {
        throw Error({"LIBRARY", libpango.title},
                    "couldn't find any font for a plot (Debian: fonts-dejavu-core)");
    }
    PINION_PANGO(layout_set_text)(layout.get(), text.c_str(), -1);
    return layout;
}

double width_of(PangoLayout* layout) {
    int width = 0;
    PINION_PANGO(layout_get_size)(layout, &width, nullptr);
    return static_cast<double>(width) / PANGO_SCALE;
}

double text_width(const std::string& line, const Font& font) {
    return width_of(shaped(line, font).get());
}

Lines wrap(const std::string& text, const Font& font, double width, std::size_t most_lines) {
    if (text.empty()) {
        return {};
    }
    Lines lines = broken(printable(text), font, width, PANGO_WRAP_WORD_CHAR);
    if (lines.size() > most_lines) {
        const std::string rest = lines[most_lines - 1] + lines[most_lines];
        lines.resize(most_lines);
        lines.back() = broken(rest, font, width - font.size, PANGO_WRAP_CHAR).front() + "\u2026";
    }
    for (std::string& line : lines) {
        line.erase(line.find_last_not_of(' ') + 1);
    }
    return lines;
}

std::optional<Colour> named_colour(const std::string& name) {
    PangoColor colour{};
    if (PINION_PANGO(color_parse)(&colour, name.c_str()) == FALSE) {
        return std::nullopt;
    }
    const auto byte = [](std::uint32_t level) { return level >> 8U; };
    return Colour{byte(colour.red) << 16U | byte(colour.green) << 8U | byte(colour.blue)};
}

}  // namespace pinion::plot
