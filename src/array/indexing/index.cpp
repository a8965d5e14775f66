#include "array/indexing/index.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

Error out_of_range(const std::string& index, std::size_t axis, std::int64_t extent) {
    return Error({"VALUE", "INDEX"}, "index {} is out of range: axis {} has {} element{}", index,
                 axis, extent, extent == 1 ? "" : "s");
}

std::int64_t resolve_index(std::int64_t index, std::size_t axis, std::int64_t extent) {
    if (index < -extent || index >= extent) {
        throw index_error(index, axis, extent);
    }
    return index < 0 ? index + extent : index;
}

// The position of a slice's end, which may lie from `least` to `greatest`.
std::int64_t resolve_bound(Bound bound, std::int64_t least, std::int64_t greatest, std::size_t axis,
                           std::int64_t extent) {
    const std::int64_t origin = bound.is_from_back ? extent : 0;
    if (bound.position < least - origin || bound.position > greatest - origin) {
        throw bound_error(bound, axis, extent);
    }
    return origin + bound.position;
}

// A comparison of scalars is 0 or 1 in VecTcl, and indexes as such. But Tcl makes a scalar of a
// list that has one item, and there it is that list's mask.
bool is_mask(const Array& index, std::int64_t extent) {
    return index.type() == DType::boolean && (!index.is_scalar() || extent == 1);
}

// How far each element lies from the first.
Array offsets_of(const Layout& layout) {
    Array total = stretch(0, layout.shape);
    for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
        if (layout.strides[axis] != 0) {
            total = total + grid(layout.shape, axis) * layout.strides[axis];
        }
    }
    return total;
}

// Applies the indices one by one, and collects the axes of the result.
class Locator {
public:
    explicit Locator(const Array& array) : array_(array), layout_{{}, {}, array.offset()} {}

    void add(const Index& index) {
        if (axis_ >= array_.rank()) {
            throw Error({"VALUE", "INDEX"}, "too many indices: the array has shape {}",
                        describe(array_.shape()));
        }
        std::visit([&](const auto& entry) { take(entry); }, index);
    }

    Region finish() {
        while (axis_ < array_.rank()) {
            take(Slice{});
        }
        if (layout_.shape.empty()) {
            return {array_.view({{1}, {1}, layout_.offset}).with_mark(Mark::scalar)};
        }
        if (checked_size(layout_.shape) == 0) {
            return {array_.view(Layout::row_major(layout_.shape), keeps_channels_)};
        }
        if (picks_.empty()) {
            return {array_.view(layout_, keeps_channels_)};
        }
        const Array places = offsets().with_channels(keeps_channels_);
        const bool keeps_alpha = has_alpha(array_.view(layout_, keeps_channels_));
        return {array_.view({{1}, {1}, layout_.offset}),
                keeps_alpha ? places.with_alpha(true) : places, may_repeat_};
    }

private:
    // Positions that an index array picks, laid along the result's axes from `axis` on.
    struct Pick {
        Array positions;
        std::int64_t stride;
        std::size_t axis;
    };

    std::int64_t extent() const { return array_.extent(axis_); }
    std::int64_t stride() const { return array_.strides()[axis_]; }

    void take(std::int64_t index) {
        layout_.offset += resolve_index(index, axis_, extent()) * stride();
        keeps_channels_ = false;
        ++axis_;
    }

    void take(const Slice& slice) {
        if (slice.step == 0) {
            throw zero_step_error();
        }
        const std::int64_t end = extent() - 1;
        const std::int64_t margin = slice.may_adjoin ? 1 : 0;
        const std::int64_t first =
            slice.start ? resolve_bound(*slice.start, 0, end + margin, axis_, extent()) : 0;
        const std::int64_t last =
            slice.stop ? resolve_bound(*slice.stop, -margin, end, axis_, extent()) : end;
        const std::int64_t count = first > last ? 0 : std::abs((last - first) / slice.step) + 1;
        layout_.offset += (slice.step > 0 ? first : last) * stride();
        layout_.shape.push_back(count);
        layout_.strides.push_back((count > 1 ? slice.step : 1) * stride());
        keeps_channels_ = array_.has_channels();
        ++axis_;
    }

