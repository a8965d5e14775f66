// Selects among keys of any width, in a window of any shape, at a cost that grows with its edge.
//
// Each tile's keys are sorted once, which numbers them. A work-item then slides the window along a
// line of the tile. It keeps count of the window's keys that come before a place in that order, and
// moves the place, which has seldom far to go, until the count is right.
//
// Needs:  border.cl, keys.cl
// Launch: 1-D, at least `count` items, any group size

// The window slides along axis 1. A tile has under 2^16 keys.
typedef struct {
    long first_tile;
    long batch_stride;
    long stride[3];
    ulong flip;
    ulong beyond;
    int extent[3];
    // The step from a result to the first corner of its window.
    int reach[3];
    uint side[3];
    uint results[3];
    uint tiles[3];
    int channels;
    int border;
    uint area;
} Job;

// Sets where the tile's results start in the image, and gives where that image starts.
static long find_corner(const Job* job, uint tile, int* corner) {
    uint rest = job->first_tile + tile;
    const uint channel = rest % job->channels;
    rest /= job->channels;
    for (int axis = 2; axis >= 0; --axis) {
        corner[axis] = rest % job->tiles[axis] * job->results[axis];
        rest /= job->tiles[axis];
    }
    return rest * job->batch_stride + channel;
}

// An item copies a line of a tile along axis 1.
kernel void gather_keys(global KEY* restrict keys, global const KEY* restrict in, RECORD(Job, job),
                        uint count) {
    OPEN_RECORD(Job, job);
    const uint id = get_global_id(0);
    if (id >= count) {
        return;
    }
    const uint layer = id / job.side[2];
    const uint column = id % job.side[2];
    int corner[3];
    in += find_corner(&job, layer / job.side[0], corner);
    keys += layer * job.side[1] * job.side[2] + column;
    const int z = inside_position(corner[0] + job.reach[0] + (int)(layer % job.side[0]),
                                  job.extent[0], job.border);
    const int x =
        inside_position(corner[2] + job.reach[2] + (int)column, job.extent[2], job.border);
    for (int row = 0; row < job.side[1]; ++row) {
        const int y = inside_position(corner[1] + job.reach[1] + row, job.extent[1], job.border);
        KEY key = job.beyond;
        if (z != OUTSIDE && y != OUTSIDE && x != OUTSIDE) {
            const KEY bits = in[z * job.stride[0] + y * job.stride[1] + x * job.stride[2]];
            key = TO_KEYS(bits, (KEY)job.flip);
        }
        keys[row * job.side[2]] = key;
    }
}

// An item takes a place of a tile's order. Ordinals count from 1, and are 0 for NaN.
kernel void number_keys(global ushort* restrict ordinals, global ushort* restrict positions,
                        global const long* restrict order, global const KEY* restrict keys,
                        uint area, uint count) {
    const uint id = get_global_id(0);
    if (id < count) {
        const uint place = id % area;
        const uint source = id - place + (uint)order[id];
        positions[id] = order[id];
        ordinals[source] = IS_REAL && keys[source] == 0 ? 0 : place + 1;
    }
}

// In the low half, how many of some cells come before `place`; in the high half, how many are NaN.
static uint count_before(global const ushort* ordinals, global const int* cells, int cell_count,
                         uint place) {
    uint count = 0;
    for (int i = 0; i < cell_count; ++i) {
        const uint ordinal = ordinals[cells[i]];
        count += IS_REAL && ordinal == 0 ? 0x10000 : ordinal <= place;
    }
    return count;
}

// `members` has a bit for each position of a tile, set for the cells of a window at its corner.
#define MEMBER_WORDS 2048

static uint is_member(local const uint* members, ushort position) {
    return members[position / 32] >> position % 32 & 1;
}

// The places that an item looks at together, so that their loads overlap.
#define STRIDE 8

// Goes from `place` by `step` to the `missing`th key of the window whose corner is `at`.
static int walk(global const ushort* positions, local const uint* members, int area, uint at,
                int place, int step, uint missing) {
    while (place + STRIDE * step >= 0 && place + STRIDE * step < area) {
        uint met = 0;
#pragma unroll
        for (int k = 1; k <= STRIDE; ++k) {
            met += is_member(members, positions[place + k * step] - at);
        }
        if (met >= missing) {
            break;
        }
        missing -= met;
        place += STRIDE * step;
    }
    while (missing > 0) {
        place += step;
        missing -= is_member(members, positions[place] - at);
    }
    return place;
}

// `cells` holds the window's cells, then the `changes` of them that leave at the next step, and
// then as many that have entered since the last. An item takes a line of a tile's results.
kernel void slide_window(global KEY* restrict out, global const KEY* restrict keys,
                         global const ushort* restrict ordinals,
                         global const ushort* restrict positions, global const int* restrict cells,
                         global const uint* restrict all_members, RECORD(Job, job), int cell_count,
                         int changes, uint wanted, uint count) {
    OPEN_RECORD(Job, job);
    local uint members[MEMBER_WORDS];
    for (int i = get_local_id(0); i < MEMBER_WORDS; i += get_local_size(0)) {
        members[i] = all_members[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint id = get_global_id(0);
    if (id >= count) {
        return;
    }
    const uint column = id % job.results[2];
    const uint plane = id / job.results[2] % job.results[0];
    const uint tile = id / job.results[2] / job.results[0];
    int corner[3];
    out += find_corner(&job, tile, corner);
    const int z = corner[0] + plane;
    const int x = corner[2] + column;
    if (z >= job.extent[0] || x >= job.extent[2]) {
        return;
    }
    out += z * job.stride[0] + corner[1] * job.stride[1] + x * job.stride[2];
    keys += tile * job.area;
    ordinals += tile * job.area;
    positions += tile * job.area;

    uint at = plane * job.side[1] * job.side[2] + column;
    uint place = wanted * job.area / cell_count;
    uint before = count_before(ordinals + at, cells, cell_count, place);
    const int rows = min((int)job.results[1], job.extent[1] - corner[1]);
    for (int row = 0; row < rows; ++row) {
        if (row > 0) {
            before -= count_before(ordinals + at, cells + cell_count, changes, place);
            at += job.side[2];
            before += count_before(ordinals + at, cells + cell_count + changes, changes, place);
        }
        KEY key = 0;
        if (before < 0x10000) {
            // One loop serves both ways, so that neighbouring items do not wait for each other
            // twice.
            const bool rises = before <= wanted;
            place = walk(positions, members, job.area, at, place - rises, rises ? 1 : -1,
                         rises ? wanted + 1 - before : before - wanted);
            before = wanted;
            key = keys[positions[place]];
        }
        out[row * job.stride[1]] = FROM_KEYS(key, (KEY)job.flip);
    }
}
