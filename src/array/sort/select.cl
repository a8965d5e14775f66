// Finds the elements at given ranks of long rows, a digit of their keys at a time from the top.
// There is a search for each rank of each row, in the order of ranks x rows.
//
// Needs:   key.cl, and group_scan.cl for uint
// Defines: DIGITS  the most values of a digit; GROUP divides it

typedef struct {
    // The digits that are known, and how many of the row's keys start with lesser ones.
    ulong prefix;
    ulong below;
} Search;

// The elements that an item has on their way at once.
#define BATCH (GROUP > 1 ? 8 : 1)

// Searches of one row that have the same prefix share the counts of the first of them.
static uint counting_search(global const Search* searches, uint search, uint rows) {
    uint first = search % rows;
    while (searches[first].prefix != searches[search].prefix) {
        first += rows;
    }
    return first;
}

// Counts each value of the next `bits` bits among the keys that have a search's prefix.
//
// Launch: 1-D, a group for each rank of each span of each row; `counts` is zeros
GROUP_KERNEL void count_candidates(global uint* counts, global const ELEMENT* restrict in,
                                   global const Search* restrict searches, uint ranks, uint rows,
                                   uint length, uint span, uint shift, uint bits) {
    local uint tally[DIGITS];
    const uint id = get_local_id(0);
    const uint spans = (length + span - 1) / span;
    const uint row = get_group_id(0) / ranks / spans;
    const uint search = get_group_id(0) % ranks * rows + row;
    const uint start = get_group_id(0) / ranks % spans * span;
    const bool has_work = counting_search(searches, search, rows) == search;
    const uint count = has_work ? min(span, length - start) : 0;
    const KEY least = (KEY)searches[search].prefix << bits;
    in += (ulong)row * length + start;

    for (uint digit = id; digit < DIGITS; digit += GROUP) {
        tally[digit] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint next = id; next < count; next += BATCH * GROUP) {
        ELEMENT elements[BATCH];
#pragma unroll
        for (uint k = 0; k < BATCH; ++k) {
            elements[k] = next + k * GROUP < count ? in[next + k * GROUP] : 0;
        }
#pragma unroll
        for (uint k = 0; k < BATCH; ++k) {
            const KEY digit = (key_of(elements[k]) >> shift) - least;
            if (digit < 1U << bits && next + k * GROUP < count) {
                GROUP > 1 ? atomic_inc(&tally[digit]) : ++tally[digit];
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint digit = id; digit < DIGITS; digit += GROUP) {
        if (tally[digit] != 0) {
            atomic_add(&counts[(ulong)search * DIGITS + digit], tally[digit]);
        }
    }
}

// Adds a digit to each prefix. After the last one, `out` has the elements.
//
// Launch: 1-D, a group for each search
GROUP_KERNEL void choose_digit(global Search* restrict narrowed, global ELEMENT* restrict out,
                               global const Search* restrict searches,
                               global const uint* restrict counts,
                               global const long* restrict ranks, uint rows, uint bits) {
    local uint totals[GROUP];
    const uint search = get_group_id(0);
    const uint first_digit = get_local_id(0) * (DIGITS / GROUP);
    counts += (ulong)counting_search(searches, search, rows) * DIGITS + first_digit;

    uint own = 0;
    for (uint k = 0; k < DIGITS / GROUP; ++k) {
        own += counts[k];
    }
    uint below = scan_group(own, get_local_id(0), totals) + searches[search].below;
    const uint rank = ranks[search];
    for (uint k = 0; k < DIGITS / GROUP; below += counts[k++]) {
        if (below <= rank && rank < below + counts[k]) {
            const Search found = {searches[search].prefix << bits | (first_digit + k), below};
            narrowed[search] = found;
            out[search] = element_with_key(found.prefix);
        }
    }
}
