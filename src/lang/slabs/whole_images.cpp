// Histograms, thresholds, labels and measurements of the whole array.

#include <algorithm>

#include "array/bins/histogram.hpp"
#include "array/core/placement.hpp"
#include "array/indexing/write.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "image/channels.hpp"
#include "image/intensity/thresholds.hpp"
#include "image/label/joined_labels.hpp"
#include "image/label/joined_totals.hpp"
#include "image/label/label.hpp"
#include "image/label/planes.hpp"
#include "lang/functions/image/row.hpp"
#include "lang/slabs/questions.hpp"

namespace pinion::slabs {
namespace {

/// Takes the first argument, with the call's `channels`.
Share image_share(Call& call) {
    Share share(call, call.arguments().front());
    share.array = marked(share.array, call.get<std::optional<ChannelMark>>("channels"));
    if (share.cut.axis >= spatial_rank(share.array)) {
        call.refuse("takes the slab's rows for channels");
    }
    return share;
}

bool has_bytes(const Array& image) {
    return image.type() == DType::uint8 || image.type() == DType::boolean;
}

/// Counts in bins that follow from the samples' range, which takes a pass of its own.
class CountsInRange : public WholeQuestion {
public:
    void gather(Call& /*call*/, const Share& share) final {
        const Array& image = share.array;
        if (!has_bins_ && has_bytes(image)) {
            // Their bins are the same for any samples.
            set_bins(image);
            has_bins_ = true;
        }
        if (has_bins_) {
            const Array own = to_host(count(image));
            counts_ = counts_ ? to_host(*counts_ + own).with_mark(own.mark()) : own;
            return;
        }
        Extremes own = extremes_of(image, all_axes(spatial_rank(image)));
        if (extremes_) {
            own = {minimum(own.least, extremes_->least),
                   maximum(own.greatest, extremes_->greatest)};
        }
        extremes_ = Extremes{to_host(flat(own.least)), to_host(flat(own.greatest))};
        has_channels_ = image.has_channels();
    }

    bool end_pass() final {
        if (has_bins_) {
            answer_ = conclude(*counts_);
            return true;
        }
        const Array both = concatenate(extremes_->least, extremes_->greatest, 0);
        set_bins(has_channels_ ? reshape(both, {2, both.size() / 2}).with_channels(true) : both);
        has_bins_ = true;
        return false;
    }

    Value answer(Call& /*call*/, const Share& /*share*/) const final { return answer_; }

private:
    virtual Extremes extremes_of(const Array& image, const Axes& axes) const = 0;
    /// From an image that has the extremes of the whole.
    virtual void set_bins(const Array& extremes) = 0;
    virtual Array count(const Array& image) const = 0;
    virtual Value conclude(const Array& counts) const = 0;

    std::optional<Extremes> extremes_;
    bool has_channels_ = false;
    bool has_bins_ = false;
    std::optional<Array> counts_;
    Value answer_;
};

/// Of samples that are not bytes, and without a range or edges.
class WholeHistogram final : public CountsInRange {
public:
    explicit WholeHistogram(std::optional<std::int64_t> bins) : bins_(bins) {}

private:
    Extremes extremes_of(const Array& image, const Axes& axes) const override {
        return {reduce(Reduction::minimum, image, axes), reduce(Reduction::maximum, image, axes)};
    }

    void set_bins(const Array& extremes) override {
        // This refuses what the whole's histogram would.
        histogram(extremes, bins_);
        range_ = {reduce_all(Reduction::minimum, extremes),
                  reduce_all(Reduction::maximum, extremes)};
    }

    Array count(const Array& image) const override {
        return histogram_within(image, bins_, range_);
    }
    Value conclude(const Array& counts) const override { return counts; }

    std::optional<std::int64_t> bins_;
    std::optional<Ends> range_;
};

Value whole_histogram(Call& call) {
    const Share share = image_share(call);
    return ask(call, share, [&]() -> std::unique_ptr<WholeQuestion> {
        const Value& bins = call["bins"];
        const bool has_edges = !bins.is_absent() && bins.array().shape() != Shape{1};
        if (has_edges || !call["range"].is_absent() || has_bytes(share.array)) {
            return summed_results();
        }
        return std::make_unique<WholeHistogram>(
            bins.is_absent() ? std::nullopt : std::optional(bins.whole_number()));
    });
}

class WholeThreshold final : public CountsInRange {
public:
    WholeThreshold(ThresholdMethod method, std::int64_t bins, const Array& image)
        : method_(method), bins_(bins), has_channels_(image.has_channels()) {
        check_image(image);
        check_bin_count(bins);
    }

private:
    Extremes extremes_of(const Array& image, const Axes& axes) const override {
        return finite_extremes(image, axes);
    }

