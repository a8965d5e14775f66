#include "plot/series/cells.hpp"

#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion::plot {

Cells::Cells(std::int64_t count, const std::optional<Array>& centres, std::string_view name)
    : count_(count), is_whole_(!centres) {
    if (!centres) {
        return;
    }
    const Array vector = as_vector(*centres, fmt::format("an image's {}", name));
    if (vector.size() != count && vector.size() != 2) {
        throw Error({"VALUE", "SHAPE"},
                    "an image's {} has {} values: it needs {}, one for each {}, or the first and "
                    "the last",
                    name, vector.size(), count, name == "x" ? "column" : "row");
    }
    std::vector<double> values = reals_of(vector);
    const double direction = values.front() < values.back() ? 1 : -1;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!std::isfinite(values[i]) ||
            (i > 0 && !((values[i] - values[i - 1]) * direction > 0))) {
            throw Error({"VALUE", "RANGE"},
                        "an image's {} must be finite, and keep rising or keep falling", name);
        }
    }
    if (values.size() > 2) {
        centres_ = std::move(values);
        step_ = direction;
    } else if (count > 1) {
        first_ = values.front();
        step_ = (values.back() - first_) / static_cast<double>(count - 1);
    } else {
        first_ = values.front() / 2 + values.back() / 2;
        step_ = values.size() == 2 ? values.back() - values.front() : 1;
    }
}

double Cells::centre(std::int64_t cell) const {
    return centres_.empty() ? first_ + static_cast<double>(cell) * step_ : centres_[cell];
}

double Cells::edge(std::int64_t index) const {
    if (centres_.empty()) {
        return first_ + (static_cast<double>(index) - 0.5) * step_;
    }
    const std::int64_t inner = std::clamp<std::int64_t>(index, 1, count_ - 1);
    return std::lerp(centres_[inner - 1], centres_[inner],
                     static_cast<double>(index - inner) + 0.5);
}

double Cells::position_of(double value) const {
    const auto count = static_cast<double>(count_);
    if (centres_.empty()) {
        return std::fmin(std::fmax((value - first_) / step_ + 0.5, -1), count + 1);
    }
    const auto is_before = [&](double centre) { return (value - centre) * step_ > 0; };
    std::int64_t cell = std::ranges::partition_point(centres_, is_before) - centres_.begin();
    cell -= cell == count_ || (cell > 0 && (value - edge(cell)) * step_ < 0) ? 1 : 0;
    const double share = (value - edge(cell)) / (edge(cell + 1) - edge(cell));
    return std::fmin(std::fmax(static_cast<double>(cell) + share, -1), count + 1);
}

Extent Cells::extent(Scale scale) const {
    Extent extent{.is_whole = is_whole_};
    extent.add(level_of(edge(0), scale));
    extent.add(level_of(edge(count_), scale));
    if (scale == Scale::log) {
        // The cells around 0 reach down for ever, so the axis ends at the first edge above it.
        const auto zero = static_cast<std::int64_t>(position_of(0));
        for (const std::int64_t index : {zero - 1, zero, zero + 1}) {
            extent.add(level_of(edge(std::clamp<std::int64_t>(index, 0, count_)), scale));
        }
    }
    extent.is_least_firm = extent.is_greatest_firm = true;
    return extent;
}

std::optional<std::int64_t> Cells::find(double value) const {
    const auto cell = static_cast<std::int64_t>(std::floor(position_of(value)));
    return cell >= 0 && cell < count_ ? std::optional(cell) : std::nullopt;
}

Picks Cells::pick(const Mapping& mapping, double start, double pitch, int dots, int most) const {
    Picks picks;
    for (int dot = 0; dot < dots; ++dot) {
        const double from = position_of(mapping.value(start + dot * pitch));
        const double to = position_of(mapping.value(start + (dot + 1) * pitch));
        const int count =
            static_cast<int>(std::clamp<double>(std::ceil(std::abs(to - from) - 1e-6), 1, most));
        std::optional<Run> run;
        for (int i = 0; i < count; ++i) {
            const auto cell =
                static_cast<std::int64_t>(std::floor(std::lerp(from, to, (i + 0.5) / count)));
            if (cell < 0 || cell >= count_) {
                continue;
            }
            if (picks.cells.empty() || picks.cells.back() != cell) {
                picks.cells.push_back(cell);
            }
            const std::int64_t end = std::ssize(picks.cells);
            run = Run{run ? run->first : end - 1, end};
        }
        picks.dots.push_back(run.value_or(Run{}));
    }
    return picks;
}

}  // namespace pinion::plot
