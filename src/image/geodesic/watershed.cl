// Finds the seed from which each cell of a lattice was flooded. These are plain kernels.
//
// Launch: 1-D, at least `count` items

// The highest neighbour, or the cell itself if it is a seed or was never reached.
kernel void find_parents(int count, global int* parents, global const ulong* state,
                         global const int* links, int link_count) {
    if (get_global_id(0) >= count) {
        return;
    }
    const int cell = (int)get_global_id(0);
    int parent = cell;
    ulong highest = state[cell];
    if (highest != 0 && (uint)highest != 0xffffffff) {
        for (int link = 0; link < link_count; ++link) {
            const int neighbour = cell + links[2 * link];
            const ulong height = state[neighbour];
            parent = height > highest ? neighbour : parent;
            highest = height > highest ? height : highest;
        }
    }
    parents[cell] = parent;
}

// The ancestor `generations` back, or the root if that is nearer.
kernel void find_ancestors(int count, global int* ancestors, global const int* parents,
                           int generations) {
    if (get_global_id(0) >= count) {
        return;
    }
    int cell = (int)get_global_id(0);
    for (int i = 0; i < generations && parents[cell] != cell; ++i) {
        cell = parents[cell];
    }
    ancestors[get_global_id(0)] = cell;
}