    void set_bins(const Array& extremes) override { binning_ = ThresholdBins(extremes, bins_); }
    Array count(const Array& image) const override { return binning_->count(image); }

    Value conclude(const Array& counts) const override {
        const Array levels = binning_->choose(counts, method_);
        return plain(has_channels_ ? levels : squeeze(levels));
    }

    ThresholdMethod method_;
    std::int64_t bins_;
    bool has_channels_;
    std::optional<ThresholdBins> binning_;
};

template <ThresholdMethod Method>
Value whole_threshold(Call& call) {
    const Share share = image_share(call);
    return ask(call, share, [&] {
        return std::make_unique<WholeThreshold>(Method, call.get<std::int64_t>("bins"),
                                                share.array);
    });
}

/// What is made of the objects, once they are joined.
enum class ObjectJob : std::uint8_t { label, remove_small, clear_border, fill_holes };

/// The mask of a share's pixels that lie on the border of the whole.
Array border_of(const Share& share, const Shape& shape) {
    const Array row = grid(shape, 0) + share.first;
    Array is_border = row == 0 || row == share.total - 1;
    for (std::size_t axis = 1; axis < shape.size(); ++axis) {
        is_border = is_border || grid(shape, axis) == 0 || grid(shape, axis) == shape[axis] - 1;
    }
    return is_border;
}

/// Reals take a pass of their own, since a fraction anywhere makes their plane a mask.
class WholeLabels final : public WholeQuestion {
public:
    WholeLabels(ObjectJob job, const Call& call, const Array& image)
        : job_(job),
          least_heavy_(job == ObjectJob::remove_small ? call.get<std::int64_t>("n") : 1),
          seeks_fractions_(!is_exact(image.type()) && job != ObjectJob::fill_holes) {
        const auto connectivity = call.get<std::int64_t>("connectivity");
        // This refuses a bad argument.
        remove_small(narrow(image, 0, 0, 0), least_heavy_, connectivity);
        planes_.resize(static_cast<std::size_t>(channel_count(image)),
                       {JoinedLabels(connectivity)});
    }

    void gather(Call& /*call*/, const Share& share) override {
        check_channels(share.array);
        evaluate(share.array);
        if (seeks_fractions_) {
            std::int64_t channel = 0;
            for (Plane& one : planes_) {
                const Array pixels = plane(share.array, channel++);
                one.has_fractions = one.has_fractions || has_fractions(pixels);
            }
            return;
        }
        std::vector<JoinedLabels::Pieces> pieces;
        for (const Plane& one : planes_) {
            const Array pixels = pixels_of(share.array, std::ssize(pieces));
            pieces.push_back(one.joined.find_pieces(pixels, counted(share, pixels)));
        }
        for (std::size_t channel = 0; channel < planes_.size(); ++channel) {
            planes_[channel].joined.add(pieces[channel]);
        }
        firsts_.push_back(share.first);
    }

    bool end_pass() override {
        if (std::exchange(seeks_fractions_, false)) {
            return false;
        }
        for (Plane& one : planes_) {
            one.joined.number_objects();
            if (job_ != ObjectJob::label) {
                one.joined.sift_objects(least_heavy_, job_ == ObjectJob::remove_small);
            }
        }
        return true;
    }

    bool fixes_slabs() const override { return true; }

    Value answer(Call& call, const Share& share) const override {
        check_channels(share.array);
        const auto position = static_cast<std::size_t>(
            std::lower_bound(firsts_.begin(), firsts_.end(), share.first) - firsts_.begin());
        const DType sifted = job_ == ObjectJob::fill_holes ? DType::boolean : share.array.type();
        const DType type = job_ == ObjectJob::label ? DType::int32 : sifted;
        const Array labels = by_planes(share.array, type, [&](std::int64_t channel) {
            const std::optional<Array> found =
                planes_[static_cast<std::size_t>(channel)].joined.labels_of(
                    pixels_of(share.array, channel), position);
            if (!found) {
                call.refuse("gets other pixels on each pass");
            }
            return result_from(*found, plane(share.array, channel));
        });
        Cut cut = share.cut;
        cut.reach.lose_halo();
        return call.tracker().note(call.name(), with_empty_halo(labels, call), cut);
    }

private:
    struct Plane {
        JoinedLabels joined;
        bool has_fractions = false;
    };

    static Array with_empty_halo(const Array& labels, const Call& call) {
        const scale::Place& place = call.tracker().visit()->place();
        if (place.wide.count() == place.own.count()) {
            return labels;
        }
        Shape shape = labels.shape();
        shape[0] = place.wide.count();
        const Array zeros = full(Scalar(labels.type()), shape);
        Layout own = Layout::row_major(labels.shape());
        own.offset = (place.own.first - place.wide.first) * (labels.size() / place.own.count());
        return patched(zeros, own, labels).with_channels_of(labels);
    }

