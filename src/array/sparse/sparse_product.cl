// A sparse matrix times a dense one, of `width` columns. Rows are cut into short pieces, so that no
// work-item has much more to do than another.
//
// Piece `p` has the entries from `starts[p]` to `starts[p + 1]`, and its sum goes to the row
// `targets[p]` of `out`, or to row `p` if `targets` is null.
//
// Defines: T           the type of all the elements
//          IS_COMPLEX  1 if T is a complex number
//          IS_VECTOR   1 if `width` is 1
//          GROUP, RUN  the size of a work-group, and how many entries each item loads at a time
//          USES_PTX    1 on an NVIDIA GPU

T times(T a, T b) {
#if IS_COMPLEX
    return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
#else
    return a * b;
#endif
}

// The matrix is read once. Loading it so leaves the caches to the vector, which is read at random.
uint stream_index(global const uint* place) {
#if USES_PTX
    uint index;
    asm("ld.global.cs.u32 %0, [%1];" : "=r"(index) : "l"(place));
    return index;
#else
    return *place;
#endif
}

T stream_value(global const T* place) {
#if USES_PTX
    union {
        T value;
        uint small;
        ulong words[2];
    } loaded;
    if (sizeof(T) == 4) {
        asm("ld.global.cs.u32 %0, [%1];" : "=r"(loaded.small) : "l"(place));
    } else if (sizeof(T) == 8) {
        asm("ld.global.cs.u64 %0, [%1];" : "=l"(loaded.words[0]) : "l"(place));
    } else {
        asm("ld.global.cs.v2.u64 {%0, %1}, [%2];"
            : "=l"(loaded.words[0]), "=l"(loaded.words[1])
            : "l"(place));
    }
    return loaded.value;
#else
    return *place;
#endif
}

// Launch: 1-D, at least `items`, any group size. An item is one column of one piece.
kernel void multiply_pieces(global T* restrict out, global const uint* restrict starts,
                            global const uint* restrict targets,
                            global const uint* restrict columns, global const T* restrict values,
                            global const T* restrict x, ulong width, ulong items) {
    const size_t id = get_global_id(0);
    if (id >= items) {
        return;
    }
    width = IS_VECTOR ? 1 : width;
    const ulong piece = id / width;
    const ulong column = id - piece * width;
    T sum = 0;
    for (uint entry = starts[piece]; entry < starts[piece + 1]; ++entry) {
        sum += times(values[entry], x[columns[entry] * width + column]);
    }
    out[(targets ? targets[piece] : piece) * width + column] = sum;
}

// The same for a vector, on a GPU. A group loads its pieces' entries side by side, whichever piece
// they are in, and then each item adds up the terms of its own.
//
// Launch: 1-D, at least `pieces` items, in groups of GROUP.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void multiply_pieces_together(
    global T* restrict out, global const uint* restrict starts, global const uint* restrict targets,
    global const uint* restrict columns, global const T* restrict values,
    global const T* restrict x, uint pieces) {
    local T terms[GROUP * RUN];
    const uint id = get_local_id(0);
    const uint first = get_group_id(0) * GROUP;
    const uint piece = first + id;
    const uint group_end = starts[min(first + GROUP, pieces)];
    const uint own_start = starts[min(piece, pieces)];
    const uint own_end = starts[min(piece + 1, pieces)];

    T sum = 0;
    for (uint base = starts[first]; base < group_end; base += GROUP * RUN) {
        // All the loads start before the first is needed.
        uint column[RUN];
        T value[RUN];
#pragma unroll
        for (uint k = 0; k < RUN; ++k) {
            const uint entry = min(base + k * GROUP + id, group_end - 1);
            column[k] = stream_index(columns + entry);
            value[k] = stream_value(values + entry);
        }
#pragma unroll
        for (uint k = 0; k < RUN; ++k) {
            terms[k * GROUP + id] = times(value[k], x[column[k]]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint end = min(own_end, base + GROUP * RUN);
        for (uint entry = max(own_start, base); entry < end; ++entry) {
            sum += terms[entry - base];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (piece < pieces) {
        out[targets ? targets[piece] : piece] = sum;
    }
}

// Adds up the sums of the pieces of long rows. Here `starts` counts rows of `out`, none of which is
// among the targets.
//
// Launch: as for multiply_pieces.
kernel void add_pieces(global T* out, global const uint* restrict starts,
                       global const uint* restrict targets, ulong width, ulong items) {
    const size_t id = get_global_id(0);
    if (id >= items) {
        return;
    }
    width = IS_VECTOR ? 1 : width;
    const ulong piece = id / width;
    out += id - piece * width;
    T sum = 0;
    for (uint row = starts[piece]; row < starts[piece + 1]; ++row) {
        sum += out[row * width];
    }
    out[targets[piece] * width] = sum;
}
