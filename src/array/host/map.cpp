#include "array/host/map.hpp"

#include <algorithm>

#include "array/core/loops.hpp"
#include "array/core/placement.hpp"

namespace pinion {
namespace {

// Loops take dense operands, so any other is staged in pieces that stay in the fastest cache.
constexpr std::int64_t piece_length = 256;
constexpr std::size_t widest_element = 16;
using Piece = std::array<std::byte, piece_length * widest_element>;

// One row of an array, with its step in bytes.
struct Row {
    std::byte* start;
    std::int64_t step;
    std::int64_t element_size;

    std::byte* at(std::int64_t index) const { return start + index * step; }
    bool is_dense() const { return step == element_size; }
};

Row row_of(const std::byte* start, std::int64_t stride, DType type) {
    const auto size = static_cast<std::int64_t>(size_of(type));
    return {const_cast<std::byte*>(start), stride * size, size};
}

// Calls `action` with the size as a constant, so that copying an element is one move.
template <class Action>
void with_fixed_size(std::int64_t size, const Action& action) {
    switch (size) {
        case 1:
            return action(std::integral_constant<std::size_t, 1>{});
        case 2:
            return action(std::integral_constant<std::size_t, 2>{});
        case 4:
            return action(std::integral_constant<std::size_t, 4>{});
        case 8:
            return action(std::integral_constant<std::size_t, 8>{});
        default:
            return action(std::integral_constant<std::size_t, widest_element>{});
    }
}

void copy_elements(Row to, Row from, std::int64_t count) {
    with_fixed_size(from.element_size, [=](auto size) {
        for (std::int64_t i = 0; i < count; ++i) {
            std::memcpy(to.at(i), from.at(i), size);
        }
    });
}

// The last of `rows` is the result.
void map_row(HostLoop loop, std::span<const Row> rows, std::int64_t length) {
    alignas(64) std::array<Piece, max_arity + 1> pieces;
    std::array<const void*, max_arity> operands{};
    const auto staged = [&](std::size_t i) {
        return Row{pieces[i].data(), rows[i].element_size, rows[i].element_size};
    };
    const std::size_t last = rows.size() - 1;
    for (std::int64_t done = 0; done < length; done += piece_length) {
        const std::int64_t count = std::min(piece_length, length - done);
        const auto rest = [&](std::size_t i) {
            return Row{rows[i].at(done), rows[i].step, rows[i].element_size};
        };
        for (std::size_t i = 0; i < last; ++i) {
            operands[i] = rows[i].is_dense() ? rest(i).start : staged(i).start;
            if (!rows[i].is_dense() && (rows[i].step != 0 || done == 0)) {
                copy_elements(staged(i), rest(i), count);
            }
        }
        loop(rows[last].is_dense() ? rest(last).start : staged(last).start, operands.data(),
             static_cast<std::size_t>(count));
        if (!rows[last].is_dense()) {
            copy_elements(rest(last), staged(last), count);
        }
    }
}

// As `map_row`, for rows that start at each array's first element and step by one element.
void map_rows(HostLoop loop, std::span<const Row> firsts, std::span<const Layout* const> layouts) {
    const Shape& shape = layouts.back()->shape;
    Loops loops = merge_axes(shape, all_axes(shape.size()), layouts);
    if (loops.size() == 0) {
        map_row(loop, firsts, 1);
        return;
    }
    const std::size_t inner = loops.size() - 1;
    // Starting a row costs as much as several elements, so a pixel's channels make a poor one.
    constexpr std::int64_t shortest_row = 8;
    if (inner > 0 && loops.extents[inner] < std::min(shortest_row, loops.extents[inner - 1])) {
        std::swap(loops.extents[inner], loops.extents[inner - 1]);
        std::swap(loops.axes[inner], loops.axes[inner - 1]);
    }
    const std::int64_t length = loops.extents[inner];
    const std::int64_t row_count = loops.extents.product() / length;
    Dims index = Dims::filled(inner, 0);
    std::array<Row, max_arity + 1> rows{};
    for (std::int64_t done = 0; done < row_count; ++done) {
        for (std::size_t i = 0; i < firsts.size(); ++i) {
            std::int64_t position = 0;
            for (std::size_t outer = 0; outer < inner; ++outer) {
                position += index[outer] * loops.stride(*layouts[i], outer);
            }
            rows[i] = {firsts[i].at(position), firsts[i].step * loops.stride(*layouts[i], inner),
                       firsts[i].element_size};
        }
        map_row(loop, std::span(rows.data(), firsts.size()), length);
        for (std::size_t outer = inner; outer-- > 0 && ++index[outer] == loops.extents[outer];) {
            index[outer] = 0;
        }
    }
}

}  // namespace

void map_on_host(HostLoop loop, const Array& result, std::span<const Array* const> operands) {
    const std::int64_t size = result.size();
    if (size == 0) {
        result.writable_host_bytes();
        return;
    }
    std::array<Row, max_arity + 1> firsts{};
    std::array<const Layout*, max_arity + 1> layouts{};
    bool is_one_row = result.is_dense();
    std::size_t count = 0;
    for (const Array* operand : operands) {
        const bool repeats = operand->size() == 1;
        is_one_row = is_one_row && operand->is_dense();
        firsts[count] = row_of(operand->host_bytes(), repeats ? 0 : 1, operand->type());
        layouts[count++] = repeats ? &result.layout() : &operand->layout();
    }
    firsts[count] = row_of(result.writable_host_bytes(), 1, result.type());
    layouts[count++] = &result.layout();
    if (is_one_row) {
        map_row(loop, std::span(firsts.data(), count), size);
    } else {
        map_rows(loop, std::span(firsts.data(), count), std::span(layouts.data(), count));
    }
}

void copy_on_host(const Array& array, void* destination) {
    if (array.is_dense()) {
        std::memcpy(destination, array.host_bytes(), array.bytes());
        return;
    }
    const Layout dense = Layout::row_major(array.shape());
    const std::array firsts{row_of(array.host_bytes(), 1, array.type()),
                            row_of(static_cast<std::byte*>(destination), 1, array.type())};
    const std::array layouts{&array.layout(), &dense};
    map_rows(cast_loop(array.type(), array.type()), firsts, layouts);
}

Array gather_on_host(const Array& source, const Array& offsets) {
    Array result(source.type(), offsets.shape());
    const Row to = row_of(result.writable_host_bytes(), 1, source.type());
    const std::int64_t count = result.size();
    if (count > 0) {
        const Array dense_offsets = dense_on_host(offsets);
        const auto* offset = dense_offsets.host_data<std::int64_t>();
        const Row from = row_of(source.host_bytes(), 1, source.type());
        with_fixed_size(from.element_size, [=](auto size) {
            for (std::int64_t i = 0; i < count; ++i) {
                std::memcpy(to.at(i), from.at(offset[i]), size);
            }
        });
    }
    return result;
}

}  // namespace pinion
