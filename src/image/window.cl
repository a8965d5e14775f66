// Finds the cells of a window around each sample of a row-major image:
//
//     const Site site = site_at(walk, index);
//     for (long cell = 0; cell < walk->cell_count; ++cell) {
//         const long from = neighbour(walk, &site, cell);  // an index, or OUTSIDE
//     }
//
// Defines: RANK  the image's axes, its channels among them
// Needs:   border.cl, with an INDEX of long

typedef struct {
    long extent;
    // How far the window reaches from its centre.
    long reach_before;
    long reach_after;
} WalkAxis;

typedef struct {
    // From the centre's index to the cell's, where the window lies wholly within the image.
    long offset;
    long steps[RANK];
} WalkCell;

// The cells follow this in memory.
typedef struct {
    long border;
    long cell_count;
    WalkAxis axes[RANK];
} Walk;

typedef struct {
    long index;
    long at[RANK];
    bool is_interior;
} Site;

Site site_at(global const Walk* walk, long index) {
    Site site;
    site.index = index;
    site.is_interior = true;
    long rest = index;
    for (int axis = RANK - 1; axis >= 0; --axis) {
        const WalkAxis along = walk->axes[axis];
        // Division is slow, and the leading axes need none.
        const long outer = rest < along.extent ? 0 : rest / along.extent;
        const long at = rest - outer * along.extent;
        site.at[axis] = at;
        site.is_interior &= at >= along.reach_before && at + along.reach_after < along.extent;
        rest = outer;
    }
    return site;
}

long neighbour(global const Walk* walk, const Site* site, long cell) {
    global const WalkCell* found = (global const WalkCell*)(walk + 1) + cell;
    if (site->is_interior) {
        return site->index + found->offset;
    }
    long index = 0;
    for (int axis = 0; axis < RANK; ++axis) {
        const long extent = walk->axes[axis].extent;
        const long position =
            inside_position(site->at[axis] + found->steps[axis], extent, (int)walk->border);
        if (position == OUTSIDE) {
            return OUTSIDE;
        }
        index = index * extent + position;
    }
    return index;
}
