#include "array/device/helpers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "array/device/end_of_type.cl.hpp"

namespace pinion {

void Helpers::include(const KernelSource& helpers, DType type, std::string_view ending) {
    defines_.add("T", opencl_name(type))
        .add("V", vector_type(type, width_))
        .add("U", opencl_name(integer_type(size_of(part_type(type)), false)))
        .add("M", vector_type(integer_type(size_of(part_type(type)), true), width_))
        .add("SIZE", static_cast<long long>(size_of(type)))
        .add("R", opencl_name(part_type(type)))
        .add("SIGNED", is_signed(type) ? 1 : 0)
        .add("F(name)", fmt::format("name##_{}", ending))
        .add(helpers)
        .add(end_of_type_cl);
}

void Helpers::include_once(const KernelSource& helpers, DType type) {
    const std::pair entry(helpers.file, type);
    if (std::find(included_.begin(), included_.end(), entry) == included_.end()) {
        included_.push_back(entry);
        include(helpers, type, ending(type));
    }
}

std::string Helpers::call(const Operation& operation, DType type, std::size_t width,
                          std::span<const std::string> operands) {
    if (const KernelSource* helpers = operation.device.of(type).helpers) {
        include_once(*helpers, type);
    }
    return spell_operation(operation, type, width, operands, ending(type));
}

}  // namespace pinion
