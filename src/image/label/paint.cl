// From joined runs to labels or to a mask, after forest.cl.
//
// Defines: RANKED  the runs that each work-item ranks
// Launch:  as PlaneSchedule gives it, over words or vectors; or enough work-items for the runs

#define RANK_TILE (GROUP * RANKED)

// Flattens the trees, gives each root its rank among those of its tile, and counts them.
GROUP_KERNEL void rank_roots(global int* forest, global uint* restrict counts,
                             global const uint* restrict runs_before, int word_tiles) {
    local uint totals[GROUP];
    const int runs = runs_before[word_tiles];
    uint count = 0;
    FOR_SPAN(run, RANKED, runs) {
        count += flatten(forest, run) == run;
    }
    uint rank = scan_group(count, get_local_id(0), totals);
    FOR_SPAN(run, RANKED, runs) {
        if (LOAD(forest + run) < 0) {
            STORE(forest + run, ~rank++);
        }
    }
    if (get_local_id(0) == GROUP - 1) {
        counts[get_group_id(0)] = rank;
    }
}

GROUP_KERNEL void paint_labels(global int* restrict out, global const Word* restrict words,
                               global const int* restrict forest,
                               global const uint* restrict roots_before, int size) {
    FOR_VECTORS(first, size) {
        const Word word = words[first >> 5];
        const int shift = first & 31;
        Ints labels = 0;
        for (uint rest = word.bits & ((1U << LANES) - 1) << shift; rest != 0;) {
            const uint part = lowest_run(word, rest);
            const int run = run_at(word, lowest_bit(rest));
            const uint root = forest[run] < 0 ? run : forest[run];
            const int label = roots_before[root / RANK_TILE] - forest[root];
            labels |= ((part >> shift & (Uints)1 << LANE_NUMBERS) != 0) & label;
            rest ^= part;
        }
        store_lanes(out, first, size, labels);
    }
}

// As Sieve::Counted.
enum { COUNT_ALL, COUNT_MARKED, COUNT_ON_BORDER };

uint border_bits(int first, int width, uint16 extents) {
    uint bits = 0;
    FOR_ROWS(row, start, first, width) {
        const uint whole = bits_from(start) & ~bits_from(start + width);
        const uint inside = bits_from(start + 1) & ~bits_from(start + width - 1);
        bits |= edges_of(row, extents) != 0 ? whole : whole & ~inside;
    }
    return bits;
}

// Flattens the trees, and gives each root the number of its pixels that count. It may stop adding
// at `least_heavy`, which spares a large component from queueing at its root.
GROUP_KERNEL void weigh_components(global int* forest, global const Word* restrict words,
                                   global const uchar* restrict marker, int size, int width,
                                   uint16 extents, int counted, int least_heavy) {
    FOR_SPAN(w, SPAN, word_count(size)) {
        const Word word = words[w];
        if (word.bits == 0) {
            continue;
        }
        const uint counting = counted == COUNT_MARKED      ? pack_bytes(marker, 32 * w, size)
                              : counted == COUNT_ON_BORDER ? border_bits(32 * w, width, extents)
                                                           : ~0U;
        for (uint rest = word.bits; rest != 0;) {
            const uint part = lowest_run(word, rest);
            global int* const root = forest + flatten(forest, run_at(word, lowest_bit(rest)));
            if ((part & counting) != 0 && ~LOAD(root) < least_heavy &&
                ~LOAD_FRESH(root) < least_heavy) {
                atomic_sub(root, popcount(part & counting));
            }
            rest ^= part;
        }
    }
}

// `heavy`, `light` and `elsewhere` are the Sieve's, in every bit.
GROUP_KERNEL void paint_mask(global uchar* restrict out, global const Word* restrict words,
                             global const int* restrict forest, int size, int least_heavy,
                             uint heavy, uint light, uint elsewhere) {
    FOR_SPAN(w, SPAN, word_count(size)) {
        const Word word = words[w];
        uint bits = elsewhere & ~word.bits;
        for (uint rest = word.bits; rest != 0;) {
            const uint part = lowest_run(word, rest);
            const int parent = forest[run_at(word, lowest_bit(rest))];
            const int weight = ~(parent < 0 ? parent : forest[parent]);
            bits |= part & (weight >= least_heavy ? heavy : light);
            rest ^= part;
        }
        unpack_bits(out, 32 * w, size, bits);
    }
}
