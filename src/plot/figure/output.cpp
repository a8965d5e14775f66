#include "plot/figure/output.hpp"

#include <cctype>

#include "base/file.hpp"

namespace pinion::plot {
namespace {

constexpr double pixels_in_inch = 96;

struct Format {
    std::string_view extension;
    double usual_dpi;
    std::string (*draw)(Size size, double resolution, const Drawing& drawing);
};

std::string draw_png(Size size, double resolution, const Drawing& drawing) {
    return png_of(draw_bitmap(size, resolution, drawing));
}

const Format& format_for(const std::string& path) {
    static constexpr std::array formats{Format{".png", pixels_in_inch, draw_png},
                                        Format{".svg", 2 * pixels_in_inch, draw_svg},
                                        Format{".pdf", 3 * pixels_in_inch, draw_pdf}};
    std::string name = path;
    std::ranges::transform(name, name.begin(),
                           [](unsigned char byte) { return std::tolower(byte); });
    for (const Format& format : formats) {
        if (name.ends_with(format.extension)) {
            return format;
        }
    }
    throw Error({"FILE", "FORMAT"},
                "can't save a drawing as {}: the name must end in .png, .svg or .pdf", quote(path));
}

void check_dots(Size size, double resolution) {
    constexpr double longest_side = 32767;
    constexpr double most_dots = 1 << 27;
    const double width = std::round(size.width * resolution);
    const double height = std::round(size.height * resolution);
    if (std::max(width, height) > longest_side || width * height > most_dots) {
        throw Error(
            {"LIMIT", "SIZE"},
            "a plot of {} by {} dots is too large: it may have {} along a side, and {} in all",
            width, height, longest_side, most_dots);
    }
}

}  // namespace

Array pixels_of(const Layout& layout, Size size) {
    check_dots(size, 1);
    const Bitmap bitmap = draw_bitmap(size, 1, [&](Canvas& canvas) { layout.draw(canvas); });
    const Array image(DType::uint8, {bitmap.height, bitmap.width, 3});
    auto* out = image.writable_host_data<std::uint8_t>();
    for (const std::uint32_t pixel : bitmap.pixels) {
        *out++ = static_cast<std::uint8_t>(pixel >> 16U);
        *out++ = static_cast<std::uint8_t>(pixel >> 8U);
        *out++ = static_cast<std::uint8_t>(pixel);
    }
    return image.with_channels(true);
}

void save(const Drawing& drawing, Size size, const std::string& path, std::optional<double> dpi) {
    const Format& format = format_for(path);
    const double resolution = dpi.value_or(format.usual_dpi) / pixels_in_inch;
    check_dots(size, resolution);
    AtomicFile file(path);
    file.write(format.draw(size, resolution, drawing));
    file.commit();
}

void save(Figure& figure, const std::string& path, std::optional<double> dpi) {
    save([&](Canvas& canvas) { Layout(figure, canvas.resolution(), false).draw(canvas); },
         figure.size(), path, dpi);
}

}  // namespace pinion::plot
