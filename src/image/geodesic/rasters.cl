// Floods tiles of any rank by any links: one work-item scans a tile forwards and backwards until a
// scan changes nothing.
//
// Needs:  macros.cl, flow.cl, lattice.cl; tiles that are a multiple of 16 cells wide
// Launch: 1-D, at least `tile_count` items

#define LANES 16
typedef JOIN(T, LANES) Vector;

// A vector step moves values only one cell along a row. This carries them across the vector.
void carry_along_row(global T* state, global const T* ceiling, int offset, int shift) {
    const int direction = offset > 0 ? -1 : 1;
    for (int i = offset > 0 ? LANES - 1 : 0; i >= 0 && i < LANES; i += direction) {
        const T own = state[i];
        const T reached = GATHER(own, state[i + offset], shift);
        state[i] = offset == 0 ? follow_within(own, ceiling[i], shift)
                               : (T)RAISE(T, own, reached, ceiling[i]);
    }
}

// Gives whether any of the vector of cells rose.
bool raise_vector(global T* state, global const T* ceiling, global const int2* links,
                  int link_count, int row_reach) {
    const Vector own = vload16(0, state);
    Vector reached = own;
    for (int link = 0; link < link_count; ++link) {
        reached = GATHER(reached, vload16(0, state + links[link].x), links[link].y);
    }
    const Vector raised = RAISE(Vector, own, reached, vload16(0, ceiling));
    if (!any(raised != own)) {
        return false;
    }
    vstore16(raised, 0, state);
    for (int link = 0; link < link_count; ++link) {
        if ((int)abs(links[link].x) <= row_reach) {
            carry_along_row(state, ceiling, links[link].x, links[link].y);
        }
    }
    return true;
}

kernel void flood_by_rasters(global T* state, global const T* ceiling, global int* awake,
                             global int* last_waking, global const Axis* axes, int rank, int colour,
                             int round, int tile_count, global const int2* links, int link_count) {
    if (get_global_id(0) >= tile_count) {
        return;
    }
    const Tile tile = find_tile(axes, rank, colour, get_global_id(0));
    if (!awake[tile.number]) {
        return;
    }
    awake[tile.number] = 0;

    const Axis inner = axes[rank - 1];
    int rows = 1;
    for (int i = 0; i < rank - 1; ++i) {
        rows *= axes[i].tile;
    }
    uint faces = 0;
    for (bool changed = true, forwards = true; changed; forwards = !forwards) {
        changed = false;
        for (int row = 0; row < rows; ++row) {
            int first = tile.first_cell;
            uint row_faces = 0;
            for (int i = 1, rest = forwards ? row : rows - 1 - row; i < rank; ++i) {
                const Axis axis = axes[rank - 1 - i];
                const int position = rest % axis.tile;
                first += position * axis.stride;
                row_faces |= faces_near(position, position, axis.tile, axis.reach, i);
                rest /= axis.tile;
            }
            for (int done = 0; done < inner.tile; done += LANES) {
                const int x = forwards ? done : inner.tile - LANES - done;
                if (raise_vector(state + first + x, ceiling + first + x, links, link_count,
                                 inner.reach)) {
                    changed = true;
                    faces |= row_faces | faces_near(x, x + LANES - 1, inner.tile, inner.reach, 0);
                }
            }
        }
    }
    wake_neighbours(awake, last_waking, axes, rank, tile.number, faces, round);
}
