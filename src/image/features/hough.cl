// Each of some pixels votes for the lines or the circles that pass through it.
//
// Defines: VOTE(place)  adds 1 to a count; atomically, unless `share` is all the pixels
// Launch:  1-D, at least `items`: for each angle or radius, one for each `share` of the pixels
// Memory:  `votes` starts at 0, and has a plane for each angle or radius

// `normals` has each angle's sine and cosine, with 32 bits after the point. Distances run from
// -reach to reach.
kernel void vote_for_lines(long items, global uint* votes, global const int* rows,
                           global const int* columns, long pixels, long share,
                           global const long* normals, long reach) {
    const long task = get_global_id(0);
    if (task >= items) {
        return;
    }
    const long shares = (pixels + share - 1) / share;
    const long angle = task / shares;
    const long first = task % shares * share;
    const long end = first + share < pixels ? first + share : pixels;
    const long sine = normals[2 * angle];
    const long cosine = normals[2 * angle + 1];
    global uint* const at_zero = votes + angle * (2 * reach + 1) + reach;
    for (long i = first; i < end; ++i) {
        const long exact = rows[i] * sine + columns[i] * cosine;
        // Halves are rounded away from 0.
        VOTE(at_zero + ((exact + (exact < 0 ? 0x7fffffffL : 0x80000000L)) >> 32));
    }
}

// `steps` has the row and the column of each pixel of each ring, and `starts` says where each ring
// starts there and the last one ends.
kernel void vote_for_circles(long items, global uint* votes, global const int* rows,
                             global const int* columns, long pixels, long share,
                             global const int* steps, global const int* starts, int height,
                             int width) {
    const long task = get_global_id(0);
    if (task >= items) {
        return;
    }
    const long shares = (pixels + share - 1) / share;
    const long ring = task / shares;
    const long first = task % shares * share;
    const long end = first + share < pixels ? first + share : pixels;
    const long first_step = starts[ring];
    const long end_step = starts[ring + 1];
    global uint* const plane = votes + ring * height * width;
    for (long i = first; i < end; ++i) {
        const int row = rows[i];
        const int column = columns[i];
        for (long step = first_step; step < end_step; ++step) {
            const int y = row + steps[2 * step];
            const int x = column + steps[2 * step + 1];
            if (y >= 0 && y < height && x >= 0 && x < width) {
                VOTE(plane + (long)y * width + x);
            }
        }
    }
}
