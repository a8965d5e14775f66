// The package pinion::tk: pixels to and from Tk's photos. The viewer is in library/tk/.

#define USE_TK_STUBS
#include <tk.h>

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/display/colour.hpp"
#include "lang/functions/image/display.hpp"
#include "tcl/core/command.hpp"
#include "tcl/packages.hpp"
#include "tcl/pinion/values.hpp"
#include "tcl/tk/viewer.hpp"

namespace pinion::tcl {
namespace {

using namespace display;

// A window system's pixmaps have 16-bit sizes, and Tk counts a photo's bytes in an int.
constexpr std::int64_t longest_side = 32767;
constexpr std::int64_t most_pixels = (std::int64_t{1} << 29) - 1;

Tk_PhotoHandle photo_named(Tcl_Interp* interp, std::string_view name) {
    // Tk outlives its main window, but most of its functions then fail or crash.
    Tk_PhotoHandle photo = Tk_MainWindow(interp) != nullptr
                               ? Tk_FindPhoto(interp, std::string(name).c_str())
                               : nullptr;
    if (photo == nullptr) {
        throw Error({"VALUE", "HANDLE"}, "{} is not a photo image", quote(name));
    }
    return photo;
}

void check_photo_size(std::int64_t width, std::int64_t height) {
    if (width > longest_side || height > longest_side || width * height > most_pixels) {
        throw Error({"LIMIT", "SIZE"},
                    "a photo of {} by {} pixels is too large: it may have {} along a side, and {} "
                    "in all",
                    width, height, longest_side, most_pixels);
    }
}

/// An option's list of `count` coordinates.
Dims coordinates_of(Tcl_Obj* word, std::string_view option, std::size_t count) {
    const Dims values = value_of(word).whole_numbers();
    if (values.size() != count) {
        throw Error({"VALUE", "SHAPE"}, "{} takes {} integers, not {}", option, count,
                    values.size());
    }
    for (const std::int64_t value : values) {
        if (value < 0 || value > longest_side) {
            throw Error({"VALUE", "INDEX"}, "bad coordinate \"{}\" for {}: must be from 0 to {}",
                        value, option, longest_side);
        }
    }
    return values;
}

template <class T>
std::optional<T> option_of(const Options& options, std::string_view name) {
    Tcl_Obj* word = options.find(name);
    return word != nullptr ? std::optional(from_value<T>(value_of(word))) : std::nullopt;
}

Array eight_bit_pixels(const Array& picture, const Options& options) {
    const Contrast contrast = option_of<Contrast>(options, "-range").value_or(Contrast{});
    if (const auto palette = option_of<Palette>(options, "-map")) {
        return colour_map(picture, *palette, contrast,
                          option_of<Colour>(options, "-missing").value_or(Colour{}));
    }
    if (options.find("-missing") != nullptr) {
        throw Error({"USAGE"}, "-missing needs -map");
    }
    return to_eight_bits(picture, contrast);
}

/// Describes dense pixels on the host to Tk, which only reads them.
Tk_PhotoImageBlock block_of(const Array& pixels) {
    const int width = static_cast<int>(pixels.extent(1));
    const int channels = static_cast<int>(pixels.extent(2));
    const int colour_step = channels >= 3 ? 1 : 0;
    // An offset that lies outside the pixel tells Tk that there is no alpha.
    const int alpha = channels % 2 == 0 ? channels - 1 : channels;
    return {.pixelPtr = const_cast<std::uint8_t*>(pixels.host_data<std::uint8_t>()),
            .width = width,
            .height = static_cast<int>(pixels.extent(0)),
            .pitch = width * channels,
            .pixelSize = channels,
            .offset = {0, colour_step, 2 * colour_step, alpha}};
}

void resize_photo(Tcl_Interp* interp, Tk_PhotoHandle photo, int width, int height) {
    int old_width = 0;
    int old_height = 0;
    Tk_PhotoGetSize(photo, &old_width, &old_height);
    if (width != old_width || height != old_height) {
        check_tcl(Tk_PhotoSetSize(interp, photo, width, height));
        // This keeps the size, but leaves the photo free to grow.
        check_tcl(Tk_PhotoSetSize(interp, photo, 0, 0));
    }
}

void put(Tcl_Interp* interp, std::string_view name, const Array& image, const Options& options) {
    Tk_PhotoHandle photo = photo_named(interp, name);
    Tcl_Obj* to = options.find("-to");
    const Dims corner = to != nullptr ? coordinates_of(to, "-to", 2) : Dims{0, 0};
    const Array picture = as_picture(image);
    check_photo_size(corner[0] + picture.extent(1), corner[1] + picture.extent(0));

    const Array pixels = dense_on_host(eight_bit_pixels(picture, options));
    if (pixels.size() == 0) {
        if (to == nullptr) {
            Tk_PhotoBlank(photo);
        }
        return;
    }
    Tk_PhotoImageBlock block = block_of(pixels);
    if (to == nullptr) {
        resize_photo(interp, photo, block.width, block.height);
    }
    check_tcl(Tk_PhotoPutBlock(interp, photo, &block, static_cast<int>(corner[0]),
                               static_cast<int>(corner[1]), block.width, block.height,
                               TK_PHOTO_COMPOSITE_SET));
}

/// Narrows a block to the corners `x1 y1 x2 y2`, as a photo's own -from does.
void crop(Tk_PhotoImageBlock& block, const Dims& corners) {
    const auto [left, right] = std::minmax({corners[0], corners[2]});
    const auto [top, bottom] = std::minmax({corners[1], corners[3]});
    if (right > block.width || bottom > block.height) {
        throw Error({"VALUE", "INDEX"}, "-from reaches outside the photo of {} by {} pixels",
                    block.width, block.height);
    }
    block.pixelPtr += top * block.pitch + left * block.pixelSize;
    block.width = static_cast<int>(right - left);
    block.height = static_cast<int>(bottom - top);
}

template <std::size_t Channels>
void copy_pixels(const Tk_PhotoImageBlock& block, std::uint8_t* out) {
    std::array<int, Channels> offsets{};
    std::copy_n(block.offset, Channels, offsets.begin());
    if (Channels == 2) {
        offsets.back() = block.offset[3];
    }
    const std::ptrdiff_t step = block.pixelSize;
    for (std::ptrdiff_t y = 0; y < block.height; ++y) {
        const std::uint8_t* pixel = block.pixelPtr + y * block.pitch;
        for (const std::uint8_t* end = pixel + block.width * step; pixel != end; pixel += step) {
#pragma GCC unroll 4
            for (const int offset : offsets) {
                *out++ = pixel[offset];
            }
        }
    }
}

Array get(Tcl_Interp* interp, std::string_view name, const Options& options) {
    constexpr std::array by_channels{copy_pixels<1>, copy_pixels<2>, copy_pixels<3>,
                                     copy_pixels<4>};
    Tk_PhotoImageBlock block{};
    Tk_PhotoGetImage(photo_named(interp, name), &block);
    if (Tcl_Obj* from = options.find("-from")) {
        crop(block, coordinates_of(from, "-from", 4));
    }
    const std::int64_t channels = options.get<std::int64_t>("-channels").value_or(4);
    if (channels < 1 || channels > 4) {
        throw Error({"VALUE", "RANGE"}, "bad number of channels \"{}\": must be from 1 to 4",
                    channels);
    }
    const Array image(DType::uint8, {block.height, block.width, channels});
    by_channels[channels - 1](block, image.writable_host_data<std::uint8_t>());
    return channels == 1 ? layer(image, 2, 0) : image.with_channels(true).with_alpha(channels != 3);
}

constexpr Subcommand photo_command_rows[] = {
    subcommand<put>("put", "photo image ?-range range? ?-map map? ?-missing colour? ?-to corner?"),
    subcommand<get>("get", "photo ?-channels count? ?-from corners?"),
};

}  // namespace

void install_tk(Tcl_Interp* interp) {
    if (Tcl_PkgRequire(interp, "pinion", PINION_VERSION, 1) == nullptr ||
        Tk_InitStubs(interp, TK_VERSION, 0) == nullptr) {
        throw Unwind{};
    }
    create_commands(interp, "::pinion::tk", photo_command_rows);
    install_viewer_commands(interp);
}

}  // namespace pinion::tcl
