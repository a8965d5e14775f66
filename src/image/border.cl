// What a filter reads beyond an image's edge.
//
// Defines: INDEX  a signed type that holds twice an extent

// In the order of Border.
enum { BORDER_CONSTANT, BORDER_NEAREST, BORDER_REFLECT, BORDER_MIRROR, BORDER_WRAP };

// Stands for a position beyond a constant border.
#define OUTSIDE (-1)

// The position from 0 to extent - 1 that stands for one at any distance, or OUTSIDE.
INDEX inside_position(INDEX position, INDEX extent, int border) {
    if (position >= 0 && position < extent) {
        return position;
    }
    if (border == BORDER_CONSTANT) {
        return OUTSIDE;
    }
    if (border == BORDER_NEAREST || extent == 1) {
        return position < 0 ? 0 : extent - 1;
    }
    const INDEX repeats_edge = border == BORDER_REFLECT ? 1 : 0;
    const INDEX period = border == BORDER_WRAP ? extent : 2 * (extent - 1 + repeats_edge);
    INDEX phase = position % period;
    phase += phase < 0 ? period : 0;
    return phase < extent ? phase : period - repeats_edge - phase;
}
