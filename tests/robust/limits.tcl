# Usage: tclsh limits.tcl
#
# Tries the manual's limits, at each and just past it, and prints those that end otherwise than
# their rows say. limits.test runs this with half a gigabyte of memory.

source [file join [file dirname [info script]] .. support scripts.tcl]
package require pinion
namespace path pinion
pinion::configure -hostlimit [expr {1 << 62}]

# An array of any shape that takes no memory.
proc vast {args} {
    stretch [uint8 1] {*}$args
}

proc cube {rank} {
    ones {*}[lrepeat $rank 2]
}

proc file_of {text {length ""}} {
    set channel [open input wb]
    puts -nonewline $channel $text
    flush $channel
    if {$length ne ""} {
        chan truncate $channel $length
    }
    close $channel
    return input
}

proc nested {levels} {
    vexpr [string repeat ( $levels]1[string repeat ) $levels]
}

proc private {count} {
    vexpr "s = 0; parfor i=1:2 {w = zeros($count); s += sum(w)}"
}

set img [float32 [rand 8 8]]
set x [rand 100]

# A limit, what happens there, and a program of `n`. It is not run at a limit that takes seconds.
# `tolist` comes last, since Tcl never gives back the memory of its values.
set rows {
    16       ok      {cube(n)}
    2**40    MEMORY  {sum(vast(n) + 1)}
    2**56    ok      {size(vast(n))}
    2**31-65 MEMORY  {tobytes(vast(n))}
    255      ok      {nested(n)}
    2**14    MEMORY  {svd(ones(n, 2))}
    2**31-1  MEMORY  {sparse({0}, {0}, {1.0}, n, n)}
    2**26    MEMORY  {histogram(x, n)}
    2**40    slow    {s = 0; parfor i=1:n {s += 1}}
    2**32    slow    {s = 0; parfor i=1:2 {for j=1:n {s += 1}}}
    4096     ok      {private(n)}
    2**26    MEMORY  {firwin(n, 0.2)}
    2**26    MEMORY  {welch(x, nfft=n)}
    2**21    slow    {resample_poly(x, n, 1)}
    2**20    ok      {erode(img, list(n, n))}
    131071   slow    {gaussian(img, n)}
    2**12    slow    {median_filter(img, n)}
    65536    ok      {erode(img, 3, repeat=n)}
    4096     slow    {fuzzy_erode(img, reshape(linspace(0.1, 1, n), 1, n))}
    64       ok      {bilateral(with_channels(rand(4, 4, n)), 1, 0.1)}
    65536    ok      {clahe(img, 8, bins=n)}
    1024     MEMORY  {clahe(rand(1, n), 1, bins=65536)}
    6        ok      {affine(cube(n), eye(n))}
    10       ok      {watershed(cube(n), int32(cube(n)))}
    10       ok      {label(cube(n) > 0, n)}
    46340    MEMORY  {canny(vast(n, n))}
    44721    MEMORY  {label(vast(n, n))}
    44721    MEMORY  {distance(vast(n, n))}
    2**22    slow    {hough_circles(img > 0.5, n)}
    2**29    MEMORY  {resize(vast(1, n), {1 4}, smooth=0)}
    2**25    MEMORY  {resize(img[0:0, :], list(1, n), order=3)}
    65536    ok      {colour_map(img, vast(n, 3))}
    100000   slow    {plot(rand(n), kind="bars", file="output.png")}
    1024     slow    {plot(rand(3, n), file="output.png")}
    11585    MEMORY  {plot(x, width=n, height=n, file="output.png")}
    2**32    MEMORY  {load_raw(file_of("", n), "uint8")}
    2**32    MEMORY  {load(file_of(join(lrepeat(9999, 1), "\n"), n))}
    2**20    slow    {imwrite("output.tif", vast(n, 1, 1))}
    65535    ok      {imwrite("output.tif", vast(1, 1, n), channels=1)}
    65500    ok      {imwrite("output.jpg", vast(1, n))}
    2**27    MEMORY  {tolist(vast(n))}
}

foreach {limit outcome program} $rows {
    foreach {beyond expected} [list 1 LIMIT 0 $outcome] {
        set n [expr "$limit + $beyond"]
        if {$expected ne "slow" && $expected ni [set code [code_of {vexpr $program}]]} {
            puts "$program with n = $n: $code"
        }
    }
}
file delete input output.tif output.jpg
puts "[vexpr {sum({1 2 3})}] at the end"
