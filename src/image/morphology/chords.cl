// Runs a list of steps on each tile. A step loads the tile, or takes the least of up to four
// shifted parts of local memory. The last step's result goes to the output.
//
// Defines: INLINE_STEPS  how many steps come as an argument; the others are in `later`
// Needs:   key_tiles.cl

typedef struct {
    // From 2 to 4, or 0 to load the tile at the start of local memory.
    int taps;
    union {
        TileOrigin origin;
        struct {
            // In samples of local memory.
            int sources[4];
            // In Words.
            int target;
            int count;
        } least;
    };
} Step;

typedef struct {
    Step steps[INLINE_STEPS];
} FirstSteps;

INLINE Word least_at(local const Word* at, const Step* step, int taps) {
    Lanes least = tap(at, step->least.sources[0]);
#pragma unroll
    for (int i = 1; i < taps; ++i) {
        least = lesser(least, tap(at, step->least.sources[i]));
    }
    return packed(least);
}

// `taps` is a constant at each call, so that these loops have no branches.
INLINE void take_least(const Tile* tile, local Word* words, const Step* step, int taps,
                       bool is_last) {
    if (!is_last) {
        local Word* target = words + step->least.target;
        int i = get_local_id(0);
        // Two at a time, since no read can be moved past a write.
        for (; i + GROUP < step->least.count; i += 2 * GROUP) {
            const Word first = least_at(words + i, step, taps);
            const Word second = least_at(words + i + GROUP, step, taps);
            target[i] = first;
            target[i + GROUP] = second;
        }
        if (i < step->least.count) {
            target[i] = least_at(words + i, step, taps);
        }
        return;
    }
    const int pitch = (uint)tile->all.pitch / LANES;
    const int across = (uint)tile->all.result_columns / LANES;
    for (int i = get_local_id(0); i < tile->rows * across; i += GROUP) {
        const int row = quotient(i, tile->all.per_result_words);
        const int word = i - row * across;
        store_word(tile, row, word * LANES, least_at(words + row * pitch + word, step, taps));
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void least_of_chords(
    TILE_PARAMETERS, RECORD(FirstSteps, first), global const Step* later, int step_count) {
    OPEN_RECORD(Tiling, tiling);
    OPEN_RECORD(FirstSteps, first);
    const Tile tile = this_tile(out, in, tiling);
    local Word* words = (local Word*)memory;
    for (int i = 0; i < step_count; ++i) {
        const Step step = i < INLINE_STEPS ? first.steps[i] : later[i - INLINE_STEPS];
        const bool is_last = i == step_count - 1;
        if (step.taps == 0) {
            load_tile(&tile, words, step.origin);
        } else if (step.taps == 2) {
            take_least(&tile, words, &step, 2, is_last);
        } else if (step.taps == 3) {
            take_least(&tile, words, &step, 3, is_last);
        } else {
            take_least(&tile, words, &step, 4, is_last);
        }
        synchronise();
    }
}
