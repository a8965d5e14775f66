# Whole programs. programs.py has the same ones, step for step.

set photograph [file join $folder .. examples data coins.png]

# The tiles cut some coins, so the count is checked only against the area.
row coins -title {count the coins, ${n}x$n} -memory 1 \
    -gpu {n 8192} \
    -cpu {n 2048 peers scipy} \
    -setup [string cat [list set path $photograph] {
        vexpr {
            photo = imread(path)
            photo = copy(tile(photo, n / rows(photo) + 1, n / cols(photo) + 1)[:n - 1, :n - 1])
        }
    }] \
    -body {
        vexpr {
            even = tophat(photo, 61)
            coins = remove_small(fill_holes(even > otsu(even)), 200, connectivity=2)
            count = max(flat(label(coins, connectivity=2)))
        }
    } \
    -check {expect [expr {24.0 * $n**2 / (303 * 384)}] $count 0.05}

# Black and Scholes's formula gives 8.0214.
row option-pricing -title {option pricing, $n paths, float64} -memory 1 \
    -gpu {n 2^27} \
    -cpu {n 2^22} \
    -setup {
        vproc ::price_of_call {spot strike rate volatility paths} {
            final = spot * exp(rate - volatility^2 / 2 + volatility * randn(paths))
            payoff = exp(-rate) * max(final - strike, 0)
            list(mean(payoff), std(payoff) / sqrt(paths))
        }
    } \
    -body {lassign [price_of_call 100.0 105.0 0.05 0.2 $n] price error} \
    -check {expect 8.0214 $price [expr {5 * $error / 8}]}

# Cloud i lies around 10 i on every axis, and its first point starts a centre.
row k-means -title {k-means, 10 steps, $n x 8 float32, k = 16} -memory 1 \
    -gpu {n 2^22} \
    -cpu {n 2^16} \
    -setup {
        vproc ::k_means {points k} {
            count, dimensions = shape(points)
            centres = points[:k - 1]
            for step=1:10 {
                offsets = stretch(points, k, count, dimensions) - reshape(centres, k, 1, dimensions)
                labels = argmin(sum(offsets.^2, 2))
                members = reshape(sum_by_key(labels, 1, k), k, 1)
                centres = sum_by_key(labels, points, k) ./ float32(members)
            }
            centres
        }
        vexpr {points = randn(n, 8, type="float32") + float32(reshape(10 * (arange(n) % 16), n, 1))}
    } \
    -body {set centres [k_means $points 16]} \
    -check {expect 0 [vexpr {max(abs(flat(centres[:, 5]) - 10 * arange(16)))}] 0.1}

# Conjugate gradients keep the residual equal to what the equation leaves over, and make it
# orthogonal to the first one.
row conjugate-gradients -title {conjugate gradients, 100 steps, ${n}x$n float64} -memory 1 \
    -gpu {n 4096} \
    -cpu {n 512} \
    -setup {
        vproc ::solve_poisson {load} {
            u = 0 * load
            residual = load
            direction = pad(load, 1)
            size = sum(flat(residual.^2))
            for step=1:100 {
                inside = direction[1:-2, 1:-2]
                image = 4 * inside - (direction[:-3, 1:-2] + direction[2:, 1:-2] + \
                    direction[1:-2, :-3] + direction[1:-2, 2:])
                length = size / sum(flat(inside .* image))
                u += length * inside
                residual -= length * image
                previous = size
                size = sum(flat(residual.^2))
                direction[1:-2, 1:-2] = residual + size / previous * inside
            }
            list(u, residual)
        }
        vexpr {load = rand(n, n)}
    } \
    -body {vexpr {u = 0; residual = 0; u, residual = solve_poisson(load)}} \
    -check {
        expect [vexpr {load[5, 9] - 4 * u[5, 9] + u[4, 9] + u[6, 9] + u[5, 8] + u[5, 10]}] \
            [vexpr {residual[5, 9]}] 1e-9
        expect 0 [vexpr {sum(flat(residual .* load)) / sum(flat(load.^2))}] 1e-6
    }

# A mode of the grid shrinks by one factor at each step.
row heat-steps -title {1000 heat steps, ${n}x$n float32} -memory 1 \
    -gpu {n 4096} \
    -cpu {n 512} \
    -setup {
        vproc ::diffuse {u} {
            for step=1:1000 {
                u[1:-2, 1:-2] = 0.25 * (u[:-3, 1:-2] + u[2:, 1:-2] + u[1:-2, :-3] + u[1:-2, 2:])
            }
            u
        }
        set angle [expr {21 * acos(-1) / ($n - 1)}]
        vexpr {wave = sin(angle * arange(n)); start = float32(wave * wave')}
    } \
    -body {vexpr {u = 0; u = diffuse(start)}} \
    -check {expect [vexpr {start[9, 9] * cos(angle)^1000}] [vexpr {u[9, 9]}] 1e-4}
