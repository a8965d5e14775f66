// The product of large matrices, a tile of the result at a time.
//
// Both operands are first packed into panels. A panel holds a tile's width of lanes (rows of the
// left operand, columns of the right one), term after term, padded with zeros. So the product
// itself meets no strides, edges or complex numbers.
//
// Defines: T, V, LANES              float, double or ulong; a vector of T; its length
//          TILE_ROWS, TILE_COLUMNS  the widths of the left and the right panels
//          DEPTH                    the panels' terms are padded to a multiple of this
//          GROUP_SIDE               if defined, a work-group of its square computes each tile;
//                                   otherwise one work-item does
//          TENSOR_CORES             if defined, the group uses NVIDIA's float64 matrix instruction

// The order of a product's sum is not specified, so neither is its rounding.
#pragma OPENCL FP_CONTRACT ON

// A complex product is a real one of twice the terms and columns: x + iy is the row (x, y) in the
// left operand, and the rows (x, y) and (-y, x) in the right one. `lane_pairs` and `term_pairs` are
// 1 where that doubling applies. The offset and strides count Ts.
//
// Launch: 1-D, at least `padded_lanes` * `padded_terms` / DEPTH items, any group size
kernel void pack(global T* restrict panels, uint width, ulong padded_lanes, ulong padded_terms,
                 global const T* in, long offset, ulong lanes, long lane_stride, uint lane_pairs,
                 ulong terms, long term_stride, uint term_pairs) {
    const ulong lane = get_global_id(0) % padded_lanes;
    const ulong first = get_global_id(0) / padded_lanes * DEPTH;
    if (first >= padded_terms) {
        return;
    }
    const long start = offset + (long)(lane >> lane_pairs) * lane_stride;
    T values[DEPTH];
#pragma unroll
    for (int i = 0; i < DEPTH; ++i) {
        const ulong term = first + i;
        values[i] = 0;
        if (lane < lanes && term < terms) {
            const long part = (lane & lane_pairs) ^ (term & term_pairs);
            const T value = in[start + (long)(term >> term_pairs) * term_stride + part];
            values[i] = (lane_pairs & term & ~lane) != 0 ? -value : value;
        }
    }
    global T* out = panels + (lane / width * padded_terms + first) * width + lane % width;
#pragma unroll
    for (int i = 0; i < DEPTH; ++i) {
        out[i * width] = values[i];
    }
}

// One tile's share of the work. A long sum is cut into slices of `slice_terms`, and each slice has
// a result of its own in `out`.
typedef struct {
    global const T* left;
    global const T* right;
    ulong terms;
    global T* out;
    ulong pitch;
    ulong rows;
    ulong columns;
} Tile;

// Consecutive tiles share their right panel, which then stays in the cache.
static Tile find_tile(ulong index, global T* out, global const T* left, global const T* right,
                      ulong rows, ulong columns, ulong terms, ulong slice_terms) {
    const ulong down = (rows + TILE_ROWS - 1) / TILE_ROWS;
    const ulong across = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const ulong row = index % down * TILE_ROWS;
    const ulong column = index / down % across * TILE_COLUMNS;
    const ulong slice = index / down / across;
    const ulong first = slice * slice_terms;
    const Tile tile = {left + row * terms + first * TILE_ROWS,
                       right + column * terms + first * TILE_COLUMNS,
                       min(slice_terms, terms - first),
                       out + (slice * rows + row) * columns + column,
                       columns,
                       rows - row,
                       columns - column};
    return tile;
}

typedef union {
    V whole;
    T lanes[LANES];
} Lanes;

static void store_lanes(const Tile* tile, uint row, uint column, V sums) {
    const Lanes values = {sums};
#pragma unroll
    for (int i = 0; i < LANES; ++i) {
        if (row < tile->rows && column + i < tile->columns) {
            tile->out[row * tile->pitch + column + i] = values.lanes[i];
        }
    }
}

#ifdef GROUP_SIDE

#define GROUP (GROUP_SIDE * GROUP_SIDE)
// The tile is square. These count the vectors across it, and in a stage of DEPTH terms.
#define WIDTH (TILE_ROWS / LANES)
#define STAGE (DEPTH * WIDTH)
#define LOADS (STAGE / GROUP)

// Each item sums 8x8 elements of the tile: 8 rows of OWN vectors.
#define OWN (8 / LANES)

#ifndef TENSOR_CORES

static uint staged_position(uint position) {
    return position;
}

static void add_stage(V sums[8][OWN], local const V* left, local const V* right, uint id) {
#pragma unroll
    for (int term = 0; term < DEPTH; ++term) {
        Lanes factors[OWN];
        V vectors[OWN];
#pragma unroll
        for (int i = 0; i < OWN; ++i) {
            factors[i].whole = left[term * WIDTH + i * GROUP_SIDE + id / GROUP_SIDE];
            vectors[i] = right[term * WIDTH + i * GROUP_SIDE + id % GROUP_SIDE];
        }
#pragma unroll
        for (int i = 0; i < 8; ++i) {
#pragma unroll
            for (int j = 0; j < OWN; ++j) {
                sums[i][j] += factors[i / LANES].lanes[i % LANES] * vectors[j];
            }
        }
    }
}

// Where in the tile an item's sums[i][j] belongs.
static uint row_of(uint id, int i) {
    return (i / LANES * GROUP_SIDE + id / GROUP_SIDE) * LANES + i % LANES;
}

static uint column_of(uint id, int j) {
    return (j * GROUP_SIDE + id % GROUP_SIDE) * LANES;
}

