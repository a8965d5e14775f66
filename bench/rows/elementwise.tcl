set three_vectors {
    vexpr {a = rand(n, type=dtype); b = rand(n, type=dtype); c = rand(n, type=dtype)}
}
set check_poly {
    expect [lmap x [sample $a] y [sample $b] z [sample $c] {expr {$x * $y + 2.5 * $z - $x * $x}}] \
        [sample $r] 1e-5
}

row poly -title {poly, $n $dtype} \
    -bytes {4 * $n * $width} \
    -gpu {n 2^28 dtype float32 peers {cupy torch.compile}} \
    -cpu {n 2^24 dtype float64} \
    -setup $three_vectors \
    -body {vexpr {r = a.*b + 2.5*c - a.*a}} \
    -check $check_poly

row haversine -title {haversine, $n $dtype} \
    -bytes {4 * $n * $width} \
    -gpu {n 2^28 dtype float32 peers {cupy torch.compile}} \
    -cpu {n 2^24 dtype float64} \
    -setup $three_vectors \
    -body {vexpr {r = 12742*asin(sqrt(sin((a-c)/2).^2 + cos(a).*cos(c).*sin(b/2).^2))}} \
    -check {
        expect [lmap x [sample $a] y [sample $b] z [sample $c] {
            expr {12742 * asin(sqrt(sin(($x - $z) / 2)**2 + cos($x) * cos($z) * sin($y / 2)**2))}
        }] [sample $r] 1e-4
    }

row poly-loop -title {poly in a loop, $n $dtype} -operations 1000 \
    -gpu {n 2^14 dtype float32} \
    -cpu {n 2^14 dtype float32} \
    -setup [string cat $three_vectors {
        vexpr {a = to_device(a); b = to_device(b); c = to_device(c)}
    }] \
    -body {vexpr {for i=1:1000 {r = a.*b + 2.5*c - a.*a}}} \
    -check $check_poly

set heat_step {
    vexpr {u[1:-2, 1:-2] = 0.25 * (u[0:-3, 1:-2] + u[2:-1, 1:-2] + u[1:-2, 0:-3] + u[1:-2, 2:-1])}
}

# The timed steps smooth the field, so the check takes one step from fresh noise.
row heat -title {heat step, ${n}x$n $dtype} \
    -bytes {2 * $n**2 * $width} \
    -gpu {n 8192 dtype float32 peers {cupy torch.compile}} \
    -cpu {n 4096 dtype float32} \
    -setup {vexpr {u = rand(n, n, type=dtype)}} \
    -body $heat_step \
    -check [string cat {
        vexpr {u = rand(n, n, type=dtype); before = tolist(u[-3:-1, -3:-1])}
    } $heat_step {
        lassign [concat {*}$before] - up - left - right - down corner
        expect [list [expr {($up + $left + $right + $down) / 4}] $right $down $corner] \
            [vexpr {tolist(flat(u[-2:-1, -2:-1]))}] 1e-6
    }]

row transpose -title {transposed copy, ${n}x$n $dtype} \
    -bytes {2 * $n**2 * $width} \
    -gpu {n 8192 dtype float32} \
    -cpu {n 4096 dtype float32} \
    -setup {vexpr {a = rand(n, n, type=dtype)}} \
    -body {vexpr {r = copy(a')}} \
    -check {
        foreach i {1 -1} {
            expect [sample [vexpr {a[:, i]}]] [sample [vexpr {r[i, :]}]]
        }
    }

# These two also run on VecTcl, so they use nothing that it lacks.
set axpy_loop {
    vproc ::axpy_loop {a x y} {
        for i=1:100000 {x = a*x + y}
        x
    }
}

row scalar-loop -title {a*x + y on scalars, in a vproc} -operations 100000 \
    -cpu {peers vectcl} \
    -setup $axpy_loop \
    -body {set z [axpy_loop 0.5 2.0 0.25]} \
    -check {expect 0.5 $z}

row vector-loop -title {a*x + y on 3-vectors, in a vproc} -operations 100000 \
    -cpu {peers vectcl} \
    -setup $axpy_loop \
    -body {set z [axpy_loop 0.5 {1.0 2.0 3.0} {0.25 0.5 0.75}]} \
    -check {expect {0.5 1.0 1.5} $z}
