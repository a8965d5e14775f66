#include "image/label/measure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "array/core/placement.hpp"
#include "array/indexing/index.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sort/search.hpp"
#include "array/sort/sort.hpp"
#include "base/error.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"
#include "image/label/planes.hpp"
#include "image/label/totals.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

Array real(const Array& array) {
    return cast(array, DType::float64);
}

// Labels as a tally wants them.
struct Numbering {
    Array numbers;
    /// At least 1, so that no table is empty.
    std::int64_t count;
    /// The label that each row stands for, if that is not the row's number.
    std::optional<Array> names;
};

[[noreturn]] void refuse_mask() {
    throw Error({"VALUE", "TYPE"},
                "expected labels, but got a mask: measure label(mask) for each of its objects, or "
                "int32(mask > 0) for all of it as one");
}

Numbering renumber(const Array& labels) {
    if (labels.size() == 0) {
        return {cast(labels, DType::int32), 1, std::nullopt};
    }
    check_integers(labels, "labels");
    // As unsigned numbers, negative labels are the greatest of all, so one pass finds both.
    evaluate(labels);
    const auto greatest = static_cast<std::int64_t>(
        reduce_all(Reduction::maximum, cast(labels, DType::uint64)).as<std::uint64_t>());
    if (greatest < 0) {
        throw Error({"VALUE", "RANGE"}, "bad label \"{}\": must be from 0 to {}",
                    is_signed(labels.type()) ? std::to_string(greatest)
                                             : std::to_string(static_cast<std::uint64_t>(greatest)),
                    INT64_MAX);
    }
    if (greatest <= std::max<std::int64_t>(labels.size() / 2, UINT16_MAX) + 1) {
        return {cast(labels, DType::int32), std::max<std::int64_t>(greatest, 1), std::nullopt};
    }
    // Most rows of a table up to such a label would be empty.
    const Array names = unique(compress(labels, labels));
    return {cast(search_sorted(names, labels, Side::right), DType::int32), names.size(), names};
}

// Picks the rows of the labels that occur from each table of a tally.
class Occurring {
public:
    explicit Occurring(const Array& shape_sums)
        : stays_on_device_(shape_sums.size() >= settings().host_limit),
          rows_(find_nonzero(layer(placed(shape_sums), 1, 0))) {}

    const Array& rows() const { return rows_; }

    Array operator()(const Array& table) const {
        if (rows_.size() == table.extent(0)) {
            return placed(table);
        }
        const Shape shape{rows_.size(), table.extent(1)};
        if (rows_.size() == 0) {
            return narrow(placed(table), 0, 0, 0);
        }
        const std::array<Index, 1> index{rows_};
        return reshape(select(placed(table), index), shape);
    }

private:
    // The columns of a small table are not worth a kernel each.
    Array placed(const Array& table) const {
        evaluate(table);
        return stays_on_device_ ? table : dense_on_host(table);
    }

    bool stays_on_device_;
    Array rows_;
};

// The sums are first taken about the box's corner, in integers, where wrapping does no harm.
Array covariance_of(const Array& sums, const Array& box_min, const Array& box_max) {
    const std::int64_t rank = box_min.extent(1);
    const Shape shape{sums.extent(0), rank, rank};
    const auto by_row = [&](const Array& vectors) {
        return stretch(insert_axis(vectors, 2), shape);
    };
    const auto by_column = [&](const Array& vectors) { return swap_axes(by_row(vectors), 1, 2); };

    const Array area = along_axis(layer(sums, 1, 0), 0, shape);
    const Array first = narrow(sums, 1, 1, rank);
    const Array upper = reshape(narrow(sums, 1, 1 + rank, rank * rank), shape);
    const Array row_sum = by_row(first) - area * by_row(box_min);
    const Array column_sum = by_column(first) - area * by_column(box_min);
    const Array products = apply(op::bit_or, upper, swap_axes(upper, 1, 2)) -
                           by_row(box_min) * by_column(first) - by_column(box_min) * row_sum;

    const Array most_products = real(area) * real(by_row(box_max) - by_row(box_min)) *
                                real(by_column(box_max) - by_column(box_min));
    const Array scaled = real(area) * real(products) - real(row_sum) * real(column_sum);
    return where(most_products < 0x1p63, scaled / square(real(area)), std::nan(""));
}

// Of the ball with the same number of pixels.
Array diameter_of(const Array& area, std::int64_t rank) {
    const double half_rank = static_cast<double>(rank) / 2;
    const double unit_ball = std::pow(std::numbers::pi, half_rank) / std::tgamma(half_rank + 1);
    return 2 * apply(op::power, real(area) / unit_ball, 1 / static_cast<double>(rank));
}

// The ellipse with the same second moments.
void add_ellipse(std::vector<Column>& columns, const Array& covariance) {
    const auto entry = [&](std::int64_t i, std::int64_t j) {
        return layer(layer(covariance, 2, j), 1, i);
    };
    const Array middle = (entry(0, 0) + entry(1, 1)) / 2;
    const Array excess = (entry(0, 0) - entry(1, 1)) / 2;
    const Array spread = apply(op::sqrt, square(excess) + square(entry(0, 1)));
    const Array major = middle + spread;
    columns.push_back({"major_axis", 4 * apply(op::sqrt, major)});
    columns.push_back({"minor_axis", 4 * apply(op::sqrt, maximum(middle - spread, 0))});
    columns.push_back(
        {"eccentricity", apply(op::sqrt, where(major == 0, 0, minimum(2 * spread / major, 1)))});
    columns.push_back({"orientation", apply(op::atan2, entry(0, 1), excess) / 2});
}

