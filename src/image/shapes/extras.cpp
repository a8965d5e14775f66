#include "image/shapes/extras.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "array/bins/sum_by_key.hpp"
#include "array/core/placement.hpp"
#include "array/indexing/index.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sort/search.hpp"
#include "array/table/summary.hpp"
#include "image/image.hpp"
#include "image/shapes/boundary.hpp"
#include "image/shapes/cell_weights.hpp"
#include "image/shapes/hull.hpp"

namespace pinion {
namespace {

Array in_float64(const Array& array) {
    return cast(array, DType::float64);
}

const Array& column_named(const std::vector<Column>& table, std::string_view name) {
    const auto is_it = [&](const Column& column) { return column.name == name; };
    return std::find_if(table.begin(), table.end(), is_it)->values;
}

// Half of `a - b`, which cannot overflow.
Array half_difference(const Array& a, const Array& b) {
    return is_exact(a.type()) ? precise_difference(a, b) / 2
                              : in_float64(a) / 2 - in_float64(b) / 2;
}

/// Works out the further columns of a table that has at least one row, and keeps what they share.
class Survey {
public:
    Survey(std::vector<Column> table, const Array& labels, std::optional<Array> image,
           const std::optional<std::vector<double>>& spacing)
        : table_(std::move(table)),
          count_(column("label").size()),
          numbers_(numbered(labels)),
          image_(std::move(image)),
          has_spacing_(spacing.has_value()),
          spacing_(pixel_spacing(spacing.value_or(std::vector{1.0}), labels)) {
        evaluate(numbers_);
    }

    Array perimeter() { return traced_perimeters(numbers_, count_, spacing_); }
    Array surface_area() { return total_over_cells(numbers_, count_, mesh_weights(spacing_)); }
    Array crofton() { return total_over_cells(numbers_, count_, crofton_weights(spacing_)); }

    Array convex_area() {
        if (!hull_areas_) {
            hull_areas_ = hull_areas(numbers_);
        }
        const double cell =
            std::accumulate(spacing_.begin(), spacing_.end(), 1.0, std::multiplies());
        return has_spacing_ ? in_float64(*hull_areas_) * cell : *hull_areas_;
    }
    Array solidity() { return in_float64(column("area")) / in_float64(convex_area()); }

    Array feret_max() { return ferets().greatest; }
    Array feret_min() { return ferets().least; }

    // Samples are first mapped to the object's own range, so that offset and scale do not matter.
    Array deviation() {
        const Array& owners = foreground().owners;
        const Array& samples = foreground().samples;
        const Array half_range = half_difference(column("max"), column("min"));
        const Array unit = where(half_range == 0, 1.0, half_range);
        const Array areas = along_axis(sum_by_key(owners, 1, count_), 0, unit.shape());
        const auto mean_of = [&](const Array& values) {
            return sum_by_key(owners, values, count_) / areas;
        };
        const Array levels =
            half_difference(samples, rows_at(column("min"), owners)) / rows_at(unit, owners);
        const Array variance = mean_of(square(levels - rows_at(mean_of(levels), owners)));
        return 2 * apply(op::sqrt, variance) * unit;
    }

    Array median() {
        const Groups groups = find_groups(std::array{foreground().owners});
        const Array middle = summarise(Statistic::median, foreground().samples, groups);
        return where(apply(op::is_nan, column("min")), std::nan(""), in_float64(middle));
    }

private:
    /// For each pixel that has a label, its object's row in the table, and its samples.
    struct Foreground {
        Array owners;
        Array samples;
    };

    static Array rows_at(const Array& array, const Array& rows) {
        if (array.rank() == 1) {
            return elements_at(array, rows);
        }
        const std::int64_t width = array.extent(1);
        return elements_at(flat(array), insert_axis(rows, 1) * width + positions(width));
    }

    const Array& column(std::string_view name) const { return column_named(table_, name); }

    // With the labels from 1 to the number of rows.
    Array numbered(const Array& labels) const {
        const Array& names = column("label");
        if (layer(names, 0, count_ - 1).item().as<std::int64_t>() == count_) {
            return cast(labels, DType::int32);
        }
        return cast(search_sorted(cast(names, labels.type()), labels, Side::right), DType::int32);
    }

    const FeretDiameters& ferets() {
        if (!ferets_) {
            ferets_ = feret_diameters(numbers_, spacing_);
        }
        return *ferets_;
    }

