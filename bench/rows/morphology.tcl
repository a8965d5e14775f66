set image {vexpr {a = uint8(256 * rand(n, n, type="float32"))}}

# A row of results, against the samples at `place` of the sorted windows.
set row_agrees {
    vexpr {
        band = pad(a, size / 2, border="nearest")[256:255 + size, :]
        got = to_host(flat(r[256, :]))
        band = to_host(band)
    }
    for {set x [expr {$n - 1}]} {$x >= 0} {incr x -13} {
        expect [vexpr {sort(flat(band[:, x:x + size - 1]))[place]}] [vexpr {got[x]}]
    }
}

row erode-small -title {erode ${size}x$size, ${n}x$n uint8} \
    -gpu {n 8192 size 3 peers {cupy npp opencv}} \
    -cpu {n 4096 size 3 peers {scipy opencv}} \
    -bytes {2 * $n**2} \
    -setup "$image; set place 0" \
    -body {vexpr {r = erode(a, size)}} \
    -check $row_agrees

row erode-large -title {erode ${size}x$size, ${n}x$n uint8} \
    -gpu {n 8192 size 31 peers {cupy npp opencv}} \
    -cpu {n 4096 size 31 peers {scipy opencv}} \
    -bytes {2 * $n**2} \
    -setup "$image; set place 0" \
    -body {vexpr {r = erode(a, size)}} \
    -check $row_agrees

row median-filter -title {median ${size}x$size, ${n}x$n uint8} \
    -gpu {n 8192 size 3 peers {cupy npp opencv}} \
    -cpu {n 4096 size 3 peers {scipy opencv}} \
    -bytes {2 * $n**2} \
    -setup "$image; set place 4" \
    -body {vexpr {r = median_filter(a, size)}} \
    -check $row_agrees

row median-large -title {median ${size}x$size, ${n}x$n uint8} \
    -gpu {n 8192 size 63 peers opencv} \
    -cpu {n 1024 size 63 peers opencv} \
    -setup "$image; set place [expr {63**2 / 2}]" \
    -body {vexpr {r = median_filter(a, size)}} \
    -check $row_agrees

row dilate-volume -title {dilate 3x3x3, ${n}x${n}x$n uint8} \
    -gpu {n 512} \
    -cpu {n 256 peers scipy} \
    -bytes {2 * $n**3} \
    -setup {vexpr {a = uint8(256 * rand(n, n, n, type="float32"))}} \
    -body {vexpr {r = dilate(a, 3)}} \
    -check {
        foreach i [list 1 31 32 100 [expr {$n - 2}]] {
            vexpr {window = a[i - 1:i + 1, i - 1:i + 1, i - 1:i + 1]}
            expect [vexpr {max(flat(window))}] [vexpr {r[i, i, i]}]
        }
        expect [vexpr {max(flat(a[0:1, 0:1, 0:1]))}] [vexpr {r[0, 0, 0]}]
    }
