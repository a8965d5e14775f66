// Counts the elements in each bin, for each channel.
//
// A work-group counts its span of the array in local memory, and `merge_tables` adds up the
// groups' tables. Each counter has copies, which work-items use in turn: with 32, a GPU's 32 banks
// never conflict, whatever the data. Counters that do not fit at once are split into windows, and
// a span then has a group for each window.
//
// Defines: T            the type of the elements
//          UNSIGNED     the unsigned type of its size
//          AS_T         the function that reinterprets that as T
//          IS_REAL      0 or 1
//          CHANNELS     the extent of the last axis, or 1 to count all elements together
//          COPIES       a power of two; 0 if the counters do not fit, and go straight to the result
//          WINDOWED     1 if there are several windows
//          BY_VALUE     1 if each element is the number of its bin, and `edges` is not read
//          USES_PTX     1 on an NVIDIA GPU
//          GROUP        the size of the work-group that counts, which may be 1
//          MERGE_GROUP  the size of the work-group that merges; MERGE_WIDTH divides it
// Needs:   macros.cl
// Launch:  1-D, `windows` groups for each `span` elements, which is whole packets and under 2^32
// Memory:  `in` starts its buffer; `out` is a table for each span or, with no copies, the result:
//          bins x channels zeros of 64 bits

// Elements are loaded in packets of 16 bytes.
#define PACKET (16 / sizeof(T))

typedef struct {
    global uint* result;
    local uint* counters;
    // The least value of each bin, and then the greatest of the last.
    global const T* edges;
    uint bins;
    T least;
    T greatest;
    // A straight line from an element's excess over `least` to about its bin.
    float slope;
    float intercept;
    // The window of slots that `counters` stands for.
    uint first_slot;
    uint slots;
} Histogram;

// OpenCL 1.2 has atomics for 32 bits only.
void add_to_result(global uint* result, uint slot, uint count) {
    global uint* const halves = result + 2 * (size_t)slot;
    if (atomic_add(&halves[0], count) > UINT_MAX - count) {
        atomic_inc(&halves[1]);
    }
}

// The edges decide. The line only spares nearly every search.
uint find_bin(const Histogram* histogram, T element) {
#if IS_REAL
    const float excess = element - histogram->least;
#else
    const float excess = (ulong)element - (ulong)histogram->least;
#endif
    const uint last = histogram->bins - 1;
    const float estimate = excess * histogram->slope + histogram->intercept;
    const uint guess = estimate > -1 && estimate < last ? (uint)estimate : last;
    global const T* const edges = histogram->edges;
    if (element >= edges[guess] && (guess == last || element < edges[guess + 1])) {
        return guess;
    }
    uint bin = 0;
    for (uint left = last; left > 0; left /= 2) {
        const uint step = left - left / 2;
        bin += edges[bin + step] <= element ? step : 0;
    }
    return bin;
}

static INLINE void count(const Histogram* histogram, T element, uint channel, uint turn) {
#if BY_VALUE
    const uint bin = element;
#else
    if (!(element >= histogram->least && element <= histogram->greatest)) {
        return;
    }
    const uint bin = find_bin(histogram, element);
#endif
    const uint slot = bin * CHANNELS + channel - (WINDOWED ? histogram->first_slot : 0);
    if (WINDOWED && slot >= histogram->slots) {
        return;
    }
#if COPIES == 0
    add_to_result(histogram->result, slot, 1);
#elif GROUP == 1
    ++histogram->counters[(size_t)slot * COPIES + turn % COPIES];
#elif USES_PTX
    // Unlike `atomic_inc`, this does not make the compiler assume that other memory has changed.
    const uint own_copy = (size_t)&histogram->counters[get_local_id(0) % COPIES];
    __asm__ volatile("red.shared.add.u32 [%0], 1;" ::"r"(own_copy + slot * COPIES * 4));
#else
    atomic_inc(&histogram->counters[slot * COPIES + get_local_id(0) % COPIES]);
#endif
}

