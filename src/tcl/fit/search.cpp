#include "tcl/fit/search.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/indexing/assign.hpp"
#include "array/indexing/scatter.hpp"
#include "array/operations/elementwise.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/scope_exit.hpp"
#include "lang/run/evaluator.hpp"
#include "runtime/settings.hpp"

namespace pinion::fit {
namespace {

// With more parameters, the matrices of a fit are too large for a pass of a parfor.
constexpr std::int64_t most_to_step_at_once = 10;
constexpr std::int64_t most_to_absorb_at_once = 24;

// The host does this much in the time of a few launches, and needs no build.
constexpr std::int64_t most_fits_for_host = 16;
constexpr std::int64_t most_slopes_for_host = 8000;

// The slopes that are held at a time, unless a GPU has room for more.
constexpr std::int64_t usual_slopes = std::int64_t{1} << 21;

/// What the rounds change, in the order of the arguments of `advance`. Those before `trial` are
/// needed once a fit has ended.
enum Field : std::uint8_t { best, factor, status, steps, trial, scale, radius };

// Where the elements of those rows lie in a row-major array.
Array offsets_of(const Array& array, const Array& rows) {
    const std::int64_t width = array.size() / array.extent(0);
    return insert_axis(rows, 1) * width + positions(width);
}

// Unlike indexing, these two need not wait for a check of the rows, nor look for repeats.
Array take_rows(const Array& array, const Array& rows) {
    if (array.strides()[0] == 0) {
        return narrow(array, 0, 0, rows.size());
    }
    Shape shape = array.shape();
    shape[0] = rows.size();
    const Array taken = gather(flat(array), offsets_of(array, rows));
    evaluate(taken);
    return reshape(taken, shape);
}

void put_rows(Array& array, const Array& rows, const Array& values) {
    make_writable(array);
    const Array offsets = offsets_of(array, rows);
    scatter(array, offsets, reshape(values, offsets.shape()), false);
}

/// The fits that are being worked on. The first axis of each array is theirs.
struct Group {
    Array which;
    std::vector<Array> state;
    /// The bounds, the level and the freedom.
    std::vector<Array> given;

    std::int64_t size() const { return which.size(); }

    Group part(const Array& places) const {
        const auto take = [&](const Array& array) { return take_rows(array, places); };
        Group taken{take(which)};
        std::ranges::transform(state, std::back_inserter(taken.state), take);
        std::ranges::transform(given, std::back_inserter(taken.given), take);
        return taken;
    }
};

class Search {
public:
    Search(const Problem& problem, Caller& caller)
        : problem_(problem), caller_(caller), parameters_(problem.start.extent(1)) {}

    Outcome run() {
        const std::int64_t fits = problem_.start.extent(0);
        const Scalar running(static_cast<std::int64_t>(Status::running));
        Group all{positions(fits),
                  {copy(problem_.start), full(Scalar(0.0), {fits, columns(), columns()}),
                   full(running, {fits}), full(Scalar(DType::int64), {fits}), copy(problem_.start),
                   full(Scalar(0.0), {fits, parameters_}), full(Scalar(0.0), {fits})},
                  {problem_.bounds.low, problem_.bounds.high, problem_.level, problem_.freedom}};
        if (fits > 0) {
            finish(all);
        }
        const std::vector<Array> found = call_for_each_fit(
            "conclude", {all.state[best], all.state[factor], all.state[status], problem_.freedom,
                         problem_.has_absolute_errors, problem_.model.precision});
        return {found[0], found[1], all.state[best], found[2], found[3], all.state[steps]};
    }

private:
    std::int64_t columns() const { return parameters_ + 1; }

    // Once half have ended, the others go on as a group of their own.
    void finish(Group& group) {
        Array running = group.which;
        while (2 * running.size() > group.size()) {
            caller_.run().check_interrupt();
            advance(group);
            running = find_nonzero(group.state[status] == static_cast<int>(Status::running));
        }
        if (running.size() > 0) {
            Group rest = group.part(running);
            group.state.erase(group.state.begin() + trial, group.state.end());
            finish(rest);
            for (std::size_t field = 0; field < trial; ++field) {
                put_rows(group.state[field], running, rest.state[field]);
            }
        }
    }

