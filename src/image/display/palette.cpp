#include "image/display/palette.hpp"

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion::display {
namespace {

constexpr std::size_t named_length = 256;
constexpr std::int64_t most_colours = std::int64_t{1} << 16;

/// Evenly spaced colours, as 0xRRGGBB, with straight lines between them.
struct Gradient {
    std::string_view name;
    std::span<const std::uint32_t> stops;
};

// Every 15th colour of the maps by Nathaniel Smith, Stefan van der Walt and Eric Firing (CC0).
constexpr std::uint32_t viridis[] = {
    0x440154, 0x481769, 0x472a7a, 0x433d84, 0x3d4e8a, 0x355e8d, 0x2e6d8e, 0x297b8e, 0x23898e,
    0x1f978b, 0x21a585, 0x2eb37c, 0x46c06f, 0x65cb5e, 0x89d548, 0xb0dd2f, 0xd8e219, 0xfde725,
};
constexpr std::uint32_t magma[] = {
    0x000004, 0x090720, 0x1a1042, 0x311165, 0x4a1079, 0x621980, 0x792282, 0x912b81, 0xaa337d,
    0xc23b75, 0xd9466b, 0xec5860, 0xf7725c, 0xfc8e64, 0xfeaa74, 0xfec68a, 0xfde2a3, 0xfcfdbf,
};
constexpr std::uint32_t inferno[] = {
    0x000004, 0x0a0722, 0x1e0c45, 0x380962, 0x510e6c, 0x69166e, 0x801f6c, 0x982766, 0xb0315b,
    0xc63d4d, 0xd94d3d, 0xe9612b, 0xf47918, 0xfa9407, 0xfcb014, 0xf8cd37, 0xf2ea69, 0xfcffa4,
};
constexpr std::uint32_t plasma[] = {
    0x0d0887, 0x2f0596, 0x4903a0, 0x6100a7, 0x7801a8, 0x8e0ca4, 0xa21d9a, 0xb42e8d, 0xc43e7f,
    0xd24f71, 0xde6164, 0xe97257, 0xf3854b, 0xf99a3e, 0xfdaf31, 0xfdc627, 0xf8df25, 0xf0f921,
};

// The same of Kenneth Moreland's diverging map.
constexpr std::uint32_t coolwarm[] = {
    0x3b4cc0, 0x4c66d6, 0x5f7fe8, 0x7396f5, 0x88abfd, 0x9dbdff, 0xb1cbfc, 0xc4d5f3, 0xd5dbe5,
    0xe4d9d2, 0xf0cdbb, 0xf6bea4, 0xf7aa8c, 0xf39475, 0xe97a5f, 0xdc5d4a, 0xca3b37, 0xb40426,
};

constexpr std::uint32_t hot[] = {0x000000, 0xff0000, 0xffff00, 0xffffff};
constexpr std::uint32_t hue[] = {
    0xff0000, 0xffff00, 0x00ff00, 0x00ffff, 0x0000ff, 0xff00ff, 0xff0000,
};

template <std::uint32_t Top>
constexpr std::uint32_t black_to[] = {0, Top};

constexpr Gradient gradients[] = {
    {"grey", black_to<0xffffff>},
    {"viridis", viridis},
    {"magma", magma},
    {"inferno", inferno},
    {"plasma", plasma},
    {"coolwarm", coolwarm},
    {"hot", hot},
    {"hue", hue},
    {"red", black_to<0xff0000>},
    {"green", black_to<0x00ff00>},
    {"blue", black_to<0x0000ff>},
    {"cyan", black_to<0x00ffff>},
    {"magenta", black_to<0xff00ff>},
    {"yellow", black_to<0xffff00>},
};

/// The colour at `place`, where stop `i` is at `i`.
Colour colour_at(std::span<const std::uint32_t> stops, double place) {
    const std::size_t before = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    const auto part = [&](int shift) {
        const double from = (stops[before] >> shift) & 0xff;
        const double to = (stops[before + 1] >> shift) & 0xff;
        const double fraction = place - static_cast<double>(before);
        return static_cast<std::uint8_t>(std::lround(std::lerp(from, to, fraction)));
    };
    return {part(16), part(8), part(0), 255};
}

std::uint8_t checked_part(const Scalar& part) {
    if (!part.fits(DType::uint8)) {
        throw Error({"VALUE", "RANGE"}, "bad colour value \"{}\": must be from 0 to 255",
                    part.as<double>());
    }
    return part.as<std::uint8_t>();
}

}  // namespace

std::vector<std::string_view> palette_names() {
    std::vector<std::string_view> names;
    for (const Gradient& gradient : gradients) {
        names.push_back(gradient.name);
    }
    return names;
}

Palette named_palette(std::string_view name) {
    const auto is_named = [&](const Gradient& gradient) { return gradient.name == name; };
    const Gradient* found = std::find_if(std::begin(gradients), std::end(gradients), is_named);
    if (found == std::end(gradients)) {
        throw Error({"VALUE", "CHOICE"}, "bad colour map {}: must be {}", quote(name),
                    list_choices(palette_names()));
    }
    Palette palette;
    for (std::size_t i = 0; i < named_length; ++i) {
        const double place =
            static_cast<double>(i * (found->stops.size() - 1)) / (named_length - 1);
        palette.colours.push_back(colour_at(found->stops, place));
    }
    return palette;
}

Palette palette_of(const Array& table) {
    if (table.rank() != 2 || table.extent(0) == 0 || table.extent(1) < 3 || table.extent(1) > 4) {
        throw Error({"VALUE", "SHAPE"}, "expected rows of 3 or 4 colour values but got shape {}",
                    describe(table.shape()));
    }
    if (table.extent(0) > most_colours) {
        throw Error({"LIMIT", "SIZE"}, "a colour map has at most {} colours, not {}", most_colours,
                    table.extent(0));
    }
    if (kind_of(table.type()) != Kind::integer) {
        throw Error({"VALUE", "TYPE"}, "colour values are integers from 0 to 255, not {}",
                    name_of(table.type()));
    }
    const Array parts = dense_on_host(table);
    const std::byte* next = parts.host_bytes();
    Palette palette{std::vector(static_cast<std::size_t>(table.extent(0)), Colour{0, 0, 0, 255}),
                    table.extent(1)};
    for (Colour& colour : palette.colours) {
        for (std::uint8_t& part : std::span(colour).first(palette.channels)) {
            part = checked_part(Scalar(parts.type(), next));
            next += size_of(parts.type());
        }
    }
    return palette;
}

Colour colour_of(const Array& row) {
    return palette_of(reshape(row, {1, row.size()})).colours.front();
}

}  // namespace pinion::display
