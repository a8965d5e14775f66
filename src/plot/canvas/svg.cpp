// Cairo writes SVG too, but turns its text into outlines, which no one can search or edit.

#include <fmt/core.h>

#include <array>

#include "plot/canvas/formats.hpp"

namespace pinion::plot {
namespace {

std::string escaped(const std::string& text) {
    std::string result;
    for (const char byte : text) {
        if (std::string_view("<>&\"").find(byte) != std::string_view::npos) {
            result += fmt::format("&#{};", static_cast<int>(byte));
        } else {
            result += byte;
        }
    }
    return result;
}

/// A family as a string of CSS, with the generic one after it.
std::string css_families(std::string family) {
    std::erase_if(family, [](unsigned char byte) { return byte < ' ' || byte == '\\'; });
    std::erase(family, '\'');
    const bool is_generic = family == "serif" || family == "sans-serif" || family == "monospace";
    return is_generic ? family : fmt::format("'{}', sans-serif", escaped(family));
}

double hundredths(double place) {
    return std::round(place * 100) / 100;
}

std::string path_data(const Path& path) {
    std::string data;
    char verb = 'M';
    for (const Point& point : path) {
        if (!point.is_gap()) {
            data += fmt::format("{}{} {}", verb, hundredths(point.x), hundredths(point.y));
        }
        verb = point.is_gap() ? 'M' : 'L';
    }
    return data;
}

std::string paint(std::string_view role, Colour colour) {
    const std::string solid = fmt::format(R"({}="#{:06x}")", role, colour.rgb);
    return colour.opacity < 1
               ? fmt::format(R"({} {}-opacity="{:.3g}")", solid, role, colour.opacity)
               : solid;
}

std::string placement(const Box& box) {
    return fmt::format(R"(x="{:g}" y="{:g}" width="{:g}" height="{:g}")", box.left, box.top,
                       box.width(), box.height());
}

class SvgCanvas final : public Canvas {
public:
    explicit SvgCanvas(double resolution) : Canvas(resolution, true) {}

    const std::string& elements() const { return elements_; }

    void stroke(const Path& path, const Pen& pen) override {
        std::string dashes;
        for (const double length : pen.pattern()) {
            dashes += fmt::format("{}{:g}", dashes.empty() ? "" : " ", length);
        }
        add(R"(<path fill="none" {} stroke-width="{:g}" stroke-dasharray="{}" d="{}"/>)",
            paint("stroke", pen.colour), pen.width, dashes.empty() ? "none" : dashes,
            path_data(path));
    }

    void fill(const Path& outlines, Colour colour) override {
        add(R"(<path {} d="{}"/>)", paint("fill", colour), path_data(outlines));
    }

    void disc(Point centre, double radius, Colour colour) override {
        add(R"(<circle {} cx="{}" cy="{}" r="{}"/>)", paint("fill", colour), hundredths(centre.x),
            hundredths(centre.y), hundredths(radius));
    }

    void text(const std::string& line, const Font& font, const Anchor& anchor) override {
        constexpr std::array anchors{"start", "middle", "end"};
        const double x = hundredths(anchor.at.x);
        const double y = hundredths(anchor.at.y);
        const std::string turn =
            anchor.degrees != 0
                ? fmt::format(R"svg( transform="rotate({} {} {})")svg", -anchor.degrees, x, y)
                : "";
        add(R"(<text x="{}" y="{}"{} text-anchor="{}" {} font-family="{}" font-size="{}"{}>{}</text>)",
            x, y, turn, anchors.at(static_cast<std::size_t>(anchor.align)),
            paint("fill", font.colour), css_families(font.family), hundredths(font.size),
            font.is_bold ? R"( font-weight="bold")" : "", escaped(line));
    }

    void paste(const Bitmap& bitmap, const Box& box) override {
        add(R"(<image {} preserveAspectRatio="none" xlink:href="data:image/png;base64,{}"/>)",
            placement(box), base64_of(png_of(bitmap)));
    }

    void clip(const std::optional<Box>& box) override {
        if (!box) {
            add("</g>");
            return;
        }
        // Figures that share a web page share their names too, so a name stands for one box.
        const std::string name =
            fmt::format("box-{:g}-{:g}-{:g}-{:g}", box->left, box->top, box->right, box->bottom);
        add(R"(<clipPath id="{}"><rect {}/></clipPath>)", name, placement(*box));
        add(R"svg(<g clip-path="url(#{})">)svg", name);
    }

private:
    template <class... Args>
    void add(fmt::format_string<Args...> format, Args&&... args) {
        elements_ += fmt::format(format, std::forward<Args>(args)...);
        elements_ += '\n';
    }

    std::string elements_;
};

}  // namespace

std::string draw_svg(Size size, double resolution, const Drawing& drawing) {
    SvgCanvas canvas(resolution);
    drawing(canvas);
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
 width="{0:g}" height="{1:g}" viewBox="0 0 {0:g} {1:g}"
 stroke-linecap="round" stroke-linejoin="round" xml:space="preserve">
{2}</svg>
)",
                       size.width, size.height, canvas.elements());
}

}  // namespace pinion::plot
