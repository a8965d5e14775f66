// Loads a tile of each plane that a window reaches, one after another, and waits for them.
//
// Needs: key_tiles.cl

INLINE void load_planes(const Tile* tile, local Word* words, TileOrigin origin, int planes) {
    const int plane_words = (uint)(tile->all.rows * tile->all.pitch) / LANES;
    for (int i = 0; i < planes; ++i, ++origin.plane) {
        load_tile(tile, words + i * plane_words, origin);
    }
    synchronise();
}
