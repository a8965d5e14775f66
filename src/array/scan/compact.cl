// Packs the elements that a mask selects, or their positions, after group_scan.cl for uint.
//
// The host scans the counts of `count_selected` into `ends`, where each tile's results end.
//
// Defines: RUN      the elements for each work-item: a multiple of 16; at most 32 unless GROUP is 1
//          ELEMENT  a type of the elements' size; undefined to give positions
// Launch:  1-D, a group for each tile; on a CPU, groups of one
// Memory:  the mask starts its buffer

#define TILE (GROUP * RUN)

#ifdef ELEMENT
#define SELECTED(position) in[position]
#else
#define ELEMENT long
#define SELECTED(position) (position)
#endif

// One bit for each byte that is not zero.
uint bits_of_word(uint bytes) {
    const uint tops = (bytes | ((bytes & 0x7f7f7f7f) + 0x7f7f7f7f)) & 0x80808080;
    return (tops * 0x00204081) >> 28;
}

// The 16 elements of the mask from `start`, as bits.
uint bits_at(global const uchar* mask, ulong start, ulong size) {
    if (start + 16 <= size) {
        const uint4 words = *(global const uint4*)(mask + start);
        return bits_of_word(words.x) | bits_of_word(words.y) << 4 | bits_of_word(words.z) << 8 |
               bits_of_word(words.w) << 12;
    }
    uint bits = 0;
    for (uint k = 0; start + k < size; ++k) {
        bits |= (mask[start + k] != 0) << k;
    }
    return bits;
}

uint lowest_bit(uint bits) {
    return 31 - clz(bits & -bits);
}

GROUP_KERNEL void count_selected(global uint* restrict counts, global const uchar* restrict mask,
                                 ulong size) {
    local uint totals[GROUP];
    const ulong start = get_global_id(0) * (ulong)RUN;
    uint count = 0;
    for (uint k = 0; k < RUN; k += 16) {
        count += popcount(bits_at(mask, start + k, size));
    }
    count = total_group(count, totals);
    if (get_local_id(0) == 0) {
        counts[get_group_id(0)] = count;
    }
}

#if GROUP == 1

GROUP_KERNEL void pack_selected(global ELEMENT* restrict out, global const ELEMENT* restrict in,
                                global const uchar* restrict mask,
                                global const ulong* restrict ends, ulong size) {
    const size_t tile = get_group_id(0);
    const ulong end = ends[tile];
    // An element that is not selected is overwritten by the next, which spares a branch.
    for (ulong i = tile * (ulong)TILE, next = tile > 0 ? ends[tile - 1] : 0; next < end; ++i) {
        out[next] = SELECTED(i);
        next += mask[i] != 0;
    }
}

#else

// The loads that each work-item has under way at once.
#define BATCH 8

// The group lists its positions in local memory, so that it can write whole lines of results.
GROUP_KERNEL void pack_selected(global ELEMENT* restrict out, global const ELEMENT* restrict in,
                                global const uchar* restrict mask,
                                global const ulong* restrict ends, ulong size) {
    local ushort positions[TILE];
    local uint totals[GROUP];
    const uint id = get_local_id(0);
    const size_t tile = get_group_id(0);
    const ulong start = tile * (ulong)TILE;
    out += tile > 0 ? ends[tile - 1] : 0;

    uint bits = 0;
#pragma unroll
    for (uint k = 0; k < RUN; k += 16) {
        bits |= bits_at(mask, start + id * RUN + k, size) << k;
    }
    for (uint next = scan_group(popcount(bits), id, totals); bits != 0; bits &= bits - 1) {
        positions[next++] = id * RUN + lowest_bit(bits);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint count = totals[GROUP - 1];
    for (uint first = id; first < count; first += BATCH * GROUP) {
        ELEMENT batch[BATCH];
#pragma unroll
        for (uint k = 0; k < BATCH; ++k) {
            batch[k] = SELECTED(start + positions[min(first + k * GROUP, count - 1)]);
        }
#pragma unroll
        for (uint k = 0; k < BATCH; ++k) {
            if (first + k * GROUP < count) {
                out[first + k * GROUP] = batch[k];
            }
        }
    }
}

#endif
