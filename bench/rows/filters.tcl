# Checks the pixels of `r` at two corners and in the middle against the definition, with the nearest
# border. `w` has odd extents.
set check_correlation {
    lassign [pinion::shape $w] size
    foreach {y x} [list 0 0 [expr {$n / 2 + 1}] [expr {$n / 3}] [expr {$n - 1}] [expr {$n - 1}]] {
        vexpr {
            steps = arange(size) - size / 2
            near = to_host(a[clip(y + steps, 0, n - 1)])'[clip(x + steps, 0, n - 1)]'
        }
        expect [vexpr {sum(flat(w .* near))}] [vexpr {r[y, x]}] 1e-5
    }
}

row correlate -title {correlate 5x5, ${n}x$n $dtype} -bytes {2 * $n * $n * $width} \
    -gpu {n 8192 dtype float32 peers {cupy npp opencv}} \
    -cpu {n 4096 dtype float32 peers {scipy opencv}} \
    -setup {vexpr {a = rand(n, n, type=dtype); w = rand(5, 5)}} \
    -body {vexpr {r = correlate(a, w)}} \
    -check $check_correlation

row correlate-large -title {correlate ${size}x$size, ${n}x$n $dtype} \
    -gpu {n 8192 size 63 dtype float32 peers {cupy opencv}} \
    -cpu {n 2048 size 63 dtype float32 peers opencv} \
    -setup {vexpr {a = rand(n, n, type=dtype); w = rand(size, size)}} \
    -body {vexpr {r = correlate(a, w)}} \
    -check $check_correlation

row gaussian -title {Gaussian, sigma $sigma, ${n}x$n $dtype} -bytes {2 * $n * $n * $width} \
    -gpu {n 8192 dtype float32 sigma 3 peers {cupy npp opencv}} \
    -cpu {n 4096 dtype float32 sigma 3 peers {scipy opencv}} \
    -setup {
        vexpr {
            a = rand(n, n, type=dtype)
            curve = exp(-0.5 * linspace(-4, 4, 8 * sigma + 1) .^ 2)
            w = curve * curve' / sum(curve) ^ 2
        }
    } \
    -body {vexpr {r = gaussian(a, sigma)}} \
    -check $check_correlation
