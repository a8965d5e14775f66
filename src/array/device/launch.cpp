#include "array/device/launch.hpp"

#include "array/device/end_of_stage.cl.hpp"
#include "array/device/macros.cl.hpp"
#include "array/device/signature.hpp"
#include "array/device/source.hpp"
#include "array/device/stage.cl.hpp"

namespace pinion {
namespace {

KernelArg index_argument(std::int64_t value, const Traversal& traversal) {
    return traversal.is_long ? KernelArg(value) : KernelArg(static_cast<std::int32_t>(value));
}

std::string key_of(const Signature& signature, const Skeleton& skeleton) {
    std::string key = signature.key().append(skeleton.kernel);
    for (const Macro& macro : skeleton.macros) {
        key.append(reinterpret_cast<const char*>(&macro.value), sizeof(macro.value));
    }
    return key;
}

}  // namespace

Launch::Launch(Device& device, Program program, const Traversal& traversal, Skeleton skeleton,
               const Range& range)
    : program_(std::move(program)),
      traversal_(traversal),
      skeleton_(std::move(skeleton)),
      range_(range) {
    const Signature signature(program_, traversal);
    std::string key = key_of(signature, skeleton_);
    kernel_ = device.recall(key);
    if (kernel_ == nullptr) {
        Defines defines;
        write_source(defines.add(macros_cl), "");
        kernel_ = &device.kernel(*skeleton_.source, skeleton_.kernel, defines);
        device.remember(std::move(key), *kernel_);
    }
    // A plan that has started to run may have overwritten its inputs.
    check_groups_fit(*kernel_, range);

    arguments_.reserve(signature.parameters().size() + skeleton_.counts.size());
    for (const Parameter& parameter : signature.parameters()) {
        const auto argument = static_cast<std::uint16_t>(arguments_.size());
        arguments_.push_back(index_argument(parameter.value, traversal));
        if (parameter.kind == Parameter::Kind::input) {
            bindings_.push_back(
                {Binding::Kind::input, argument, parameter.vertex, parameter.value});
        } else if (parameter.kind == Parameter::Kind::output) {
            bindings_.push_back(
                {Binding::Kind::output, argument, parameter.vertex, parameter.value});
        } else if (parameter.kind == Parameter::Kind::wide) {
            arguments_.back() = parameter.value;
        } else if (parameter.kind == Parameter::Kind::constant) {
            const Constant& constant =
                program_.constants[static_cast<std::size_t>(parameter.value)];
            arguments_.back() = KernelArg::bytes(constant.value.data(), size_of(parameter.type));
            if (constant.vertex != no_vertex) {
                bindings_.push_back(
                    {Binding::Kind::constant, argument, constant.vertex, constant.position});
            }
        }
    }
    for (const std::int64_t count : skeleton_.counts) {
        arguments_.push_back(index_argument(count, traversal));
    }
}

void Launch::write_source(Defines& defines, std::string_view suffix) const {
    for (const Macro& macro : skeleton_.macros) {
        defines.add(macro.name, macro.value);
    }
    if (skeleton_.preamble != nullptr) {
        defines.add(*skeleton_.preamble);
    }
    generate_source(defines, program_, traversal_, suffix);
}

void Launch::write_stage(Defines& defines, std::size_t number) const {
    const std::string stage = "s" + std::to_string(number);
    write_source(defines.add("STAGE", stage).add(stage_cl), "_" + stage);
    defines.add(*skeleton_.source).add(end_of_stage_cl);
    for (const Macro& macro : skeleton_.macros) {
        defines.remove(macro.name);
    }
}

std::vector<std::string> Launch::argument_types() const {
    const Signature signature(program_, traversal_);
    std::vector<std::string> types;
    for (const Parameter& parameter : signature.parameters()) {
        types.push_back(signature.type_of(parameter));
    }
    types.resize(arguments_.size(), signature.type_of({Parameter::Kind::count}));
    return types;
}

}  // namespace pinion
