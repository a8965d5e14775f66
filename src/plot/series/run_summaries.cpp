#include "plot/series/run_summaries.hpp"

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/shape/create.hpp"
#include "plot/series/numbers.hpp"
#include "plot/series/run_summaries.cl.hpp"

namespace pinion::plot {
namespace {

std::vector<RunSummary> summarise_on_host(const Array& vector, std::span<const std::int64_t> bounds,
                                          double bottom) {
    std::vector<RunSummary> summaries(bounds.size() - 1);
    visit_reals(vector, [&](const auto* values) {
        for (std::size_t run = 0; run < summaries.size(); ++run) {
            if (bounds[run] == bounds[run + 1]) {
                continue;
            }
            RunSummary summary{values[bounds[run]], values[bounds[run + 1] - 1]};
            for (const double value : std::span(values + bounds[run], values + bounds[run + 1])) {
                if (value > bottom && value < unbounded) {
                    summary.least = std::min(summary.least, value);
                    summary.greatest = std::max(summary.greatest, value);
                }
            }
            summaries[run] = summary;
        }
    });
    return summaries;
}

std::vector<RunSummary> summarise_on_device(Device& device, const Array& vector,
                                            std::span<const std::int64_t> bounds, double bottom) {
    const DType type = vector.type();
    const std::int64_t runs = std::ssize(bounds) - 1;
    const std::int64_t group = std::min<std::int64_t>(tile_group_size(device), 64);
    Defines defines;
    defines.add("REAL", opencl_name(type)).add("REAL8", std::string(opencl_name(type)) + "8");
    defines.add("GROUP", group);
    const Array limits = from_memory(bounds.data(), DType::int64, {runs + 1});
    const Array fours(type, {4 * runs});
    const auto traffic = static_cast<std::size_t>(bounds.back() - bounds.front()) * size_of(type);
    device.launch(
        device.kernel(run_summaries_cl, "summarise_runs", defines), group_range(runs, group),
        {fours.output(device), KernelArg(vector.buffer(device), traffic), vector.offset(),
         limits.input(device), KernelArg::bytes(Scalar(bottom).cast(type).data(), size_of(type))});

    const std::vector<double> found = reals_of(fours);
    std::vector<RunSummary> summaries;
    for (std::size_t i = 0; i < found.size(); i += 4) {
        summaries.push_back({found[i], found[i + 1], found[i + 2], found[i + 3]});
        if (summaries.back().least == unbounded) {
            summaries.back().greatest = -unbounded;
        }
    }
    return summaries;
}

}  // namespace

std::vector<RunSummary> summarise_runs(const Array& vector, std::span<const std::int64_t> bounds,
                                       Scale scale) {
    const double bottom = scale == Scale::log ? 0 : -unbounded;
    const std::int64_t count = bounds.back() - bounds.front();
    if (count == 0) {
        return std::vector<RunSummary>(bounds.size() - 1);
    }
    Device* const device = choose_device(count, vector.type(), {&vector}, HostCost{2});
    if (device == nullptr) {
        return summarise_on_host(vector, bounds, bottom);
    }
    return with_fitting_groups(
        [&] { return summarise_on_device(*device, vector, bounds, bottom); });
}

}  // namespace pinion::plot
