# Sound inputs for each check of text_checks.tcl, from which mutations start.

set samples(vexpr) {
    {x = {1 2.5 -3e2}; y = x' * x .^ 2 % 0x1F \ {{1+2i Inf} {3 4}}}
    {for i=1:n:2 {a[i, ::-1] += f(b[:5], "t\"\n", axis=-1)} # done}
    {while !(a <= .5 && b != 4i || ::ns::c) {if a > 1 {break()} else if b {c ./= 2} else {}}}
    "a, m\[k > 0\] = list(1,\n    2.*v) \\\n - 2 ** -e\nfor row=m {return(row)}"
}

set samples(lists) {
    {1 -2 +3 0x1F 0b101 0o17 9223372036854775808}
    {{1 .5} {5. 1e3} {inf nan}}
    {{{1+2i} {-2.5I}} {{"3"} {\x34}}}
    {{ 1 } {2}}
}

set samples(sparse) {
    {sparse float64 shape {2 3} rows {0 1} columns {2 0} values {1.5 -4.0}}
    {sparse complex64 shape {4 4} rows {3 3 0} columns {1 1 0} values {1+2i 3 0}}
}

set samples(einsum) [list \0ii->i \0ij \1ij,j->i "\1...j, j" \2...j,jk,lk->...l]

set samples(kernel) {
    {float a, global const float *x, global float4 *y, local int *t@
        const size_t i = get_global_id(0); /* a */ int w[4][2] = {{1, 2}}, *p = &w[1][0];
        for (int k = 0; k < 4; k++) { y[i].x += a * *(x + k) + vload4(i, x).s0; *p++ = 'c'; }
        barrier(CLK_LOCAL_MEM_FENCE); if (t[0]) atomic_inc(&t[(int)x[i]]); else return; // b}
    {global uint *h, constant uchar *v@
        global uint *row = h + AT(1, v[0]); swap(&row[0], (global uint *)&h[JOIN(N, 2)]);
        switch (v[1]) { case 1: do { S s = {{1}}; s.a[0] = sizeof(s); } while (0); }@
        #define N2 1.e+3f
        #define JOIN(a, ...) a ## __VA_ARGS__
        #define AT(y, x) ((y) * 4 + (x))
        #if N2 > 1
        #undef M
        #endif
        typedef struct { int a[2]; } S;
        constant int table[] = {1, 2};
        void swap(global uint *a, global uint b[]) { uint c = *a; *a = b[0]; b[0] = c ? c : 1; }}
}

set samples(plot) [list [join {
    {line {1 2 4} {{1 2} {3 nan} {5 1e3}} -label {a <b&c>} -dash dotted -colour {red #00ff7f}}
    {points {3 1 2} -yerror 0.5 -marker plus -markersize 4 -opacity 0.5}
    {configure -yscale log -xrange {0 5} -title "\u00b5s" -legend ne -font serif -fontsize 9}
    {zoom 2 90 70}
} \n] [join {
    {bars {north south} {{81 88} {64 -79}} -yerror 2}
    {panel -xscale date -aspect equal -xlabel 'x'}
    {histogram {1e9 2e9 2.5e9} -bins 3 -range {0 3e9} -density 1}
    {at 90 120}
} \n] [join {
    {image {{1 2} {3 4}} -map magma -range {1 5} -scale log -x {0 1} -y {5 7} -label z}
    {update 0 {{0 1 2}} -colourbar 0}
    {pan 3 4}
} \n]]
