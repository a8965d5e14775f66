// The tiles of a lattice, and which of them are awake.
//
// A launch floods the waking tiles of one colour, each to its end. Tiles of one colour never touch,
// so none reads what another writes. A tile that changes near a face wakes the tiles beyond it.

typedef struct {
    int tile;
    int tiles;
    int stride;
    int reach;
} Axis;

typedef struct {
    // In row-major order.
    int number;
    int first_cell;
} Tile;

// Tile `index` among those of `colour`, which has a bit for each axis along which tiles touch.
Tile find_tile(global const Axis* axes, int rank, int colour, int index) {
    Tile tile = {0, 0};
    int later_tiles = 1;
    for (int i = rank - 1; i >= 0; --i) {
        const Axis axis = axes[i];
        const int period = axis.reach > 0 && axis.tiles > 1 ? 2 : 1;
        const int phase = colour % period;
        const int count = (axis.tiles - phase + period - 1) / period;
        const int position = index % count * period + phase;
        tile.number += position * later_tiles;
        tile.first_cell += (position * axis.tile + axis.reach) * axis.stride;
        later_tiles *= axis.tiles;
        colour /= period;
        index /= count;
    }
    return tile;
}

// The faces that can see positions `first` to `last` of a tile along one axis: two bits for each
// axis, counted from the innermost.
uint faces_near(int first, int last, int tile, int reach, int from_innermost) {
    return ((first < reach ? 1 : 0) | (last >= tile - reach ? 2 : 0)) << (2 * from_innermost);
}

// Wakes each tile that lies beyond some of `faces` and no others, and notes the round if any does.
void wake_neighbours(global int* awake, global int* last_waking, global const Axis* axes, int rank,
                     int number, uint faces, int round) {
    int choices = 1;
    for (int choice = 0; choice < choices; ++choice) {
        int neighbour = 0;
        int later_tiles = 1;
        choices = 1;
        for (int i = 0; i < rank; ++i) {
            const int tiles = axes[rank - 1 - i].tiles;
            const int position = number / later_tiles % tiles;
            const int before = position > 0 ? faces >> (2 * i) & 1 : 0;
            const int after = position < tiles - 1 ? faces >> (2 * i + 1) & 1 : 0;
            const int span = before + 1 + after;
            neighbour += (position - before + choice / choices % span) * later_tiles;
            later_tiles *= tiles;
            choices *= span;
        }
        if (neighbour != number) {
            atomic_or(awake + neighbour, 1);
        }
    }
    if (choices > 1) {
        atomic_max(last_waking, round);
    }
}
