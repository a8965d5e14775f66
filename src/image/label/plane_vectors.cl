// Kernels that make a plane of 4-byte pixels, in aligned vectors.
//
// Defines: GROUP   the size of a work-group
//          LANES   the pixels in a vector: 4 or 16
//          STORES  the vectors for each work-item

#if LANES == 4
typedef int4 Ints;
typedef uint4 Uints;
typedef float4 Floats;
#define LANE_NUMBERS ((uint4)(0, 1, 2, 3))
#define AS_INTS as_int4
#define TO_FLOATS convert_float4
#else
typedef int16 Ints;
typedef uint16 Uints;
typedef float16 Floats;
#define LANE_NUMBERS ((uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define AS_INTS as_int16
#define TO_FLOATS convert_float16
#endif

// The first pixel of each of this work-item's vectors. A group's items store side by side.
#define FOR_VECTORS(first, size)                                                   \
    for (int first = (get_group_id(0) * STORES * GROUP + get_local_id(0)) * LANES, \
             first##_end = min(first + STORES * GROUP * LANES, size);              \
         first < first##_end; first += GROUP * LANES)

// Stores the lanes that lie within the plane.
void store_lanes(global int* plane, int first, int size, Ints values) {
    if (first + LANES <= size) {
        *(global Ints*)(plane + first) = values;
        return;
    }
    for (int position = first; position < size; ++position) {
        plane[position] = values.s0;
        values = shuffle(values, LANE_NUMBERS + 1);
    }
}
