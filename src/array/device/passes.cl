// Runs passes of a loop. A pass is a list of stages, each of them the work-groups of one launch.
//
// A group takes a ticket, which names a pass, a stage and a group of that stage. It waits until the
// stages that this one reads from are done, does that group's work, and takes another. Nothing can
// hang if a group that has started keeps running: it waits only for lower tickets, and those have
// been taken by groups that have started.
//
// Defines: the generated PASS_PARAMETERS, PASS_ARGUMENTS, GROUPS_IN_PASS, NEXT_PASS and run_place
//          PASS_GROUP        the group size
//          PASS_SHARED_BYTES the local memory that the stages need
// Needs:   progress.cl
// Launch:  1-D; any number of groups with USES_TICKETS, and otherwise one
// Memory:  `progress` starts as zeros

kernel __attribute__((reqd_work_group_size(PASS_GROUP, 1, 1))) void passes(
    PASS_PARAMETERS global uint* progress, uint pass_count, long counter, long step) {
    local uchar shared[PASS_SHARED_BYTES] __attribute__((aligned(128)));
    local uint taken;
    uint pass = 0;
    for (uint round = 0;; ++round) {
        const uint ticket = take_ticket(progress, &taken, round);
        if (ticket >= pass_count * GROUPS_IN_PASS) {
            break;
        }
        for (; ticket >= (pass + 1) * GROUPS_IN_PASS; ++pass) {
            NEXT_PASS;
            counter += step;
        }
        const uint earlier = pass * GROUPS_IN_PASS;
        run_place(PASS_ARGUMENTS progress, earlier, ticket - earlier, counter, shared);
        report_done(progress);
    }
}
