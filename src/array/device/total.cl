// Accumulates one total of a fold, and combines it over a team.
//
// Defines: T, V, SIZE and F, as source.hpp describes them; those of fold.cl
//          F(combine), F(combine_lanes)  the operation, on vectors and on scalars
// Needs:   team.cl

typedef union {
    V vector;
    T lane[WIDTH];
    uint word[(SIZE + 3) / 4];
} F(Total);

INLINE V F(accumulate)(V total, V value, int lanes, T identity) {
    F(Total) next;
    next.vector = value;
    if (ALONG_ROWS && lanes < WIDTH) {
        for (int k = 0; k < WIDTH; ++k) {
            next.lane[k] = k < lanes ? next.lane[k] : identity;
        }
    }
    return F(combine)(total, next.vector);
}

#if ALONG_ROWS

// Gives the team's total in every lane: to its first member, and with several phases to all.
INLINE V F(share)(V own, Team team) {
    F(Total) lanes;
    lanes.vector = own;
    T total = lanes.lane[0];
    for (int k = 1; k < WIDTH; ++k) {
        total = F(combine_lanes)(total, lanes.lane[k]);
    }
#if GROUP > 0
    local T* shared = (local T*)team.shared + get_local_id(0);
    uint distance = team.size / 2;
    for (; distance >= WARP; distance /= 2) {
        if (team.member >= distance && team.member < 2 * distance) {
            *shared = total;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (team.member < distance) {
            total = F(combine_lanes)(total, shared[distance]);
        }
    }
#if USES_PTX
    for (; distance > 0; distance /= 2) {
        lanes.lane[0] = total;
        for (int k = 0; k < (SIZE + 3) / 4; ++k) {
            lanes.word[k] = swap_word(lanes.word[k], distance);
        }
        // Both of a pair combine in one order, so that they agree on the sign of a zero.
        const bool is_second = (team.member & distance) != 0;
        total =
            F(combine_lanes)(is_second ? lanes.lane[0] : total, is_second ? total : lanes.lane[0]);
    }
    if (team.size <= WARP) {
        return (V)(total);
    }
#endif
#if PHASES > 1
    if (team.member == 0) {
        *shared = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    total = *(shared - team.member);
#endif
    // The next total uses the same memory.
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return (V)(total);
}

#else

// Gives the team's totals, lane by lane, to its first member.
INLINE V F(share)(V total, Team team) {
#if GROUP > 0
    local V* shared = (local V*)team.shared + get_local_id(0);
    for (uint distance = team.size / 2; distance > 0; distance /= 2) {
        if (team.member >= distance && team.member < 2 * distance) {
            *shared = total;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (team.member < distance) {
            total = F(combine)(total, shared[distance * team.spacing]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return total;
}

#endif
