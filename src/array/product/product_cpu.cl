// The matrix product on a CPU: a work-item keeps a tile of the result in its vector registers.
//
// Both operands are first packed into panels. A panel holds a tile's width of lanes, term after
// term, padded with zeros. So the product itself meets no strides, edges or complex numbers.
//
// Follows product.cl.
// Defines: V, LANES  a vector of T, and its length
//          DEPTH     the panels' terms are padded to a multiple of this

#define WIDTH (TILE_COLUMNS / LANES)

static long padded(long count, long multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

// Launch: 1-D, at least an item for every DEPTH elements of the panels, any group size
kernel void pack(global T* restrict panels, global const T* in, RECORD(Work, work), int is_right) {
    OPEN_RECORD(Work, work);
    const Placement placement = is_right ? work.right : work.left;
    const long lanes = is_right ? work.columns : work.rows;
    const long width = is_right ? TILE_COLUMNS : TILE_ROWS;
    const long padded_lanes = padded(lanes, width);
    const long padded_terms = padded(work.terms, DEPTH);
    const long lane = get_global_id(0) % padded_lanes;
    const long term_in_batch = get_global_id(0) / padded_lanes * DEPTH;
    const long first = term_in_batch % padded_terms;
    const long member = term_in_batch / padded_terms;
    if (member >= work.members) {
        return;
    }
    in += member_offset(&work, &placement, member);
    panels += member * padded_lanes * padded_terms + (lane / width * padded_terms + first) * width +
              lane % width;
#pragma unroll
    for (int i = 0; i < DEPTH; ++i) {
        const long term = first + i;
        const bool is_inside = lane < lanes && term < work.terms;
        const T value = is_inside ? in[operand_offset(&placement, is_right, lane, term)] : 0;
        panels[i * width] = is_negated(&placement, is_right, lane, term) ? -value : value;
    }
}

// Launch: 1-D, an item for each tile of each member and slice
kernel void multiply(global T* out, global const T* restrict left, global const T* restrict right,
                     RECORD(Work, work), T alpha, T beta) {
    OPEN_RECORD(Work, work);
    Tile tile;
    find_tile(&tile, &work, get_global_id(0));
    if (!is_needed(&work, &tile)) {
        return;
    }
    const long padded_terms = padded(work.terms, DEPTH);
    left += (tile.member * padded(work.rows, TILE_ROWS) + tile.row) * padded_terms +
            tile.first_term * TILE_ROWS;
    right += (tile.member * padded(work.columns, TILE_COLUMNS) + tile.column) * padded_terms +
             tile.first_term * TILE_COLUMNS;

    global const V* vectors = (global const V*)right;
    V sums[TILE_ROWS][WIDTH] = {{0}};
    for (long term = 0; term < tile.terms; ++term) {
#pragma unroll
        for (int i = 0; i < TILE_ROWS; ++i) {
#pragma unroll
            for (int j = 0; j < WIDTH; ++j) {
                sums[i][j] += left[term * TILE_ROWS + i] * vectors[term * WIDTH + j];
            }
        }
    }

    // A copy that is indexed at run time keeps the stores short, and `sums` in registers.
    union {
        V vectors[TILE_ROWS * WIDTH];
        T elements[TILE_ROWS][TILE_COLUMNS];
    } finished;
#pragma unroll
    for (int i = 0; i < TILE_ROWS * WIDTH; ++i) {
        finished.vectors[i] = sums[i / WIDTH][i % WIDTH];
    }
    Target target;
    find_target(&target, out, &work, &tile);
    for (long i = 0; i < min((long)TILE_ROWS, work.rows - tile.row); ++i) {
        for (long j = 0; j < min((long)TILE_COLUMNS, work.columns - tile.column); ++j) {
            store_sum(target_at(&target, tile.row + i, tile.column + j), finished.elements[i][j],
                      alpha, beta);
        }
    }
}
