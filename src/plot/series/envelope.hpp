#pragma once

// A long graph, reduced to what shows of it. In each column, which is narrower than a dot, the
// line runs from the first sample through the least and the greatest to the last. So no spike is
// lost.

#include "plot/series/abscissa.hpp"
#include "plot/series/series.hpp"

namespace pinion::plot {

/// As values, for an x that rises. It includes the nearest sample beyond each side.
Path envelope(const Abscissa& x, const Numbers& y, const Sight& sight);

}  // namespace pinion::plot
