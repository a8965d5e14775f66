// Reductions along the axis that is cut. What they keep between slabs is on the host.

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/moments.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "lang/slabs/questions.hpp"

namespace pinion::slabs {
namespace {

Array host_vector(const Array& array) {
    return to_host(flat(array).with_mark(Mark::none));
}

// So that rounding does not grow with the number of slabs.
Array with_all_digits(const Array& array) {
    if (is_exact(array.type())) {
        return array;
    }
    return cast(array, is_complex(array.type()) ? DType::complex128 : DType::float64);
}

/// Its answer has the type and the shape of the call's result for any slab.
class Reducing : public WholeQuestion {
public:
    void gather(Call& call, const Share& share) final {
        if (!model_) {
            const Array result = call.run().array();
            model_ = to_host(result).with_mark(result.mark());
        }
        add(call, share);
    }

    bool end_pass() final {
        answer_ = to_host(reshape(cast(finish(), model_->type()), model_->shape()))
                      .with_mark(model_->mark());
        return true;
    }

    Value answer(Call& /*call*/, const Share& /*share*/) const final { return plain(*answer_); }

private:
    virtual void add(Call& call, const Share& share) = 0;
    virtual Array finish() const = 0;

    std::optional<Array> model_;
    std::optional<Array> answer_;
};

class MergedResults final : public Reducing {
public:
    explicit MergedResults(Merge merge) : merge_(std::move(merge)) {}

private:
    void add(Call& call, const Share& /*share*/) override {
        const Array own = with_all_digits(host_vector(call.run().array()));
        total_ = host_vector(total_ ? merge_(stack(std::array{*total_, own}), {0}) : own);
    }

    Array finish() const override { return *total_; }

    Merge merge_;
    std::optional<Array> total_;
};

/// Means and spreads, merged as Chan, Golub and LeVeque do, but without squares that may overflow.
class MergedMoments final : public Reducing {
public:
    enum class Wanted : std::uint8_t { mean, variance, deviation };

    MergedMoments(Wanted wanted, const Axes& axes, Nans nans, std::int64_t correction)
        : wanted_(wanted), axes_(axes), nans_(nans), correction_(static_cast<double>(correction)) {}

private:
    struct Moments {
        Array count;
        Array mean;
        /// The root of the mean squared deviation.
        Array spread;
    };

    // Spreads are taken about an element, so that an offset costs the slabs' means no digits.
    Array less_origin(const Array& values) {
        if (!origin_) {
            const Array least = finite_extremes(values, axes_).least;
            origin_ = host_vector(
                is_exact(least.type()) ? least : where(apply(op::is_finite, least), least, 0));
        }
        return precise_difference(with_all_digits(values),
                                  spread(with_all_digits(*origin_), values.shape(), axes_));
    }

    Moments moments_of(const Array& values) {
        const bool has_spread = wanted_ != Wanted::mean;
        const Sample sample = sample_of(has_spread ? less_origin(values) : values, axes_, nans_);
        const Array mean = with_all_digits(host_vector(average(sample)));
        const Array count = sample.mask ? host_vector(count_nonzero(*sample.mask, axes_))
                                        : Array(reduced_count(values.shape(), axes_));
        return {cast(count, DType::float64), mean,
                has_spread ? host_vector(standard_deviation(sample, 0)) : Array(0.0)};
    }

    static Moments merged(const Moments& a, const Moments& b) {
        const Array count = a.count + b.count;
        const Array left = a.count / count;
        const Array right = b.count / count;
        const auto root = [](const Array& x) { return apply(op::sqrt, x); };
        const auto unless_empty = [&](const Array& from_a, const Array& from_b, const Array& both) {
            return host_vector(where(a.count == 0, from_b, where(b.count == 0, from_a, both)));
        };
        const Array mean = where(a.mean == b.mean, a.mean, left * a.mean + right * b.mean);
        const Array within = apply(op::hypot, root(left) * a.spread, root(right) * b.spread);
        const Array between = root(left * right) * apply(op::abs, b.mean - a.mean);
        // hypot would let an infinity hide a NaN.
        const Array spread = where(apply(op::is_nan, a.spread + b.spread), a.spread + b.spread,
                                   apply(op::hypot, within, between));
        return {host_vector(count), unless_empty(a.mean, b.mean, mean),
                unless_empty(a.spread, b.spread, spread)};
    }