    void take(const Array& index) {
        if (is_mask(index, extent())) {
            take_mask(index);
            return;
        }
        if (index.is_scalar() && index.type() == DType::boolean) {
            take(index.item().as<std::int64_t>());
            return;
        }
        refuse_if_in_doubt(index);
        pick(resolve_indices(index, axis_, extent()));
        may_repeat_ = true;
        keeps_channels_ =
            index.has_channels() || (array_.has_channels() && axis_ + 1 == array_.rank());
        ++axis_;
    }

    // The extents of the next `count` axes, or of as many as are left.
    Shape next_extents(std::size_t count) const {
        Shape extents;
        for (std::size_t i = axis_; i < std::min(axis_ + count, array_.rank()); ++i) {
            extents.push_back(array_.extent(i));
        }
        return extents;
    }

    void refuse_if_in_doubt(const Array& index) const {
        if (index.storage().may_be_mask() && index.type() == DType::int64 && index.size() > 0 &&
            index.shape() == next_extents(index.rank()) && !any_of(index < 0 || index > 1)) {
            throw mask_or_positions_error();
        }
    }

    void take_mask(const Array& mask) {
        const Shape covered = next_extents(mask.rank());
        if (covered != mask.shape()) {
            throw Error({"VALUE", "SHAPE"},
                        "a mask of shape {} does not match {}, from axis {} of {}",
                        describe(mask.shape()), describe(covered), axis_, describe(array_.shape()));
        }
        // The covered axes are evenly spaced, by the stride of the last one that has a length.
        const std::size_t end = axis_ + mask.rank();
        for (axis_ = end - 1; extent() == 1 && axis_ > end - mask.rank();) {
            --axis_;
        }
        pick(find_nonzero(mask));
        keeps_channels_ = array_.has_channels() && mask.rank() == 1;
        axis_ = end;
    }

    void pick(const Array& positions) {
        picks_.push_back({positions, stride(), layout_.rank()});
        for (const std::int64_t length : positions.shape()) {
            layout_.shape.push_back(length);
            layout_.strides.push_back(0);
        }
    }

    Array offsets() const {
        const Shape& shape = layout_.shape;
        Array total = offsets_of(layout_);
        for (const Pick& pick : picks_) {
            Shape with_ones = pick.positions.shape();
            while (with_ones.size() < shape.size() - pick.axis) {
                with_ones.push_back(1);
            }
            total = total + stretch(reshape(pick.positions, with_ones), shape) * pick.stride;
        }
        return total;
    }

    const Array& array_;
    std::size_t axis_ = 0;
    Layout layout_;
    std::vector<Pick> picks_;
    bool may_repeat_ = false;
    bool keeps_channels_ = false;
};

bool has_mask_of_several_axes(std::span<const Index> indices) {
    return std::any_of(indices.begin(), indices.end(), [](const Index& index) {
        const Array* array = std::get_if<Array>(&index);
        return array != nullptr && array->type() == DType::boolean && array->rank() > 1;
    });
}

// A GPU takes long over scattered reads from a large vector, and beside them the check of the
// indices is free. That saves more than storing the elements costs. Gives nothing for other work,
// or if an index is out of range.
std::optional<Array> gather_while_checking(const Array& vector, std::span<const Index> indices) {
    constexpr std::int64_t least_size = 1 << 20;
    const Array* index = indices.size() == 1 ? std::get_if<Array>(indices.data()) : nullptr;
    if (index == nullptr || vector.rank() != 1 ||
        std::min(vector.size(), index->size()) < least_size) {
        return std::nullopt;
    }
    const Device* device = index->storage().device();
    if (device == nullptr || device->is_cpu() || kind_of(index->type()) != Kind::integer ||
        size_of(index->type()) < std::max(size_of(vector.type()), sizeof(cl_int)) ||
        index->storage().may_be_mask()) {
        return std::nullopt;
    }
    const Array fits = *index >= -vector.size() && *index < vector.size();
    const Array wide = where(fits, cast(*index, DType::int64), 0);
    const std::array results{elements_at(vector, where(wide < 0, wide + vector.size(), wide)),
                             reduce(Reduction::all, fits, all_axes(fits.rank()))};
    evaluate(results);
    const Array picked = results[0].with_channels_of(*index);
    return any_of(results[1])
               ? std::optional(vector.has_channels() ? picked.with_channels(true) : picked)
               : std::nullopt;
}

