// Floods tiles in local memory: a work-group sweeps a plane through its tile, both ways along each
// axis, until nothing changes. A cell takes only from the planes already swept, so a sweep has no
// race and carries a value right across the tile.
//
// Defines: TILE_X, TILE_Y, TILE_Z, REACH_X, REACH_Y, REACH_Z  the last three axes
//          FOR_EACH_LINK(DO)  DO(x, y, z, shift) for each link
//          GROUP              the size of a work-group
// Needs:   flow.cl, lattice.cl
// Launch:  a group for each tile of the colour

#define SPAN_X (TILE_X + 2 * REACH_X)
#define SPAN_Y (TILE_Y + 2 * REACH_Y)
#define SPAN_Z (TILE_Z + 2 * REACH_Z)
#define TILE_CELLS (TILE_X * TILE_Y * TILE_Z)

// Rows lie an odd number of banks apart, so that a column is spread over all of them.
#define BANK_CELLS (sizeof(T) < 4 ? 4 / (int)sizeof(T) : 1)
#define PITCH (((SPAN_X + BANK_CELLS - 1) / BANK_CELLS | 1) * BANK_CELLS)
#define OFFSET(x, y, z) (((z)*SPAN_Y + (y)) * PITCH + (x))
#define CELL(x, y, z) OFFSET((x) + REACH_X, (y) + REACH_Y, (z) + REACH_Z)

#define ALONG(axis, x, y, z) ((axis) == 0 ? (x) : (axis) == 1 ? (y) : (z))

// With `axis` and `direction` known, the compiler keeps only the links that point backwards.
#define TAKE(x, y, z, shift)                                             \
    if (ALONG(axis, x, y, z) * direction < 0) {                          \
        reached = GATHER(reached, state[cell + OFFSET(x, y, z)], shift); \
    }
#define TAKE_WITHIN(x, y, z, shift)                           \
    if ((x) == 0 && (y) == 0 && (z) == 0) {                   \
        raised = follow_within(raised, ceiling[cell], shift); \
    }

// Gives whether this work-item raised a cell.
__attribute__((always_inline)) bool sweep(local T* state, local const T* ceiling, int axis,
                                          int direction) {
    const int length = ALONG(axis, TILE_X, TILE_Y, TILE_Z);
    const int plane_cells = TILE_CELLS / length;
    const int plane_width = axis == 0 ? TILE_Y : TILE_X;
    bool changed = false;
    for (int done = 0; done < length; ++done) {
        const int at = direction > 0 ? done : length - 1 - done;
        for (int start = 0; start < plane_cells; start += GROUP) {
            const int i = start + get_local_id(0);
            if (plane_cells % GROUP == 0 || i < plane_cells) {
                const int u = i % plane_width;
                const int v = i / plane_width;
                const int cell = ALONG(axis, CELL(at, u, v), CELL(u, at, v), CELL(u, v, at));
                const T own = state[cell];
                T reached = own;
                FOR_EACH_LINK(TAKE)
                T raised = RAISE(T, own, reached, ceiling[cell]);
                FOR_EACH_LINK(TAKE_WITHIN)
                state[cell] = raised;
                changed |= raised != own;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return changed;
}

kernel void flood_by_sweeps(global T* all_state, global const T* all_ceilings, global int* awake,
                            global int* last_waking, global const Axis* axes, int rank, int colour,
                            int round) {
    local T state[OFFSET(0, 0, SPAN_Z)];
    local T ceiling[OFFSET(0, 0, SPAN_Z)];
    local int last_change;
    local uint faces;

    const Tile tile = find_tile(axes, rank, colour, get_group_id(0));
    if (!awake[tile.number]) {
        return;
    }
    const int item = get_local_id(0);
    const int row_stride = axes[rank - 2].stride;
    const int plane_stride = rank > 2 ? axes[rank - 3].stride : 0;
#pragma unroll 8
    for (int i = item; i < SPAN_X * SPAN_Y * SPAN_Z; i += GROUP) {
        const int x = i % SPAN_X - REACH_X;
        const int y = i / SPAN_X % SPAN_Y - REACH_Y;
        const int z = i / (SPAN_X * SPAN_Y) - REACH_Z;
        const int source = tile.first_cell + z * plane_stride + y * row_stride + x;
        state[CELL(x, y, z)] = all_state[source];
        ceiling[CELL(x, y, z)] = all_ceilings[source];
    }
    if (item == 0) {
        last_change = 0;
        faces = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    int pass = 0;
    do {
        ++pass;
        bool changed = sweep(state, ceiling, 0, 1);
        changed |= sweep(state, ceiling, 1, 1);
#if REACH_Z > 0
        changed |= sweep(state, ceiling, 2, 1);
        changed |= sweep(state, ceiling, 2, -1);
#endif
        changed |= sweep(state, ceiling, 0, -1);
        changed |= sweep(state, ceiling, 1, -1);
        if (changed) {
            atomic_max(&last_change, pass);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (last_change == pass);

    uint own_faces = 0;
    const int cells_to_check = pass > 1 ? TILE_CELLS : 0;
#pragma unroll 8
    for (int i = item; i < cells_to_check; i += GROUP) {
        const int x = i % TILE_X;
        const int y = i / TILE_X % TILE_Y;
        const int z = i / (TILE_X * TILE_Y);
        const int target = tile.first_cell + z * plane_stride + y * row_stride + x;
        if (all_state[target] != state[CELL(x, y, z)]) {
            all_state[target] = state[CELL(x, y, z)];
            own_faces |= faces_near(x, x, TILE_X, REACH_X, 0) |
                         faces_near(y, y, TILE_Y, REACH_Y, 1) |
                         faces_near(z, z, TILE_Z, REACH_Z, 2);
        }
    }
    atomic_or(&faces, own_faces);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) {
        awake[tile.number] = 0;
        wake_neighbours(awake, last_waking, axes, rank, tile.number, faces, round);
    }
}
