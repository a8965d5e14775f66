// Filters for images of unnormalised 8-bit channels. Launch: 2-D, one item for each pixel.

kernel void copy(read_only image2d_t input, write_only image2d_t output) {
    sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(output, at, read_imageui(input, nearest, at));
}

// Rec. 601 luma, rounded; alpha is kept.
kernel void greyscale(read_only image2d_t input, write_only image2d_t output) {
    // Scripts for 0.7 ask for linear filtering here. OpenCL leaves that undefined for integer
    // reads, though PoCL gives the exact pixel. New code should say CLK_FILTER_NEAREST.
    const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const uint4 colour = read_imageui(input, linear, at);
    const uint grey = (299 * colour.x + 587 * colour.y + 114 * colour.z + 500) / 1000;
    write_imageui(output, at, (uint4)(grey, grey, grey, colour.w));
}
