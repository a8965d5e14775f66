// Runs `count` passes of a parallel routine, from column `first_column` of row `first_row` on.
//
// Defines: PARAMETERS  the kernel's share of the routine's, each followed by a comma
//          ARGUMENTS   all that the routine takes; they use `row` and `column`
//          CARRY       passes the totals of `result` on to the item's next pass
//          SAVE        puts the totals in element `item` of their buffers
//          ONE_ROW     whether there is only one row
//          MAY_FAIL    whether a pass may fail
//          MAY_STALL   whether it may take very long to do so
//          SPAN        whether an item takes a run of `span` passes, as suits a CPU; otherwise
//                      neighbouring items take neighbouring passes
// Launch:  1-D, any group size; with totals, `items` is the size of their buffers
// Memory:  `report` starts with a uint, which gets the least pass that fails. If `count` is 1, its
//          other longs get the exit and its details

// Gives whether the pass has failed.
INLINE bool has_failed(routine_result result, uint pass, uint count, global long* report) {
    if (!MAY_FAIL || result.exit == 0) {
        return false;
    }
    atomic_min((global uint*)report, pass);
    if (count == 1) {
        report[1] = result.exit;
        for (int i = 0; i < 3; ++i) {
            report[2 + i] = result.details[i];
        }
    }
    return true;
}

#define RUN_PASS(pass)                                              \
    if (MAY_STALL && atomic_or((global uint*)report, 0) < (pass)) { \
        return;                                                     \
    }                                                               \
    const routine_result result = routine(ARGUMENTS);               \
    if (has_failed(result, pass, count, report)) {                  \
        return;                                                     \
    }                                                               \
    CARRY

kernel void parallel(PARAMETERS long first_row, long first_column, long columns, uint count,
                     uint items, uint span, int phase, global long* report) {
    const uint item = get_global_id(0);
    if (item >= items) {
        return;
    }
#if SPAN
    const uint end = min(item * span + span, count);
    for (uint pass = item * span; pass < end;) {
        const long row = first_row + (first_column + pass) / columns;
        const long start = (first_column + pass) % columns;
        const uint length = (uint)min(columns - start, (long)(end - pass));
        for (uint k = 0; k < length; ++k) {
            const long column = start + k;
            RUN_PASS(pass + k)
        }
        pass += length;
    }
#else
    for (uint pass = item; pass < count; pass += items) {
#if ONE_ROW
        const long row = first_row;
        const long column = first_column + pass;
#else
        // A launch of several rows has whole ones, and so 32 bits hold the columns.
        const uint place = (uint)first_column + pass;
        const long row = first_row + place / (uint)columns;
        const long column = place % (uint)columns;
#endif
        RUN_PASS(pass)
    }
#endif
    SAVE
}
