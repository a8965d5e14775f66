row random -title {uniform random, $n $dtype} \
    -bytes {$n * $width} \
    -gpu {n 2^28 dtype float32} \
    -cpu {n 2^24 dtype float32} \
    -body {vexpr {r = rand(n, type=dtype)}} \
    -check {
        expect 0 [vexpr {sum(r < 0 || r >= 1)}]
        expect [expr {$n / 2.0}] [vexpr {sum(r)}] 2e-3
        expect [expr {$n / 3.0}] [vexpr {sum(r.*r)}] 2e-3
    }

# One bin is checked against the definition, relative to the typical size of a bin.
row fft -title {fft, $n complex64} \
    -bytes {16 * $n} \
    -gpu {n 2^24} \
    -cpu {n 2^20 peers scipy} \
    -setup {vexpr {x = rand(n, type="float32") - 0.5; a = complex64(x)}} \
    -body {vexpr {r = fft(a)}} \
    -check {
        set k 12345
        set turn [expr {2 * acos(-1) * $k / $n}]
        vexpr {
            angle = turn * linspace(0, n - 1, n)
            size = sqrt(n / 12.0)
            wanted = list(sum(x.*cos(angle)) / size, -sum(x.*sin(angle)) / size)
        }
        expect $wanted [vexpr {list(real(r[k]) / size, imag(r[k]) / size)}] 1e-3
    }

foreach {dtype tolerance} {float32 1e-4 float64 1e-12} {
    row product-$dtype -title {matrix product, ${n}x$n $dtype} \
        -gpu [list n 4096 dtype $dtype] \
        -cpu [list n 512 dtype $dtype] \
        -setup {vexpr {a = rand(n, n, type=dtype); b = rand(n, n, type=dtype)}} \
        -body {vexpr {r = a * b}} \
        -check [string cat [list set tolerance $tolerance] {
            foreach {i j} {1 -1 -1 2} {
                set total 0
                foreach x [vexpr {tolist(flat(a[i, :]))}] y [vexpr {tolist(flat(b[:, j]))}] {
                    set total [expr {$total + $x * $y}]
                }
                expect $total [vexpr {r[i, j]}] $tolerance
            }
        }]
}
