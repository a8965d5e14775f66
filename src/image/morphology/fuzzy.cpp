// A conjunction never falls as a sample rises. So the cells of one weight are a flat element, and
// the conjunction is needed only for the extreme sample under each such element.

#include "image/morphology/fuzzy.hpp"

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"
#include "image/morphology/grey.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

constexpr std::size_t most_levels = 4096;

void check_gamma(Conjunction conjunction) {
    const double gamma = conjunction.gamma;
    const bool has_top = conjunction.family == FuzzyFamily::dubois_prade;
    if (!std::isfinite(gamma) || gamma < 0 || (has_top && gamma > 1)) {
        throw Error({"VALUE", "RANGE"}, "bad gamma \"{}\": must be {}", gamma,
                    has_top ? "from 0 to 1" : "finite, and 0 or more");
    }
}

// The different weights above 0. A weight of 0 gives 0 in every family.
std::vector<double> levels_of(const Window& window) {
    std::vector<double> levels = window.weights();
    for (const double weight : levels) {
        check_between("weight", weight, 0, 1);
    }
    std::sort(levels.begin(), levels.end());
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    if (levels.empty()) {
        throw Error({"VALUE", "EMPTY"}, "a structuring element needs a cell that is not zero");
    }
    if (levels.size() > most_levels) {
        throw Error({"LIMIT", "SIZE"}, "an element of {} different weights is over the limit of {}",
                    levels.size(), most_levels);
    }
    return levels;
}

Array cells_of_weight(const Array& weights, double level) {
    Array cells(DType::boolean, weights.shape());
    const auto* first = weights.host_data<double>();
    std::transform(first, first + weights.size(), cells.writable_host_data<bool>(),
                   [&](double weight) { return weight == level; });
    return cells;
}

Array quotient(const Array& a, const Array& b) {
    return where(a == 0, a, a / b);
}

Array conjoin(Conjunction conjunction, const Array& a, double b) {
    const double gamma = conjunction.gamma;
    switch (conjunction.family) {
        case FuzzyFamily::standard:
            return minimum(a, b);
        case FuzzyFamily::algebraic:
            return a * b;
        case FuzzyFamily::bounded:
            return maximum(a - (1 - b), 0);
        case FuzzyFamily::drastic:
            return b == 1 ? a : where(a == 1, a * b, a * 0);
        case FuzzyFamily::geometric:
            return apply(op::sqrt, a * b);
        case FuzzyFamily::arithmetic:
            return apply(op::sqrt, minimum(a, b) * (a + b) * 0.5);
        case FuzzyFamily::dubois_prade:
            return quotient(a * b, maximum(a, std::max(b, gamma)));
        case FuzzyFamily::hamacher:
            // The divisor is gamma + (1 - gamma)(a + b - ab), with no terms that cancel.
            return quotient(a * b, a * (1 - b) + b + (1 - a) * (gamma * (1 - b)));
    }
    return a;
}

Array fuzzy_filter(const Array& image, const Array& weights, Conjunction conjunction, DType type,
                   const Boundary& boundary, bool erodes) {
    check_image(image);
    check_full_scale(image);
    check_gamma(conjunction);
    const std::vector<double> levels = levels_of(Window::of(weights, image));
    const Array cells = dense_on_host(cast(dense_on_host(weights), DType::float64));
    const DType real = computing_type(image, type);

    std::optional<Array> result;
    for (const double level : levels) {
        const auto element = StructuringElement::of(cells_of_weight(cells, level), image);
        const Array extreme =
            erodes ? erode(image, element, boundary) : dilate(image, element, boundary);
        const Array fraction = cast(extreme, real) / full_scale(image.type()).as<double>();
        const Array a = minimum(maximum(fraction, 0), 1);
        const Array joined =
            erodes ? 1 - conjoin(conjunction, 1 - a, level) : conjoin(conjunction, a, level);
        const Array term = round_to(joined * full_scale(type).as<double>(), type);
        result = result ? apply(erodes ? op::minimum : op::maximum, *result, term) : term;
        evaluate(*result);
    }
    return *result;
}

}  // namespace

Array fuzzy_dilate(const Array& image, const Array& weights, Conjunction conjunction, DType type,
                   const Boundary& boundary) {
    return fuzzy_filter(image, weights, conjunction, type, boundary, false);
}

Array fuzzy_erode(const Array& image, const Array& weights, Conjunction conjunction, DType type,
                  const Boundary& boundary) {
    return fuzzy_filter(image, weights, conjunction, type, boundary, true);
}

}  // namespace pinion
