#include "array/bins/sum_by_key.hpp"

#include <algorithm>
#include <vector>

#include "array/bins/exact_sums.hpp"
#include "array/bins/sum_by_key.cl.hpp"
#include "array/core/dispatch.hpp"
#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/accumulation.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// With more keys, tables for enough work-items would outweigh the values.
constexpr std::int64_t most_keys_in_tables = 256;

// A vector of keys, and a matrix with a row for each.
struct KeyedRows {
    Array keys;
    Array values;
    std::int64_t count;

    std::int64_t rows() const { return values.extent(0); }
    std::int64_t columns() const { return values.extent(1); }
    DType sum_type() const { return total_type(values.type()); }
};

template <class T, class Result>
void add_rows(const std::int64_t* keys, const T* in, const KeyedRows& input, Result* out) {
    const std::int64_t columns = input.columns();
    std::vector<HostTotal<T>> sums(static_cast<std::size_t>(input.count * columns));
    for (std::int64_t row = 0; row < input.rows(); ++row) {
        HostTotal<T>* const sum = sums.data() + keys[row] * columns;
        for (std::int64_t column = 0; column < columns; ++column) {
            sum[column] += convert<HostTotal<T>>(*in++);
        }
    }
    std::transform(sums.begin(), sums.end(), out, convert<Result, HostTotal<T>>);
}

Array sum_on_host(const KeyedRows& input) {
    const Array keys = dense_on_host(cast(input.keys, DType::int64));
    const Array values = dense_on_host(input.values);
    Array result(input.sum_type(), {input.count, input.columns()});
    dispatch(values.type(), [&]<class T>() {
        using Result = Element<total_type(dtype_of<T>())>;
        add_rows(keys.host_data<std::int64_t>(), values.host_data<T>(), input,
                 result.writable_host_data<Result>());
    });
    return result;
}

const Kernel& find_kernel(Device& device, const KeyedRows& input) {
    Defines defines = combine_defines(Accumulation::sum, input.sum_type());
    defines.add("IN", opencl_name(input.values.type()))
        .add("KEY", bits_name(input.keys.type()))
        .add("IS_CPU", device.is_cpu() ? 1 : 0);
    return device.kernel(sum_by_key_cl, "sum_into_tables", defines);
}

Array sum_in_tables(Device& device, const KeyedRows& input) {
    const std::int64_t share = device.is_cpu() ? 2048 : std::max<std::int64_t>(8 * input.count, 64);
    const std::int64_t tables = divide_up(input.rows(), share);
    const std::int64_t items = device.is_cpu() ? tables : tables * input.columns();
    const Array keys = dense_on_device(input.keys, device);
    const Array values = dense_on_device(input.values, device);
    const Array sums(input.sum_type(), {tables, input.count, input.columns()});
    device.launch(find_kernel(device, input),
                  Range::covering(static_cast<std::size_t>(items),
                                  device.group_size(device.is_cpu() ? 1 : 128)),
                  {sums.output(device), keys.input(device), values.input(device), input.rows(),
                   input.columns(), static_cast<cl_uint>(input.count), static_cast<cl_uint>(share),
                   tables, items});
    return reduce(Reduction::sum, sums, {0});
}

// Checks that every key has a place among the sums, and gives the number of those.
std::int64_t checked_count(const Array& keys, std::optional<std::int64_t> count) {
    if (keys.size() == 0) {
        return count.value_or(0);
    }
    if (!is_exact(keys.type())) {
        throw Error({"VALUE", "TYPE"}, "keys must be integers, but are {}", name_of(keys.type()));
    }
    // As unsigned numbers, negative keys are the greatest of all, so one pass finds both faults.
    evaluate(keys);
    const auto greatest =
        reduce_all(Reduction::maximum, cast(keys, DType::uint64)).as<std::uint64_t>();
    const auto key = static_cast<std::int64_t>(greatest);
    const std::int64_t limit = count.value_or(std::numeric_limits<std::int64_t>::max());
    if (key < 0 || key >= limit) {
        throw Error({"VALUE", "INDEX"}, "bad key \"{}\": must be 0 or more and less than {}",
                    is_signed(keys.type()) ? std::to_string(key) : std::to_string(greatest),
                    count ? std::to_string(limit) : "the size of an array");
    }
    return count.value_or(key + 1);
}

Array sum_rows(const KeyedRows& input, bool are_keys_checked) {
    Device* const device =
        choose_device(input.values.size(), input.sum_type(), {&input.keys, &input.values});
    const bool has_few_keys = input.count <= most_keys_in_tables;
    // Long rows under few keys would have all the items adding to the same places.
    const bool suits_atomics = !has_few_keys || (input.columns() == 1 && input.count > 0);
    if (device != nullptr && suits_atomics && suits_exact_sums(*device) &&
        is_exact(input.keys.type())) {
        const auto add = [&] { return exact_sums(*device, input.keys, input.values, input.count); };
        if (const auto sums = with_fitting_groups(add)) {
            return *sums;
        }
    }
    if (!are_keys_checked) {
        checked_count(input.keys, input.count);
    }
    if (input.values.size() == 0) {
        return full(Scalar(input.sum_type()), {input.count, input.columns()});
    }
    // One core adds faster than a CPU's atomics do.
    return device != nullptr && has_few_keys ? sum_in_tables(*device, input) : sum_on_host(input);
}

}  // namespace

Array sum_by_key(const Array& keys, const Array& values, std::optional<std::int64_t> count) {
    const Array all = values.is_scalar() ? stretch(values, keys.shape()) : values;
    if (all.rank() < keys.rank() ||
        !std::equal(keys.shape().begin(), keys.shape().end(), all.shape().begin())) {
        throw Error({"VALUE", "SHAPE"}, "can't sum values of shape {} by keys of shape {}",
                    describe(all.shape()), describe(keys.shape()));
    }
    Shape shape;
    for (std::size_t axis = keys.rank(); axis < all.rank(); ++axis) {
        shape.push_back(all.extent(axis));
    }
    const std::int64_t columns = shape.product();
    shape.insert(0, count ? check_at_least("count", *count, 0) : checked_count(keys, {}));
    checked_size(shape);

    const Array sums =
        sum_rows({flat(keys), reshape(all, {keys.size(), columns}), shape[0]}, !count);
    return reshape(sums, shape).with_channels(all.has_channels() && all.rank() > keys.rank());
}

}  // namespace pinion
