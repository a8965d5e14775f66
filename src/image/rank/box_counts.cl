// Selects among the 8-bit keys of a box, at a cost that does not grow with the box.
//
// A pass over a tile finds, for each window, how many keys are at most each of 16 thresholds. Those
// are box sums, which slide down the columns and then along the rows, several counts to a word.
// A first pass finds which ranges of 15 keys hold any of the tile's results. Each of those then
// gets a pass, which writes the results that lie in it.
//
// Defines: COLUMNS  the width of a tile, with its margin
//          ROWS     the rows that a group holds at once; it divides GROUP
//          GROUP    the size of a work-group
// Needs:   border.cl, keys.cl
// Launch:  1-D, a group for each tile of each plane and channel

#define OWN_COLUMNS ((COLUMNS + GROUP - 1) / GROUP)
#define SEGMENTS (GROUP / ROWS)
// An odd pitch puts neighbouring rows in different banks.
#define PITCH (COLUMNS | 1)
#define RANGE 15

// The box has under 256 rows, and under 2^15 cells.
typedef struct {
    int height;
    int width;
    int channels;
    int border;
    int first_row;
    int first_column;
    int box_rows;
    int box_columns;
    int tile_rows;
    uint down;
    uint across;
    uint place;
    uint flip;
    uint beyond;
} Job;

typedef struct {
    global KEY* out;
    global const KEY* in;
    int top;
    int left;
    int rows;
    int columns;
    // Where each of this item's columns lies in a row of the image, or OUTSIDE.
    int sources[OWN_COLUMNS];
} Tile;

// The first threshold, and 2^16 over the step to the next.
typedef struct {
    int first;
    int reciprocal;
} Thresholds;

static INLINE uint key_at(const Job* job, const Tile* tile, int y, int k) {
    const int x = tile->sources[k];
    return y == OUTSIDE || x == OUTSIDE
               ? job->beyond
               : TO_KEYS(tile->in[(long)y * job->width * job->channels + x], job->flip);
}

static INLINE int source_row(const Job* job, const Tile* tile, int row) {
    return inside_position(tile->top + job->first_row + row, job->height, job->border);
}

// A byte for each threshold: 1 if the key is at most that.
static INLINE uint4 marks_of(uint key, Thresholds thresholds, local const uint4* marks) {
    const int exceeded = (((int)key - thresholds.first - 1) * thresholds.reciprocal >> 16) + 1;
    return marks[clamp(exceeded, 0, 16)];
}

// From counts of 8 bits to counts of 16, in an order that does not matter.
static INLINE uint8 widened(uint4 counts) {
    return (uint8)(counts, counts >> 8) & 0x00ff00ff;
}

static INLINE uint thresholds_below(uint8 counts, uint place) {
    const uint8 flags = ((place | 0x8000) * 0x10001 - counts) >> 15 & 0x10001;
    const uint4 four = flags.lo + flags.hi;
    return (four.x + four.y + four.z + four.w) * 0x10001 >> 16;
}

// Slides along this item's segment of a row. In the first pass, where `range` is negative, it gives
// a bit for each range that it meets.
static INLINE uint slide(const Job* job, const Tile* tile, local const uint4* counts, int row,
                         int range) {
    const int length = (tile->columns + SEGMENTS - 1) / SEGMENTS;
    const int first = get_local_id(0) / ROWS * length;
    const int end = min(first + length, tile->columns);
    if (row >= tile->rows || first >= end) {
        return 0;
    }
    uint8 sums = 0;
    const int at_once = 255 / job->box_rows;
    for (int x = first, last = first + job->box_columns - 1; x < last;) {
        uint4 some = 0;
        for (const int stop = min(x + at_once, last); x < stop; ++x) {
            some += counts[x];
        }
        sums += widened(some);
    }

    global KEY* const out =
        tile->out + ((long)(tile->top + row) * job->width + tile->left) * job->channels;
    // The last range has one key more.
    const uint keys = range == 16 ? RANGE + 1 : RANGE;
    uint met = 0;
    for (int x = first; x < end; ++x) {
        sums += widened(counts[x + job->box_columns - 1]);
        const uint below = thresholds_below(sums, job->place);
        sums -= widened(counts[x]);
        met |= 1U << below;
        if (range >= 0 && below - 1 < keys) {
            out[x * job->channels] = FROM_KEYS(range * RANGE + below - 1, job->flip);
        }
    }
    return met;
}

