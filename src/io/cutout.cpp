#include "io/cutout.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "io/input_file.hpp"

namespace pinion {
namespace {

/// A copy, unless it is the whole: a view would hold on to all of the array.
Array cut_out(const Array& array, const Cutout& exact) {
    Array part = array;
    for (std::size_t axis = 0; axis < array.rank(); ++axis) {
        part = narrow(part, axis, exact.start[axis], exact.count[axis]);
    }
    return part.size() < array.size() ? to_host(part) : part;
}

}  // namespace

Cutout Cutout::within(const Shape& shape) const {
    if (std::max(start.size(), count.size()) > shape.size()) {
        throw Error({"VALUE", "INDEX"}, "start or count has more entries than the {} ax{}s there",
                    shape.size(), shape.size() == 1 ? "i" : "e");
    }
    Cutout exact;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::int64_t extent = shape[axis];
        const std::int64_t given = axis < start.size() ? start[axis] : 0;
        if (given < -extent || given > extent) {
            throw Error({"VALUE", "INDEX"}, "bad start \"{}\": axis {} has {} positions", given,
                        axis, extent);
        }
        const std::int64_t first = given < 0 ? given + extent : given;
        const std::int64_t most =
            axis < count.size() ? check_at_least("count", count[axis], 0) : extent;
        exact.start.push_back(first);
        exact.count.push_back(std::min(most, extent - first));
    }
    return exact;
}

Item cutout_of(Item item, const Cutout& cutout) {
    if (cutout.is_everything()) {
        return item;
    }
    const auto* array = std::get_if<Array>(&item);
    if (array == nullptr) {
        throw Error({"USAGE"}, "start and count are for one array: give its name");
    }
    return cut_out(*array, cutout.within(array->shape()));
}

Array read_cutout(SlabSource& source, const Cutout& cutout) {
    if (cutout.is_everything()) {
        return source.read_all();
    }
    Cutout exact = cutout.within(source.form().shape);
    decoded_bytes(source.form().type, source.form().slab(exact.count[0]).shape);
    const Array slab = source.read(std::exchange(exact.start[0], 0), exact.count[0]);
    return cut_out(slab, exact);
}

}  // namespace pinion
