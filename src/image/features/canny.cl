// Finds the ridges of a smoothed image's gradient. This is a plain kernel.
//
// Defines: REAL  float or double
// Launch:  1-D, at least `count` items, one for each `run` pixels of a row, in each channel

// One channel of an image.
typedef struct {
    global const REAL* samples;
    int height;
    int width;
    int channels;
} Plane;

typedef struct {
    REAL down;
    REAL right;
    REAL magnitude;
} Gradient;

Gradient sobel_at(Plane plane, int y, int x) {
    const int pitch = plane.width * plane.channels;
    global const REAL* const row = plane.samples + y * pitch + x * plane.channels;
    global const REAL* const above = row - (y > 0 ? pitch : 0);
    global const REAL* const below = row + (y < plane.height - 1 ? pitch : 0);
    const int left = x > 0 ? -plane.channels : 0;
    const int right = x < plane.width - 1 ? plane.channels : 0;
    Gradient g;
    g.down = (below[left] - above[left]) + (below[right] - above[right]) + 2 * (*below - *above);
    g.right =
        (above[right] - above[left]) + (below[right] - below[left]) + 2 * (row[right] - row[left]);
    g.magnitude = sqrt(g.down * g.down + g.right * g.right);
    return g;
}

// Whether the magnitude is no less than it is one pixel away along the gradient, on the side that
// `side` gives. That point lies between a neighbour along an axis and one on a diagonal.
__attribute__((always_inline)) bool stands_over(Plane plane, int y, int x, Gradient g, int side) {
    const int across = (g.down < 0) == (g.right < 0) ? side : -side;
    const bool is_steep = fabs(g.down) > fabs(g.right);
    const REAL weight = fabs(is_steep ? g.right / g.down : g.down / g.right);
    const REAL straight =
        sobel_at(plane, is_steep ? y + side : y, is_steep ? x : x + across).magnitude;
    const REAL diagonal = sobel_at(plane, y + side, x + across).magnitude;
    return diagonal * weight + straight * (1 - weight) <= g.magnitude;
}

kernel void find_ridges(int count, global uchar* weak, global uchar* strong,
                        global const REAL* samples, int height, int width, int channels, int run,
                        REAL low, REAL high) {
    if (get_global_id(0) >= count) {
        return;
    }
    const int runs = (width - 1) / run + 1;
    const int channel = channels == 1 ? 0 : (int)get_global_id(0) % channels;
    const int index = channels == 1 ? (int)get_global_id(0) : (int)get_global_id(0) / channels;
    const int y = index / runs;
    const int first = (index - y * runs) * run;
    const Plane plane = {samples + channel, height, width, channels};
    for (int x = first; x < first + min(run, width - first); ++x) {
        const Gradient g = sobel_at(plane, y, x);
        const bool is_ridge = g.magnitude >= low && g.magnitude > 0 && y > 0 && y < height - 1 &&
                              x > 0 && x < width - 1 && stands_over(plane, y, x, g, 1) &&
                              stands_over(plane, y, x, g, -1);
        const int sample = (y * width + x) * channels + channel;
        weak[sample] = is_ridge;
        strong[sample] = is_ridge && g.magnitude >= high;
    }
}
