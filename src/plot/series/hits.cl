// Counts the points that fall in each cell of a grid, or marks the cells that the lines between
// them cross.
//
// Defines: X, Y  the types of the coordinates
// Launch:  1-D, at least `count` items, any group size
// Memory:  `hits` starts as zeros. Lines that cross store the same value

// As Mapping::place_of, where `along` is the start, the first level and the slope.
double place_of(double value, int is_log, double3 along) {
    const double level = is_log ? log10(value) : value;
    return isfinite(level) ? clamp(along.x + (level / 2 - along.y / 2) * along.z, -1e18, 1e18)
                           : NAN;
}

// Moves `end` along its line to `other`, until its x is from 0 to `most`.
double2 drawn_in(double2 end, double2 other, double most) {
    const double edge = clamp(end.x, 0.0, most);
    if (edge == end.x) {
        return end;
    }
    return (double2)(edge, other.y + (end.y - other.y) * ((edge - other.x) / (end.x - other.x)));
}

// Cuts a line to its part whose x is from 0 to `most`, and then swaps x and y.
bool cut_and_swap(double2* from, double2* to, double most) {
    if (fmax((*from).x, (*to).x) < 0 || fmin((*from).x, (*to).x) > most) {
        return false;
    }
    const double2 start = drawn_in(*from, *to, most);
    *to = drawn_in(*to, start, most).yx;
    *from = start.yx;
    return true;
}

void mark_line(global int* hits, int width, int height, double2 from, double2 to) {
    if (isnan(from.x + from.y + to.x + to.y) || !cut_and_swap(&from, &to, width) ||
        !cut_and_swap(&from, &to, height)) {
        return;
    }
    const int steps = (int)fmax(fabs(to.x - from.x), fabs(to.y - from.y)) + 1;
    const double2 step = (to - from) / steps;
    for (int i = 0; i <= steps; ++i) {
        const int column = min((int)(from.x + i * step.x), width - 1);
        const int row = min((int)(from.y + i * step.y), height - 1);
        hits[(size_t)row * width + column] = 1;
    }
}

kernel void count_hits(global int* hits, int width, int height, long count, int is_joined,
                       global const X* x, long x_offset, int x_is_log, double x_start,
                       double x_level, double x_slope, global const Y* y, long y_offset,
                       int y_is_log, double y_start, double y_level, double y_slope) {
    const long i = get_global_id(0);
    if (i >= count) {
        return;
    }
    const double3 across = (double3)(x_start, x_level, x_slope);
    const double3 down = (double3)(y_start, y_level, y_slope);
    const double2 here = (double2)(place_of(x[x_offset + i], x_is_log, across),
                                   place_of(y[y_offset + i], y_is_log, down));
    if (here.x >= 0 && here.x < width && here.y >= 0 && here.y < height) {
        global int* const cell = hits + (size_t)here.y * width + (size_t)here.x;
        if (is_joined) {
            *cell = 1;
        } else {
            atomic_inc(cell);
        }
    }
    if (is_joined && i + 1 < count) {
        const double2 next = (double2)(place_of(x[x_offset + i + 1], x_is_log, across),
                                       place_of(y[y_offset + i + 1], y_is_log, down));
        mark_line(hits, width, height, here, next);
    }
}
