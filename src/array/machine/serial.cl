// Runs a serial routine once.
//
// Defines: BUFFERS    the routine's buffers, each followed by a comma
//          ARGUMENTS  all that it takes
//          SAVE       puts each output of `result` in its slot
//          GROUP      the size of the work-group
// Launch:  one work-group
// Memory:  `state` has a slot for the exit, and then for each parameter or each output

#define SLOT(type, number) (*(global type*)(state + 1 + (number)))

kernel void serial(BUFFERS global ulong2* state) {
#if GROUP > 1
    local ulong2 shared[2 * GROUP];
    const routine_result result = routine(ARGUMENTS);
    barrier(CLK_GLOBAL_MEM_FENCE);
#else
    const routine_result result = routine(ARGUMENTS);
#endif
    if (get_local_id(0) == 0) {
        state[0] = (ulong2)(result.exit, 0);
        SAVE
    }
}
