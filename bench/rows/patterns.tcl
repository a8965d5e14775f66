# Ways of writing that many programs share. patterns.py has the same ones, step for step.

# x stays a mixture of a constant and an alternating vector, whose two weights the check follows.
row normalise-loop -title {a pass of x = (x + y) / norm(x), $n float64} -operations 1000 \
    -gpu {n 1000 peers {cupy jax}} \
    -cpu {n 1000 peers {numpy jax}} \
    -setup {
        vproc ::drift {x y} {
            for pass=1:1000 {
                x = (x + y) / norm(x)
            }
            x
        }
        vexpr {start = to_device(ones(n)); y = to_device(1e-4 * (1 - 2 * (arange(n) % 2)))}
    } \
    -body {set x [drift $start $y]} \
    -check {
        lassign {1.0 0.0} constant alternating
        for {set pass 0} {$pass < 1000} {incr pass} {
            set length [expr {sqrt($n) * hypot($constant, $alternating)}]
            set constant [expr {$constant / $length}]
            set alternating [expr {($alternating + 1e-4) / $length}]
        }
        expect 0 [vexpr {max(abs(x - constant - alternating * sign(y)))}] 1e-9
    }

# Springs of many stiffnesses are let go from 1, and followed for one unit of time. The two rows
# should take equally long.
set springs {vexpr {stiffness = 1 + 3 * rand(n); start = ones(n); rest = zeros(n)}}
set check_springs {expect 0 [vexpr {max(abs(x - cos(sqrt(stiffness))))}] 1e-8}

row rk4-calls -title {RK4 with calls, 100 steps, $n float64} \
    -gpu {n 2^20 peers {cupy jax}} \
    -cpu {n 2^14 peers {numpy jax}} \
    -setup [string cat $springs {
        vproc ::spring_rates {x v stiffness} {
            list(v, -stiffness .* x)
        }
        vproc ::rk4_calls {x v stiffness h} {
            for step=1:100 {
                dx1, dv1 = spring_rates(x, v, stiffness)
                dx2, dv2 = spring_rates(x + h / 2 * dx1, v + h / 2 * dv1, stiffness)
                dx3, dv3 = spring_rates(x + h / 2 * dx2, v + h / 2 * dv2, stiffness)
                dx4, dv4 = spring_rates(x + h * dx3, v + h * dv3, stiffness)
                x += h / 6 * (dx1 + 2 * dx2 + 2 * dx3 + dx4)
                v += h / 6 * (dv1 + 2 * dv2 + 2 * dv3 + dv4)
            }
            x
        }
    }] \
    -body {set x [rk4_calls $start $rest $stiffness 0.01]} \
    -check $check_springs

row rk4-written-out -title {RK4 written out, 100 steps, $n float64} \
    -gpu {n 2^20 peers {}} \
    -cpu {n 2^14 peers {}} \
    -setup [string cat $springs {
        vproc ::rk4_written_out {x v stiffness h} {
            for step=1:100 {
                dx1 = v
                dv1 = -stiffness .* x
                dx2 = v + h / 2 * dv1
                dv2 = -stiffness .* (x + h / 2 * dx1)
                dx3 = v + h / 2 * dv2
                dv3 = -stiffness .* (x + h / 2 * dx2)
                dx4 = v + h * dv3
                dv4 = -stiffness .* (x + h * dx3)
                x += h / 6 * (dx1 + 2 * dx2 + 2 * dx3 + dx4)
                v += h / 6 * (dv1 + 2 * dv2 + 2 * dv3 + dv4)
            }
            x
        }
    }] \
    -body {set x [rk4_written_out $start $rest $stiffness 0.01]} \
    -check $check_springs

# A periodic mode is only scaled. Its waves are short, so that a wrong shift shows.
row roll-stencil -title {five-point stencil by roll, ${n}x$n float32} -bytes {8 * $n**2} \
    -gpu {n 8192 peers {cupy jax}} \
    -cpu {n 1024 peers {numpy jax}} \
    -setup {
        vproc ::periodic_laplacian {u} {
            roll(u, 1, 0) + roll(u, -1, 0) + roll(u, 1, 1) + roll(u, -1, 1) - 4 * u
        }
        vexpr {
            angle = acos(-1) / 8
            u = float32(reshape(cos(angle * arange(n)), n, 1) .* cos(2 * angle * arange(n)))
        }
    } \
    -body {set r [periodic_laplacian $u]} \
    -check {
        vexpr {factor = 2 * cos(angle) + 2 * cos(2 * angle) - 4}
        expect 0 [vexpr {max(flat(abs(r - factor * u)))}] 1e-5
    }
