#include "array/operations/elementwise.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "array/core/dispatch.hpp"
#include "array/core/placement.hpp"
#include "array/graph/defer.hpp"
#include "array/graph/numbers.hpp"
#include "array/host/map.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

using Operands = std::span<const Array* const>;

// Whatever the host limit, work on single elements is done where they are. It waits for pending
// numbers unless the host and a device would give the same bits, which `has_one_result` says.
Device* device_for(std::int64_t size, DType type, Operands operands, bool has_one_result) {
    const auto is_single = [](const Array* operand) { return operand->size() == 1; };
    if (!std::all_of(operands.begin(), operands.end(), is_single)) {
        return choose_device(size, type, operands);
    }
    const auto is_on_host = [](const Array* operand) { return operand->storage().is_on_host(); };
    const bool is_pending =
        has_one_result && !std::all_of(operands.begin(), operands.end(), is_on_host);
    return is_pending ? capable_device(type, operands) : nullptr;
}

void check_data(Requirement requirement, const Scalar& second) {
    const auto value = second.as<double>();
    if (requirement == Requirement::nonzero_second ? value == 0 : value < 0) {
        throw data_error(requirement);
    }
}

// Checking first lets the failure come from the statement that caused it, before any store.
void check_data(Requirement requirement, const Array& second) {
    if (second.size() == 1) {
        check_data(requirement, second.item());
    } else if (any_of(requirement == Requirement::nonzero_second ? second == 0 : second < 0)) {
        throw data_error(requirement);
    }
}

// The operands of one operation, as they are converted to its type and shape.
class Prepared {
public:
    explicit Prepared(Operands operands) : count_(operands.size()) {
        std::copy(operands.begin(), operands.end(), current_.begin());
    }

    const Array& operator[](std::size_t i) const { return *current_[i]; }
    Operands all() const { return {current_.data(), count_}; }

    void replace(std::size_t i, Array array) {
        converted_[i] = std::move(array);
        current_[i] = &*converted_[i];
    }

private:
    std::size_t count_;
    std::array<const Array*, max_arity> current_{};
    std::array<std::optional<Array>, max_arity> converted_;
};

// A small view of a large array must not bring all of it to the host.
void bring_to_host(Prepared& operands) {
    for (std::size_t i = 0; i < operands.all().size(); ++i) {
        const Storage& storage = operands[i].storage();
        if (!storage.is_on_host() && operands[i].size() < storage.count()) {
            operands.replace(i, to_host(operands[i]));
        }
    }
}

Array apply_in(DType computed, const Operation& operation, Operands operands) {
    const HostLoop loop = checked_loop(operation, computed);
    const Shape shape = broadcast_shape(operands);
    const Mark mark = broadcast_mark(operands);
    const std::int64_t size = shape.product();

    Prepared prepared(operands);
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const DType type = operand_type(operation.rule, computed, i);
        if (prepared[i].type() != type) {
            prepared.replace(i, adopt(prepared[i], type));
        }
        if (i == 1 && operation.requirement != Requirement::none && is_exact(type) && size > 0) {
            check_data(operation.requirement, prepared[i]);
        }
        if (!prepared[i].is_scalar() && prepared[i].shape() != shape) {
            prepared.replace(i, stretch(prepared[i], shape));
        }
    }

    const DType type = result_type(operation.rule, computed);
    if (device_for(size, type, prepared.all(), rounds_alike(operation, computed)) != nullptr) {
        return defer_operation(operation, type, shape, prepared.all()).with_mark(mark);
    }
    bring_to_host(prepared);
    Array result(make_ref<Storage>(type, size), Layout::row_major(shape), mark);
    map_on_host(loop, result, prepared.all());
    return result;
}

Array convert_elements(const Array& array, DType type) {
    const std::array operands{&array};
    if (device_for(array.size(), type, operands, true) != nullptr) {
        return defer_cast(array, type).with_mark(array.mark());
    }
    Prepared prepared(operands);
    bring_to_host(prepared);
    Array result(make_ref<Storage>(type, array.size()), Layout::row_major(array.shape()),
                 array.mark());
    map_on_host(cast_loop(array.type(), type), result, prepared.all());
    return result;
}

// The array with what lies outside the range of the integer type `type` moved to its ends.
Array clamp_integers(const Array& array, DType type) {
    const auto [least, greatest] = dispatch(type, []<class T>() {
        using Limits = std::numeric_limits<std::conditional_t<IntegerElement<T>, T, int>>;
        return std::pair(Scalar(Limits::min()), Scalar(Limits::max()));
    });
    Array result = array;
    if (least.fits(array.type())) {
        result = maximum(result, Array(least.cast(array.type())));
    }
    if (greatest.fits(array.type())) {
        result = minimum(result, Array(greatest.cast(array.type())));
    }
    return result;
}

}  // namespace

HostLoop checked_loop(const Operation& operation, DType computed) {
    const HostLoop loop = operation.host[index_of(computed)];
    if (loop == nullptr) {
        throw Error({"VALUE", "TYPE"}, "\"{}\" is not defined for {} values", operation.name,
                    name_of(computed));
    }
    return loop;
}

void check_cast(DType from, DType to) {
    if (is_complex(from) && !is_complex(to) && to != DType::boolean) {
        throw Error({"VALUE", "TYPE"}, "can't convert {} to {}: take real(), imag() or abs() first",
                    name_of(from), name_of(to));
    }
}

