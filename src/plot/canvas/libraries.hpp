#pragma once

// Cairo, Pango and the GLib beneath them, which are loaded when the first plot is drawn.

#include <pango/pangocairo.h>

#include <memory>

#include "base/optional_library.hpp"
#include "plot/canvas/canvas.hpp"

namespace pinion::plot {

inline constexpr OptionalLibrary libpango{"Pango", "pango-1.0", 0, "libpangocairo-1.0-0"};
inline constexpr OptionalLibrary libcairo{"Cairo", "cairo", 2, libpango.package};
inline constexpr OptionalLibrary libpangocairo{"Pango", "pangocairo-1.0", 0, libpango.package};
inline constexpr OptionalLibrary libglib{"Pango", "glib-2.0", 0, libpango.package};
inline constexpr OptionalLibrary libgobject{"Pango", "gobject-2.0", 0, libpango.package};

#define PINION_CAIRO(name) PINION_FROM(libcairo, cairo_##name)
#define PINION_PANGO(name) PINION_FROM(libpango, pango_##name)
#define PINION_PANGO_CAIRO(name) PINION_FROM(libpangocairo, pango_cairo_##name)

struct Release {
    void operator()(cairo_t* context) const { PINION_CAIRO(destroy)(context); }
    void operator()(cairo_surface_t* surface) const { PINION_CAIRO(surface_destroy)(surface); }
    void operator()(char* text) const { PINION_FROM(libglib, g_free)(text); }
    void operator()(void* object) const { PINION_FROM(libgobject, g_object_unref)(object); }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

/// The text, shaped in the font and in others where that lacks a character. Its measures do not
/// depend on the canvas.
Owned<PangoLayout> shaped(const std::string& text, const Font& font);

double width_of(PangoLayout* layout);

}  // namespace pinion::plot
