// Arithmetic on vectors. Launch: 1-D, one item for each element.

kernel void multiply(global int* values, int factor) {
    values[get_global_id(0)] *= factor;
}

// Since OpenCL C 1.2, `double` needs no pragma on a device that has it.
kernel void add(global const double* a, global const double* b, global double* sum) {
    const size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