    // The state is handed over, so that it changes in place.
    void advance(Group& group) {
        Array found = factors_of(group);
        List arguments;
        std::ranges::move(std::exchange(group.state, {}), std::back_inserter(arguments));
        arguments.insert(arguments.end(), group.given.begin(), group.given.end());
        arguments.emplace_back(std::move(found));
        arguments.emplace_back(problem_.model.precision);
        arguments.emplace_back(problem_.most_steps);
        group.state = call_for_each_fit("advance", std::move(arguments));
    }

    std::int64_t fits_at_a_time(std::int64_t fits) const {
        const std::int64_t each = columns() * problem_.points;
        const Device* device =
            fits * each > usual_slopes ? capable_device(DType::float64) : nullptr;
        const std::size_t bytes =
            device != nullptr && !device->is_cpu() ? usable_memory(device->info().memory) / 16 : 0;
        const auto room = std::max(usual_slopes, static_cast<std::int64_t>(bytes / sizeof(double)));
        return std::max<std::int64_t>(room / each, 1);
    }

    // The triangle of each fit, at its trial.
    Array factors_of(const Group& group) {
        const auto of_some = [&](std::int64_t first, std::int64_t count) {
            return boil_down(
                problem_.model.linearise({group.which, group.state[trial], first, count}));
        };
        const std::int64_t most = fits_at_a_time(group.size());
        if (most >= group.size()) {
            return of_some(0, group.size());
        }
        Array factors = full(Scalar(0.0), {group.size(), columns(), columns()});
        for (std::int64_t first = 0; first < group.size(); first += most) {
            const std::int64_t count = std::min(most, group.size() - first);
            assign(factors, {Slice{Bound{first, false}, Bound{first + count - 1, false}}},
                   of_some(first, count));
            evaluate(factors);
            caller_.run().check_interrupt();
        }
        return factors;
    }

    // Where fits are few, each is cut into parts. Their triangles are then its points.
    Array boil_down(const Array& slopes) {
        const std::int64_t fits = slopes.extent(0);
        const std::int64_t points = slopes.extent(2);
        if (parameters_ > most_to_absorb_at_once) {
            return call("triangles_in_turn", {dense_on_host(slopes), 256, points}, false)[0];
        }
        if (slopes.storage().is_on_host() && slopes.size() <= most_slopes_for_host) {
            return call("triangles", {slopes, columns() <= 12 ? 64 : 8, points}, true)[0];
        }
        const Device* device = slopes.storage().device();
        const bool is_gpu = device != nullptr && !device->is_cpu();
        // A wider block does not stay in a GPU's registers.
        const std::int64_t width = is_gpu ? 4 : 8;
        const std::int64_t items = is_gpu ? 65536 : 64;
        const std::int64_t least_span = std::max(divide_up(points * fits, items), 16 * columns());
        const std::int64_t span = width * divide_up(least_span, width);
        Array triangles = call("triangles", {slopes, width, span}, false)[0];
        const std::int64_t parts = divide_up(points, span);
        if (parts == 1) {
            return triangles;
        }
        const Array apart =
            reshape(triangles.size() <= most_slopes_for_host ? to_host(triangles) : triangles,
                    {fits, parts, columns(), columns()});
        const Array joined = reshape(swap_axes(apart, 1, 2), {fits, columns(), parts * columns()});
        evaluate(joined);
        return boil_down(joined);
    }

    std::vector<Array> call_for_each_fit(const std::string& name, List arguments) {
        const bool is_small = arguments[0].array().extent(0) <= most_fits_for_host;
        return call(parameters_ > most_to_step_at_once ? name + "_in_turn" : name,
                    std::move(arguments), is_small);
    }

    // A parfor takes its loops for longer than these are, and would build a kernel for small work.
    std::vector<Array> call(const std::string& name, List arguments, bool is_small) {
        const std::int64_t limit = settings().host_limit;
        const ScopeExit restore([&] { settings().host_limit = limit; });
        if (is_small && limit == default_host_limit) {
            settings().host_limit = INT64_MAX;
        }
        const Value result = caller_.call("::pinion::internal::fit::" + name, std::move(arguments));
        if (const Array* array = result.find_array()) {
            return {*array};
        }
        return from_value<std::vector<Array>>(result);
    }

    const Problem& problem_;
    Caller& caller_;
    std::int64_t parameters_;
};

}  // namespace

Outcome search(const Problem& problem, Caller& caller) {
    caller.call("::package", {"require", "pinion::internal::fit"});
    return Search(problem, caller).run();
}

}  // namespace pinion::fit
