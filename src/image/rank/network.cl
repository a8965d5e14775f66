// Selects by a generated network, in which each work-item has a column of Words.
//
// Defines: ROWS              the Words in that column, which divides a tile's rows of results
//          select_in_column  (results, at, pitch, plane), with steps in Words
// Needs:   key_tiles.cl

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void select_by_network(
    TILE_PARAMETERS, RECORD(TileOrigin, origin), int planes) {
    OPEN_RECORD(Tiling, tiling);
    OPEN_RECORD(TileOrigin, origin);
    const Tile tile = this_tile(out, in, tiling);
    local Word* words = (local Word*)memory;
    load_planes(&tile, words, origin, planes);

    const int pitch = (uint)tiling.pitch / LANES;
    const int across = (uint)tiling.result_columns / LANES;
    const int count = (uint)(tile.rows + ROWS - 1) / ROWS * across;
    for (int i = get_local_id(0); i < count; i += GROUP) {
        const int band = quotient(i, tiling.per_result_words);
        const int word = i - band * across;
        Lanes results[ROWS];
        select_in_column(results, words + band * ROWS * pitch + word, pitch, tiling.rows * pitch);
#pragma unroll
        for (int row = 0; row < ROWS; ++row) {
            store_word(&tile, band * ROWS + row, word * LANES, packed(results[row]));
        }
    }
}
