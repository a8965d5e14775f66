#include "array/device/signature.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pinion {
namespace {

using ParameterKind = Parameter::Kind;

template <class... Fields>
void append_bytes(std::string& key, const Fields&... fields) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an operation is known by its address
    (key.append(reinterpret_cast<const char*>(&fields), sizeof(fields)), ...);
}

void append_address(std::string& key, const Address& address) {
    append_bytes(key, std::array{address.walk, address.buffer, address.offset, address.limit},
                 address.is_clamped);
}

std::int64_t bytes_moved(const Program& program, DType type, std::int64_t count) {
    return std::min(program.shape.product(), count) * static_cast<std::int64_t>(size_of(type));
}

}  // namespace

Signature::Signature(const Program& program, const Traversal& traversal)
    : program_(program), traversal_(traversal) {
    parameters_.reserve(4 * program.streams.size() + program.constants.size());
    for (const Loops* loops : {&traversal.outer, &traversal.middle}) {
        for (std::size_t loop = 1; loop < loops->size(); ++loop) {
            add({ParameterKind::count, "extent", loops->extents[loop]});
        }
    }
    streams_.reserve(program.streams.size());
    for (const Stream& stream : program.streams) {
        add_stream(stream);
    }
    // Where a `choose` passes over an element, its offset into a table may be anything.
    const bool chooses = !program.tables.empty() && program.count(Step::Form::choose) > 0;
    for (const Table& table : program.tables) {
        add_table(table, chooses);
    }
    first_constant_ = static_cast<ParameterId>(parameters_.size());
    for (std::size_t i = 0; i < program.constants.size(); ++i) {
        const Constant& constant = program.constants[i];
        add({ParameterKind::constant, "c", static_cast<std::int64_t>(i), constant.value.type(),
             constant.vertex});
    }
}

std::string Signature::name_of(ParameterId parameter) const {
    return fmt::format("{}{}", parameters_[parameter].stem, parameter);
}

std::string Signature::type_of(const Parameter& parameter) const {
    switch (parameter.kind) {
        case ParameterKind::input:
            return fmt::format("global const {}*", opencl_name(parameter.type));
        case ParameterKind::output:
            return fmt::format("global {}*", opencl_name(parameter.type));
        case ParameterKind::index:
            return traversal_.is_long ? "long" : "int";
        case ParameterKind::count:
            return traversal_.is_long ? "ulong" : "uint";
        default:
            return std::string(opencl_name(parameter.type));
    }
}

ParameterId Signature::constant(std::size_t index) const {
    return static_cast<ParameterId>(first_constant_ + index);
}

ParameterId Signature::add(const Parameter& parameter) {
    parameters_.push_back(parameter);
    return static_cast<ParameterId>(parameters_.size() - 1);
}

// For what belongs to a vertex, however many streams read it.
ParameterId Signature::add_once(const Parameter& parameter) {
    const auto found = std::find_if(parameters_.begin(), parameters_.end(), [&](const auto& other) {
        return other.vertex == parameter.vertex && other.kind == parameter.kind;
    });
    return found != parameters_.end() ? static_cast<ParameterId>(found - parameters_.begin())
                                      : add(parameter);
}

std::uint16_t Signature::walk_of(const Stream& stream) {
    std::vector<std::int64_t> strides;
    for (const Loops* loops : {&traversal_.outer, &traversal_.middle}) {
        for (std::size_t loop = 0; loop < loops->size(); ++loop) {
            strides.push_back(loops->stride(stream.layout, loop));
        }
    }
    const std::int64_t stride = traversal_.length() == 1 ? 1 : traversal_.stride(stream);
    strides.push_back(stride);
    for (std::size_t walk = 0; walk < walks_.size(); ++walk) {
        if (walks_[walk].strides == strides) {
            return static_cast<std::uint16_t>(walk);
        }
    }
    const RowStride along_row =
        stride == 0 ? RowStride::none : (stride == 1 ? RowStride::unit : RowStride::strided);
    const auto first = static_cast<ParameterId>(parameters_.size());
    for (std::size_t i = 0; i < strides.size() - (along_row == RowStride::strided ? 0 : 1); ++i) {
        add({ParameterKind::index, "stride", strides[i]});
    }
    walks_.push_back({std::move(strides), along_row, first});
    return static_cast<std::uint16_t>(walks_.size() - 1);
}

void Signature::add_stream(const Stream& stream) {
    Address address{.walk = walk_of(stream), .is_clamped = stream.strays()};
    const std::int64_t bytes = bytes_moved(program_, stream.type, stream.limit);
    if (stream.is_store()) {
        address.buffer = add({ParameterKind::output, "out", bytes, stream.type, stream.vertex});
    } else if (stream.is_memory()) {
        address.buffer = add_once({ParameterKind::input, "in", bytes, stream.type, stream.vertex});
    }
    address.offset = add({ParameterKind::index, "offset", stream.layout.offset});
    if (address.is_clamped) {
        address.limit =
            add_once({ParameterKind::count, "size", stream.limit, DType::int64, stream.vertex});
    } else if (stream.use == Step::Form::inside) {
        address.limit = add({ParameterKind::count, "limit", stream.limit});
    }
    streams_.push_back(address);
}

void Signature::add_table(const Table& table, bool is_clamped) {
    Address address{.is_clamped = is_clamped};
    address.buffer =
        add_once({ParameterKind::input, "in", bytes_moved(program_, table.type, table.count),
                  table.type, table.vertex});
    address.offset = add({ParameterKind::wide, "offset", table.offset});
    if (is_clamped) {
        address.limit = add({ParameterKind::wide, "size", table.count});
    }
    tables_.push_back(address);
}

std::string Signature::key() const {
    std::string key;
    key.reserve(64 + program_.steps.size() * 2 * sizeof(Step));
    append_bytes(key, traversal_.outer.size(), traversal_.middle.size(), traversal_.width,
                 traversal_.lane_step, traversal_.is_aligned, traversal_.is_long,
                 program_.steps.size());
    for (const Step& step : program_.steps) {
        append_bytes(key, step.form, step.type, step.source, step.operands, step.operation,
                     step.function);
    }
    for (const Address& address : streams_) {
        append_address(key, address);
        append_bytes(key, walks_[address.walk].along_row);
    }
    for (const Address& address : tables_) {
        append_address(key, address);
    }
    return key;
}

}  // namespace pinion
