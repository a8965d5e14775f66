// Lets the tiles of one launch learn the total of all the tiles before them, after group_scan.cl.
//
// Totals are posted on a board that is a tree: level 0 has an entry for each tile, and each higher
// level one for every 64 entries below, which the last of their tiles posts. What comes before a
// tile is then at most 63 entries of each level, one for each work-item to wait for. The tree is
// fixed, so rounding never depends on timing; and no chain of waits is longer than it is high.
//
// Nothing can hang if a group that has started keeps running: a tile waits only for those with
// lower tickets, and a group takes its ticket after it has started.
//
// Needs:   GROUP of 256; at most 2^24 tiles; a board of zeros; a device on which an aligned
//          volatile access of 64 bits is indivisible and reaches the memory that all groups share

#define FAN_BITS 6
#define FAN (1 << FAN_BITS)
#define LEVELS (GROUP / FAN)

// Each word of an entry holds 32 bits of the total and its own flag, so no fence is needed.
#define WORDS (sizeof(T) / sizeof(uint))
#define POSTED ((ulong)1 << 32)

typedef volatile global ulong* Entry;

typedef union {
    T total;
    uint parts[WORDS];
} Parts;

void post(Entry entry, T total) {
    const Parts value = {total};
#pragma unroll
    for (uint k = 0; k < WORDS; ++k) {
        entry[k] = POSTED | value.parts[k];
    }
}

T await(Entry entry) {
    Parts value;
    ulong flags;
    do {
        flags = POSTED;
#pragma unroll
        for (uint k = 0; k < WORDS; ++k) {
            const ulong word = entry[k];
            value.parts[k] = (uint)word;
            flags &= word;
        }
    } while (flags == 0);
    return value.total;
}

// Every level above the first has the room that the second needs.
uint level_start(uint level, uint tiles) {
    return level == 0 ? 0 : tiles + (level - 1) * (tiles / FAN);
}

Entry entry_at(Entry board, uint tiles, uint level, uint index) {
    return board + (ulong)(level_start(level, tiles) + index) * WORDS;
}

// The first word counts the tickets. After it, each row has a board of its own.
uint take_ticket(global ulong* boards, local uint* ticket) {
    if (get_local_id(0) == 0) {
        *ticket = atomic_inc((volatile global uint*)boards);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}

Entry board_of_row(global ulong* boards, ulong row, uint tiles) {
    return boards + 1 + row * level_start(LEVELS, tiles) * WORDS;
}

// Posts a tile's total, and that of each branch which the tile completes.
void post_tile(Entry board, uint tiles, uint tile, T total, local T* totals) {
    const uint id = get_local_id(0);
    if (id == 0) {
        post(entry_at(board, tiles, 0, tile), total);
    }
    for (uint level = 0, index = tile; level + 1 < LEVELS && index % FAN == FAN - 1; ++level) {
        T part = id == FAN - 1 ? total : IDENTITY;
        if (id < FAN - 1) {
            part = await(entry_at(board, tiles, level, index - (FAN - 1) + id));
        }
        total = total_group(part, totals);
        index /= FAN;
        if (id == 0) {
            post(entry_at(board, tiles, level + 1, index), total);
        }
    }
}

T total_before(Entry board, uint tiles, uint tile, local T* totals) {
    const uint level = get_local_id(0) / FAN;
    const uint sibling = get_local_id(0) % FAN;
    const uint index = tile >> (level * FAN_BITS);
    T part = IDENTITY;
    if (sibling < index % FAN) {
        part = await(entry_at(board, tiles, level, index - index % FAN + sibling));
    }
    return total_group(part, totals);
}