Error data_error(Requirement requirement) {
    if (requirement == Requirement::nonzero_second) {
        return Error({"ARITH", "DIVZERO"}, "divide by zero");
    }
    return Error({"ARITH", "DOMAIN"}, "an integer power needs an exponent of 0 or more");
}

Error misfit_error(std::int64_t number, DType type) {
    return Error({"VALUE", "RANGE"}, "integer {} does not fit in {}", number, name_of(type));
}

DType common_type(const Array& a, const Array& b) {
    if (a.is_number() == b.is_number()) {
        return promote(a.type(), b.type());
    }
    return a.is_number() ? promote_with_number(b.type(), kind_of(a.type()))
                         : promote_with_number(a.type(), kind_of(b.type()));
}

Array apply(const Operation& operation, Operands operands) {
    if (operation.rule == TypeRule::predicate && operands.size() == 2) {
        const Array& a = *operands[0];
        const Array& b = *operands[1];
        return needs_exact_comparison(a, b) ? compare_exactly(operation, a, b)
                                            : apply_in(type_to_compare(a, b), operation, operands);
    }
    const std::size_t last = operands.size() - 1;
    const DType promoted =
        last == 0 ? operands[0]->type() : common_type(*operands[last - 1], *operands[last]);
    const DType computed = compute_type(operation.rule, promoted);
    if (last == 1 && may_scale_beyond_range(operation, computed, *operands[0], *operands[1])) {
        return scale_beyond_range(operation, computed, *operands[0], *operands[1]);
    }
    return apply_in(computed, operation, operands);
}

Array apply(const Operation& operation, const Array& a) {
    return pinion::apply(operation, std::array{&a});
}

Array apply(const Operation& operation, const Array& a, const Array& b) {
    return pinion::apply(operation, std::array{&a, &b});
}

Array apply(const Operation& operation, const Array& a, const Array& b, const Array& c) {
    return pinion::apply(operation, std::array{&a, &b, &c});
}

Scalar apply(const Operation& operation, const Scalar& a) {
    const DType computed = compute_type(operation.rule, a.type());
    const Scalar converted = a.type() == computed ? a : a.cast(computed);
    const void* const operand = converted.data();
    Scalar result(result_type(operation.rule, computed));
    checked_loop(operation, computed)(result.data(), &operand, 1);
    return result;
}

Scalar apply(const Operation& operation, const Scalar& a, const Scalar& b) {
    if (a.type() == DType::uint64 || b.type() == DType::uint64 ||
        (operation.rule == TypeRule::predicate && a.type() != b.type() &&
         (may_round_in_float64(a) || may_round_in_float64(b)))) {
        return apply(operation, Array(a), Array(b)).item();
    }
    const DType promoted = a.type() == b.type() ? a.type() : promote(a.type(), b.type());
    const DType computed = compute_type(operation.rule, promoted);
    const HostLoop loop = checked_loop(operation, computed);
    const Scalar first = a.type() == computed ? a : a.cast(computed);
    const Scalar second = b.type() == computed ? b : b.cast(computed);
    if (operation.requirement != Requirement::none && is_exact(computed)) {
        check_data(operation.requirement, second);
    }
    const std::array<const void*, 2> operands{first.data(), second.data()};
    Scalar result(result_type(operation.rule, computed));
    loop(result.data(), operands.data(), 1);
    return result;
}

Array cast(const Array& array, DType type) {
    if (array.type() == type) {
        return array;
    }
    if (const std::optional<Array> narrow = before_widening(array);
        narrow && narrow->type() == type) {
        return *narrow;
    }
    check_cast(array.type(), type);
    return convert_elements(array, type);
}

Array adopt(const Array& array, DType type) {
    if (array.is_number() && is_exact(array.type()) && kind_of(type) == Kind::integer &&
        array.type() != type && !array.item().fits(type)) {
        throw misfit_error(array.item().as<std::int64_t>(), type);
    }
    return cast(array, type);
}

Array saturate(const Array& array, DType type) {
    if (kind_of(type) != Kind::integer || array.type() == type) {
        return cast(array, type);
    }
    switch (kind_of(array.type())) {
        case Kind::integer:
            return cast(clamp_integers(array, type), type);
        case Kind::real:
            return cast(apply(op::round, array), type);
        default:
            return cast(array, type);
    }
}

Array square(const Array& array) {
    const Array base = cast(array, inexact_type(array.type()));
    return base * base;
}

Array copy(const Array& array) {
    return convert_elements(array, array.type());
}

Array positions(std::int64_t count) {
    checked_size({count});
    if (choose_device(count, DType::int64, {}) != nullptr) {
        return defer_positions(count);
    }
    Array result(DType::int64, {count});
    auto* const elements = result.writable_host_data<std::int64_t>();
    std::iota(elements, elements + count, std::int64_t{0});
    return result;
}

Array gather(const Array& source, const Array& offsets) {
    const Array wide_offsets = cast(offsets, DType::int64);
    if (choose_device(offsets.size(), source.type(), {&source, &wide_offsets}) != nullptr) {
        return defer_gather(source, wide_offsets);
    }
    return gather_on_host(source, wide_offsets);
}

Array elements_at(const Array& vector, const Array& indices) {
    const std::int64_t stride = vector.strides()[0];
    return gather(vector, stride == 1 ? indices : indices * stride);
}

}  // namespace pinion