#else

// Each of 8 warps has 64x32 elements of a tile of 128. In one instruction it multiplies 16 rows by
// 8 columns over 4 terms: item `4 * g + t` supplies term t of two rows and one column, all chosen
// by g, and gets those rows' sums for the columns of the items whose g is 2t and 2t + 1.

// This puts the four terms that neighbouring items read into different banks.
static uint staged_position(uint position) {
    return position ^ (position / WIDTH % 4 * 2);
}

static double4 multiply_add(double4 sums, double2 rows, double column) {
    double a = sums.x;
    double b = sums.y;
    double c = sums.z;
    double d = sums.w;
    __asm__ volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(a), "+d"(b), "+d"(c), "+d"(d)
        : "d"(rows.x), "d"(rows.y), "d"(column));
    return (double4)(a, b, c, d);
}

static void add_stage(V sums[8][OWN], local const V* left, local const V* right, uint id) {
    const uint start = staged_position(id % 4 * WIDTH + id / 4 % 8);
    left += start + id / 128 * 32;
    right += start + id / 32 % 4 * 16;
#pragma unroll
    for (int term = 0; term < DEPTH; term += 4) {
#pragma unroll
        for (int i = 0; i < 8; i += 2) {
#pragma unroll
            for (int j = 0; j < OWN; j += 2) {
                const V rows = left[term * WIDTH + i * 4];
                const V columns = right[term * WIDTH + j * 4];
                double8 block =
                    (double8)(sums[i][j], sums[i][j + 1], sums[i + 1][j], sums[i + 1][j + 1]);
                block.even = multiply_add(block.even, rows, columns.x);
                block.odd = multiply_add(block.odd, rows, columns.y);
                sums[i][j] = block.s01;
                sums[i][j + 1] = block.s23;
                sums[i + 1][j] = block.s45;
                sums[i + 1][j + 1] = block.s67;
            }
        }
    }
}

static uint row_of(uint id, int i) {
    return id / 128 * 64 + i / 2 * 16 + id / 4 % 8 * 2 + i % 2;
}

static uint column_of(uint id, int j) {
    return id / 32 % 4 * 32 + j / 2 * 16 + id % 4 * 4 + j % 2 * 2;
}

#endif

// While one stage of the panels is used from local memory, the next is on its way to the other.
//
// Launch: 1-D, a group for each tile of each slice
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void multiply(
    global T* restrict out, global const T* restrict left, global const T* restrict right,
    ulong rows, ulong columns, ulong terms, ulong slice_terms) {
    local V staged_left[2][STAGE];
    local V staged_right[2][STAGE];
    const Tile tile =
        find_tile(get_group_id(0), out, left, right, rows, columns, terms, slice_terms);
    const uint id = get_local_id(0);

    global const V* next_left = (global const V*)tile.left + id;
    global const V* next_right = (global const V*)tile.right + id;
    V loaded_left[LOADS];
    V loaded_right[LOADS];
#pragma unroll
    for (int i = 0; i < LOADS; ++i) {
        loaded_left[i] = next_left[i * GROUP];
        loaded_right[i] = next_right[i * GROUP];
    }

    V sums[8][OWN] = {{0}};
    for (uint stages = tile.terms / DEPTH; stages > 0; --stages) {
        // The last stage loads itself again, which is cheaper than a branch.
        next_left += stages > 1 ? STAGE : 0;
        next_right += stages > 1 ? STAGE : 0;
#pragma unroll
        for (int i = 0; i < LOADS; ++i) {
            const uint position = staged_position(id + i * GROUP);
            staged_left[stages % 2][position] = loaded_left[i];
            staged_right[stages % 2][position] = loaded_right[i];
            loaded_left[i] = next_left[i * GROUP];
            loaded_right[i] = next_right[i * GROUP];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        add_stage(sums, staged_left[stages % 2], staged_right[stages % 2], id);
    }

#pragma unroll
    for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int j = 0; j < OWN; ++j) {
            store_lanes(&tile, row_of(id, i), column_of(id, j), sums[i][j]);
        }
    }
}

#else

#define WIDTH (TILE_COLUMNS / LANES)

// The tile stays in vector registers.
//
// Launch: 1-D, an item for each tile of each slice
kernel void multiply(global T* restrict out, global const T* restrict left,
                     global const T* restrict right, ulong rows, ulong columns, ulong terms,
                     ulong slice_terms) {
    const Tile tile =
        find_tile(get_global_id(0), out, left, right, rows, columns, terms, slice_terms);
    global const V* vectors = (global const V*)tile.right;
    V sums[TILE_ROWS][WIDTH] = {{0}};
    for (ulong term = 0; term < tile.terms; ++term) {
#pragma unroll
        for (int i = 0; i < TILE_ROWS; ++i) {
#pragma unroll
            for (int j = 0; j < WIDTH; ++j) {
                sums[i][j] += tile.left[term * TILE_ROWS + i] * vectors[term * WIDTH + j];
            }
        }
    }

    // A copy that is indexed at run time keeps the stores short, and `sums` in registers.
    V finished[TILE_ROWS * WIDTH];
#pragma unroll
    for (int i = 0; i < TILE_ROWS * WIDTH; ++i) {
        finished[i] = sums[i / WIDTH][i % WIDTH];
    }
#pragma unroll 1
    for (int i = 0; i < TILE_ROWS * WIDTH; ++i) {
        store_lanes(&tile, i / WIDTH, i % WIDTH * LANES, finished[i]);
    }
}

#endif
