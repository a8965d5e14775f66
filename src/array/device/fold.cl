// Combines the results of generated code along the middle loops, and perhaps along the rows too.
//
// Each result is split into `parts`, which the host combines in a second pass. A team of
// work-items computes one part, so no sum is longer than `share / team` terms.
//
// Defines: those of slots.cl, and the generated PARAMETERS, ARGUMENTS, compute, combine for
//          vectors and combine_lanes for scalars
//          TOTAL, TOTALS  the result's scalar and vector types
//          GROUP          the group size if teams may have several members, else 0
//          ONE_MIDDLE     whether there are no middle loops
//          UNROLL         whole slots to take at a time, so that their loads overlap
//          ALONG_ROWS     which of the two kernels to define
// Launch:  1-D, `team` work-items for each task; `team` is a power of two up to the group size

typedef union {
    TOTALS vector;
    TOTAL lane[WIDTH];
} Totals;

#if GROUP > 0
#define GROUP_ATTRIBUTE __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#else
#define GROUP_ATTRIBUTE
#endif

#if ALONG_ROWS

// A task is one part of one outer index. Its work is `share` slots, out of those of all its rows.
kernel GROUP_ATTRIBUTE void fold_along(PARAMETERS global TOTAL* partial, TOTAL identity,
                                       COUNT outers, COUNT middles, COUNT slots, COUNT length,
                                       COUNT parts, COUNT share, COUNT team) {
    const COUNT id = (COUNT)get_global_id(0);
    const COUNT task = id / team;
    const COUNT member = id - task * team;
    const COUNT outer = task / parts;
    const COUNT begin = (task - outer * parts) * share;
    const COUNT end = outer < outers ? min(begin + share, middles * slots) : 0;

    Totals totals;
    totals.vector = (TOTALS)(identity);
    COUNT work = begin + member;
#if ONE_MIDDLE && UNROLL > 1
    const COUNT whole_end = min(end, length / (LANE_STEP * WIDTH) * LANE_STEP);
    for (; work + (UNROLL - 1) * team < whole_end; work += UNROLL * team) {
#pragma unroll
        for (int k = 0; k < UNROLL; ++k) {
            const COUNT start = slot_start(work + k * team);
            totals.vector = combine(totals.vector, compute(ARGUMENTS outer, 0, start, WIDTH));
        }
    }
#endif
    for (; work < end; work += team) {
        const COUNT middle = ONE_MIDDLE ? 0 : work / slots;
        const COUNT start = slot_start(work - middle * slots);
        if (start < length) {
            const int lanes = lanes_from(start, length);
            Totals next;
            next.vector = compute(ARGUMENTS outer, middle, start, lanes);
            if (lanes < WIDTH) {
                for (int k = 0; k < WIDTH; ++k) {
                    next.lane[k] = k < lanes ? next.lane[k] : identity;
                }
            }
            totals.vector = combine(totals.vector, next.vector);
        }
    }
    TOTAL total = totals.lane[0];
    for (int k = 1; k < WIDTH; ++k) {
        total = combine_lanes(total, totals.lane[k]);
    }

#if GROUP > 0
    local TOTAL shared[GROUP];
    const uint place = get_local_id(0);
    for (uint distance = team / 2; distance > 0; distance /= 2) {
        if (member >= distance && member < 2 * distance) {
            shared[place] = total;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < distance) {
            total = combine_lanes(total, shared[place + distance]);
        }
    }
#endif
    if (member == 0 && outer < outers) {
        partial[task] = total;
    }
}

#else

// A task is one part of one slot of the result. Its work is `share` middle indices. Neighbouring
// work-items have neighbouring tasks, so a team's members lie `GROUP / team` apart.
kernel GROUP_ATTRIBUTE void fold_across(PARAMETERS global TOTAL* partial, TOTAL identity,
                                        COUNT outers, COUNT middles, COUNT slots, COUNT length,
                                        COUNT parts, COUNT share, COUNT team) {
    const uint place = get_local_id(0);
    const uint tasks_in_group = (uint)get_local_size(0) / (uint)team;
    const uint member = place / tasks_in_group;
    const COUNT task = (COUNT)get_group_id(0) * tasks_in_group + place % tasks_in_group;
    const COUNT row = task / slots;
    const COUNT start = slot_start(task - row * slots);
    const COUNT part = row / outers;
    const COUNT outer = row - part * outers;
    const bool is_inside = part < parts && start < length;
    const int lanes = lanes_from(start, length);
    const COUNT end = is_inside ? min((part + 1) * share, middles) : 0;

    TOTALS totals = (TOTALS)(identity);
    COUNT middle = part * share + member;
#if UNROLL > 1
    for (; lanes == WIDTH && middle + (UNROLL - 1) * team < end; middle += UNROLL * team) {
#pragma unroll
        for (int k = 0; k < UNROLL; ++k) {
            totals = combine(totals, compute(ARGUMENTS outer, middle + k * team, start, WIDTH));
        }
    }
#endif
    for (; middle < end; middle += team) {
        totals = combine(totals, compute(ARGUMENTS outer, middle, start, lanes));
    }

#if GROUP > 0
    local TOTALS shared[GROUP];
    for (uint distance = team / 2; distance > 0; distance /= 2) {
        if (member >= distance && member < 2 * distance) {
            shared[place] = totals;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < distance) {
            totals = combine(totals, shared[place + distance * tasks_in_group]);
        }
    }
#endif
    if (member == 0 && is_inside) {
        Totals result;
        result.vector = totals;
        for (int k = 0; k < WIDTH; ++k) {
            if (k < lanes) {
                partial[row * length + start + k * LANE_STEP] = result.lane[k];
            }
        }
    }
}

#endif