Array select_elements(const Array& array, std::span<const Index> indices) {
    if (const Array* mask = whole_mask(array, indices)) {
        return compress(array, *mask);
    }
    if (!array.is_dense() && has_mask_of_several_axes(indices)) {
        return select(copy(array), indices);
    }
    if (const std::optional<Array> elements = gather_while_checking(array, indices)) {
        return *elements;
    }
    const Region region = locate(array, indices);
    if (!region.offsets) {
        return region.view;
    }
    return gather(region.view, *region.offsets).with_channels_of(*region.offsets);
}

}  // namespace

Error index_error(std::int64_t index, std::size_t axis, std::int64_t extent) {
    return out_of_range(std::to_string(index), axis, extent);
}

Error bound_error(Bound bound, std::size_t axis, std::int64_t extent) {
    if (bound.is_from_back == (bound.position < 0)) {
        return index_error(bound.position, axis, extent);
    }
    return Error({"VALUE", "INDEX"},
                 "the end {} of a slice is out of range: an end counts from the back just when it "
                 "is written with a leading minus, as in x[-n:]",
                 bound.position);
}

Error zero_step_error() {
    return Error({"VALUE", "INDEX"}, "the step of a slice must not be 0");
}

Error mask_or_positions_error() {
    return Error({"VALUE", "INDEX"},
                 "these integers are 0 and 1, and as many as the axis has, so they may be a "
                 "mask or positions: write bool(m) for a mask, or int64(m) for positions");
}

Array resolve_indices(const Array& indices, std::size_t axis, std::int64_t extent) {
    if (kind_of(indices.type()) != Kind::integer) {
        throw Error({"VALUE", "INTEGER"}, "an index array must hold integers, not {} values",
                    name_of(indices.type()));
    }
    // A table with an entry for every value of the type needs no check.
    const bool all_fit = !is_signed(indices.type()) && !Scalar(extent).fits(indices.type());
    if (!all_fit && any_of(indices < -extent || indices >= extent)) {
        const Scalar least = reduce_all(Reduction::minimum, indices);
        const Scalar greatest = reduce_all(Reduction::maximum, indices);
        throw out_of_range(least.as<double>() < static_cast<double>(-extent)
                               ? std::to_string(least.as<std::int64_t>())
                               : std::to_string(greatest.as<std::uint64_t>()),
                           axis, extent);
    }
    const Array wide = cast(indices, DType::int64);
    return is_signed(indices.type()) ? where(wide < 0, wide + extent, wide) : wide;
}

Array Region::all_offsets() const {
    return offsets ? *offsets : offsets_of(view.layout());
}

Region locate(const Array& array, std::span<const Index> indices) {
    Locator locator(array);
    for (const Index& index : indices) {
        locator.add(index);
    }
    return locator.finish();
}

bool has_index_array(std::span<const Index> indices) {
    return std::any_of(indices.begin(), indices.end(),
                       [](const Index& index) { return std::holds_alternative<Array>(index); });
}

const Array* whole_mask(const Array& array, std::span<const Index> indices) {
    const Array* mask = indices.size() == 1 ? std::get_if<Array>(indices.data()) : nullptr;
    const bool covers =
        mask != nullptr && mask->type() == DType::boolean && mask->shape() == array.shape();
    return covers ? mask : nullptr;
}

Array select(const Array& array, std::span<const Index> indices) {
    Array result = select_elements(array, indices);
    result.storage().set_may_be_mask(array.storage().may_be_mask());
    return result;
}

}  // namespace pinion
