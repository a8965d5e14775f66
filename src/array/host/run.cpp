#include "array/host/run.hpp"

#include <numeric>

#include "array/core/placement.hpp"
#include "array/graph/node.hpp"
#include "array/host/fold.hpp"
#include "array/host/map.hpp"
#include "array/machine/element_function.hpp"

namespace pinion {
namespace {

// Of a large array, a small view brings only its own elements.
Array on_host(const Array& operand) {
    if (operand.storage().is_on_host()) {
        return operand;
    }
    if (operand.layout().is_uniform()) {
        return Array(operand.item()).view({operand.shape(), Strides::filled(operand.rank(), 0), 0});
    }
    return operand.layout().is_stretched() ? operand : dense_on_host(operand);
}

void map_operands(HostLoop loop, const Array& result, std::span<const Array> operands) {
    std::vector<Array> arrays;
    std::array<const Array*, max_arity> pointers{};
    arrays.reserve(operands.size());
    for (std::size_t i = 0; i < operands.size(); ++i) {
        pointers[i] = &arrays.emplace_back(on_host(operands[i]));
    }
    map_on_host(loop, result, std::span(pointers).first(operands.size()));
}

Array elements_of(const Node& node, DType type) {
    const std::span<const Array> operands = node.operands;
    Array result(type, node.shape);
    switch (node.form) {
        case Node::Form::operation:
            map_operands(node.operation->host[index_of(operands.back().type())], result, operands);
            return result;
        case Node::Form::call:
            return node.function->compute_on_host(operands, node.result);
        case Node::Form::cast:
            map_operands(cast_loop(operands[0].type(), type), result, operands);
            return result;
        case Node::Form::position:
            std::iota(result.writable_host_data<std::int64_t>(),
                      result.writable_host_data<std::int64_t>() + result.size(), std::int64_t{0});
            return result;
        case Node::Form::gather:
            return gather_on_host(operands[1], on_host(operands[0]));
        case Node::Form::reduce:
            return fold_on_host(*node.operation, on_host(operands[0]), node.axes);
        default:
            map_operands(cast_loop(type, type), result, operands.first(1));
            map_operands(cast_loop(type, type), result.view(node.place), operands.last(1));
            return result;
    }
}

}  // namespace

void compute_on_host(Storage& storage) {
    if (const Node* node = storage.node()) {
        const Array elements = elements_of(*node, storage.type());
        copy_on_host(elements, storage.host(Access::replace));
    }
}

}  // namespace pinion