    void add(Call& /*call*/, const Share& share) override {
        const Moments own = moments_of(share.array);
        total_ = total_ ? merged(*total_, own) : own;
    }

    Array finish() const override {
        if (wanted_ == Wanted::mean) {
            return total_->mean;
        }
        const Array divisor = total_->count - correction_;
        const Array factor = where(divisor > 0, total_->count / divisor, 0);
        const Array deviation = total_->spread * apply(op::sqrt, factor);
        return wanted_ == Wanted::variance ? square(deviation) : deviation;
    }

    Wanted wanted_;
    Axes axes_;
    Nans nans_;
    double correction_;
    std::optional<Array> origin_;
    std::optional<Moments> total_;
};

/// The mean of integers whose sum is exact.
class MeanBySum final : public Reducing {
public:
    explicit MeanBySum(const Axes& axes) : axes_(axes) {}

private:
    void add(Call& /*call*/, const Share& share) override {
        const Array own = host_vector(reduce(Reduction::sum, share.array, axes_));
        sum_ = sum_ ? host_vector(*sum_ + own) : own;
        count_ += reduced_count(share.array.shape(), axes_);
    }

    Array finish() const override { return *sum_ / static_cast<double>(count_); }

    Axes axes_;
    std::optional<Array> sum_;
    std::int64_t count_ = 0;
};

class IndexOfExtreme final : public Reducing {
public:
    IndexOfExtreme(Reduction which, const Axes& axes) : which_(which), axes_(axes) {}

private:
    struct Best {
        Array value;
        Array index;
    };

    // An index counts through the reduced axes, of which the cut one is longer in the whole.
    Array index_in_whole(const Array& index, const Share& share) const {
        std::int64_t inner = 1;
        for (const std::int64_t axis : axes_) {
            const auto position = static_cast<std::size_t>(axis);
            inner *= position > share.cut.axis ? share.array.extent(position) : 1;
        }
        const std::int64_t block = share.array.extent(share.cut.axis) * inner;
        return index / block * (share.total * inner) + share.first * inner + index % block;
    }

    // A NaN wins, and of equals the first.
    Array beats(const Best& a, const Best& b) const {
        const Array is_earlier = a.index < b.index;
        const Array is_further =
            which_ == Reduction::minimum ? a.value < b.value : a.value > b.value;
        return where(apply(op::is_nan, a.value), !apply(op::is_nan, b.value) || is_earlier,
                     is_further || (a.value == b.value && is_earlier));
    }

    void add(Call& call, const Share& share) override {
        Best own{host_vector(reduce(which_, share.array, axes_)),
                 host_vector(index_in_whole(host_vector(call.run().array()), share))};
        if (best_) {
            const Array wins = beats(own, *best_);
            own = {host_vector(where(wins, own.value, best_->value)),
                   host_vector(where(wins, own.index, best_->index))};
        }
        best_ = own;
    }

    Array finish() const override { return best_->index; }

