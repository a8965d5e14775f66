// Running totals along dense rows, for a GPU, after group_scan.cl.
//
// A work-group moves a tile through local memory, so that neighbouring work-items touch
// neighbouring elements of global memory while each scans a run of its own.
//
// Defines: IN         the type of the input
//          RUN        the elements for each work-item; odd, so that runs start in different banks
//          LOOK_BACK  1 after look_back.cl, else 0
// Launch:  1-D, a group for each tile

#define TILE (GROUP * RUN)

void load_tile(local T* tile, global const IN* in, uint count) {
    // All the loads are under way before the first is needed.
    T loaded[RUN];
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        const uint i = k * GROUP + get_local_id(0);
        loaded[k] = i < count ? (T)in[i] : IDENTITY;
    }
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        tile[k * GROUP + get_local_id(0)] = loaded[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

void store_tile(global T* out, local const T* tile, uint count, T carry) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        const uint i = k * GROUP + get_local_id(0);
        if (i < count) {
            out[i] = combine(carry, tile[i]);
        }
    }
}

T total_run(local const T* run, uint count) {
    T total = IDENTITY;
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        if (k < count) {
            total = combine(total, run[k]);
        }
    }
    return total;
}

void scan_run(local T* run, uint count, T total) {
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
        if (k < count) {
            total = combine(total, run[k]);
            run[k] = total;
        }
    }
}

// A tile holds as many whole rows as the group has teams of `team` work-items.
GROUP_KERNEL void scan_short_rows(global T* restrict out, global const IN* restrict in, ulong rows,
                                  uint length, uint team) {
    local T tile[TILE];
    local T totals[GROUP];
    const ulong first_row = get_group_id(0) * (ulong)(GROUP / team);
    const uint tile_rows = min(rows - first_row, (ulong)(GROUP / team));
    load_tile(tile, in + first_row * length, tile_rows * length);

    const uint row = get_local_id(0) / team;
    const uint rank = get_local_id(0) % team;
    const uint count = row < tile_rows ? min(length - rank * RUN, (uint)RUN) : 0;
    local T* const run = tile + (row < tile_rows ? row * length + rank * RUN : 0);
    scan_run(run, count, scan_group(total_run(run, count), rank, totals));
    store_tile(out + first_row * length, tile, tile_rows * length, IDENTITY);
}

typedef struct {
    uint row;
    uint index;
    ulong start;
    uint count;
} Tile;

Tile locate_tile(uint number, ulong length, uint tiles) {
    const uint row = number / tiles;
    const uint index = number % tiles;
    const ulong column = (ulong)index * TILE;
    const Tile tile = {row, index, row * length + column, min(length - column, (ulong)TILE)};
    return tile;
}

#if LOOK_BACK

// Rows of `tiles` tiles each, in one pass.
GROUP_KERNEL void scan_in_one_pass(global T* restrict out, global const IN* restrict in,
                                   global ulong* boards, ulong length, uint tiles) {
    local T tile[TILE];
    local T totals[GROUP];
    local uint ticket;
    const Tile at = locate_tile(take_ticket(boards, &ticket), length, tiles);
    load_tile(tile, in + at.start, at.count);

    local T* const run = tile + get_local_id(0) * RUN;
    const T before = scan_group(total_run(run, RUN), get_local_id(0), totals);
    const T total = totals[GROUP - 1];
    barrier(CLK_LOCAL_MEM_FENCE);

    const Entry board = board_of_row(boards, at.row, tiles);
    post_tile(board, tiles, at.index, total, totals);
    scan_run(run, RUN, before);
    store_tile(out + at.start, tile, at.count, total_before(board, tiles, at.index, totals));
}

#else

// The same in two passes, between which the host scans the tiles' totals into `carries`.
GROUP_KERNEL void total_tiles(global T* restrict out, global const IN* restrict in, ulong length,
                              uint tiles) {
    local T tile[TILE];
    local T totals[GROUP];
    const Tile at = locate_tile(get_group_id(0), length, tiles);
    load_tile(tile, in + at.start, at.count);
    const T total = total_group(total_run(tile + get_local_id(0) * RUN, RUN), totals);
    if (get_local_id(0) == 0) {
        out[get_group_id(0)] = total;
    }
}

GROUP_KERNEL void scan_tiles(global T* restrict out, global const IN* restrict in,
                             global const T* restrict carries, ulong length, uint tiles) {
    local T tile[TILE];
    local T totals[GROUP];
    const Tile at = locate_tile(get_group_id(0), length, tiles);
    load_tile(tile, in + at.start, at.count);

    local T* const run = tile + get_local_id(0) * RUN;
    scan_run(run, RUN, scan_group(total_run(run, RUN), get_local_id(0), totals));
    const T carry = at.index > 0 ? carries[get_group_id(0) - 1] : IDENTITY;
    store_tile(out + at.start, tile, at.count, carry);
}

#endif