    void check_channels(const Array& image) const {
        if (channel_count(image) != std::ssize(planes_)) {
            throw scale::unsteady_command_error();
        }
    }

    Array pixels_of(const Array& image, std::int64_t channel) const {
        const Array pixels = plane(image, channel);
        if (job_ == ObjectJob::fill_holes) {
            return !cast(pixels, DType::boolean);
        }
        const bool is_mask = planes_[static_cast<std::size_t>(channel)].has_fractions;
        return is_exact(pixels.type()) ? pixels
                                       : cast(pixels, is_mask ? DType::boolean : DType::int64);
    }

    std::optional<Array> counted(const Share& share, const Array& pixels) const {
        if (job_ == ObjectJob::label) {
            return std::nullopt;
        }
        return job_ == ObjectJob::remove_small ? pixels != 0 : border_of(share, pixels.shape());
    }

    Array result_from(const Array& labels, const Array& pixels) const {
        if (job_ == ObjectJob::label) {
            return labels;
        }
        return job_ == ObjectJob::fill_holes
                   ? labels != 0 || cast(pixels, DType::boolean)
                   : where(labels != 0, pixels, Array(Scalar(pixels.type())));
    }

    ObjectJob job_;
    std::int64_t least_heavy_;
    bool seeks_fractions_;
    std::vector<Plane> planes_;
    /// The first row of each slab.
    std::vector<std::int64_t> firsts_;
};

void check_rows_first(const Call& call, const Share& share) {
    if (share.cut.axis != 0 || share.cut.kind != Cut::Kind::part) {
        call.refuse("takes the rows along the first axis alone");
    }
}

template <ObjectJob Job>
Value whole_labels(Call& call) {
    const Value& mask = call.arguments().front();
    if (mask.array().size() == 0) {
        return call.give(call.take_part(mask));
    }
    const Share share = image_share(call);
    check_rows_first(call, share);
    return ask(call, share, [&] { return std::make_unique<WholeLabels>(Job, call, share.array); });
}

class WholeMeasures final : public WholeQuestion {
public:
    WholeMeasures(const Call& call, const Array& labels) : type_(labels.type()) {
        if (const auto spacing = call.get<std::optional<std::vector<double>>>("spacing")) {
            steps_ = pixel_spacing(*spacing, labels);
        }
    }

    void gather(Call& call, const Share& share) override {
        totals_.add(share.array, call.get<std::optional<Array>>("img"), share.first, share.total);
    }

    bool end_pass() override {
        for (const auto& [name, values] : columns_from(totals_.finish(), type_, steps_)) {
            table_.emplace_back(name);
            table_.emplace_back(to_host(values));
        }
        totals_ = {};
        return true;
    }

    Value answer(Call& /*call*/, const Share& /*share*/) const override { return table_; }

private:
    DType type_;
    std::vector<double> steps_;
    JoinedTotals totals_;
    List table_;
};

Value whole_measures(Call& call) {
    if (!call["extra"].is_absent()) {
        call.refuse(
            "cannot join the columns of extra= across slabs (measure an object alone, within its "
            "box_min and box_max)");
    }
    Share labels(call, call["labels"]);
    check_rows_first(call, labels);
    if (!call["img"].is_absent()) {
        const Share image(call, call["img"]);
        check_rows_first(call, image);
        labels.cut.reach.join(image.cut.reach);
    }
    return ask(call, labels, [&] { return std::make_unique<WholeMeasures>(call, labels.array); });
}

constexpr std::pair<std::string_view, Value (*)(Call&)> whole_image_functions[] = {
    {"histogram", whole_histogram},
    {"otsu", whole_threshold<ThresholdMethod::otsu>},
    {"threshold_li", whole_threshold<ThresholdMethod::li>},
    {"threshold_triangle", whole_threshold<ThresholdMethod::triangle>},
    {"label", whole_labels<ObjectJob::label>},
    {"remove_small", whole_labels<ObjectJob::remove_small>},
    {"clear_border", whole_labels<ObjectJob::clear_border>},
    {"fill_holes", whole_labels<ObjectJob::fill_holes>},
    {"measure", whole_measures},
};

}  // namespace

std::optional<Value> ask_about_image(Call& call) {
    for (const auto& [name, follow] : whole_image_functions) {
        if (name == call.name() && find_rows(call, call.arguments().front())) {
            return follow(call);
        }
    }
    return std::nullopt;
}

}  // namespace pinion::slabs
