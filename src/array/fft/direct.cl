// The discrete Fourier transform of each row, summed by its definition.
//
// Defines: T  float2 or double2
// Launch:  1-D, at least `count` items, any group size
// Memory:  `in` and `out` are `count` elements in dense rows; `roots` holds the `length` powers of
//          the root of unity

kernel void direct_transform(global T* restrict out, global const T* in, global const T* roots,
                             uint length, uint count) {
    const uint i = get_global_id(0);
    if (i >= count) {
        return;
    }
    const uint frequency = i % length;
    global const T* row = in + (i - frequency);
    T sum = row[0];
    uint power = 0;
    for (uint j = 1; j < length; ++j) {
        power += frequency;
        power -= power >= length ? length : 0;
        const T x = row[j];
        const T root = roots[power];
        sum += (T)(x.x * root.x - x.y * root.y, x.x * root.y + x.y * root.x);
    }
    out[i] = sum;
}
