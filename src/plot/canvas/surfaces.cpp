// Drawing with Cairo, on bitmaps and in PDF.

#include <cairo-pdf.h>

#include <algorithm>
#include <numbers>

#include "base/error.hpp"
#include "plot/canvas/formats.hpp"
#include "plot/canvas/graph_stroke.hpp"
#include "plot/canvas/libraries.hpp"

namespace pinion::plot {
namespace {

void check_cairo(cairo_status_t status) {
    if (status == CAIRO_STATUS_NO_MEMORY) {
        throw std::bad_alloc();
    }
    if (status != CAIRO_STATUS_SUCCESS) {
        throw Error({"LIBRARY", libcairo.title}, "couldn't draw the plot: {}",
                    PINION_CAIRO(status_to_string)(status));
    }
}

/// It shares the bitmap's pixels.
Owned<cairo_surface_t> surface_of(const Bitmap& bitmap) {
    auto* bytes =
        reinterpret_cast<unsigned char*>(const_cast<std::uint32_t*>(bitmap.pixels.data()));
    return Owned<cairo_surface_t>(PINION_CAIRO(image_surface_create_for_data)(
        bytes, CAIRO_FORMAT_ARGB32, bitmap.width, bitmap.height, 4 * bitmap.width));
}

cairo_status_t append_bytes(void* text, const unsigned char* bytes, unsigned count) {
    try {
        static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), count);
        return CAIRO_STATUS_SUCCESS;
    } catch (const std::bad_alloc&) {
        return CAIRO_STATUS_NO_MEMORY;
    }
}

class CairoCanvas : public Canvas {
public:
    /// A pixel is `units` of the surface's own.
    CairoCanvas(cairo_surface_t* surface, double units, double resolution, bool is_vector)
        : Canvas(resolution, is_vector), owned_(PINION_CAIRO(create)(surface)), cr_(owned_.get()) {
        PINION_CAIRO(scale)(cr_, units, units);
        PINION_CAIRO(set_line_cap)(cr_, CAIRO_LINE_CAP_ROUND);
        PINION_CAIRO(set_line_join)(cr_, CAIRO_LINE_JOIN_ROUND);
    }

    void draw(const Drawing& drawing) {
        drawing(*this);
        check_cairo(PINION_CAIRO(status)(cr_));
    }

    void stroke(const Path& path, const Pen& pen) override {
        const std::vector<double> dashes = pen.pattern();
        use(pen.colour);
        PINION_CAIRO(set_line_width)(cr_, pen.width);
        PINION_CAIRO(set_dash)(cr_, dashes.data(), static_cast<int>(dashes.size()), 0);
        follow(path);
        PINION_CAIRO(stroke)(cr_);
    }

    void fill(const Path& outlines, Colour colour) override {
        use(colour);
        follow(outlines);
        PINION_CAIRO(fill)(cr_);
    }

    void disc(Point centre, double radius, Colour colour) override {
        use(colour);
        PINION_CAIRO(arc)(cr_, centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
        PINION_CAIRO(fill)(cr_);
    }

    void text(const std::string& line, const Font& font, const Anchor& anchor) override {
        const Owned<PangoLayout> layout = shaped(line, font);
        const double before = width_of(layout.get()) * static_cast<int>(anchor.align) / 2;
        use(font.colour);
        PINION_CAIRO(save)(cr_);
        PINION_CAIRO(translate)(cr_, sharpened(anchor.at.x), sharpened(anchor.at.y));
        PINION_CAIRO(rotate)(cr_, -anchor.degrees * std::numbers::pi / 180);
        PINION_CAIRO(move_to)(cr_, -sharpened(before), 0);
        PangoLayoutLine* glyphs = PINION_PANGO(layout_get_line_readonly)(layout.get(), 0);
        PINION_PANGO_CAIRO(show_layout_line)(cr_, glyphs);
        PINION_CAIRO(restore)(cr_);
        PINION_CAIRO(new_path)(cr_);
    }

    void paste(const Bitmap& bitmap, const Box& box) override {
        const Owned<cairo_surface_t> source = surface_of(bitmap);
        PINION_CAIRO(save)(cr_);
        PINION_CAIRO(translate)(cr_, box.left, box.top);
        PINION_CAIRO(scale)(cr_, box.width() / bitmap.width, box.height() / bitmap.height);
        PINION_CAIRO(set_source_surface)(cr_, source.get(), 0, 0);
        PINION_CAIRO(pattern_set_filter)(PINION_CAIRO(get_source)(cr_), CAIRO_FILTER_NEAREST);
        PINION_CAIRO(paint)(cr_);
        PINION_CAIRO(restore)(cr_);
        // A PDF reads the pixels only when its page ends, and this has it copy them.
        PINION_CAIRO(surface_finish)(source.get());
    }

    void clip(const std::optional<Box>& box) override {
        PINION_CAIRO(reset_clip)(cr_);
        if (box) {
            follow(sharpened(*box).outline());
            PINION_CAIRO(clip)(cr_);
        }
    }

private:
    void use(Colour colour) {
        const auto level = [&](int channel) { return colour.part(channel) / 255.0; };
        PINION_CAIRO(set_source_rgba)(cr_, level(0), level(1), level(2), colour.opacity);
    }

    void follow(const Path& path) {
        for (const Point& point : path) {
            if (point.is_gap()) {
                PINION_CAIRO(new_sub_path)(cr_);
            } else {
                PINION_CAIRO(line_to)(cr_, point.x, point.y);
            }
        }
    }

    Owned<cairo_t> owned_;
    cairo_t* cr_;
};

class BitmapCanvas final : public CairoCanvas {
public:
    BitmapCanvas(Bitmap& bitmap, cairo_surface_t* surface, double resolution)
        : CairoCanvas(surface, resolution, resolution, false),
          bitmap_(bitmap),
          surface_(surface),
          clip_(dots_in(std::nullopt)) {}

