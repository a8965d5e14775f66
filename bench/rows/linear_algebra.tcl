# Each check is a scaled residual, or a sum that the decomposition must keep.

row solve -title {solve, ${n}x$n float64} \
    -gpu {n 3000} \
    -cpu {n 1000} \
    -setup {vexpr {a = rand(n, n); b = rand(n)}} \
    -body {vexpr {x = a \ b}} \
    -check {expect 0 [vexpr {max(abs(a * x - b)) / sum(abs(x))}] 1e-13}

row eigvalsh -title {symmetric eigenvalues, ${n}x$n} \
    -gpu {n 1000} \
    -cpu {n 500} \
    -setup {vexpr {a = rand(n, n); a = a + a'}} \
    -body {vexpr {w = eigvalsh(a)}} \
    -check {expect [vexpr {sum(flat(a .^ 2))}] [vexpr {sum(w .^ 2)}] 1e-11}

row eigh -title {symmetric eigenvalues and vectors, ${n}x$n} \
    -gpu {n 1000} \
    -cpu {n 500} \
    -setup {vexpr {a = rand(n, n); a = a + a'}} \
    -body {vexpr {w, v = eigh(a)}} \
    -check {expect 0 [vexpr {max(flat(abs((v .* w) * v' - a)))}] 1e-10}

row cholesky -title {cholesky, ${n}x$n} \
    -gpu {n 4000} \
    -cpu {n 1000} \
    -setup {vexpr {a = rand(n, n); a = a + a' + n * eye(n)}} \
    -body {vexpr {l = cholesky(a)}} \
    -check {expect 0 [vexpr {max(flat(abs(l * l' - a)))}] 1e-9}

row qr -title {qr, ${n}x$n} \
    -gpu {n 4000} \
    -cpu {n 1000} \
    -setup {vexpr {a = rand(n, n)}} \
    -body {vexpr {q, r = qr(a)}} \
    -check {expect 0 [vexpr {max(flat(abs(q * r - a)))}] 1e-11}

row svd -title {svd, ${m}x$n, thin} \
    -gpu {m 10000 n 500} \
    -cpu {m 2000 n 200} \
    -setup {vexpr {a = rand(m, n)}} \
    -body {vexpr {s, u, vh = svd(a, full=0)}} \
    -check {expect 0 [vexpr {max(flat(abs((u .* s) * vh - a)))}] 1e-11}

foreach {n count} {3 10^6 16 10^5} {
    row solve-batch-$n -title {$count solves, ${n}x$n} \
        -gpu [list n $n count $count] \
        -cpu [list n $n count [expr {$n == 3 ? 100000 : 10000}]] \
        -setup {vexpr {a = rand(count, n, n); b = rand(count, n, 1)}} \
        -body {vexpr {x = a \ b}} \
        -check {expect 0 [vexpr {max(flat(abs(a * x - b) ./ sum(abs(x), 1, keepdims=1)))}] 1e-13}

    row product-batch-$n -title {$count products, ${n}x$n} \
        -gpu [list n $n count $count] \
        -cpu [list n $n count [expr {$n == 3 ? 100000 : 10000}]] \
        -setup {vexpr {a = rand(count, n, n); b = rand(count, n, n)}} \
        -body {vexpr {c = a * b}} \
        -check {expect 0 [vexpr {max(abs(c[:, 1, 2] - sum(a[:, 1, :] .* b[:, :, 2], 1)))}] 1e-13}
}
