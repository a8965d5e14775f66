// Folds the values of generated code along the middle loops, and perhaps along the rows too.
//
// The work for each total is split into `parts`, which a second kernel combines. A team of
// work-items computes one part, so no sum is longer than `share / team_size` terms. A team that has
// the whole of the work may sweep it again, knowing its totals: each sweep is a phase. The call of
// `compute` after the last phase stores the totals, and whatever follows from them alone.
//
// Defines: those of slots.cl, and the generated PARAMETERS, ARGUMENTS, Totals, start_totals,
//          compute and share_totals
//          GROUP         the group size if teams may have several members, else 0
//          SHARED_BYTES  the size of a total for each work-item of a group
//          USES_PTX      1 on an NVIDIA GPU
//          PHASES        the number of sweeps: 1 to 4, and 1 unless ALONG_ROWS
//          ONE_MIDDLE    whether there are no middle loops
//          UNROLL        whole slots to take at a time, so that their loads overlap
//          ALONG_ROWS    whether the rows are folded too
// Needs:   team.cl
// Launch:  1-D, `team_size` work-items for each task; it is a power of two up to the group size

#if ALONG_ROWS

INLINE void sweep(PARAMETERS int phase, Totals* totals, Team team, COUNT outer, COUNT begin,
                  COUNT end, COUNT slots, COUNT length) {
    COUNT work = begin + team.member;
#if ONE_MIDDLE && UNROLL > 1
    const COUNT whole_end = min(end, length / (LANE_STEP * WIDTH) * LANE_STEP);
    for (; work + (UNROLL - 1) * team.size < whole_end; work += UNROLL * team.size) {
#pragma unroll
        for (int k = 0; k < UNROLL; ++k) {
            compute(ARGUMENTS outer, 0, slot_start(work + k * team.size), WIDTH, phase, 0, totals);
        }
    }
#endif
    for (; work < end; work += team.size) {
        const COUNT middle = ONE_MIDDLE ? 0 : work / slots;
        const COUNT start = slot_start(work - middle * slots);
        if (start < length) {
            compute(ARGUMENTS outer, middle, start, lanes_from(start, length), phase, 0, totals);
        }
    }
    share_totals(phase, totals, team);
}

// A task is one part of one outer index. Its work is `share` slots, out of those of all its rows.
INLINE void run_group(PARAMETERS COUNT outers, COUNT middles, COUNT slots, COUNT length,
                      COUNT parts, COUNT share, COUNT team_size, COUNT group, local uchar* shared) {
    const COUNT id = group * (COUNT)get_local_size(0) + (COUNT)get_local_id(0);
    const COUNT task = id / team_size;
    const Team team = {(uint)team_size, (uint)(id - task * team_size), 1, shared};
    const COUNT outer = task / parts;
    const COUNT part = task - outer * parts;
    const COUNT begin = part * share;
    const COUNT end = outer < outers ? min(begin + share, middles * slots) : 0;

    Totals totals;
    start_totals(ARGUMENTS & totals);
    sweep(ARGUMENTS 0, &totals, team, outer, begin, end, slots, length);
#if PHASES > 1
    sweep(ARGUMENTS 1, &totals, team, outer, begin, end, slots, length);
#endif
#if PHASES > 2
    sweep(ARGUMENTS 2, &totals, team, outer, begin, end, slots, length);
#endif
#if PHASES > 3
    sweep(ARGUMENTS 3, &totals, team, outer, begin, end, slots, length);
#endif
    if (team.member == 0 && outer < outers) {
        compute(ARGUMENTS outer, 0, 0, 1, PHASES, part * outers, &totals);
    }
}

#else

// A task is one part of one slot of the result. Its work is `share` middle indices. Neighbouring
// work-items have neighbouring tasks, so a team's members lie apart.
INLINE void run_group(PARAMETERS COUNT outers, COUNT middles, COUNT slots, COUNT length,
                      COUNT parts, COUNT share, COUNT team_size, COUNT group, local uchar* shared) {
    const uint place = get_local_id(0);
    const uint tasks_in_group = (uint)get_local_size(0) / (uint)team_size;
    const Team team = {(uint)team_size, place / tasks_in_group, tasks_in_group, shared};
    const COUNT task = group * tasks_in_group + place % tasks_in_group;
    const COUNT row = task / slots;
    const COUNT start = slot_start(task - row * slots);
    const COUNT part = row / outers;
    const COUNT outer = row - part * outers;
    const bool is_inside = part < parts && start < length;
    const int lanes = lanes_from(start, length);
    const COUNT end = is_inside ? min((part + 1) * share, middles) : 0;

    Totals totals;
    start_totals(ARGUMENTS & totals);
    COUNT middle = part * share + team.member;
#if UNROLL > 1
    for (; lanes == WIDTH && middle + (UNROLL - 1) * team_size < end;
         middle += UNROLL * team_size) {
#pragma unroll
        for (int k = 0; k < UNROLL; ++k) {
            compute(ARGUMENTS outer, middle + k * team_size, start, WIDTH, 0, 0, &totals);
        }
    }
#endif
    for (; middle < end; middle += team_size) {
        compute(ARGUMENTS outer, middle, start, lanes, 0, 0, &totals);
    }
    share_totals(0, &totals, team);
    if (team.member == 0 && is_inside) {
        compute(ARGUMENTS outer, 0, start, lanes, PHASES, part * outers * length, &totals);
    }
}

#endif

#ifndef STAGE
#if GROUP > 0
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
#endif
kernel void
fold(PARAMETERS COUNT outers, COUNT middles, COUNT slots, COUNT length, COUNT parts, COUNT share,
     COUNT team_size) {
#if GROUP > 0
    local uchar shared[SHARED_BYTES] __attribute__((aligned(128)));
#else
    local uchar* const shared = 0;
#endif
    run_group(ARGUMENTS outers, middles, slots, length, parts, share, team_size,
              (COUNT)get_group_id(0), shared);
}
#endif
