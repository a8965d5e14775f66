# Blobs are blurred noise above its middle. They have about one component in 3350 pixels.
set blobs {vexpr {m = gaussian(uint8(256 * rand(n, n, type="float32")), 6) > 128}}

row label -title {label, 4-connected, ${n}x$n blobs} -bytes {5 * $n**2} \
    -gpu {n 8192 peers {cupy opencv}} \
    -cpu {n 4096 peers {scipy opencv}} \
    -setup $blobs \
    -body {vexpr {r = label(m)}} \
    -check {
        expect 0 [vexpr {sum(flat((r > 0) != m))}]
        expect 0 [vexpr {sum(flat(m[1:] && m[:-2] && r[1:] != r[:-2]))}]
        expect 0 [vexpr {sum(flat(m[:, 1:] && m[:, :-2] && r[:, 1:] != r[:, :-2]))}]
        expect [expr {$n**2 / 3350.0}] [vexpr {max(flat(r))}] 0.1
    }

# Some pixels are checked against every zero within 64 pixels.
row distance -title {Euclidean distance, ${n}x$n blobs} -bytes {5 * $n**2} \
    -gpu {n 8192 peers {cupy opencv}} \
    -cpu {n 4096 peers {scipy opencv}} \
    -setup $blobs \
    -body {vexpr {r = distance(m)}} \
    -check {
        expect 0 [vexpr {sum(flat((r > 0) != m))}]
        vexpr {steps = stretch(linspace(-64, 64, 129), 129, 129); lengths = hypot(steps, steps')}
        for {set i 64} {$i < $n - 64} {incr i [expr {$n / 30}]} {
            vexpr {nearest = min(flat(where(m[i - 64:i + 64, i - 64:i + 64], 99, lengths)))}
            expect $nearest [vexpr {r[i, i]}] 1e-6
        }
    }
