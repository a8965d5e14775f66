// The matrix product on a GPU: a work-group computes a tile, and reads the operands where they lie.
//
// The terms pass through local memory in stages of DEPTH. While one stage is used, the next is on
// its way. Each warp of 32 items has a block of the tile, over which its items lie 4 down by 8
// across.
//
// Follows macros.cl and product.cl.
// Defines: DEPTH                    a power of two from 8
//          WARP_ROWS, WARP_COLUMNS  the size of a warp's block, from 8 by 16
//          GROUP                    the items in a group: at least twice each side of the tile, and
//                                   at most DEPTH times
//          TENSOR_CORES             1 to use NVIDIA's float64 matrix instruction, otherwise 0

#define OWN_ROWS (WARP_ROWS / 4)
#define OWN_COLUMNS (WARP_COLUMNS / 8)

// This puts the elements that a warp stages or reads at once into different banks.
#define PADDING (16 / (int)sizeof(T))
#define LEFT_PITCH (TILE_ROWS + PADDING)
#define RIGHT_PITCH (TILE_COLUMNS + PADDING)
#define LEFT_LOADS (TILE_ROWS * DEPTH / GROUP)
#define RIGHT_LOADS (TILE_COLUMNS * DEPTH / GROUP)

// An item's rows and columns come in runs of neighbours. A step takes STEP_TERMS terms.
#if TENSOR_CORES
#define ROW_RUN 2
#define COLUMN_RUN 1
#define STEP_TERMS 4
#define ROW_FACTORS (WARP_ROWS / 8)
#else
#define ROW_RUN (OWN_ROWS < PADDING ? OWN_ROWS : PADDING)
#define COLUMN_RUN (OWN_COLUMNS < PADDING ? OWN_COLUMNS : PADDING)
#define STEP_TERMS 1
#define ROW_FACTORS OWN_ROWS
#endif
#define STEPS (DEPTH / STEP_TERMS)

static int warp_row(int id) {
    return id / 32 / (TILE_COLUMNS / WARP_COLUMNS) * WARP_ROWS;
}

// Where in the tile an item's sums[i][j] belongs.
static int row_of(int id, int i) {
    return warp_row(id) + (i / ROW_RUN * 4 + id % 4) * ROW_RUN + i % ROW_RUN;
}

static int column_of(int id, int j) {
    return id / 32 % (TILE_COLUMNS / WARP_COLUMNS) * WARP_COLUMNS +
           (j / COLUMN_RUN * 8 + id / 4 % 8) * COLUMN_RUN + j % COLUMN_RUN;
}

// What an item holds for one step.
typedef struct {
    SUM left[ROW_FACTORS];
    SUM right[OWN_COLUMNS];
} Factors;

// In the matrix instruction, item 4g + t supplies term t of row g, and of columns g and g + 8. It
// gets the sums of those columns in rows 2t and 2t + 1.
static void read_factors(Factors* factors, local const T* left, local const T* right, int id,
                         int step) {
    const int term = TENSOR_CORES ? step / 2 * 8 + step % 2 + id % 4 * 2 : step;
#pragma unroll
    for (int i = 0; i < ROW_FACTORS; ++i) {
        const int row = TENSOR_CORES ? warp_row(id) + i * 8 + id / 4 % 8 : row_of(id, i);
        factors->left[i] = left[term * LEFT_PITCH + row];
    }
#pragma unroll
    for (int j = 0; j < OWN_COLUMNS; ++j) {
        factors->right[j] = right[term * RIGHT_PITCH + column_of(id, j)];
    }
}

static void add_step(SUM sums[OWN_ROWS][OWN_COLUMNS], const Factors* factors) {
#pragma unroll
    for (int i = 0; i < ROW_FACTORS; ++i) {
#if TENSOR_CORES
#pragma unroll
        for (int j = 0; j < OWN_COLUMNS; j += 2) {
            __asm__ volatile(
                "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
                "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                : "+d"(sums[2 * i][j]), "+d"(sums[2 * i + 1][j]), "+d"(sums[2 * i][j + 1]),
                  "+d"(sums[2 * i + 1][j + 1])
                : "d"(factors->right[j]), "d"(factors->right[j + 1]), "d"(factors->left[i]));
        }
#else
#pragma unroll
        for (int j = 0; j < OWN_COLUMNS; ++j) {
            sums[i][j] += factors->left[i] * factors->right[j];
        }
#endif
    }
}

// An item's share of one operand's stages: evenly spaced elements, placed so that neighbouring
// items read along the axis that is closer in memory. The spacing is even, so they are all the same
// part of a complex number.
typedef struct {
    global const T* next;
    long spacing;
    long stage_stride;
    int position;
    int position_spacing;
    int term;
    int term_spacing;
    // How many of them lie in lanes that the operand has.
    int inside;
    bool is_negated;
} Reader;