    Reduction which_;
    Axes axes_;
    std::optional<Best> best_;
};

/// Makes the question for a reduction of elements of that type, along `axes`.
using PoseReduction = std::unique_ptr<WholeQuestion> (*)(const Call& call, DType type,
                                                         const Axes& axes);

template <Reduction Which>
Array reduce_by(const Array& array, const Axes& axes) {
    return reduce(Which, array, axes);
}

template <auto Merging>
std::unique_ptr<WholeQuestion> by_merging(const Call& /*call*/, DType /*type*/,
                                          const Axes& /*axes*/) {
    return merged_results(Merging);
}

std::unique_ptr<WholeQuestion> by_norms(const Call& call, DType /*type*/, const Axes& /*axes*/) {
    return merged_results(
        [order = call.get<double>("order")](const Array& norms, const Axes& axes) {
            return norm(norms, axes, order);
        });
}

template <MergedMoments::Wanted Wanted, Nans Treatment>
std::unique_ptr<WholeQuestion> by_moments(const Call& call, DType type, const Axes& axes) {
    if (Wanted == MergedMoments::Wanted::mean && is_exact(type) &&
        !has_more_digits_than_float64(type)) {
        return std::make_unique<MeanBySum>(axes);
    }
    const auto correction = call.get<std::optional<std::int64_t>>("correction");
    return std::make_unique<MergedMoments>(Wanted, axes, Treatment, correction.value_or(0));
}

template <Reduction Which>
std::unique_ptr<WholeQuestion> by_index(const Call& /*call*/, DType /*type*/, const Axes& axes) {
    return std::make_unique<IndexOfExtreme>(Which, axes);
}

using Moment = MergedMoments::Wanted;

constexpr std::pair<std::string_view, PoseReduction> whole_reductions[] = {
    {"sum", by_merging<reduce_by<Reduction::sum>>},
    {"nansum", by_merging<reduce_by<Reduction::sum>>},
    {"count", by_merging<reduce_by<Reduction::sum>>},
    {"dot", by_merging<reduce_by<Reduction::sum>>},
    {"min", by_merging<reduce_by<Reduction::minimum>>},
    {"max", by_merging<reduce_by<Reduction::maximum>>},
    {"axismin", by_merging<reduce_by<Reduction::minimum>>},
    {"axismax", by_merging<reduce_by<Reduction::maximum>>},
    {"nanmin", by_merging<nan_minimum>},
    {"nanmax", by_merging<nan_maximum>},
    {"all", by_merging<reduce_by<Reduction::all>>},
    {"any", by_merging<reduce_by<Reduction::any>>},
    {"norm", by_norms},
    {"mean", by_moments<Moment::mean, Nans::propagate>},
    {"var", by_moments<Moment::variance, Nans::propagate>},
    {"std", by_moments<Moment::deviation, Nans::propagate>},
    {"std1", by_moments<Moment::deviation, Nans::propagate>},
    {"nanmean", by_moments<Moment::mean, Nans::skip>},
    {"nanvar", by_moments<Moment::variance, Nans::skip>},
    {"nanstd", by_moments<Moment::deviation, Nans::skip>},
    {"argmin", by_index<Reduction::minimum>},
    {"argmax", by_index<Reduction::maximum>},
};

// `min` and `max` take any number of arrays, and reduce only a single one.
const Value& reduced_operand(const Call& call) {
    const Value& first = call.arguments().front();
    const auto* const several = first.get_if<List>();
    const bool takes_rest = call.name() == "min" || call.name() == "max";
    return takes_rest && several != nullptr && several->size() == 1 ? several->front() : first;
}

}  // namespace

std::unique_ptr<WholeQuestion> merged_results(Merge merge) {
    return std::make_unique<MergedResults>(std::move(merge));
}

std::unique_ptr<WholeQuestion> summed_results() {
    return merged_results(reduce_by<Reduction::sum>);
}

std::optional<Value> ask_reduction(Call& call) {
    const auto* const row = std::find_if(std::begin(whole_reductions), std::end(whole_reductions),
                                         [&](const auto& one) { return one.first == call.name(); });
    if (row == std::end(whole_reductions)) {
        return std::nullopt;
    }
    const Value& operand = reduced_operand(call);
    const std::optional<Cut> cut = find_rows(call, operand);
    if (!cut) {
        return std::nullopt;
    }
    const Shape shape = operand.array().shape();
    if (call.has("b")) {
        const std::optional<Cut> other = find_rows(call, call["b"]);
        if (!other || other->axis != cut->axis || call["b"].array().shape() != shape) {
            return std::nullopt;
        }
    }
    const Axes axes =
        resolve_axes(call.get<std::optional<Axes>>("axis").value_or(Axes{0}), shape.size());
    if (!axes.contains(static_cast<std::int64_t>(cut->axis))) {
        return std::nullopt;
    }
    Share share(call, operand);
    if (call.has("b")) {
        share.cut.reach.join(Share(call, call["b"]).cut.reach);
    }
    return ask(call, share, [&] { return row->second(call, share.array.type(), axes); });
}

}  // namespace pinion::slabs
