set vector {vexpr {a = rand(n, type=dtype)}}
set matrix {vexpr {a = rand(n, n, type=dtype)}}

# A whole sum is checked against the same in float64, and against the mean of its distribution.
row sum -title {sum(a), $n $dtype} \
    -bytes {$n * $width} \
    -gpu {n 2^28 dtype float32} \
    -cpu {n 2^24 dtype float32} \
    -setup $vector \
    -body {vexpr {r = sum(a)}} \
    -check {
        expect [vexpr {sum(float64(a))}] $r 1e-5
        expect [expr {$n / 2.0}] $r 2e-3
    }

row sum-squares -title {sum((a-b).^2), $n $dtype} \
    -bytes {2 * $n * $width} \
    -gpu {n 2^28 dtype float32 peers {cupy torch.compile}} \
    -cpu {n 2^24 dtype float32} \
    -setup {vexpr {a = rand(n, type=dtype); b = rand(n, type=dtype)}} \
    -body {vexpr {r = sum((a-b).^2)}} \
    -check {
        expect [vexpr {sum((float64(a) - b).^2)}] $r 1e-5
        expect [expr {$n / 6.0}] $r 2e-3
    }

row sum-columns -title {sum along axis 0, ${n}x$n $dtype} \
    -bytes {$n**2 * $width} \
    -gpu {n 8192 dtype float32} \
    -cpu {n 4096 dtype float32} \
    -setup $matrix \
    -body {vexpr {r = sum(a, 0)}} \
    -check {
        foreach i {1 -1} {
            expect [tcl::mathop::+ {*}[vexpr {tolist(flat(a[:, i]))}]] [vexpr {flat(r)[i]}] 1e-5
        }
    }

row sum-rows -title {sum along axis 1, ${n}x$n $dtype} \
    -bytes {$n**2 * $width} \
    -gpu {n 8192 dtype float32} \
    -cpu {n 4096 dtype float32} \
    -setup $matrix \
    -body {vexpr {r = sum(a, 1)}} \
    -check {
        foreach i {1 -1} {
            expect [tcl::mathop::+ {*}[vexpr {tolist(flat(a[i, :]))}]] [vexpr {flat(r)[i]}] 1e-5
        }
    }

row cumsum -title {cumsum, $n $dtype} \
    -bytes {2 * $n * $width} \
    -gpu {n 2^28 dtype float32 peers {cupy torch}} \
    -cpu {n 2^22 dtype float32} \
    -setup $vector \
    -body {vexpr {r = cumsum(a)}} \
    -check {
        foreach i [list 100 [expr {$n / 3}] [expr {$n - 1}]] {
            expect [vexpr {sum(float64(a[0:i]))}] [vexpr {r[i]}] 1e-3
        }
    }

row select -title {a[a>0.5], $n $dtype} \
    -bytes {1.5 * $n * $width} \
    -gpu {n 2^26 dtype float32} \
    -cpu {n 2^22 dtype float32} \
    -setup $vector \
    -body {vexpr {r = a[a>0.5]}} \
    -check {
        expect [vexpr {sum(a>0.5)}] [vexpr {shape(r)}]
        set tail [lmap x [vexpr {tolist(a[-200:-1])}] {expr {$x > 0.5 ? $x : [continue]}}]
        expect $tail [vexpr {tolist(r[-llength(tail):])}]
    }

row sort -title {sort, $n $dtype} \
    -bytes {2 * $n * $width} \
    -gpu {n 2^26 dtype float32} \
    -cpu {n 2^22 dtype float32} \
    -setup $vector \
    -body {vexpr {r = sort(a)}} \
    -check {
        expect 0 [vexpr {sum(r[1:-1] < r[0:-2])}]
        expect [vexpr {sum(float64(a))}] [vexpr {sum(float64(r))}] 1e-11
    }

row histogram -title {histogram, ${n}x$n uint8} \
    -bytes {$n**2} \
    -gpu {n 8192 peers {cupy npp opencv}} \
    -cpu {n 4096 peers {numpy opencv}} \
    -setup {vexpr {a = uint8(256 * rand(n, n, type="float32"))}} \
    -body {vexpr {r = histogram(a)}} \
    -check {
        foreach value {0 77 255} {
            expect [vexpr {sum(flat(a == value))}] [vexpr {r[value]}]
        }
    }
