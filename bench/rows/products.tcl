row product-thin -title {$rows rows through a matrix, ${n}x$n $dtype} \
    -bytes {$n**2 * $width} \
    -gpu {rows 8 n 16384 dtype float32} \
    -cpu {rows 8 n 2048 dtype float32} \
    -setup {vexpr {a = rand(rows, n, type=dtype); b = rand(n, n, type=dtype)}} \
    -body {vexpr {r = a * b}} \
    -check {expect [sample [vexpr {sum(float64(a[-1]) .* b', 1)}]] [sample [vexpr {r[-1]}]] 1e-5}

# The check takes the last row through the layers again, in float64 and without a matrix product.
row mlp -title {mlp, $rows rows through $n² weights, float32} \
    -bytes {8 * $n**2} \
    -gpu {rows 8 n 30000 peers {cupy jax}} \
    -cpu {rows 8 n 2000 peers {numpy jax}} \
    -setup {
        vproc ::mlp {input w1 b1 w2 b2 w3 b3} {
            x = maximum(input * w1 + b1, 0)
            x = maximum(x * w2 + b2, 0)
            x = x * w3 + b3
            powers = exp(x - max(x, axis=-1, keepdims=1))
            powers ./ sum(powers, axis=-1, keepdims=1)
        }
        vexpr {input = rand(rows, 3, type="float32")}
        foreach layer {1 2 3} inputs [list 3 $n $n] {
            set w$layer [vexpr {(rand(inputs, n, type="float32") - 0.5) / sqrt(inputs)}]
            set b$layer [vexpr {rand(n, type="float32")}]
        }
    } \
    -body {set r [mlp $input $w1 $b1 $w2 $b2 $w3 $b3]} \
    -check {
        vexpr {
            x = maximum(sum(float64(input[-1]) .* w1', 1) + b1, 0)
            x = maximum(sum(x .* w2', 1) + b2, 0)
            powers = exp(sum(x .* w3', 1) + b3)
        }
        expect [sample [vexpr {n * powers / sum(powers)}]] [sample [vexpr {n * r[-1]}]] 1e-4
    }
