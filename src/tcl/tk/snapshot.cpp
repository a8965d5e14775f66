#include "tcl/tk/snapshot.hpp"

#include "array/core/placement.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"
#include "plot/figure/output.hpp"
#include "tcl/core/encoding.hpp"

namespace pinion::tcl {
namespace {

plot::Path path_of_coordinates(Tcl_Obj* list) {
    const Words words = items_of(list);
    plot::Path path;
    for (std::size_t i = 1; i < words.size(); i += 2) {
        path.push_back({real_of(words[i - 1]), real_of(words[i])});
    }
    return path;
}

plot::Colour ink_of(Tcl_Obj* word) {
    return {static_cast<std::uint32_t>(integer_of(word))};
}

void paste_pixels(plot::Canvas& canvas, plot::Point corner, const Array& image) {
    if (image.type() != DType::uint8 || image.rank() != 3 || image.extent(2) != 3) {
        throw Error({"VALUE", "SHAPE"}, "a snapshot's images are uint8 RGB");
    }
    const Array bytes = dense_on_host(image);
    plot::Bitmap bitmap(static_cast<int>(image.extent(1)), static_cast<int>(image.extent(0)));
    const auto* next = bytes.host_data<std::uint8_t>();
    for (std::uint32_t& pixel : bitmap.pixels) {
        pixel = 0xFF000000U | next[0] << 16U | next[1] << 8U | next[2];
        next += 3;
    }
    canvas.paste(bitmap, {corner.x, corner.y, corner.x + bitmap.width, corner.y + bitmap.height});
}

void draw_item(plot::Canvas& canvas, const plot::Box& page, Words item) {
    const auto is = [&](std::string_view kind, std::size_t words) {
        return item.size() == words && text_of(item[0]) == kind;
    };
    if (is("image", 3)) {
        paste_pixels(canvas, path_of_coordinates(item[1]).at(0), array_of(item[2]));
    } else if (is("rectangle", 3)) {
        const plot::Path ends = path_of_coordinates(item[1]);
        const plot::Box box{ends.at(0).x, ends.at(0).y, ends.at(1).x, ends.at(1).y};
        canvas.fill(box.outline(), ink_of(item[2]));
    } else if (is("line", 4)) {
        canvas.stroke(plot::clipped(path_of_coordinates(item[1]), page),
                      {ink_of(item[2]), real_of(item[3])});
    } else if (is("text", 5)) {
        canvas.text(utf8_of(text_of(item[4])),
                    {"sans-serif", real_of(item[3]), false, ink_of(item[2])},
                    {path_of_coordinates(item[1]).at(0), plot::Align::centre});
    } else {
        throw Error({"VALUE", "LIST"}, "bad item of a snapshot");
    }
}

}  // namespace

void save_snapshot(Tcl_Obj* name, double width, double height, Tcl_Obj* items,
                   const Options& options) {
    const std::optional<double> dpi = options.get<double>("-dpi");
    if (dpi) {
        check_between("-dpi", *dpi, 24, 2400);
    }
    const auto draw = [&](plot::Canvas& canvas) {
        for (Tcl_Obj* item : items_of(items)) {
            draw_item(canvas, {0, 0, width, height}, items_of(item));
        }
    };
    plot::save(draw, {width, height}, native_path_of(name), dpi);
}

}  // namespace pinion::tcl
