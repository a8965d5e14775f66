// Elementwise steps around the factorisations. Exponents of two are floats, so that reductions can
// take them.
//
// Needs:  field.cl
// Launch: 1-D, at least `count` items, any group size

// Zero has the exponent -Inf, and what is not finite has NaN.
kernel void find_exponents(global float* out, MATRIX(a), uint count, uint columns) {
    const uint index = get_global_id(0);
    if (index < count) {
        const T element = AT(a, index / columns, index % columns);
        const double size = fmax(fabs(real_part(element)), fabs(imaginary_part(element)));
        out[index] = !is_defined(element) ? NAN : size == 0 ? -INFINITY : (float)ilogb(size);
    }
}

// Row i of `out` is row `order[i]` of `a`, scaled. Each of the three vectors may be null.
kernel void rescale(MATRIX(out), MATRIX(a), VECTOR(float, row_powers), VECTOR(float, column_powers),
                    VECTOR(int, order), uint count, uint columns) {
    const uint index = get_global_id(0);
    if (index < count) {
        const int row = order ? ITEM(order, index / columns) : index / columns;
        const int column = index % columns;
        const float power = (row_powers ? ITEM(row_powers, row) : 0) +
                            (column_powers ? ITEM(column_powers, column) : 0);
        AT(out, index / columns, column) = times_power_of_two(AT(a, row, column), (int)power);
    }
}

// Reals from -1 to 1 that have no pattern, and are the same each time.
kernel void fill_with_noise(MATRIX(out), uint count, uint columns) {
    const uint index = get_global_id(0);
    if (index < count) {
        ulong bits = index + 1;
        for (int round = 0; round < 3; ++round) {
            bits *= 0x9e3779b97f4a7c15UL;
            bits ^= bits >> 29;
        }
        AT(out, index / columns, index % columns) = from_real(as_long(bits) * 0x1p-63);
    }
}
