// Where a work-group's tile lies. Tiles follow each other along rows, then down, then by plane.

// Lengths and pitches count samples. The result is dense.
typedef struct {
    long offset;
    long plane_pitch;
    int row_pitch;
    int depth;
    int height;
    int width;
    int row_length;
    int border;
    uint tiles_across;
    uint tiles_down;
} Grid;

typedef struct {
    uint plane;
    int top;
    int left;
} Corner;

Corner tile_corner(const Grid grid, int rows, int length) {
    const uint tile = get_group_id(0);
    const uint band = tile / grid.tiles_across;
    Corner corner;
    corner.plane = band / grid.tiles_down;
    corner.top = (band - corner.plane * grid.tiles_down) * rows;
    corner.left = (tile - band * grid.tiles_across) * length;
    return corner;
}

// The plane `step` further on in the same volume, or OUTSIDE.
long plane_beside(const Grid grid, uint plane, int step) {
    const int z = plane % grid.depth;
    const int inside = inside_position(z + step, grid.depth, grid.border);
    return inside == OUTSIDE ? OUTSIDE : (long)plane - z + inside;
}

// The sample of a row that stands for `x`, or OUTSIDE. `x` is at most `reach` pixels before the
// row.
int sample_beside(const Grid grid, int x, int channels, int reach) {
    const uint shifted = x + reach * channels;
    const int pixel = inside_position((int)(shifted / channels) - reach, grid.width, grid.border);
    return pixel == OUTSIDE ? OUTSIDE : pixel * channels + (int)(shifted % channels);
}

long result_index(const Grid grid, uint plane, int y, int x) {
    return ((long)plane * grid.height + y) * grid.row_length + x;
}
