row equalize -title {equalise, $n² uint8} \
    -gpu {n 8192} \
    -cpu {n 4096 peers {numpy opencv}} \
    -setup {vexpr {a = uint8(rand(n, n, type="float32") * 128)}} \
    -body {vexpr {r = equalize(a)}} \
    -check {expect 1 [vexpr {max(flat(abs(r - (a + 1) * (255.0 / 128)))) < 1.5}]}

row resize -title {bilinear resize to twice $n² uint8} \
    -gpu {n 4096} \
    -cpu {n 2048 peers {scipy opencv}} \
    -setup {vexpr {a = uint8(rand(n, n, type="float32") * 256)}} \
    -body {vexpr {r = resize(a, 2 * n)}} \
    -check {
        expect [sample [vexpr {round(0.75 * a[0, :-2] + 0.25 * a[0, 1:])}]] \
            [sample [vexpr {r[0, 1:-2:2]}]]
    }

row rotate -title {bilinear rotation by 30°, $n² float32} \
    -gpu {n 8192} \
    -cpu {n 2048 peers {scipy opencv}} \
    -setup {vexpr {a = copy(stretch(float32(linspace(0, 1, n)), n, n))}} \
    -body {vexpr {r = rotate(a, 30)}} \
    -check {expect [expr {0.5 + sqrt(3) / 8}] [vexpr {r[n / 2, 3 * n / 4]}] 1e-3}