static INLINE uint run_pass(const Job* job, const Tile* tile, local uint4 (*counts)[PITCH],
                            local const uint4* marks, int range) {
    const Thresholds thresholds = {range < 0 ? RANGE - 1 : range * RANGE - 1,
                                   range < 0 ? 65536 / RANGE + 1 : 65536};
    const int id = get_local_id(0);
    uint4 in_column[OWN_COLUMNS] = {0};
    for (int row = 0; row < job->box_rows - 1; ++row) {
        const int y = source_row(job, tile, row);
        for (int k = 0; k < OWN_COLUMNS; ++k) {
            in_column[k] += marks_of(key_at(job, tile, y, k), thresholds, marks);
        }
    }

    uint met = 0;
    for (int top = 0; top < tile->rows; top += ROWS) {
        uint entering[ROWS][OWN_COLUMNS];
        uint leaving[ROWS][OWN_COLUMNS];
#pragma unroll
        for (int row = 0; row < ROWS; ++row) {
            const int first = source_row(job, tile, top + row);
            const int last = source_row(job, tile, top + row + job->box_rows - 1);
            for (int k = 0; k < OWN_COLUMNS; ++k) {
                entering[row][k] = key_at(job, tile, last, k);
                leaving[row][k] = key_at(job, tile, first, k);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int row = 0; row < ROWS; ++row) {
            for (int k = 0; k < OWN_COLUMNS; ++k) {
                in_column[k] += marks_of(entering[row][k], thresholds, marks);
                if (id + k * GROUP < COLUMNS) {
                    counts[row][id + k * GROUP] = in_column[k];
                }
                in_column[k] -= marks_of(leaving[row][k], thresholds, marks);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        met |= slide(job, tile, counts[id % ROWS], top + id % ROWS, range);
    }
    return met;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void select_by_counts(
    global KEY* restrict out, global const KEY* restrict in, RECORD(Job, job)) {
    OPEN_RECORD(Job, job);
    local uint4 counts[ROWS][PITCH];
    local uint4 marks[17];
    local uint ranges;
    const int id = get_local_id(0);
    for (int i = id; i < 17 * 16; i += GROUP) {
        ((local uchar*)marks)[i] = i % 16 >= i / 16;
    }
    if (id == 0) {
        ranges = 0;
    }

    const uint number = get_group_id(0) / job.channels;
    const long start =
        (long)(number / job.across / job.down) * job.height * job.width * job.channels +
        get_group_id(0) % job.channels;
    Tile tile;
    tile.out = out + start;
    tile.in = in + start;
    tile.top = number / job.across % job.down * job.tile_rows;
    tile.left = number % job.across * (COLUMNS + 1 - job.box_columns);
    tile.rows = min(job.tile_rows, job.height - tile.top);
    tile.columns = min(COLUMNS + 1 - job.box_columns, job.width - tile.left);
    for (int k = 0; k < OWN_COLUMNS; ++k) {
        const int x =
            inside_position(tile.left + job.first_column + id + k * GROUP, job.width, job.border);
        tile.sources[k] = x == OUTSIDE ? OUTSIDE : x * job.channels;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint remaining = 0;
    int range = -1;
    do {
        const uint met = run_pass(&job, &tile, counts, marks, range);
        atomic_or(&ranges, range < 0 ? met : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        remaining = range < 0 ? ranges : remaining ^ 1U << range;
        range = 31 - clz(remaining);
    } while (remaining != 0);
}
