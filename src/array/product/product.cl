// What the kernels of a matrix product share: finding a tile's work, and storing its sums.
//
// A complex product is a real one of twice the terms and columns: x + iy is the row (x, y) in the
// left operand, and the rows (x, y) and (-y, x) in the right one. The kernels see only that one.
//
// Defines: T                        float, double or ulong: an element, or a part of one
//          SUM                      the type in which terms are added
//          PAIRS                    1 for complex numbers, otherwise 0
//          TILE_ROWS, TILE_COLUMNS  the size of a tile of the result

// Functions fill structs through pointers, since Oclgrind cannot run these when they return them.

// The order of a product's sum is not specified, so neither is its rounding.
#pragma OPENCL FP_CONTRACT ON

// An operand's lanes are the left one's rows, or the right one's columns. The result's lanes are
// its rows, and its columns stand in `term_stride`. All of these count Ts.
typedef struct {
    long offset;
    long outer_stride;
    long inner_stride;
    long lane_stride;
    long term_stride;
    long is_conjugated;
} Placement;

// The batch has two axes. A long sum is cut into slices, and with more than one their sums go to
// an array of slices x members x rows x columns, for `add_slices`.
typedef struct {
    Placement out;
    Placement left;
    Placement right;
    long members;
    long inner_members;
    long rows;
    long columns;
    long terms;
    long slices;
    long slice_terms;
    long triangle;
} Work;

typedef struct {
    uint member;
    uint slice;
    long row;
    long column;
    long first_term;
    long terms;
} Tile;

// Tiles go down a band of this many and then across, so those at work together share operands.
#define BAND 16

static void find_tile(Tile* tile, const Work* work, uint index) {
    const uint down = (work->rows + TILE_ROWS - 1) / TILE_ROWS;
    const uint across = (work->columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const uint place = index % (down * across);
    const uint layer = index / (down * across);
    const uint top = place / across / BAND * BAND;
    const uint height = min((uint)BAND, down - top);
    const uint in_band = place - top * across;

    tile->member = layer % (uint)work->members;
    tile->slice = layer / (uint)work->members;
    tile->row = (long)(top + in_band % height) * TILE_ROWS;
    tile->column = (long)(in_band / height) * TILE_COLUMNS;
    tile->first_term = tile->slice * work->slice_terms;
    tile->terms = min(work->slice_terms, work->terms - tile->first_term);
}

static bool is_needed(const Work* work, const Tile* tile) {
    return work->triangle > 0   ? tile->row + TILE_ROWS > tile->column >> PAIRS
           : work->triangle < 0 ? tile->row < (tile->column + TILE_COLUMNS) >> PAIRS
                                : true;
}

static long member_offset(const Work* work, const Placement* placement, uint member) {
    const uint inner_members = work->inner_members;
    return placement->offset + member / inner_members * placement->outer_stride +
           member % inner_members * placement->inner_stride;
}

// Which part of a complex number an operand has at a lane and a term.
static long part_at(bool is_right, long lane, long term) {
    return (is_right ? lane ^ term : term) & PAIRS;
}

static long operand_offset(const Placement* placement, bool is_right, long lane, long term) {
    return (is_right ? lane >> PAIRS : lane) * placement->lane_stride +
           (term >> PAIRS) * placement->term_stride + part_at(is_right, lane, term);
}

static bool is_negated(const Placement* placement, bool is_right, long lane, long term) {
    const long minus_y = is_right ? term & ~lane & PAIRS : 0;
    return minus_y != (placement->is_conjugated & part_at(is_right, lane, term));
}

// Where a member's sums go, or those of one of its slices.
typedef struct {
    global T* first;
    long row_stride;
    long column_stride;
} Target;

static void aim_at_result(Target* target, global T* out, const Work* work, uint member) {
    target->first = out + member_offset(work, &work->out, member);
    target->row_stride = work->out.lane_stride;
    target->column_stride = work->out.term_stride;
}

static void find_target(Target* target, global T* out, const Work* work, const Tile* tile) {
    if (work->slices == 1) {
        aim_at_result(target, out, work, tile->member);
        return;
    }
    target->first = out + (tile->slice * work->members + tile->member) * work->rows * work->columns;
    target->row_stride = work->columns;
    target->column_stride = 1 << PAIRS;
}

static global T* target_at(const Target* target, long row, long column) {
    return target->first + row * target->row_stride + (column >> PAIRS) * target->column_stride +
           (column & PAIRS);
}

static void store_sum(global T* element, SUM sum, T alpha, T beta) {
    *element = beta == 0 ? alpha * sum : alpha * sum + beta * *element;
}

// Launch: 1-D, at least an item for each element of the result, any group size
kernel void add_slices(global T* out, global const T* restrict sums, RECORD(Work, work), T alpha,
                       T beta) {
    OPEN_RECORD(Work, work);
    const long count = work.members * work.rows * work.columns;
    const long i = get_global_id(0);
    if (i >= count) {
        return;
    }
    SUM sum = 0;
#pragma unroll 8
    for (long slice = 0; slice < work.slices; ++slice) {
        sum += sums[slice * count + i];
    }
    const long line = i / work.columns;
    Target target;
    aim_at_result(&target, out, &work, line / work.rows);
    store_sum(target_at(&target, line % work.rows, i % work.columns), sum, alpha, beta);
}
