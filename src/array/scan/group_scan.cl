// A scan across a work-group, after combine.cl.
//
// Defines: GROUP  the size of the work-group

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// The total of the values of the `rank` work-items just before this one. With the local id for
// `rank` that is a scan of the whole group; ranks that start again from 0 divide it into teams.
//
// `totals` has GROUP elements, and is left with the totals that include each item's own value.
// Put a barrier before its next use.
T scan_group(T value, uint rank, local T* totals) {
    const uint id = get_local_id(0);
    totals[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 1; step < GROUP; step *= 4) {
#pragma unroll
        for (uint k = 1; k < 4; ++k) {
            if (rank >= k * step) {
                value = combine(totals[id - k * step], value);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        totals[id] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return rank > 0 ? totals[id - 1] : IDENTITY;
}

// The total of the whole group's values, after which `totals` is free again.
T total_group(T value, local T* totals) {
    scan_group(value, get_local_id(0), totals);
    const T total = totals[GROUP - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}
