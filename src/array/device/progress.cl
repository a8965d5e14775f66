// How the work-groups of passes.cl take turns. Every work-item of a group calls these.
//
// Defines: USES_TICKETS  1 for several groups of an NVIDIA GPU; 0 for one group of any device
//          FENCE         the PTX that orders a work-item's accesses for the whole device
// Needs:   macros.cl

// The counts of tickets taken and done lie in cache lines of their own.
#define TAKEN 0
#define DONE 32

#if USES_TICKETS

INLINE uint take_ticket(global uint* progress, local uint* taken, uint round) {
    if (get_local_id(0) == 0) {
        *taken = atomic_inc(progress + TAKEN);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *taken;
}

// The fence also empties the processor's first cache, which may hold elements of an earlier pass.
INLINE void await_done(global uint* progress, uint tickets) {
    if (get_local_id(0) == 0) {
        while (((volatile global uint*)progress)[DONE] < tickets) {
        }
        __asm__ volatile(FENCE ::: "memory");
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

INLINE void report_done(global uint* progress) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        __asm__ volatile(FENCE ::: "memory");
        atomic_inc(progress + DONE);
    }
}

#else

INLINE uint take_ticket(global uint* progress, local uint* taken, uint round) {
    return round;
}

INLINE void await_done(global uint* progress, uint tickets) {}

INLINE void report_done(global uint* progress) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

#endif