static void start_reading(Reader* reader, global const T* operand, const Work* work,
                          const Tile* tile, bool is_right, int id) {
    const Placement placement = is_right ? work->right : work->left;
    const int width = is_right ? TILE_COLUMNS : TILE_ROWS;
    const long first_lane = is_right ? tile->column : tile->row;
    const int lanes = min((long)width, (is_right ? work->columns : work->rows) - first_lane);
    const bool by_lanes = abs(placement.lane_stride) < abs(placement.term_stride);
    const int lane = by_lanes ? id % width : id / DEPTH;
    const int lane_spacing = by_lanes ? 0 : GROUP / DEPTH;

    reader->term = by_lanes ? id / width : id % DEPTH;
    reader->term_spacing = by_lanes ? GROUP / width : 0;
    reader->next =
        operand + member_offset(work, &placement, tile->member) +
        operand_offset(&placement, is_right, first_lane + lane, tile->first_term + reader->term);
    reader->spacing = operand_offset(&placement, is_right, lane_spacing, reader->term_spacing);
    reader->stage_stride = operand_offset(&placement, is_right, 0, DEPTH);
    reader->position = reader->term * (width + PADDING) + lane;
    reader->position_spacing = reader->term_spacing * (width + PADDING) + lane_spacing;
    reader->inside = lane >= lanes ? 0
                     : by_lanes    ? DEPTH
                                   : (lanes - lane - 1) / (GROUP / DEPTH) + 1;
    reader->is_negated = is_negated(&placement, is_right, lane, reader->term);
}

// Starts to load the next stage, of which `terms` exist.
static INLINE void fetch(T* values, int count, Reader* reader, int terms) {
    int wanted = reader->inside;
    if (terms < DEPTH) {
        const int left_over = terms - reader->term;
        wanted = left_over <= 0 ? 0
                 : reader->term_spacing == 0
                     ? wanted
                     : min(wanted, (left_over - 1) / reader->term_spacing + 1);
    }
    global const T* element = reader->next;
#pragma unroll
    for (int i = 0; i < count; ++i) {
        values[i] = i < wanted ? *element : 0;
        element += reader->spacing;
    }
    reader->next += reader->stage_stride;
}

static INLINE void stage(local T* staged, const T* values, int count, const Reader* reader) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
        staged[reader->position + i * reader->position_spacing] =
            reader->is_negated ? -values[i] : values[i];
    }
}

// All the old elements are asked for before any is stored, so that the waits overlap.
static void store_sums(SUM sums[OWN_ROWS][OWN_COLUMNS], global T* out, const Work* work,
                       const Tile* tile, T alpha, T beta, int id) {
    Target target;
    find_target(&target, out, work, tile);
    const int rows = min((long)TILE_ROWS, work->rows - tile->row);
    const int columns = min((long)TILE_COLUMNS, work->columns - tile->column);
#pragma unroll
    for (int pass = 0; pass < 2; ++pass) {
#pragma unroll
        for (int i = 0; i < OWN_ROWS; ++i) {
#pragma unroll
            for (int j = 0; j < OWN_COLUMNS; ++j) {
                const bool is_inside = row_of(id, i) < rows && column_of(id, j) < columns;
                global T* element =
                    target_at(&target, tile->row + row_of(id, i), tile->column + column_of(id, j));
                if (pass == 0) {
                    const SUM old = is_inside && beta != 0 ? *element : 0;
                    sums[i][j] = alpha * sums[i][j] + beta * old;
                } else if (is_inside) {
                    *element = sums[i][j];
                }
            }
        }
    }
}

// Launch: 1-D, a group for each tile of each member and slice
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void multiply(global T* out,
                                                                        global const T* left,
                                                                        global const T* right,
                                                                        RECORD(Work, work), T alpha,
                                                                        T beta) {
    OPEN_RECORD(Work, work);
    local T staged_left[2][DEPTH * LEFT_PITCH] __attribute__((aligned(16)));
    local T staged_right[2][DEPTH * RIGHT_PITCH] __attribute__((aligned(16)));
    Tile tile;
    find_tile(&tile, &work, get_group_id(0));
    if (!is_needed(&work, &tile)) {
        return;
    }
    const int id = get_local_id(0) % GROUP;

    Reader left_reader;
    start_reading(&left_reader, left, &work, &tile, false, id);
    Reader right_reader;
    start_reading(&right_reader, right, &work, &tile, true, id);
    T left_values[LEFT_LOADS];
    T right_values[RIGHT_LOADS];
    int terms = tile.terms;
    fetch(left_values, LEFT_LOADS, &left_reader, terms);
    fetch(right_values, RIGHT_LOADS, &right_reader, terms);
    stage(staged_left[0], left_values, LEFT_LOADS, &left_reader);
    stage(staged_right[0], right_values, RIGHT_LOADS, &right_reader);
    fetch(left_values, LEFT_LOADS, &left_reader, terms - DEPTH);
    fetch(right_values, RIGHT_LOADS, &right_reader, terms - DEPTH);

    // The last step of each stage is added after the next barrier, while the first factors of the
    // new stage are being read, and the next stage is stored between steps. So no unit idles.
    SUM sums[OWN_ROWS][OWN_COLUMNS] = {{0}};
    Factors factors[2] = {{{0}}};
    for (int side = 0; terms > 0; side ^= 1, terms -= DEPTH) {
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int step = 0; step < STEPS; ++step) {
            read_factors(&factors[step % 2], staged_left[side], staged_right[side], id, step);
            if (step == 1) {
                stage(staged_left[side ^ 1], left_values, LEFT_LOADS, &left_reader);
                stage(staged_right[side ^ 1], right_values, RIGHT_LOADS, &right_reader);
                fetch(left_values, LEFT_LOADS, &left_reader, terms - 2 * DEPTH);
                fetch(right_values, RIGHT_LOADS, &right_reader, terms - 2 * DEPTH);
            }
            add_step(sums, &factors[1 - step % 2]);
        }
    }
    add_step(sums, &factors[1]);
    store_sums(sums, out, &work, &tile, alpha, beta, id);
}