    // Cairo's time grows with the square of the number of lines that cross each other.
    void stroke(const Path& path, const Pen& pen) override {
        const std::size_t most = pen.dash == Dash::solid ? 100 : path.size();
        for (std::size_t first = 0; first < path.size(); first += most) {
            const auto part =
                std::span(path).subspan(first, std::min(most + 1, path.size() - first));
            CairoCanvas::stroke({part.begin(), part.end()}, pen);
        }
    }

    void stroke_graph(const Path& path, const Pen& pen) override {
        Path dots = path;
        for (Point& point : dots) {
            point = {point.x * resolution(), point.y * resolution()};
        }
        PINION_CAIRO(surface_flush)(surface_);
        paint_graph(bitmap_, clip_, dots, pen.width * resolution(), pen.colour);
        PINION_CAIRO(surface_mark_dirty)(surface_);
    }

    void clip(const std::optional<Box>& box) override {
        CairoCanvas::clip(box);
        clip_ = dots_in(box);
    }

private:
    Box dots_in(const std::optional<Box>& box) const {
        const Box limits = box.value_or(Box{0, 0, unbounded, unbounded});
        const auto dot = [&](double place, double most) {
            return std::clamp(std::round(place * resolution()), 0.0, most);
        };
        return {dot(limits.left, bitmap_.width), dot(limits.top, bitmap_.height),
                dot(limits.right, bitmap_.width), dot(limits.bottom, bitmap_.height)};
    }

    Bitmap& bitmap_;
    cairo_surface_t* surface_;
    Box clip_;
};

}  // namespace

Bitmap draw_bitmap(Size size, double resolution, const Drawing& drawing) {
    const auto dots = [&](double length) {
        return std::max(static_cast<int>(std::lround(length * resolution)), 1);
    };
    Bitmap bitmap(dots(size.width), dots(size.height));
    BitmapCanvas(bitmap, surface_of(bitmap).get(), resolution).draw(drawing);
    return bitmap;
}

std::string draw_pdf(Size size, double resolution, const Drawing& drawing) {
    constexpr double points = 72.0 / 96;
    std::string bytes;
    const Owned<cairo_surface_t> surface(PINION_CAIRO(pdf_surface_create_for_stream)(
        append_bytes, &bytes, size.width * points, size.height * points));
    CairoCanvas(surface.get(), points, resolution, true).draw(drawing);
    PINION_CAIRO(surface_finish)(surface.get());
    check_cairo(PINION_CAIRO(surface_status)(surface.get()));
    return bytes;
}

std::string png_of(const Bitmap& bitmap) {
    std::string bytes;
    check_cairo(
        PINION_CAIRO(surface_write_to_png_stream)(surface_of(bitmap).get(), append_bytes, &bytes));
    return bytes;
}

std::string base64_of(const std::string& bytes) {
    const auto* first = reinterpret_cast<const guchar*>(bytes.data());
    return Owned<char>(PINION_FROM(libglib, g_base64_encode)(first, bytes.size())).get();
}

}  // namespace pinion::plot
