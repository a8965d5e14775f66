// Solves or inverts each member of a batch, and judges its condition.
//
// Needs: small_lu.cl

// Rows and columns whose sizes differ by more than this may have been scaled badly. Then another
// scaling is worth trying, unless the condition number is small anyway.
#define MILD_SPREAD 256
#define SURE_ANYWAY 1e6

// Rows are scaled by powers of two. Scaling the columns too would change no digit of a solution,
// so they are only measured, for the condition number.
typedef struct {
    T reciprocals[N | 1];
    double row_factors[N | 1];
    double column_sizes[N | 1];
    double column_sums[N | 1];
    double inverse_sums[N | 1];
} Measures;

#define EXPONENT_BITS 0x7ff0000000000000L

// The power of two at or below a size, and its reciprocal.
INLINE double power_below(double size) {
    return as_double(as_long(size) & EXPONENT_BITS);
}

INLINE double reciprocal_power(double size) {
    return as_double(as_long(0x1p1023) - (as_long(size) & EXPONENT_BITS));
}

// Unlike fmax, it keeps NaN. Neither may be negative.
INLINE double larger(double a, double b) {
    return as_double(max(as_ulong(a), as_ulong(b)));
}

INLINE void substitute(T x[N], SHARED T* shared, local T* reciprocals) {
    UNROLL
    for (int i = 1; i < N; ++i) {
        UNROLL
        for (int k = 0; k < i; ++k) {
            x[i] = plus_product(x[i], -shared[i * PITCH + k], x[k]);
        }
    }
    UNROLL
    for (int i = N - 1; i >= 0; --i) {
        UNROLL
        for (int k = N - 1; k > i; --k) {
            x[i] = plus_product(x[i], -shared[i * PITCH + k], x[k]);
        }
        x[i] = times(x[i], reciprocals[i]);
    }
}

// Solves for the `sides` columns of `b`; or, if that is null, inverts. The first N work-items find
// the inverse in any case, which gives the condition number, so one more solves a system for free.
// A member that may be singular is marked `unsure`.
TEAM_KERNEL solve_members(BATCH(out), VECTOR(uchar, unsure), BATCH(a), BATCH(b), int sides,
                          double rounding, long count, global T* scratch) {
    JOIN_TEAM(1);
    local Pivots pivots[TEAMS];
    local Measures all_measures[TEAMS];
    local uchar is_singular[TEAMS];
    local Measures* measures = all_measures + team;
    if (own < N) {
        UNROLL
        for (int i = 0; i < N; ++i) {
            shared[i * PITCH + own] = OF_MEMBER(a, i, own);
        }
    }
    MEET;

    T row[N];
    double largest = 0;
    UNROLL
    for (int k = 0; k < N; ++k) {
        row[k] = shared[min(own, N - 1) * PITCH + k];
        largest = larger(largest, larger(fabs(real_part(row[k])), fabs(imaginary_part(row[k]))));
    }
    const double row_factor = reciprocal_power(largest);
    UNROLL
    for (int k = 0; k < N; ++k) {
        row[k] *= row_factor;
    }
    if (own < N) {
        measures->row_factors[own] = row_factor;
    }
    MEET;

    if (own < N) {
        double size = 0;
        double sum = 0;
        UNROLL
        for (int i = 0; i < N; ++i) {
            const double element = modulus(shared[i * PITCH + own] * measures->row_factors[i]);
            size = fmax(size, element);
            sum += element;
        }
        measures->column_sizes[own] = power_below(size);
        measures->column_sums[own] = sum * reciprocal_power(size);
    }
    eliminate(row, own, shared, pivots + team);
    if (own < N) {
        measures->reciprocals[own] = over(from_real(1), shared[own * PITCH + own]);
    }

    for (int first = 0; first < N + sides; first += TEAM) {
        // Inside the loop, it also keeps a compiler from holding all the factors in registers.
        MEET;
        const int column = first + own;
        const bool is_column = column < N + sides;
        T x[N];
        bool is_finite = true;
        UNROLL
        for (int i = 0; i < N; ++i) {
            const int source = pivots[team].order[i];
            x[i] = from_real(source == column ? 1 : 0);
            if (column >= N && is_column) {
                const T side = OF_MEMBER(b, source, column - N);
                is_finite &= is_defined(side);
                x[i] = side * measures->row_factors[source];
            }
        }
        substitute(x, shared, measures->reciprocals);
        if (column < N) {
            double sum = 0;
            UNROLL
            for (int i = 0; i < N; ++i) {
                sum += modulus(x[i]) * measures->column_sizes[i];
            }
            measures->inverse_sums[column] = fabs(sum);
        }
        if (stores && is_column && (column >= N || !b)) {
            const double factor = b ? 1 : row_factor;
            UNROLL
            for (int i = 0; i < N; ++i) {
                OF_MEMBER(out, i, b ? column - N : column) = is_finite ? x[i] * factor : UNDEFINED;
            }
        }
    }
    MEET;

    if (own == 0) {
        double norm = 0;
        double inverse_norm = 0;
        double least_factor = INFINITY;
        double greatest_factor = 0;
        double least_size = 1;
        for (int i = 0; i < N; ++i) {
            norm = fmax(norm, measures->column_sums[i]);
            inverse_norm = larger(inverse_norm, measures->inverse_sums[i]);
            least_factor = fmin(least_factor, measures->row_factors[i]);
            greatest_factor = fmax(greatest_factor, measures->row_factors[i]);
            least_size = fmin(least_size, measures->column_sizes[i]);
        }
        // The factor of a row with NaN or Inf is -Inf.
        const bool is_finite = least_factor >= 0;
        const double condition = norm * inverse_norm;
        const bool is_regular = is_finite && least_size > 0 && condition * rounding <= 1;
        const bool is_mild = greatest_factor <= MILD_SPREAD * least_factor * least_size;
        is_singular[team] = !is_regular;
        if (stores) {
            ITEM(unsure, member) =
                is_finite && !(is_regular && (is_mild || condition <= SURE_ANYWAY));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (stores && own < N && is_singular[team]) {
        for (int column = 0; column < (b ? sides : N); ++column) {
            OF_MEMBER(out, own, column) = UNDEFINED;
        }
    }
}