    const Foreground& foreground() {
        if (!foreground_) {
            Shape shape = column("min").shape();
            shape[0] = numbers_.size();
            const Array pixels = find_nonzero(numbers_);
            foreground_ = {cast(elements_at(flat(numbers_), pixels), DType::int64) - 1,
                           rows_at(reshape(*image_, shape).with_mark(Mark::none), pixels)};
            evaluate(std::array{foreground_->owners, foreground_->samples});
        }
        return *foreground_;
    }

    std::vector<Column> table_;
    std::int64_t count_;
    Array numbers_;
    std::optional<Array> image_;
    bool has_spacing_;
    std::vector<double> spacing_;
    std::optional<Array> hull_areas_;
    std::optional<FeretDiameters> ferets_;
    std::optional<Foreground> foreground_;
};

enum class Needs : std::uint8_t { picture, volume, picture_or_volume, samples };

struct Extra {
    std::string_view name;
    Needs needs;
    Array (Survey::*compute)();
    /// A column of every table that has this one's shape, and one that has its type.
    std::string_view shaped_as = "label";
    std::string_view typed_as = "diameter";

    bool suits(const Array& labels, bool has_image) const {
        if (needs == Needs::samples) {
            return has_image;
        }
        return (labels.rank() == 2 && needs != Needs::volume) ||
               (labels.rank() == 3 && needs != Needs::picture);
    }
};

constexpr std::array all_extras{
    Extra{"perimeter", Needs::picture, &Survey::perimeter},
    Extra{"perimeter_crofton", Needs::picture, &Survey::crofton},
    Extra{"surface_area", Needs::volume, &Survey::surface_area},
    Extra{"surface_area_crofton", Needs::volume, &Survey::crofton},
    Extra{"convex_area", Needs::picture_or_volume, &Survey::convex_area, "label", "area"},
    Extra{"solidity", Needs::picture_or_volume, &Survey::solidity},
    Extra{"feret_max", Needs::picture_or_volume, &Survey::feret_max},
    Extra{"feret_min", Needs::picture, &Survey::feret_min},
    Extra{"std", Needs::samples, &Survey::deviation, "mean"},
    Extra{"median", Needs::samples, &Survey::median, "mean"},
};

void check_extra(std::string_view name, const Array& labels, bool has_image) {
    std::vector<std::string_view> choices;
    for (const Extra& extra : all_extras) {
        choices.push_back(extra.name);
        if (extra.name != name || extra.suits(labels, has_image)) {
            continue;
        }
        if (extra.needs == Needs::samples) {
            throw Error({"USAGE"}, "the column \"{}\" needs an image to measure", name);
        }
        constexpr std::array ranks{"2-D", "3-D", "2-D or 3-D"};
        throw Error({"VALUE", "SHAPE"}, "the column \"{}\" needs {} labels, but these are {}-D",
                    name, ranks[static_cast<std::size_t>(extra.needs)], labels.rank());
    }
    choices.emplace_back("all");
    if (std::find(choices.begin(), choices.end(), name) == choices.end()) {
        throw Error({"VALUE", "CHOICE"}, "bad extra column {}: must be {}", quote(name),
                    list_choices(choices));
    }
}

}  // namespace

std::vector<Column> measure_with(std::span<const std::string> extras, const Array& labels,
                                 const std::optional<Array>& image,
                                 const std::optional<std::vector<double>>& spacing) {
    std::vector<Column> table = measure(labels, image, spacing);
    for (const std::string& name : extras) {
        check_extra(name, labels, image.has_value());
    }
    const auto is_named = [&](std::string_view name) {
        return std::find(extras.begin(), extras.end(), name) != extras.end();
    };
    std::optional<Survey> survey;
    if (!extras.empty() && column_named(table, "label").size() > 0) {
        survey.emplace(table, labels, image, spacing);
    }
    for (const Extra& extra : all_extras) {
        if (!is_named(extra.name) && !(is_named("all") && extra.suits(labels, image.has_value()))) {
            continue;
        }
        const Array like = column_named(table, extra.shaped_as);
        const Scalar zero(column_named(table, extra.typed_as).type());
        const bool has_values = survey && like.size() > 0;
        table.push_back({extra.name, has_values ? std::invoke(extra.compute, *survey)
                                                : full(zero, like.shape())});
    }
    return table;
}

}  // namespace pinion
