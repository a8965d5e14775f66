// Lets a pass of a radix sort read its elements once, after radix.cl and group_scan.cl.
//
// One kernel counts the digits for all the passes. In each pass a tile then posts its own counts on
// a board, and adds up those of the tiles before it, back to one that has posted a running total.
// Nothing can hang, for the reason that look_back.cl gives.
//
// Needs:   a GROUP of DIGITS, and rows of under 2^29 elements
// Memory:  the table starts as zeros. It has rows x PASSES x DIGITS counts; then DIGITS words, of
//          which one for each pass counts the tickets; and then rows x tiles x DIGITS entries

#define PASSES ((uint)sizeof(ELEMENT))
#define ALL_DIGITS (PASSES * DIGITS)
#define DIGIT_COPIES 4
// The elements, and the entries, that an item has on their way at once.
#define BATCH 8
#define LOOK 4

// Launch: 1-D, a group for each `span` elements of each row
GROUP_KERNEL void count_all_digits(global uint* table, global const ELEMENT* restrict in,
                                   ulong length, uint spans, uint span, ulong least) {
    local uint counts[ALL_DIGITS][DIGIT_COPIES];
    const uint id = get_local_id(0);
    const ulong row = get_group_id(0) / spans;
    const uint start = get_group_id(0) % spans * span;
    const uint count = min(span, (uint)length - start);
    in += row * length + start;
    for (uint k = id; k < ALL_DIGITS * DIGIT_COPIES; k += GROUP) {
        counts[k / DIGIT_COPIES][k % DIGIT_COPIES] = 0;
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
#pragma unroll
            for (uint pass = 0; pass < PASSES; ++pass) {
                const uint digit = digit_of(elements[k], least, 8 * pass);
                if (next + k * GROUP < count) {
                    atomic_inc(&counts[pass * DIGITS + digit][id % DIGIT_COPIES]);
                }
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = id; k < ALL_DIGITS; k += GROUP) {
        uint total = 0;
        for (uint copy = 0; copy < DIGIT_COPIES; ++copy) {
            total += counts[k][copy];
        }
        atomic_add(&table[row * ALL_DIGITS + k], total);
    }
}

typedef volatile global uint* Entry;

Entry board_of(global uint* table, uint tiles) {
    return table + (ulong)((uint)get_num_groups(0) / tiles) * ALL_DIGITS;
}

uint take_ticket(global uint* table, uint tiles, uint pass, local uint* ticket) {
    if (get_local_id(0) == 0) {
        *ticket = atomic_inc(board_of(table, tiles) + pass);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}

// An entry's second bit tells it from what the pass before left there.
uint posting(uint count, uint pass, bool is_total) {
    return count << 2 | (~pass & 1) << 1 | is_total;
}

// The count of an entry's digit in the `earlier` tiles of its row, of which there are some.
uint look_back(Entry entry, uint earlier, uint pass) {
    uint sum = 0;
    while (true) {
        uint posted[LOOK];
#pragma unroll
        for (uint k = 0; k < LOOK; ++k) {
            posted[k] = *(entry - min(k + 1, earlier) * DIGITS);
        }
        bool is_posted = true;
#pragma unroll
        for (uint k = 0; k < LOOK; ++k) {
            is_posted &= (posted[k] >> 1 & 1) != (pass & 1);
            if (is_posted) {
                sum += posted[k] >> 2;
                if (posted[k] & 1) {
                    return sum;
                }
                entry -= DIGITS;
                --earlier;
            }
        }
    }
}
