#pragma once

// What a figure is drawn on.

#include <cstdint>
#include <optional>
#include <string>

#include "plot/canvas/geometry.hpp"

namespace pinion::plot {

struct Colour {
    /// As 0xRRGGBB.
    std::uint32_t rgb = 0;
    double opacity = 1;

    /// Red, green or blue, for 0, 1 or 2.
    std::uint32_t part(int channel) const { return (rgb >> (16 - 8 * channel)) & 0xFFU; }
    Colour faded(double factor) const { return {rgb, opacity * factor}; }

    /// As a pixel of a Bitmap.
    std::uint32_t pixel() const;
};

inline constexpr Colour paper{0xFFFFFF};
inline constexpr Colour text_colour{0x1F2328};
inline constexpr Colour frame_colour{0x57606A};

enum class Dash : std::uint8_t { solid, dashed, dotted, dash_dot };

/// Its ends and corners are round.
struct Pen {
    Colour colour;
    double width = 1;
    Dash dash = Dash::solid;

    /// The lengths that are drawn and skipped in turn; none for a solid line.
    std::vector<double> pattern() const;
};

struct Font {
    std::string family;
    double size = 0;
    bool is_bold = false;
    Colour colour = text_colour;

    double line_height() const { return 1.25 * size; }
    /// From the top of a line to its baseline.
    double ascent() const { return 0.95 * size; }
    /// From the baseline to the middle of the digits.
    double half_digit() const { return 0.36 * size; }
};

enum class Align : std::uint8_t { left, centre, right };

/// Where a line of text goes: `at` is on its baseline, which turns anticlockwise by `degrees`.
struct Anchor {
    Point at;
    Align align = Align::left;
    double degrees = 0;
};

/// Rows of pixels as 0xAARRGGBB, whose colours are multiplied by their alpha.
struct Bitmap {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> pixels;

    Bitmap(int columns, int rows)
        : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows) {}

    std::uint32_t& at(int column, int row) {
        return pixels[static_cast<std::size_t>(row) * width + column];
    }
};

/// A box that is made of whole dots of a canvas.
struct Dots {
    Box box;
    int width = 0;
    int height = 0;
};

class Canvas {
public:
    Canvas(double resolution, bool is_vector) : resolution_(resolution), is_vector_(is_vector) {}
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    virtual ~Canvas() = default;

    /// The dots along a pixel. In a vector file, only bitmaps are made of them.
    double resolution() const { return resolution_; }

    virtual void stroke(const Path& path, const Pen& pen) = 0;
    /// The same for a solid line that never turns back along x, which a bitmap draws much faster.
    virtual void stroke_graph(const Path& path, const Pen& pen) { stroke(path, pen); }
    virtual void fill(const Path& outlines, Colour colour) = 0;
    virtual void disc(Point centre, double radius, Colour colour) = 0;
    /// One line, as `wrap` gives it.
    virtual void text(const std::string& line, const Font& font, const Anchor& anchor) = 0;
    virtual void paste(const Bitmap& bitmap, const Box& box) = 0;
    /// Confines all that follows to a box, or lifts that.
    virtual void clip(const std::optional<Box>& box) = 0;

    /// A thin, sharp line that is level or upright.
    void rule(Point from, Point to, Colour colour);
    void frame(const Box& box, Colour colour);

    /// The nearest edge between dots, unless this is a vector file.
    double sharpened(double place) const;
    Box sharpened(const Box& box) const;

    Dots dots_covering(const Box& box) const;

private:
    double resolution_;
    bool is_vector_;
};

}  // namespace pinion::plot
