#include "array/host/small.hpp"

#include "array/operations/precision.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

constexpr std::int64_t most_elements = 32;

const Array& leading(SmallOperand a, SmallOperand b) {
    return a.number == nullptr ? *a.array : *b.array;
}

bool goes_with(const Array& lead, SmallOperand operand) {
    if (operand.number != nullptr) {
        return operand.number->type() == lead.type() ||
               (operand.number->type() == DType::int64 && !may_round_in_float64(*operand.number));
    }
    const Array& array = *operand.array;
    return array.storage().is_on_host() && array.is_dense() && array.mark() == lead.mark() &&
           (&array == &lead || (array.type() == lead.type() && array.shape() == lead.shape()));
}

}  // namespace

bool is_small_work(const Operation& operation, SmallOperand a, SmallOperand b) {
    const Array& lead = leading(a, b);
    const DType type = lead.type();
    if (type != DType::float64 &&
        (type != DType::int64 || operation.requirement != Requirement::none)) {
        return false;
    }
    return lead.size() <= most_elements && operation.host[index_of(type)] != nullptr &&
           goes_with(lead, a) && goes_with(lead, b) && lead.size() < settings().host_limit;
}

Array apply_small(const Operation& operation, SmallOperand a, SmallOperand b) {
    const Array& lead = leading(a, b);
    const DType type = lead.type();
    const std::int64_t size = lead.size();
    std::array<std::uint64_t, most_elements> repeated;
    const auto elements_of = [&](SmallOperand operand) -> const void* {
        if (operand.number == nullptr) {
            return operand.array->host_bytes();
        }
        const Scalar& number = *operand.number;
        const Scalar element = number.type() == type ? number : number.cast(type);
        for (std::size_t i = 0; i < static_cast<std::size_t>(size); ++i) {
            std::memcpy(&repeated[i], element.data(), sizeof(std::uint64_t));
        }
        return repeated.data();
    };
    const std::array operands{elements_of(a), elements_of(b)};
    Array result(make_ref<Storage>(result_type(operation.rule, type), size),
                 Layout::row_major(lead.shape()), lead.mark());
    operation.host[index_of(type)](result.storage().host(Access::replace), operands.data(),
                                   static_cast<std::size_t>(size));
    return result;
}

}  // namespace pinion
