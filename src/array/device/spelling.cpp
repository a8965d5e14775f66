#include "array/device/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace pinion {
namespace {

// Replaces the marks that DeviceForm describes.
std::string expand(std::string_view form, DType type, std::size_t width,
                   std::span<const std::string> operands, std::string_view ending = {}) {
    const std::size_t size = size_of(part_type(type));
    std::string text;
    for (std::size_t i = 0; i < form.size(); ++i) {
        if (form[i] != '$') {
            text += form[i];
            continue;
        }
        switch (const char mark = form[++i]) {
            case 'T':
                text += vector_type(type, width);
                break;
            case 'U':
                // A narrower scalar would be promoted to int, whose overflow is undefined.
                text += vector_type(
                    integer_type(width == 1 ? std::max(size, sizeof(std::uint32_t)) : size, false),
                    width);
                break;
            case 'M':
                text += vector_type(integer_type(size, true), width);
                break;
            case 'B':
                text += vector_type(DType::boolean, width);
                break;
            case 'R':
                text += opencl_name(part_type(type));
                break;
            case '(':
                text += width == 1 ? "(uchar)(" : "TRUTH(";
                break;
            case 'F':
            case 'V': {
                const std::size_t end = form.find(')', i);
                text += fmt::format("{}_{}", form.substr(i + 2, end - i - 2), ending);
                i = end;
                break;
            }
            default:
                text += operands[static_cast<std::size_t>(mark - '0')];
        }
    }
    return text;
}

}  // namespace

std::string vector_type(DType type, std::size_t width) {
    return std::string(opencl_name(type)) + (width == 1 ? "" : std::to_string(width));
}

std::string spell_lane(const std::string& variable, std::size_t width, std::size_t lane) {
    return width == 1 ? variable : fmt::format("{}.s{:x}", variable, lane);
}

std::string spell_operation(const Operation& operation, DType type, std::size_t width,
                            std::span<const std::string> operands, std::string_view ending) {
    const DeviceForm& form = operation.device.of(type);
    if (width == 1 || form.expression.find("$F") == std::string_view::npos) {
        return expand(form.expression, type, width, operands, ending);
    }
    return spell_lanes(result_type(operation.rule, type), width, [&](std::size_t lane) {
        std::vector<std::string> lanes;
        for (const std::string& operand : operands) {
            lanes.push_back(spell_lane(operand, width, lane));
        }
        return expand(form.expression, type, 1, lanes, ending);
    });
}

std::string spell_cast(DType from, DType to, std::size_t width, const std::string& operand) {
    const std::span<const std::string> operands(&operand, 1);
    const std::string target = vector_type(to, width);
    if (to == DType::boolean) {
        return expand(is_complex(from) ? "$(any($0 != ($T)(0)))" : "$($0 != ($T)(0))", from, width,
                      operands);
    }
    if (is_complex(to) && !is_complex(from)) {
        return expand("($T)(convert_$R($0), ($R)(0))", to, width, operands);
    }
    if (kind_of(from) == Kind::real && kind_of(to) == Kind::integer) {
        // NVIDIA's saturating conversions do not all turn NaN into 0.
        return fmt::format("convert_{}_sat({})", target,
                           expand("$0 != $0 ? ($T)(0) : $0", from, width, operands));
    }
    return fmt::format("convert_{}({})", target, operand);
}

}  // namespace pinion
