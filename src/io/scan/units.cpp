#include "io/scan/units.hpp"

#include <algorithm>
#include <array>

#include "io/scan/numbers.hpp"

namespace pinion {
namespace {

struct Unit {
    std::string_view name;
    /// In metres or seconds.
    double size;
    std::array<std::string_view, 8> spellings;
};

constexpr std::array units{
    Unit{"m", 1, {"meter", "metre"}},
    Unit{"inch", 0.0254, {"in", "inches"}},
    Unit{"cm", 1e-2, {"centimeter", "centimetre"}},
    Unit{"mm", 1e-3, {"millimeter", "millimetre"}},
    Unit{"um",
         1e-6,
         {"micron", "microns", "micrometer", "micrometre", "\u00b5m", "\u03bcm", "\\u00B5m",
          "\xb5m"}},
    Unit{"nm", 1e-9, {"nanometer", "nanometre"}},
    Unit{"angstrom", 1e-10, {"\u00c5", "\u212b", "\\u00C5"}},
    Unit{"pm", 1e-12, {}},
    Unit{"h", 3600, {"hr", "hour", "hours"}},
    Unit{"min", 60, {"minute", "minutes"}},
    Unit{"s", 1, {"sec", "second", "seconds"}},
    Unit{"ms", 1e-3, {"msec"}},
    Unit{"us", 1e-6, {"usec", "\u00b5s", "\\u00B5s"}},
    Unit{"ns", 1e-9, {}},
};

const Unit* find_unit(std::string_view name) {
    const auto* const found = std::find_if(units.begin(), units.end(), [&](const Unit& unit) {
        return unit.name == name || std::find(unit.spellings.begin(), unit.spellings.end(), name) !=
                                        unit.spellings.end();
    });
    return found == units.end() || name.empty() ? nullptr : found;
}

}  // namespace

std::string usual_unit(std::string_view unit) {
    if (unit == "pixel" || unit == "pixels" || unit == "reference frame") {
        return {};
    }
    const Unit* const known = find_unit(unit);
    return std::string(known != nullptr ? known->name : unit);
}

std::optional<double> in_unit(double value, std::string_view from, std::string_view to) {
    if (usual_unit(from) == usual_unit(to)) {
        return value;
    }
    const Unit* const source = find_unit(from);
    const Unit* const target = find_unit(to);
    if (source == nullptr || target == nullptr) {
        return std::nullopt;
    }
    return plainest_near(value * source->size / target->size, 1e-15);
}

}  // namespace pinion
