# Sound inputs for each check of checks.tcl, from which mutations start.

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

set samples(csv) [list \
    "\0x,y\r\n1.5,2\r\n-3,4e3\r\n" \
    "\1# note\n\"x\";\"y \"\"z\"\"\"\n1,5;(2)\n\"1.000,5\";NA\nTotal;3\n" \
    "\2\xef\xbb\xbfsep=|\n1|2%\n\$3|-Inf\n" \
    "\5 1  2\n 3  4\n" \
    "\x09x\ty\n1+2i\t(3-4j)\n"]

set samples(npy) [lmap {type order shape} {<i2 False {2, 3} >f4 True {3, 1} |b1 False 12,} {
    set header "{'descr': '$type', 'fortran_order': $order, 'shape': ($shape), }\n"
    binary format a8sa*a12 \x93NUMPY\1 [string length $header] $header \1\0\1
}]
