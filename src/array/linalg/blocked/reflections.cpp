#include "array/linalg/blocked/reflections.hpp"

#include "array/linalg/blocked/qr_panel.cl.hpp"
#include "array/linalg/blocked/triangle.hpp"
#include "array/linalg/product.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"

namespace pinion::blocked {
namespace {

// This many reflections are applied at once.
constexpr std::int64_t reflections_in_block = 512;
constexpr std::int64_t least_share = 64;

/// `count` reflections from `first`, which change the rows from there on.
Reflections block_of(const Reflections& all, std::int64_t first, std::int64_t count) {
    count = std::min(count, all.factors.size() - first);
    return {columns_before(corner_from(all.vectors, first), count),
            narrow(all.factors, 0, first, count)};
}

enum class Direction : bool { apply, undo };

// Their product is I - V * (T \ V'), where T has the upper triangle of V' * V, and the reciprocals
// of the factors on its diagonal.
void reflect_at_once(Device& device, const Reflections& block, const Array& c,
                     Direction direction) {
    if (c.size() == 0) {
        return;
    }
    const Triangle t{.matrix = inner_products(device, block.vectors, block.vectors),
                     .is_upper = true,
                     .reciprocals = block.factors};
    const Array weights = inner_products(device, block.vectors, c);
    (direction == Direction::apply ? t : t.adjoint()).solve(device, weights);
    multiply_into(&device, c, block.vectors, weights, {.alpha = -1, .beta = 1});
}

std::int64_t start_of_last_block(const Reflections& all) {
    return (all.factors.size() - 1) / reflections_in_block * reflections_in_block;
}

class Triangulariser {
public:
    Triangulariser(Device& device, Convention convention)
        : device_(&device),
          convention_(convention),
          most_groups_(static_cast<std::int64_t>(device.info().compute_units)),
          relay_(device, 4 * (most_groups_ + 1) * panel_width(device)) {}

    /// `a` starts on the diagonal, and has a column for each reflection.
    void factor(const Array& a, const Reflections& q) {
        const std::int64_t count = a.extent(1);
        if (count <= panel_width(*device_)) {
            factor_panel(a, q);
            return;
        }
        const std::int64_t half =
            std::min(halfway(count, panel_width(*device_)), reflections_in_block);
        const Reflections first = block_of(q, 0, half);
        factor(columns_before(a, half), first);
        reflect_at_once(*device_, first, columns_from(a, half), Direction::undo);
        factor(corner_from(a, half), block_of(q, half, count - half));
    }

private:
    void factor_panel(const Array& a, const Reflections& q) {
        const std::int64_t share = round_up(divide_up(a.extent(0), most_groups_), least_share);
        relay_.run(call(*device_, a.type(), qr_panel_cl, "reflect_panel")
                       .writes(a)
                       .writes(q.vectors)
                       .writes(q.factors)
                       .counts({a.extent(0), a.extent(1), share,
                                convention_ == Convention::vectcl ? 1 : 0}),
                   divide_up(a.extent(0), share), a.extent(1) + 1);
    }

    Device* device_;
    Convention convention_;
    std::int64_t most_groups_;
    Relay relay_;
};

/// The first `rows` of R, in the matrix's own units.
Array unscaled_triangle(Device& device, const ScaledQr& qr, std::int64_t rows) {
    return upper_triangle(rescaled(device, rows_before(qr.r, rows), {.columns = -qr.powers}));
}

}  // namespace

void Reflections::apply(Device& device, const Array& c) const {
    for (std::int64_t first = start_of_last_block(*this); first >= 0;
         first -= reflections_in_block) {
        reflect_at_once(device, block_of(*this, first, reflections_in_block), rows_from(c, first),
                        Direction::apply);
    }
}

void Reflections::undo(Device& device, const Array& c) const {
    for (std::int64_t first = 0; first < factors.size(); first += reflections_in_block) {
        reflect_at_once(device, block_of(*this, first, reflections_in_block), rows_from(c, first),
                        Direction::undo);
    }
}

Array Reflections::expand(Device& device, std::int64_t columns) const {
    Array q = identity(device, vectors.type(), vectors.extent(0), columns);
    // The columns before a block are still zero in the rows that it changes.
    for (std::int64_t first = start_of_last_block(*this); first >= 0;
         first -= reflections_in_block) {
        reflect_at_once(device, block_of(*this, first, reflections_in_block), corner_from(q, first),
                        Direction::apply);
    }
    return q;
}

Reflections triangularise(Device& device, const Array& a, Convention convention) {
    const std::int64_t count = shorter_side(a);
    Reflections q{zeros(device, a.type(), {a.extent(0), count}), Array(a.type(), {count})};
    Triangulariser(device, convention).factor(columns_before(a, count), q);
    q.undo(device, columns_from(a, count));
    return q;
}

ScaledQr::ScaledQr(Device& device, const Array& a, Convention convention)
    : powers(normalising_powers(exponents_of(device, a), 0)),
      r(rescaled(device, a, {.columns = powers})),
      q(triangularise(device, r, convention)) {}

Parts qr(Device& device, const Array& a, std::int64_t columns) {
    const ScaledQr qr(device, a);
    return {qr.q.expand(device, columns), unscaled_triangle(device, qr, columns)};
}

Parts packed_qr(Device& device, const Array& a) {
    const ScaledQr qr(device, a, Convention::vectcl);
    const Array r = unscaled_triangle(device, qr, a.extent(0));
    const Array vectors = where(qr.q.factors == 0, 0, qr.q.vectors / -diagonals_of(qr.r));
    return {where(beyond_diagonal(r) > 0, r, vectors), copy(diagonals_of(r))};
}

}  // namespace pinion::blocked
