// GMRES: an orthonormal basis grows where the vectors are, and the host finds the best combination
// of it from the small matrix that the process leaves.

#include <complex>
#include <vector>

#include "array/core/placement.hpp"
#include "array/indexing/assign.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sparse_solve/krylov.hpp"

namespace pinion {
namespace {

using Complex = std::complex<double>;
using Column = std::vector<Complex>;

// Finds the y with the least |e0 - H y|, for a Hessenberg matrix H that grows column by column.
// Rotations keep it triangular.
class GrowingFit {
public:
    explicit GrowingFit(double epsilon) : epsilon_(epsilon) {}

    std::size_t columns() const { return triangle_.size(); }
    double residual() const { return std::abs(side_.back()); }

    /// The column is one longer than the last. Gives false, and leaves it out, if it depends on
    /// those before it or is not finite.
    bool add(Column column) {
        double largest = 0;
        for (const Complex& element : column) {
            largest = std::max(largest, std::abs(element));
        }
        const std::size_t k = columns();
        for (std::size_t i = 0; i < k; ++i) {
            rotations_[i].apply(column[i], column[i + 1]);
        }
        const double length = std::hypot(std::abs(column[k]), std::abs(column[k + 1]));
        if (!(length > epsilon_ * largest)) {
            return false;
        }
        rotations_.push_back({column[k] / length, column[k + 1] / length});
        column[k] = length;
        triangle_.push_back(std::move(column));
        side_.emplace_back();
        rotations_[k].apply(side_[k], side_[k + 1]);
        return true;
    }

    Column solution() const {
        Column y(side_.begin(), side_.end() - 1);
        for (std::size_t k = columns(); k-- > 0;) {
            y[k] /= triangle_[k][k];
            for (std::size_t i = 0; i < k; ++i) {
                y[i] -= triangle_[k][i] * y[k];
            }
        }
        return y;
    }

private:
    // Turns the unit vector (cosine, sine) into (1, 0).
    struct Rotation {
        Complex cosine;
        Complex sine;

        void apply(Complex& a, Complex& b) const {
            const Complex first = std::conj(cosine) * a + std::conj(sine) * b;
            b = cosine * b - sine * a;
            a = first;
        }
    };

    double epsilon_;
    std::vector<Rotation> rotations_;
    std::vector<Column> triangle_;
    Column side_{1};
};

// The sum of the rows, each times its weight.
Array combination(const Array& rows, const Array& weights) {
    return reduce(Reduction::sum, rows * along_axis(weights, 0, rows.shape()), {0});
}

class Arnoldi {
public:
    explicit Arnoldi(const Round& round)
        : round_(round),
          latest_(round.residual),
          basis_(full(Scalar(latest_.type()), {round.most_steps, latest_.size()})),
          columns_(full(Scalar(latest_.type()), {round.most_steps, round.most_steps + 1})) {
        // On the host, each write to it would wait.
        if (!latest_.storage().is_on_host()) {
            columns_ = to_device(columns_);
        }
    }

    /// Row k is column k of the Hessenberg matrix.
    const Array& columns() const { return columns_; }

    Array first_vectors(std::int64_t count) const { return narrow(basis_, 0, 0, count); }

    void step(std::int64_t k) {
        assign(basis_, {k}, latest_);
        evaluate(std::array{basis_, latest_});
        orthogonalise(round_.multiply(round_.precondition(latest_)), k);
        evaluate(std::array{latest_, columns_});
    }

private:
    // Classical Gram-Schmidt needs few launches, and is accurate if it is done twice.
    void orthogonalise(Array w, std::int64_t k) {
        evaluate(w);
        const Array known = first_vectors(k + 1);
        const auto remove_parts = [&] {
            Array parts = dot(known, stretch(w, known.shape()), {1});
            w = w - combination(known, parts);
            return parts;
        };
        const Array parts = remove_parts();
        const Array leftovers = remove_parts();
        const Array length = norm(w, {0}, 2);
        latest_ = where(length > 0, w / length, 0);
        assign(columns_, {k, Slice{std::nullopt, Bound{k, false}}}, parts + leftovers);
        assign(columns_, {k, k + 1}, length);
    }

    const Round& round_;
    Array latest_;
    Array basis_;
    Array columns_;
};

// Gives the fit the columns that it lacks, up to `steps`, and gives whether more could help it.
bool catch_up(GrowingFit& fit, const Array& columns, std::int64_t steps, double goal) {
    const auto first = static_cast<std::int64_t>(fit.columns());
    const Array fresh = to_host(narrow(columns, 0, first, steps - first));
    for (std::int64_t k = first; k < steps; ++k) {
        Column column;
        for (std::int64_t i = 0; i <= k + 1; ++i) {
            const std::int64_t position = (k - first) * fresh.extent(1) + i;
            column.push_back(fresh.storage().read(position).as<Complex>());
        }
        if (!fit.add(std::move(column)) || fit.residual() <= goal) {
            return false;
        }
    }
    return true;
}

Array vector_in(DType type, const Column& elements) {
    Array vector(type, {static_cast<std::int64_t>(elements.size())});
    std::byte* out = vector.writable_host_bytes();
    for (const Complex& element : elements) {
        const Scalar converted = Scalar::complex(element.real(), element.imag()).cast(type);
        out = std::copy_n(converted.data(), size_of(type), out);
    }
    return vector;
}

}  // namespace

Outcome gmres_round(const Round& round) {
    const DType type = round.residual.type();
    Arnoldi arnoldi(round);
    GrowingFit fit(limits_of(type).epsilon);
    Lookout lookout(round);
    do {
        arnoldi.step(lookout.steps());
    } while (!lookout.is_due(arnoldi.columns()) ||
             (catch_up(fit, arnoldi.columns(), lookout.steps(), round.goal) && !lookout.is_over()));
    const Array weights = vector_in(type, fit.solution());
    return {round.precondition(combination(arnoldi.first_vectors(weights.size()), weights)),
            lookout.steps()};
}

}  // namespace pinion
