#pragma once

// The parameters of a generated kernel. Its declaration, its arguments and its key all come from
// this one list. Sizes, strides and numbers are parameters, so no number is ever part of the
// source.

#include <string>
#include <vector>

#include "array/device/traversal.hpp"

namespace pinion {

struct Parameter {
    enum class Kind : std::uint8_t {
        /// The buffer of a vertex.
        input,
        output,
        /// A number of `type`: `constant`, or an element of a vertex.
        constant,
        /// Integers of the types INDEX, COUNT and long.
        index,
        count,
        wide,
    };

    Kind kind;
    /// Starts its name.
    std::string_view stem;
    /// An integer's value, the bytes that move through a buffer, or the number of a constant.
    std::int64_t value = 0;
    DType type = DType::int64;
    VertexId vertex = no_vertex;
};

using ParameterId = std::uint16_t;

/// How a position moves along a row. Only `strided` needs a parameter.
enum class RowStride : std::uint8_t { none, unit, strided };

/// How positions follow the loops. Streams that differ only in their offsets share a walk.
struct Walk {
    /// For the outer loops, the middle loops and the row.
    std::vector<std::int64_t> strides;
    RowStride along_row;
    /// The parameters for those strides follow each other from here.
    ParameterId first_stride;
};

/// The parameters of a stream or a table.
struct Address {
    std::uint16_t walk = 0;
    ParameterId buffer = 0;
    ParameterId offset = 0;
    /// For an `inside`, and where positions are clamped to the array.
    ParameterId limit = 0;
    bool is_clamped = false;
};

class Signature {
public:
    Signature(const Program& program, const Traversal& traversal);

    const std::vector<Parameter>& parameters() const { return parameters_; }
    std::string name_of(ParameterId parameter) const;
    /// In OpenCL C.
    std::string type_of(const Parameter& parameter) const;

    /// The extents of the outer loops and then the middle ones are the first parameters, each
    /// without that of its first loop.
    const std::vector<Walk>& walks() const { return walks_; }
    const Address& stream(std::size_t index) const { return streams_[index]; }
    const Address& table(std::size_t index) const { return tables_[index]; }
    ParameterId constant(std::size_t index) const;

    /// Bytes that are the same just when the generated source would be, and far quicker to make.
    std::string key() const;

private:
    ParameterId add(const Parameter& parameter);
    ParameterId add_once(const Parameter& parameter);
    std::uint16_t walk_of(const Stream& stream);
    void add_stream(const Stream& stream);
    void add_table(const Table& table, bool is_clamped);

    const Program& program_;
    const Traversal& traversal_;
    std::vector<Parameter> parameters_;
    std::vector<Walk> walks_;
    std::vector<Address> streams_;
    std::vector<Address> tables_;
    ParameterId first_constant_ = 0;
};

}  // namespace pinion
