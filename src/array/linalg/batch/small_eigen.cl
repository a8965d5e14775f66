// The eigenvalues of each Hermitian member of a batch, rising, by Jacobi's rotations. As in a
// tournament, each round pairs all the rows up, and a sweep has every pair once.
//
// Defines: WITH_VECTORS  1 to find the eigenvectors too
// Needs:   members.cl

#define ROUNDS ((N - 1) | 1)
#define MOST_SWEEPS 60

typedef struct {
    double cosine;
    T sine;
    // What the rotation moves from one element of the diagonal to the other.
    double shift;
} Rotation;

// With an odd number of rows, the one whose partner is N sits out.
INLINE int partner_of(int row, int round) {
    const int mirrored = 2 * round - row;
    const int other = mirrored + (mirrored < 0 ? ROUNDS : mirrored >= ROUNDS ? -ROUNDS : 0);
    return row == ROUNDS ? round : row == round ? ROUNDS : other;
}

// The rotation that zeroes the corners of {{first, corner} {conj(corner), second}}, or none if they
// are too small to change the diagonal.
INLINE Rotation rotation_of(double first, double second, T corner) {
    Rotation rotation = {1, ZERO, 0};
    const double size = modulus(corner);
    if (size > DBL_EPSILON / 2 * fmin(fabs(first), fabs(second)) && size > DBL_MIN) {
        const double slope = (second / 2 - first / 2) / size;
        const double root = fabs(slope) < 0x1p30 ? sqrt(1 + slope * slope) : fabs(slope);
        const double tangent = 1 / (slope + copysign(root, slope));
        rotation.cosine = rsqrt(1 + tangent * tangent);
        rotation.sine = tangent * rotation.cosine * (corner / size);
        rotation.shift = tangent * size;
    }
    return rotation;
}

INLINE void rotate_pair(SHARED T* first, SHARED T* second, double cosine, T sine) {
    const T x = *first;
    const T y = *second;
    *first = plus_product(cosine * x, -conjugate(sine), y);
    *second = plus_product(cosine * y, sine, x);
}

TEAM_KERNEL diagonalise_members(VECTOR(double, values), long values_across, BATCH(vectors),
                                BATCH(a), long count, global T* scratch) {
    JOIN_TEAM(1 + WITH_VECTORS);
    local Rotation rotations[TEAMS][N];
    local int last_busy_sweep;
    // The vectors lie along the rows of this.
    SHARED T* basis = shared + WITH_VECTORS * AREA;

    for (int i = 0; i < N; ++i) {
        if (WITH_VECTORS) {
            basis[i * PITCH + own] = from_real(i == own ? 1 : 0);
        }
        if (i >= own) {
            const T element = OF_MEMBER(a, i, own);
            shared[own * PITCH + i] = conjugate(element);
            shared[i * PITCH + own] = element;
        }
    }
    if (get_local_id(0) == 0) {
        last_busy_sweep = -1;
    }
    MEET;

    bool is_busy = true;
    for (int sweep = 0; is_busy && sweep < MOST_SWEEPS; ++sweep) {
        bool has_rotated = false;
        for (int round = 0; round < ROUNDS; ++round) {
            const int partner = partner_of(own, round);
            const double diagonal = real_part(shared[own * PITCH + own]);
            if (own < partner && partner < N) {
                const Rotation rotation =
                    rotation_of(diagonal, real_part(shared[partner * PITCH + partner]),
                                shared[own * PITCH + partner]);
                rotations[team][own] = rotation;
                has_rotated |= rotation.shift != 0;
            }
            MEET;
            for (int p = 0; p < N; ++p) {
                const int q = partner_of(p, round);
                if (p < q && q < N) {
                    const Rotation rotation = rotations[team][p];
                    rotate_pair(shared + own * PITCH + p, shared + own * PITCH + q, rotation.cosine,
                                rotation.sine);
                    if (WITH_VECTORS) {
                        rotate_pair(basis + p * PITCH + own, basis + q * PITCH + own,
                                    rotation.cosine, rotation.sine);
                    }
                }
            }
            MEET;
            for (int p = 0; p < N; ++p) {
                const int q = partner_of(p, round);
                if (p < q && q < N) {
                    const Rotation rotation = rotations[team][p];
                    rotate_pair(shared + p * PITCH + own, shared + q * PITCH + own, rotation.cosine,
                                conjugate(rotation.sine));
                }
            }
            // These two are known more exactly than the rotations gave them.
            if (partner < N) {
                const double shift = rotations[team][min(own, partner)].shift;
                shared[own * PITCH + own] = from_real(diagonal + (own < partner ? -shift : shift));
                shared[partner * PITCH + own] = ZERO;
            }
            MEET;
        }
        if (has_rotated) {
            atomic_max(&last_busy_sweep, sweep);
        }
        MEET;
        is_busy = last_busy_sweep == sweep;
    }

    const double value = real_part(shared[own * PITCH + own]);
    int rank = 0;
    for (int i = 0; i < N; ++i) {
        const double other = real_part(shared[i * PITCH + i]);
        rank += other < value || (other == value && i < own);
    }
    if (stores) {
        AT(values, member, rank) = value;
        for (int i = 0; WITH_VECTORS && i < N; ++i) {
            OF_MEMBER(vectors, i, rank) = basis[own * PITCH + i];
        }
    }
}
