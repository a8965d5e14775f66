#include "array/sparse_solve/krylov.hpp"

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/create.hpp"

namespace pinion {
namespace {

Array inner(const Array& a, const Array& b) {
    return dot(a, b, {0});
}

// For an inner product that is real but for rounding.
Array real_inner(const Array& a, const Array& b) {
    return is_complex(a.type()) ? apply(op::real, inner(a, b)) : inner(a, b);
}

// Zero where a method should stand still, or would divide by zero.
Array quotient_if(const Array& goes, const Array& a, const Array& b) {
    return where(goes && b != 0, a / b, 0);
}

// What each step of a method hands to the next.
struct State {
    Array x;
    Array residual;
    Array direction;
    /// The inner product whose change gives the next direction.
    Array rho;
    /// That of the residual with itself.
    Array square;
    /// The divisor of the latest step's length.
    Array pivot;

    void compute() const { evaluate(std::array{x, residual, direction, rho, square, pivot}); }
};

State first_state(const Round& round, const Array& direction, const Array& rho) {
    const Array& r = round.residual;
    return {full(Scalar(r.type()), r.shape()), r, direction, rho, real_inner(r, r), rho};
}

Array is_above_goal(const Round& round, const State& state) {
    return state.square > round.goal * round.goal;
}

// Whether the residual is above the goal, and has not grown so far that all its digits are lost.
bool is_under_way(const Round& round, const State& state) {
    const double size = std::sqrt(state.square.item().as<double>());
    return size > round.goal && size < 1 / limits_of(state.square.type()).epsilon;
}

// A direction along which the matrix is not positive stays, so that the next look finds it.
State conjugate_gradient_step(const Round& round, const State& old) {
    const Array& p = old.direction;
    const Array image = round.multiply(p);
    const Array curvature = real_inner(p, image);
    // A product that fuses would otherwise be computed again by each kernel that reads it.
    evaluate(std::array{image, curvature});
    const Array goes = is_above_goal(round, old) && curvature > 0;
    const Array alpha = quotient_if(goes, old.rho, curvature);
    const Array r = old.residual - alpha * image;
    const Array z = round.precondition(r);
    const Array rho = real_inner(r, z);
    const Array direction = where(goes, z + quotient_if(goes, rho, old.rho) * p, p);
    return {old.x + alpha * p, r, direction, rho, real_inner(r, r), curvature};
}

// The usual shadow, the first residual, breaks down at once on a circuit that only a voltage
// drives.
Array shadow_for(const Round& round) {
    return scattered_numbers(round.residual, 0x1405'7B7E'F767'814F);
}

// After a breakdown, rho or the pivot stays zero.
State bicgstab_step(const Round& round, const State& old) {
    const Array shadow = shadow_for(round);
    const Array y = round.precondition(old.direction);
    evaluate(y);
    const Array v = round.multiply(y);
    const Array pivot = inner(shadow, v);
    evaluate(std::array{v, pivot});
    const Array goes = is_above_goal(round, old) && old.rho != 0 && pivot != 0;
    const Array alpha = quotient_if(goes, old.rho, pivot);
    const Array s = old.residual - alpha * v;
    const Array z = round.precondition(s);
    evaluate(std::array{s, z});
    const Array t = round.multiply(z);
    const Array along = inner(t, s);
    const Array size = real_inner(t, t);
    evaluate(std::array{t, along, size});
    const Array omega = quotient_if(goes, along, size);
    const Array r = s - omega * t;
    const Array rho = inner(shadow, r);
    const Array beta = quotient_if(goes, rho, pivot) * quotient_if(goes, 1, omega);
    const Array direction = where(goes, r + beta * (old.direction - omega * v), old.direction);
    return {old.x + alpha * y + omega * z, r, direction, rho, real_inner(r, r), pivot};
}

// Takes steps while the residual is under way and `may_go_on`. A state is computed only once the
// one before it is gone, so that its vectors take over that memory.
Outcome iterate(const Round& round, State state, State (*step)(const Round&, const State&),
                bool (*may_go_on)(const State&)) {
    state.compute();
    for (Lookout lookout(round);;) {
        state = step(round, state);
        state.compute();
        if (lookout.is_due(state.square) &&
            (!is_under_way(round, state) || !may_go_on(state) || lookout.is_over())) {
            return {state.x, lookout.steps()};
        }
    }
}

bool check_curvature(const State& state) {
    if (state.pivot.item().as<double>() <= 0) {
        throw not_positive_definite();
    }
    return true;
}

bool has_not_broken_down(const State& state) {
    return state.pivot.item().as<bool>() && state.rho.item().as<bool>();
}

}  // namespace

Array scattered_numbers(const Array& like, std::int64_t odd_seed) {
    const Array place = positions(like.size()) + 1;
    return cast(cast(place * place * odd_seed, part_type(like.type())) * 0x1p-63, like.type());
}

Error not_positive_definite() {
    return Error({"ARITH", "INDEFINITE"},
                 "the matrix is singular or not positive definite: cg needs one that is positive "
                 "definite, and bicgstab and gmres do not");
}

Outcome conjugate_gradient_round(const Round& round) {
    const auto start = [&] {
        const Array z = round.precondition(round.residual);
        return first_state(round, z, real_inner(round.residual, z));
    };
    return iterate(round, start(), conjugate_gradient_step, check_curvature);
}

Outcome bicgstab_round(const Round& round) {
    const Array& r = round.residual;
    return iterate(round, first_state(round, r, inner(shadow_for(round), r)), bicgstab_step,
                   has_not_broken_down);
}

}  // namespace pinion
