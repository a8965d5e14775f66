#pragma once

// Measuring and breaking text, which Pango does. Text is UTF-8, and has no markup.

#include "plot/canvas/canvas.hpp"

namespace pinion::plot {

using Lines = std::vector<std::string>;

double text_width(const std::string& line, const Font& font);

/// The text as lines that fit `width`, without control characters. If it needs more than
/// `most_lines`, the last ends in an ellipsis.
Lines wrap(const std::string& text, const Font& font, double width, std::size_t most_lines);

/// The colour of a name of CSS or X11, or of a form such as #rrggbb.
std::optional<Colour> named_colour(const std::string& name);

}  // namespace pinion::plot