// By shifts, because a compiler may keep a union in memory.
static INLINE T element_of(uint4 packet, uint k) {
    const uint byte = k * sizeof(T);
    const uint2 pair = byte < 8 ? packet.lo : packet.hi;
    const uint word = byte % 8 < 4 ? pair.lo : pair.hi;
    return AS_T((UNSIGNED)(sizeof(T) == 8 ? as_ulong(pair) : word >> (byte % 4 * 8)));
}

static INLINE void count_packet(const Histogram* histogram, uint4 packet, ulong position) {
    const uint first_channel = position % CHANNELS;
#pragma unroll
    for (uint k = 0; k < PACKET; ++k) {
        count(histogram, element_of(packet, k), (first_channel + k) % CHANNELS, k);
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void count_in_bins(
    global uint* restrict out, global const T* restrict in, ulong size, uint span,
    global const T* restrict edges, uint bins, uint windows, float slope, float intercept,
    local uint* counters) {
    const uint id = get_local_id(0);
    const uint all_slots = bins * CHANNELS;
    const uint window = WINDOWED ? (all_slots + windows - 1) / windows : all_slots;
    const uint first_slot = WINDOWED ? get_group_id(0) % windows * window : 0;
    const uint slots = min(window, all_slots - first_slot);
    const size_t table = WINDOWED ? get_group_id(0) / windows : get_group_id(0);
    for (uint i = id; i < slots * COPIES; i += GROUP) {
        counters[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const Histogram histogram = {
        out,   counters,  edges,      bins, BY_VALUE ? 0 : edges[0], BY_VALUE ? 0 : edges[bins],
        slope, intercept, first_slot, slots};
    const ulong start = table * (ulong)span;
    const uint length = min(size - start, (ulong)span);
    const uint packets = length / PACKET;
    global const uint4* const words = (global const uint4*)(in + start);
    uint next = id;
    // A GPU needs several loads under way for each work-item.
    for (; GROUP > 1 && next + 3 * GROUP < packets; next += 4 * GROUP) {
        const uint4 first = words[next];
        const uint4 second = words[next + GROUP];
        const uint4 third = words[next + 2 * GROUP];
        const uint4 fourth = words[next + 3 * GROUP];
        count_packet(&histogram, first, start + next * PACKET);
        count_packet(&histogram, second, start + (next + GROUP) * PACKET);
        count_packet(&histogram, third, start + (next + 2 * GROUP) * PACKET);
        count_packet(&histogram, fourth, start + (next + 3 * GROUP) * PACKET);
    }
    for (; next < packets; next += GROUP) {
        count_packet(&histogram, words[next], start + next * PACKET);
    }
    for (uint i = packets * PACKET + id; i < length; i += GROUP) {
        count(&histogram, in[start + i], (start + i) % CHANNELS, 0);
    }

#if COPIES > 0
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint slot = id; slot < slots; slot += GROUP) {
        uint total = 0;
        for (uint copy = 0; copy < COPIES; ++copy) {
            total += counters[slot * COPIES + (copy + id) % COPIES];
        }
        out[table * all_slots + first_slot + slot] = total;
    }
#endif
}

// A group takes MERGE_WIDTH of the result's `size` counts, and shares out the tables among its
// work-items. Counts past the tables' `slots` are of bins that no element can reach.
kernel __attribute__((reqd_work_group_size(MERGE_GROUP, 1, 1))) void merge_tables(
    global long* restrict result, uint size, global const uint* restrict tables, uint table_count,
    uint slots) {
    local long parts[MERGE_GROUP];
    const uint id = get_local_id(0);
    const uint slot = get_group_id(0) * MERGE_WIDTH + id % MERGE_WIDTH;
    long total = 0;
    if (slot < slots) {
#pragma unroll 8
        for (uint table = id / MERGE_WIDTH; table < table_count;
             table += MERGE_GROUP / MERGE_WIDTH) {
            total += tables[(size_t)table * slots + slot];
        }
    }
    parts[id] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < MERGE_WIDTH && slot < size) {
        for (uint other = id + MERGE_WIDTH; other < MERGE_GROUP; other += MERGE_WIDTH) {
            total += parts[other];
        }
        result[slot] = total;
    }
}
