#include "signal/filter/cascade.hpp"

#include <algorithm>
#include <numeric>

#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion::signals {
namespace {

void add_section(Cascade& cascade, Numbers numerator, Numbers denominator) {
    const double leading = denominator[0];
    if (leading == 0) {
        throw Error({"VALUE", "RANGE"}, "the first coefficient of a denominator must not be 0");
    }
    numerator.resize(static_cast<std::size_t>(cascade.order) + 1);
    denominator.resize(numerator.size());
    numerator.insert(numerator.end(), denominator.begin() + 1, denominator.end());
    for (const double coefficient : numerator) {
        cascade.coefficients.push_back(coefficient / leading);
    }
}

}  // namespace

Cascade Cascade::of_sections(const Array& sections) {
    if (sections.rank() > 2 || sections.shape().back() != 6) {
        throw Error({"VALUE", "SHAPE"}, "sos must have a row of 6 for each section, but is {}",
                    describe(sections.shape()));
    }
    const Numbers numbers = numbers_of(sections, "sos");
    Cascade cascade{2};
    for (auto row = numbers.begin(); row != numbers.end(); row += 6) {
        add_section(cascade, {row, row + 3}, {row + 3, row + 6});
    }
    return cascade;
}

Cascade Cascade::of_ratio(const Array& numerator, const Array& denominator) {
    Cascade cascade{std::max(numerator.size(), denominator.size()) - 1};
    add_section(cascade, numbers_of(as_vector(numerator, "b"), "b"),
                numbers_of(as_vector(denominator, "a"), "a"));
    return cascade;
}

Numbers Cascade::steady_state() const {
    Numbers state(static_cast<std::size_t>(states()));
    double input = 1;
    for (std::int64_t index = 0; index < sections(); ++index) {
        const double* const b = section(index);
        const double* const a = b + order;
        const double feedback = std::accumulate(a + 1, a + order + 1, 1.0);
        if (feedback == 0) {
            throw Error({"ARITH", "SINGULAR"}, "a filter that integrates has no steady state");
        }
        const double output = input * std::accumulate(b, b + order + 1, 0.0) / feedback;
        double sum = 0;
        for (std::int64_t k = order; k > 0; --k) {
            sum += b[k] * input - a[k] * output;
            state[static_cast<std::size_t>(index * order + k - 1)] = sum;
        }
        input = output;
    }
    return state;
}

}  // namespace pinion::signals
