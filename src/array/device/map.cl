// Runs generated code once for each slot.
//
// Defines: those of slots.cl, and the generated PARAMETERS, ARGUMENTS and compute
//          SPAN         slots for each work-item: 1 on a GPU, a long run on a CPU
//          ONE_ROW      whether there is only one row
//          TILE_ROWS    the shape of a tile, in rows and work-items; TILE_ROWS is 1 for none
//          TILE_ITEMS
// Launch:  1-D, any group size; `items` work-items for each row, in whole tiles

INLINE void sweep(PARAMETERS COUNT outer, COUNT middle, COUNT item, COUNT length) {
    for (int k = 0; k < SPAN; ++k) {
        const COUNT start = slot_start(item * SPAN + k);
        if (start >= length) {
            break;
        }
        compute(ARGUMENTS outer, middle, start, lanes_from(start, length));
    }
}

INLINE void run_group(PARAMETERS COUNT outers, COUNT middles, COUNT items, COUNT length,
                      COUNT group, local uchar* shared) {
    const COUNT id = group * (COUNT)get_local_size(0) + (COUNT)get_local_id(0);
#if ONE_ROW
    sweep(ARGUMENTS 0, 0, id, length);
#elif TILE_ROWS == 1
    const COUNT outer = id / items;
    if (outer < outers) {
        sweep(ARGUMENTS outer, 0, id - outer * items, length);
    }
#else
    // Some stream runs along the middle loop, as in a transpose. Within a tile, both it and the
    // streams that run along the row use all of each cache line that they touch.
    const COUNT tile = id / (TILE_ROWS * TILE_ITEMS);
    const COUNT tiles_across = (items + TILE_ITEMS - 1) / TILE_ITEMS;
    const COUNT tiles_down = (middles + TILE_ROWS - 1) / TILE_ROWS;
    // Neighbouring tiles may share cache lines, so they follow each other along the shorter side.
    const bool goes_down = tiles_down < tiles_across;
    const COUNT shorter = min(tiles_down, tiles_across);
    const COUNT longer = max(tiles_down, tiles_across);
    const COUNT band = tile / shorter;
    const COUNT outer = band / longer;
    const COUNT in_band = tile - band * shorter;
    const COUNT band_in_outer = band - outer * longer;
    const COUNT middle =
        (goes_down ? in_band : band_in_outer) * TILE_ROWS + id / TILE_ITEMS % TILE_ROWS;
    const COUNT item = (goes_down ? band_in_outer : in_band) * TILE_ITEMS + id % TILE_ITEMS;
    if (outer < outers && middle < middles) {
        sweep(ARGUMENTS outer, middle, item, length);
    }
#endif
}

#ifndef STAGE
kernel void map(PARAMETERS COUNT outers, COUNT middles, COUNT items, COUNT length) {
    run_group(ARGUMENTS outers, middles, items, length, (COUNT)get_group_id(0), 0);
}
#endif
