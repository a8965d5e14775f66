#include "signal/filter/device_recursion.hpp"

#include <algorithm>
#include <bit>

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/device/macros.cl.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "signal/filter/carry.cl.hpp"
#include "signal/filter/recursion.cl.hpp"
#include "signal/filter/transitions.hpp"

namespace pinion::signals {
namespace {

constexpr std::int64_t cpu_lanes = 4;
// A GPU's group moves this many samples of each chunk at a time, through this much local memory.
constexpr std::int64_t tile_length = 32;
constexpr std::size_t tile_bytes = 16384;
constexpr std::int64_t chunks_per_unit = 2048;
constexpr std::int64_t longest_chunk = std::int64_t{1} << 30;
// carry.cl counts in 32 bits.
constexpr std::int64_t most_carried_numbers = std::int64_t{1} << 30;

// A number and its remainder lie as the parts of a complex number do.
constexpr DType twofold_type = DType::complex128;

std::int64_t line_count(const Lines& lines) {
    return lines.outer * lines.inner;
}

std::int64_t chunk_length_for(const Device& device, const Lines& lines, std::int64_t states) {
    const auto units = static_cast<std::int64_t>(device.info().compute_units);
    const std::int64_t least = std::max(32 * states, lines.size() / most_carried_numbers * states);
    std::int64_t length = 0;
    if (device.is_cpu()) {
        // Channels side by side share cache lines, so their chunks must fit in the cache together.
        // Lanes that lie a power of two apart would contend for the same few places in it.
        const bool is_busy = lines.inner == 1 && lines.outer >= cpu_lanes * units;
        length = is_busy ? longest_chunk : std::max(least, 8192 / lines.inner) + 80;
    } else {
        const std::int64_t wanted = chunks_per_unit * units;
        const bool is_busy = line_count(lines) >= wanted / 8;
        length =
            is_busy ? longest_chunk : round_up(std::max(least, lines.size() / wanted), tile_length);
    }
    // A second pass costs more than a chunk of twice the length.
    return std::min(lines.length <= 2 * length ? lines.length : length, longest_chunk);
}

std::int64_t levels_for(std::int64_t chunks) {
    return chunks <= 1 ? 0 : 1 + levels_for(divide_up(chunks, transition_fan));
}

class Recursion {
public:
    Recursion(Device& device, const Cascade& cascade, const Array& samples, Heading heading,
              std::int64_t chunk_length)
        : device_(device),
          cascade_(cascade),
          samples_(dense_on_device(samples, device)),
          result_(samples.type(), samples.shape()),
          lines_(Lines::along(samples.shape(), 1)),
          step_(heading == Heading::forwards ? lines_.inner : -lines_.inner),
          chunk_length_(chunk_length),
          chunks_(divide_up(lines_.length, chunk_length)) {}

    /// `table` is needed for more than one chunk.
    Stream run(const std::optional<Array>& state, const std::optional<Array>& table) const {
        std::optional<Array> starts;
        if (state) {
            starts = dense_on_device(cast(*state, twofold_type), device_);
        }
        if (chunks_ > 1) {
            // An upload would wait for the first pass.
            table->buffer(device_);
            starts = starts_of(filter_chunks({}, false), starts, *table, 0);
        }
        const Array last = layer(filter_chunks(starts, true), 1, chunks_ - 1);
        if (!state) {
            return {result_};
        }
        return {result_, reshape(apply(op::real, last), state->shape())};
    }

private:
    Array new_states(std::int64_t stretches) const {
        return {twofold_type, {line_count(lines_), stretches, cascade_.states()}};
    }

    // Gives the state that each chunk leaves.
    Array filter_chunks(const std::optional<Array>& starts, bool stores) const {
        const std::size_t tile_rows = tile_bytes / tile_length / size_of(samples_.type());
        const std::size_t group = device_.is_cpu() ? 0 : device_.group_size(tile_rows);
        Defines defines;
        defines.add("T", opencl_name(samples_.type()))
            .add("SECTIONS", cascade_.sections())
            .add("ORDER", cascade_.order)
            .add("GROUP", static_cast<long long>(group))
            .add("LANES", cpu_lanes)
            .add("TILE", tile_length)
            .add(macros_cl);
        const std::int64_t count = line_count(lines_) * chunks_;
        const auto items = static_cast<std::size_t>(count);
        const Range range = group == 0 ? Range::groups(divide_up(items, cpu_lanes), 1)
                                       : Range::groups(divide_up(items, group), group);
        const std::size_t side = std::min(
            {std::bit_ceil(static_cast<std::size_t>(lines_.inner)), std::size_t{32}, group});
        const Numbers& coefficients = cascade_.coefficients;
        Array ends = new_states(chunks_);
        device_.launch(
            device_.kernel(recursion_cl, "filter_chunks", defines), range,
            {KernelArg(result_.writable_buffer(device_), stores ? result_.bytes() : 0),
             ends.output(device_), samples_.input(device_),
             starts.value_or(samples_).buffer(device_),
             KernelArg::record(coefficients.data(), coefficients.size() * sizeof(double)),
             starts ? 1 : 0, stores ? 1 : 0, count, lines_.length, step_,
             static_cast<cl_int>(chunk_length_), chunks_, std::countr_zero(side)});
        return ends;
    }

    // The state at the start of each stretch, from those that they leave and that of each line.
    Array starts_of(const Array& ends, std::optional<Array> starts, const Array& table,
                    int level) const {
        const std::int64_t stretches = ends.extent(1);
        const auto carry = [&](bool totals, const std::optional<Array>& from) {
            Array out = new_states(totals ? divide_up(stretches, transition_fan) : stretches);
            device_.launch(
                device_.kernel(carry_cl, "carry_states", Defines().add("FAN", transition_fan)),
                Range::covering(static_cast<std::size_t>(out.size()), device_.group_size(128)),
                {out.output(device_), ends.input(device_), from.value_or(ends).buffer(device_),
                 table.input(device_), level, static_cast<cl_int>(cascade_.states()),
                 static_cast<cl_uint>(stretches), totals ? 1 : 0, from ? 1 : 0,
                 static_cast<cl_uint>(out.size())});
            return out;
        };
        if (stretches > transition_fan) {
            starts = starts_of(carry(true, {}), starts, table, level + 1);
        }
        return carry(false, starts);
    }

    Device& device_;
    const Cascade& cascade_;
    Array samples_;
    Array result_;
    Lines lines_;
    std::int64_t step_;
    std::int64_t chunk_length_;
    std::int64_t chunks_;
};

}  // namespace

std::optional<Stream> recurse_on_device(Device& device, const Cascade& cascade,
                                        const Stream& stream, Heading heading) {
    const Lines lines = Lines::along(stream.samples.shape(), 1);
    std::int64_t length = chunk_length_for(device, lines, cascade.states());
    std::optional<Array> table;
    if (length < lines.length) {
        table = transition_table(cascade, length, levels_for(divide_up(lines.length, length)));
        if (!table) {
            const std::int64_t least_lines = device.is_cpu() ? 2 : 16;
            if (line_count(lines) < least_lines || lines.length > longest_chunk) {
                return std::nullopt;
            }
            length = lines.length;
        }
    }
    return Recursion(device, cascade, stream.samples, heading, length).run(stream.state, table);
}

}  // namespace pinion::signals
