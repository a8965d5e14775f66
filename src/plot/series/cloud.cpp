#include "plot/series/cloud.hpp"

#include "plot/canvas/formats.hpp"
#include "plot/series/hits.hpp"

namespace pinion::plot {
namespace {

/// The ink on each dot of an area, and of a margin around it. A dot's *depth* of ink lets through
/// exp(-depth) of what is behind it, so the depths of markers that overlap add up.
class Ink {
public:
    Ink(const Dots& dots, double resolution, const Stamp& stamp)
        : dots_(dots),
          resolution_(resolution),
          stamp_(stamp),
          cells_in_dot_(resolution < 2 ? 2 : 1),
          reach_(static_cast<int>(std::ceil(stamp.size * resolution * reach_of(stamp.marker)))),
          side_(2 * reach_ + 1),
          width_(dots.width + 4 * reach_),
          depths_(static_cast<std::size_t>(width_) * (dots.height + 4 * reach_)) {
        for (int row = 0; row < cells_in_dot_; ++row) {
            for (int column = 0; column < cells_in_dot_; ++column) {
                imprints_.push_back(imprint(column, row));
            }
        }
    }

    /// The cells in which a point leaves ink on the area.
    Frame grid(const Frame& frame) const {
        const Box box = dots_.box.grown(reach_ / resolution_);
        const double cells = resolution_ * cells_in_dot_;
        const auto in_cells = [&](const Mapping& mapping, double origin) {
            const double end = mapping.place(mapping.span().to);
            return Mapping(mapping.scale(), mapping.span(), (mapping.start() - origin) * cells,
                           (end - origin) * cells);
        };
        return {{0, 0, std::round(box.width() * cells), std::round(box.height() * cells)},
                in_cells(frame.x, box.left),
                in_cells(frame.y, box.top)};
    }

    void add(const Array& hits) {
        const auto* cell = hits.host_data<std::int32_t>();
        const auto rows = static_cast<int>(hits.extent(0));
        const auto columns = static_cast<int>(hits.extent(1));
        for (int row = 0; row < rows; ++row) {
            for (int column = 0; column < columns; ++column, ++cell) {
                if (*cell != 0) {
                    press(column, row, static_cast<float>(*cell));
                }
            }
        }
    }

    Bitmap bitmap() const {
        std::array<std::uint32_t, 256> shades{};
        for (std::size_t alpha = 0; alpha < shades.size(); ++alpha) {
            shades[alpha] = Colour{stamp_.colour.rgb, static_cast<double>(alpha) / 255}.pixel();
        }
        Bitmap bitmap(dots_.width, dots_.height);
        for (int row = 0; row < bitmap.height; ++row) {
            const float* depth = &depths_[offset_of(2 * reach_, row + 2 * reach_)];
            for (int column = 0; column < bitmap.width; ++column, ++depth) {
                if (*depth > 0) {
                    const float alpha = 255.9F * (1 - std::exp(-std::min(*depth, solid)));
                    bitmap.at(column, row) = shades[static_cast<std::size_t>(alpha)];
                }
            }
        }
        return bitmap;
    }

private:
    /// A depth that nothing shows through.
    static constexpr float solid = 8;

    /// The ink that the stamp leaves on one dot.
    struct Spot {
        std::size_t offset;
        float depth;
    };

    static double reach_of(Marker marker) { return marker == Marker::circle ? 0.5 : 0.7; }

    std::size_t offset_of(int column, int row) const {
        return static_cast<std::size_t>(row) * width_ + column;
    }

    /// For a point in that cell of the dot at the stamp's middle.
    std::vector<Spot> imprint(int cell_column, int cell_row) const {
        const auto place = [&](int cell) {
            return (reach_ + (cell + 0.5) / cells_in_dot_) / resolution_;
        };
        const double side = side_ / resolution_;
        Bitmap shape = draw_bitmap({side, side}, resolution_, [&](Canvas& canvas) {
            draw_marker(canvas, {place(cell_column), place(cell_row)}, stamp_.marker, stamp_.size,
                        {});
        });
        std::vector<Spot> spots;
        for (int row = 0; row < side_; ++row) {
            for (int column = 0; column < side_; ++column) {
                const double alpha = (shape.at(column, row) >> 24U) / 255.0 * stamp_.colour.opacity;
                if (alpha > 0) {
                    spots.push_back({offset_of(column, row),
                                     std::min(static_cast<float>(-std::log1p(-alpha)), solid)});
                }
            }
        }
        return spots;
    }

    void press(int column, int row, float times) {
        const int shift = cells_in_dot_ - 1;
        float* const corner = &depths_[offset_of(column >> shift, row >> shift)];
        for (const Spot& spot : imprints_[(row & shift) * cells_in_dot_ + (column & shift)]) {
            float& depth = corner[spot.offset];
            depth = stamp_.is_joined ? std::max(depth, spot.depth) : depth + times * spot.depth;
        }
    }

    Dots dots_;
    double resolution_;
    Stamp stamp_;
    /// Along each side: 1 or 2.
    int cells_in_dot_;
    /// In dots: from the stamp's middle to its edge, across the stamp, and across `depths_`.
    int reach_;
    int side_;
    int width_;
    std::vector<float> depths_;
    std::vector<std::vector<Spot>> imprints_;
};

}  // namespace

void draw_cloud(Canvas& canvas, const Frame& frame, const Array& x, const Array& y,
                const Stamp& stamp) {
    const Dots dots = canvas.dots_covering(frame.area);
    Ink ink(dots, canvas.resolution(), stamp);
    ink.add(count_hits(x, y, ink.grid(frame), stamp.is_joined));
    canvas.paste(ink.bitmap(), dots.box);
}

}  // namespace pinion::plot
