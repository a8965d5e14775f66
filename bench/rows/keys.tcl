foreach dtype {float32 float64} {
    row sum-by-key-$dtype -title {sum_by_key, $n $dtype under $count keys} \
        -bytes {$n * (8 + $width)} \
        -gpu [list n 2^26 count 1000000 dtype $dtype] \
        -cpu [list n 2^22 count 1000000 dtype $dtype] \
        -setup {vexpr {keys = randint(0, count - 1, n); values = rand(n, type=dtype)}} \
        -body {vexpr {r = sum_by_key(keys, values, count)}} \
        -check {
            foreach key [list 0 12345 [expr {$count - 2}]] {
                expect [vexpr {sum(float64(values) .* (keys == key))}] [vexpr {r[key]}] 1e-6
            }
        }
}

row gather -title {gather by $n random indices, $dtype} \
    -bytes {$n * (8 + 2 * $width)} \
    -gpu {n 2^26 dtype float32} \
    -cpu {n 2^22 dtype float32} \
    -setup {vexpr {a = rand(n, type=dtype); indices = randint(0, n - 1, n)}} \
    -body {vexpr {r = a[indices]}} \
    -check {expect [lmap i [sample $indices] {vexpr {a[int(i)]}}] [sample $r]}

row argsort -title {argsort, $n $dtype} \
    -gpu {n 2^26 dtype float32} \
    -cpu {n 2^22 dtype float32} \
    -setup {vexpr {a = rand(n, type=dtype)}} \
    -body {vexpr {r = argsort(a)}} \
    -check {
        expect 0 [vexpr {sorted = a[r]; sum(sorted[1:] < sorted[:-2])}]
        expect [expr {$n * ($n - 1) / 2}] [vexpr {sum(r)}]
    }

row median -title {median, $n $dtype} \
    -bytes {$n * $width} \
    -gpu {n 2^26 dtype float32} \
    -cpu {n 2^22 dtype float32} \
    -setup {vexpr {a = rand(n, type=dtype)}} \
    -body {vexpr {r = median(a)}} \
    -check {expect {1 1} [vexpr {list(2 * sum(a < r) <= n, 2 * sum(a > r) <= n)}]}
