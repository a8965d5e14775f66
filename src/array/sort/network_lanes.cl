// Sorts short rows with a bitonic network on a CPU, after key.cl. A work-item takes 16 rows, one in
// each lane of its vectors. Ties go by position, which makes the sort stable.
//
// Defines: KEYS            the vector of 16 KEY
//          LONGEST         the greatest length of a row
//          WITH_POSITIONS  1 to write each element's first position and not the element
//          RESULT          the type of what is written
// Launch:  1-D, groups of one, a group for every 16 rows

#define LANES 16

void exchange(local KEYS* keys, local KEYS* columns, uint low, uint high) {
    const KEYS low_key = keys[low];
    const KEYS high_key = keys[high];
    const KEYS low_column = columns[low];
    const KEYS high_column = columns[high];
    const KEYS swap = (low_key > high_key) | ((low_key == high_key) & (low_column > high_column))
                          ? low_column ^ high_column
                          : (KEYS)0;
    keys[low] = min(low_key, high_key);
    keys[high] = max(low_key, high_key);
    columns[low] = low_column ^ swap;
    columns[high] = high_column ^ swap;
}

kernel void sort_short_rows(global RESULT* restrict out, global const ELEMENT* restrict in,
                            ulong rows, uint length, uint row_bits) {
    local KEYS keys[LONGEST];
    local KEYS columns[LONGEST];
    local KEY* const lane_keys = (local KEY*)keys;
    local KEY* const lane_columns = (local KEY*)columns;
    const ulong first_row = get_group_id(0) * (ulong)LANES;
    const uint lanes = min(rows - first_row, (ulong)LANES);
    in += first_row * length;
    out += first_row * length;

    for (uint column = 0; column < length; ++column) {
        for (uint lane = 0; lane < LANES; ++lane) {
            lane_keys[column * LANES + lane] = key_of(in[min(lane, lanes - 1) * length + column]);
        }
        columns[column] = column;
    }

    for (uint merged = 2; merged <= 1U << row_bits; merged *= 2) {
        for (uint gap = merged / 2; gap > 0; gap /= 2) {
            // A merge starts by pairing mirror images, so that every pair sorts the same way. Then
            // the places that would pad a row to a power of two never change, and can be left out.
            const uint flip = gap == merged / 2 ? merged - 1 : gap;
            for (uint low = 0; low < length; low = (low + gap + 1) & ~gap) {
                if ((low ^ flip) < length) {
                    exchange(keys, columns, low, low ^ flip);
                }
            }
        }
    }

    for (uint lane = 0; lane < lanes; ++lane) {
        for (uint column = 0; column < length; ++column) {
            const uint source = lane_columns[column * LANES + lane];
            out[lane * length + column] = WITH_POSITIONS ? source : in[lane * length + source];
        }
    }
}
