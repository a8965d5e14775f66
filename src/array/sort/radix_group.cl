// A pass of a radix sort for a GPU, after radix.cl and group_scan.cl for ulong.
//
// A work-group first orders its tile in local memory, so that the elements of each digit leave
// together. It works in teams of 32 that each take a stretch of the tile, 32 elements at a time.
//
// Defines: RUN        the elements for each work-item; TILE is GROUP x RUN
//          USES_PTX   1 if a team is a warp of an NVIDIA GPU
//          ONE_SWEEP  1 if radix_sweep.cl comes first, and `ends` is its table
// Launch:  1-D, a group for each tile; GROUP is at most DIGITS

#define TEAM (GROUP < 32 ? GROUP : 32)
#define TEAMS (GROUP / TEAM)
#define DIGITS_EACH (DIGITS / GROUP)

// Work-items that count one digit in one place take turns, so the counters have copies.
#define COPIES 8

#if ONE_SWEEP
#define TABLE global uint*
#else
#define TABLE global const ulong* restrict

GROUP_KERNEL void count_digits(global ushort* restrict table, global const ELEMENT* restrict in,
                               ulong length, uint tiles, ulong least, uint shift) {
    local uint counts[DIGITS * COPIES];
    const uint id = get_local_id(0);
    const Tile at = locate_tile(get_group_id(0), length, tiles);
    in += at.row_start + at.column;

    ELEMENT elements[RUN];
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        elements[k] = k * GROUP + id < at.count ? in[k * GROUP + id] : 0;
    }
    for (uint k = 0; k < DIGITS_EACH * COPIES; ++k) {
        counts[k * GROUP + id] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        if (k * GROUP + id < at.count) {
            atomic_inc(&counts[digit_of(elements[k], least, shift) * COPIES + id % COPIES]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint digit = id; digit < DIGITS; digit += GROUP) {
        uint count = 0;
        for (uint copy = 0; copy < COPIES; ++copy) {
            // Starting from different copies spreads a team over all the banks.
            count += counts[digit * COPIES + (copy + digit * COPIES / 32) % COPIES];
        }
        table[at.entry + digit] = count;
    }
}
#endif

#if USES_PTX

#define UNROLL_RANKING _Pragma("unroll")

void sync_team(void) {
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

#else

// Compilers for CPUs take very long over many barriers.
#define UNROLL_RANKING _Pragma("nounroll")

void sync_team(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif

// How many of the team's elements so far have this digit. This one is then counted too.
//
// Members with the same digit find each other by setting their bits in `claims`, which the last of
// them clears again. On an H100 that is faster than voting or matching within the warp.
uint rank_in_team(uint digit, uint member, local ushort* counts, local uint* claims) {
    atomic_or(&claims[digit], 1U << member);
    sync_team();
    const uint peers = claims[digit];
    const uint rank = counts[digit] + popcount(peers & ((1U << member) - 1));
    sync_team();
    if (peers >> member == 1) {
        counts[digit] = rank + 1;
        claims[digit] = 0;
    }
    sync_team();
    return rank;
}

// An element of which every digit is the greatest, to fill a tile past the end of its row.
ELEMENT padding(ulong least) {
    return IS_REAL ? LAST_KEY : (least - 1) ^ (IS_SIGNED ? SIGN_BIT : 0);
}

GROUP_KERNEL void scatter_by_digit(global ELEMENT* restrict out, global const ELEMENT* restrict in,
                                   global INDEX* restrict positions_out,
                                   global const INDEX* restrict positions_in, TABLE ends,
                                   ulong length, uint tiles, ulong least, uint shift) {
    local ELEMENT ordered[TILE];
    local INDEX ordered_positions[WITH_POSITIONS ? TILE : 1];
    // First each team's count of each digit, and then where those elements start in `ordered`.
    local ushort counts[TEAMS][DIGITS];
    local uint claims[TEAMS][DIGITS];
    // What to add to a place in `ordered` to get the place in the row.
    local INDEX displacements[DIGITS];
    local ulong totals[GROUP];

    const uint id = get_local_id(0);
    const uint team = id / TEAM;
    const uint member = id % TEAM;
    const uint first = team * TEAM * RUN + member;
#if ONE_SWEEP
    const uint pass = shift / 8;
    const Tile at = locate_tile(take_ticket(ends, tiles, pass, displacements), length, tiles);
    const Entry entry = board_of(ends, tiles) + DIGITS + at.entry + id;
#else
    const Tile at = locate_tile(get_group_id(0), length, tiles);
#endif
    const ulong start = at.row_start + at.column + first;

    ELEMENT elements[RUN];
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        elements[k] = first + k * TEAM < at.count ? in[start + k * TEAM] : padding(least);
    }
    INDEX in_row[DIGITS_EACH];
    INDEX in_earlier_tiles[DIGITS_EACH];
    for (uint k = 0; k < DIGITS_EACH; ++k) {
#if ONE_SWEEP
        in_row[k] = ends[((uint)(at.entry / DIGITS) / tiles * PASSES + pass) * DIGITS + id];
        in_earlier_tiles[k] = 0;
#else
        in_row[k] = ends[at.last_entry + id * DIGITS_EACH + k];
        in_earlier_tiles[k] = count_before(ends, at, id * DIGITS_EACH + k);
#endif
    }
    for (uint k = 0; k < DIGITS / TEAM; ++k) {
        counts[team][k * TEAM + member] = 0;
        claims[team][k * TEAM + member] = 0;
    }
    sync_team();

    // Each holds a rank and a digit.
    uint ranked[RUN];
    UNROLL_RANKING
    for (uint k = 0; k < RUN; ++k) {
        const uint digit = digit_of(elements[k], least, shift);
        ranked[k] = rank_in_team(digit, member, counts[team], claims[team]) * DIGITS + digit;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // One scan finds where each digit starts both in the row and, in the low 16 bits, in the tile.
    ulong sizes = 0;
    for (uint k = 0; k < DIGITS_EACH; ++k) {
        uint in_tile = 0;
        for (uint other = 0; other < TEAMS; ++other) {
            in_tile += counts[other][id * DIGITS_EACH + k];
        }
        sizes += (ulong)in_row[k] << 16 | in_tile;
    }
#if ONE_SWEEP
    *entry = posting(sizes & 0xffff, pass, at.column == 0);
#endif
    const ulong starts = scan_group(sizes, id, totals);
    INDEX row_place = starts >> 16;
    uint tile_place = starts & 0xffff;
    for (uint k = 0; k < DIGITS_EACH; ++k) {
        const uint digit = id * DIGITS_EACH + k;
        displacements[digit] = row_place + in_earlier_tiles[k] - tile_place;
        row_place += in_row[k];
        for (uint other = 0; other < TEAMS; ++other) {
            const uint count = counts[other][digit];
            counts[other][digit] = tile_place;
            tile_place += count;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#if WITH_POSITIONS
    INDEX positions[RUN];
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        const bool is_stored = shift > 0 && first + k * TEAM < at.count;
        positions[k] = is_stored ? positions_in[start + k * TEAM] : at.column + first + k * TEAM;
    }
#endif
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        const uint place = counts[team][ranked[k] % DIGITS] + ranked[k] / DIGITS;
        ordered[place] = elements[k];
#if WITH_POSITIONS
        ordered_positions[place] = positions[k];
#endif
    }
#if ONE_SWEEP
    if (at.column > 0) {
        const uint before = look_back(entry, at.column / TILE, pass);
        *entry = posting(before + (sizes & 0xffff), pass, true);
        displacements[id] += before;
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        const uint place = k * GROUP + id;
        const ELEMENT element = ordered[place];
        const INDEX column = displacements[digit_of(element, least, shift)] + place;
        if (place < at.count) {
            put(out, positions_out, at.row_start + column, element,
                WITH_POSITIONS ? ordered_positions[place] : 0);
        }
    }
}