// Converts the lengths along one axis of a column, if there is a spacing.
Array in_units(const Array& values, std::size_t axis, const std::vector<double>& steps) {
    if (steps.empty()) {
        return values;
    }
    const Array factors = vector_of(steps);
    return values * along_axis(factors, axis, values.shape());
}

void add_shapes(std::vector<Column>& columns, const Array& sums, const Array& bounds,
                const std::vector<double>& steps) {
    const std::int64_t rank = bounds.extent(1) / 2;
    const Array pixels = layer(sums, 1, 0);
    const double cell = std::accumulate(steps.begin(), steps.end(), 1.0, std::multiplies());
    const Array area = steps.empty() ? pixels : real(pixels) * cell;
    const Array box_max = cast(narrow(bounds, 1, 0, rank), DType::int64);
    const Array box_min = far_end - cast(narrow(bounds, 1, rank, rank), DType::int64);
    columns.push_back({"area", area});
    const Array centroid =
        real(narrow(sums, 1, 1, rank)) / real(along_axis(pixels, 0, box_min.shape()));
    columns.push_back({"centroid", in_units(centroid, 1, steps)});
    columns.push_back({"box_min", box_min});
    columns.push_back({"box_max", box_max});
    columns.push_back({"diameter", diameter_of(area, rank)});

    evaluate(std::array{box_min, box_max});
    const Array covariance =
        in_units(in_units(covariance_of(sums, box_min, box_max), 1, steps), 2, steps);
    evaluate(covariance);
    columns.push_back({"covariance", covariance});
    if (rank == 2) {
        add_ellipse(columns, covariance);
    }
}

// The image with a row for each pixel, and a column for each channel.
Array samples_of(const Array& image, const Array& labels) {
    check_planes(image.with_channels(image.rank() > labels.rank()));
    const Shape& shape = labels.shape();
    if (image.rank() < labels.rank() || image.rank() > labels.rank() + 1 ||
        !std::equal(shape.begin(), shape.end(), image.shape().begin())) {
        throw Error({"VALUE", "SHAPE"}, "can't measure an image of shape {} by labels of shape {}",
                    describe(image.shape()), describe(shape));
    }
    return reshape(image, {labels.size(), image.rank() > labels.rank() ? image.shape().back() : 1});
}

}  // namespace

ObjectTotals total_objects(const Array& labels, const std::optional<Array>& image) {
    check_planes(labels);
    if (labels.has_channels()) {
        throw Error({"VALUE", "SHAPE"}, "labels cannot have channels: measure one at a time");
    }
    if (labels.type() == DType::boolean) {
        refuse_mask();
    }
    const std::optional samples = image ? std::optional(samples_of(*image, labels)) : std::nullopt;
    const auto [numbers, count, names] = renumber(labels);
    const ShapeTally shapes = tally_shapes(numbers, count);
    const std::optional tally =
        samples ? std::optional(tally_samples(numbers, count, *samples)) : std::nullopt;

    const Occurring occurring(shapes.sums);
    ObjectTotals totals{names ? cast(*names, DType::int64) : occurring.rows() + 1,
                        {occurring(shapes.sums), occurring(shapes.bounds)},
                        std::nullopt};
    if (tally) {
        const auto column = [&](const Array& table) {
            const Array rows = occurring(table);
            return image->rank() > labels.rank() ? rows : layer(rows, 1, 0);
        };
        const Array sum = column(tally->sum);
        // A sum of 64-bit integers may wrap, as that of six time stamps in nanoseconds does.
        const bool may_wrap = has_more_digits_than_float64(image->type());
        totals.samples = ObjectTotals::Samples{
            {sum, column(tally->minimum), column(tally->maximum)},
            may_wrap ? column(tally_samples(numbers, count, real(*samples)).sum) : real(sum)};
    }
    return totals;
}

std::vector<Column> columns_from(const ObjectTotals& totals, DType type,
                                 const std::vector<double>& steps) {
    // Full scale and 0 alone are what `threshold` gives, and what a mask's file holds.
    if (size_of(type) <= 2 && totals.labels.size() == 1 &&
        totals.labels.item().as<std::int64_t>() == full_scale(type).as<std::int64_t>()) {
        refuse_mask();
    }
    std::vector<Column> columns{{"label", totals.labels}};
    add_shapes(columns, totals.shapes.sums, totals.shapes.bounds, steps);
    if (totals.samples) {
        const auto& [tally, total] = *totals.samples;
        const Array area = along_axis(layer(totals.shapes.sums, 1, 0), 0, total.shape());
        columns.push_back({"sum", tally.sum});
        columns.push_back({"mean", total / real(area)});
        columns.push_back({"min", tally.minimum});
        columns.push_back({"max", tally.maximum});
    }
    return columns;
}

std::vector<Column> measure(const Array& labels, const std::optional<Array>& image,
                            const std::optional<std::vector<double>>& spacing) {
    const ObjectTotals totals = total_objects(labels, image);
    return columns_from(totals, labels.type(),
                        spacing ? pixel_spacing(*spacing, labels) : std::vector<double>());
}

}  // namespace pinion
