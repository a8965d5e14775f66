#include "plot/series/hits.hpp"

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "plot/series/hits.cl.hpp"
#include "plot/series/numbers.hpp"

namespace pinion::plot {
namespace {

class HitGrid {
public:
    HitGrid(const Array& hits, const Box& area)
        : area_(area),
          width_(hits.extent(1)),
          height_(hits.extent(0)),
          cells_(hits.writable_host_data<std::int32_t>()) {
        std::fill_n(cells_, hits.size(), 0);
    }

    void count(Point point) {
        if (area_.contains(point) && point.x < area_.right && point.y < area_.bottom) {
            ++cell_at(point);
        }
    }

    void mark_line(Point from, Point to) {
        if (!cut_to(area_, from, to)) {
            return;
        }
        const int steps =
            static_cast<int>(std::max(std::abs(to.x - from.x), std::abs(to.y - from.y))) + 1;
        const Point step{(to.x - from.x) / steps, (to.y - from.y) / steps};
        for (int i = 0; i <= steps; ++i) {
            cell_at({from.x + i * step.x, from.y + i * step.y}) = 1;
        }
    }

private:
    std::int32_t& cell_at(Point point) {
        const std::int64_t column = std::min(static_cast<std::int64_t>(point.x), width_ - 1);
        return cells_[std::min(static_cast<std::int64_t>(point.y), height_ - 1) * width_ + column];
    }

    Box area_;
    std::int64_t width_;
    std::int64_t height_;
    std::int32_t* cells_;
};

void count_on_host(const Array& hits, const Array& x, const Array& y, const Frame& grid,
                   bool is_joined) {
    HitGrid cells(hits, grid.area);
    const std::int64_t count = x.size();
    visit_reals(x, [&](const auto* xs) {
        visit_reals(y, [&](const auto* ys) {
            Point before = gap;
            for (std::int64_t i = 0; i < count; ++i) {
                const Point here = grid.place({xs[i], ys[i]});
                if (is_joined) {
                    cells.mark_line(before.is_gap() ? here : before, here);
                } else {
                    cells.count(here);
                }
                before = here;
            }
        });
    });
}

void count_on_device(Device& device, const Array& hits, const Array& x, const Array& y,
                     const Frame& grid, bool is_joined) {
    clear_on_device(hits, device);
    std::vector<KernelArg> arguments{hits.output(device), static_cast<cl_int>(hits.extent(1)),
                                     static_cast<cl_int>(hits.extent(0)), x.size(),
                                     static_cast<cl_int>(is_joined)};
    for (const auto& [values, mapping] : {std::pair(x, grid.x), std::pair(y, grid.y)}) {
        arguments.insert(arguments.end(), {values.input(device), values.offset(),
                                           static_cast<cl_int>(mapping.scale() == Scale::log),
                                           mapping.start(), mapping.span().from, mapping.slope()});
    }
    Defines defines;
    defines.add("X", opencl_name(x.type())).add("Y", opencl_name(y.type()));
    device.launch(device.kernel(hits_cl, "count_hits", defines),
                  Range::covering(static_cast<std::size_t>(x.size()), device.group_size(256)),
                  arguments);
}

}  // namespace

Array count_hits(const Array& x, const Array& y, const Frame& grid, bool is_joined) {
    const Array hits(DType::int32, {std::lround(grid.area.bottom), std::lround(grid.area.right)});
    if (Device* device = choose_device(x.size(), DType::float64, {&x, &y}, HostCost{10})) {
        count_on_device(*device, hits, x, y, grid, is_joined);
    } else {
        count_on_host(hits, x, y, grid, is_joined);
    }
    return dense_on_host(hits);
}

}  // namespace pinion::plot
