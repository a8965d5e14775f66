# Loops of small passes, and scalar code: algorithms of NPBench as a user would write them, with the
# loops of its NumPy versions. loops.py has the same ones.

# The solution of the Yule-Walker equations for r[k] = 1 / (k + 2).
row durbin -title {durbin, $n} \
    -gpu {n 12000 peers {jax numba}} \
    -cpu {n 2000 peers {numpy numba}} \
    -setup {
        vproc ::durbin {r} {
            y = zeros(size(r))
            alpha = -r[0]
            beta = 1.0
            y[0] = -r[0]
            for k=1:size(r) - 1 {
                beta *= 1.0 - alpha * alpha
                alpha = -(r[k] + dot(flip(r[:k - 1]), y[:k - 1])) / beta
                y[:k - 1] += alpha * flip(y[:k - 1])
                y[k] = alpha
            }
            y
        }
        vexpr {r = 1.0 / (arange(n) + 2)}
    } \
    -body {set y [durbin $r]} \
    -check {
        foreach i [list 0 [expr {$n / 2}] [expr {$n - 1}]] {
            expect [vexpr {-r[i]}] [vexpr {sum(y ./ (abs(arange(n) - i) + 1))}] 1e-9
        }
    }

# The right-hand side is that of a solution of ones.
row trisolv -title {trisolv, $n} \
    -gpu {n 14000 peers {jax numba}} \
    -cpu {n 2000 peers {numpy numba}} \
    -setup {
        vproc ::trisolv {lower b} {
            x = zeros(size(b))
            for i=0:size(b) - 1 {
                x[i] = (b[i] - dot(lower[i, :i - 1], x[:i - 1])) / lower[i, i]
            }
            x
        }
        vexpr {lower = tril(rand(n, n)) / n + eye(n); b = sum(lower, axis=1)}
    } \
    -body {set x [trisolv $lower $b]} \
    -check {expect 0 [vexpr {max(abs(x - 1))}] 1e-9}

# The figure says how far the result still is from the 1 at its edges.
row adi -title {adi, ${n}x$n, $steps steps} \
    -gpu {n 500 steps 10 total 548.2319158 peers {jax numba}} \
    -cpu {n 200 steps 5 total 261.420791 peers {numpy numba}} \
    -setup {
        vproc ::adi {u steps} {
            n = rows(u)
            v = zeros(n, n)
            p = zeros(n, n)
            q = zeros(n, n)
            across = 2.0 * n * n / steps
            down = 1.0 * n * n / steps
            a = -across / 2
            b = 1 + across
            c = a
            d = -down / 2
            e = 1 + down
            f = d
            for t=1:steps {
                v[0, 1:-2] = 1.0
                p[1:-2, 0] = 0.0
                q[1:-2, 0] = v[0, 1:-2]
                for j=1:n - 2 {
                    p[1:-2, j] = -c / (a * p[1:-2, j - 1] + b)
                    q[1:-2, j] = (-d * u[j, :-3] + (1 + 2 * d) * u[j, 1:-2] - f * u[j, 2:] -
                        a * q[1:-2, j - 1]) / (a * p[1:-2, j - 1] + b)
                }
                v[-1, 1:-2] = 1.0
                for j=n - 2:1:-1 {
                    v[j, 1:-2] = p[1:-2, j] .* v[j + 1, 1:-2] + q[1:-2, j]
                }
                u[1:-2, 0] = 1.0
                p[1:-2, 0] = 0.0
                q[1:-2, 0] = u[1:-2, 0]
                for j=1:n - 2 {
                    p[1:-2, j] = -f / (d * p[1:-2, j - 1] + e)
                    q[1:-2, j] = (-a * v[:-3, j] + (1 + 2 * a) * v[1:-2, j] - c * v[2:, j] -
                        d * q[1:-2, j - 1]) / (d * p[1:-2, j - 1] + e)
                }
                u[1:-2, -1] = 1.0
                for j=n - 2:1:-1 {
                    u[1:-2, j] = p[1:-2, j] .* u[1:-2, j + 1] + q[1:-2, j]
                }
            }
            u
        }
        vexpr {start = (reshape(arange(n), n, 1) + n - arange(n)) / double(n)}
    } \
    -body {set u [adi $start $steps]} \
    -check {expect $total [vexpr {sum(flat(abs(u - 1)))}] 1e-6}

# The matrix is the product of a known factor and its transpose.
row cholesky-by-dot -title {cholesky by dot, $n} \
    -gpu {n 250 peers {jax numba}} \
    -cpu {n 250 peers {numpy numba}} \
    -setup {
        vproc ::cholesky_by_dot {a} {
            a[0, 0] = sqrt(a[0, 0])
            for i=1:rows(a) - 1 {
                for j=0:i - 1 {
                    a[i, j] -= dot(a[i, :j - 1], a[j, :j - 1])
                    a[i, j] /= a[j, j]
                }
                a[i, i] -= dot(a[i, :i - 1], a[i, :i - 1])
                a[i, i] = sqrt(a[i, i])
            }
            a
        }
        vexpr {factor = tril(rand(n, n)) / n + eye(n); a = factor * factor'}
    } \
    -body {set found [cholesky_by_dot $a]} \
    -check {expect 0 [vexpr {max(flat(abs(tril(found) - factor)))}] 1e-9}

# The figure is the sum of the result.
row seidel-2d -title {seidel_2d, ${n}x$n, $steps steps} \
    -gpu {n 100 steps 6 total 25295.613393 peers {jax numba}} \
    -cpu {n 100 steps 6 total 25295.613393 peers {numpy numba}} \
    -setup {
        vproc ::seidel_2d {a steps} {
            n = rows(a)
            for t=1:steps {
                for i=1:n - 2 {
                    a[i, 1:-2] += a[i - 1, :-3] + a[i - 1, 1:-2] + a[i - 1, 2:] + a[i, 2:] +
                        a[i + 1, :-3] + a[i + 1, 1:-2] + a[i + 1, 2:]
                    for j=1:n - 2 {
                        a[i, j] += a[i, j - 1]
                        a[i, j] /= 9.0
                    }
                }
            }
            a
        }
        vexpr {start = double(reshape(arange(n), n, 1) .* (arange(n) + 2) % 7)}
    } \
    -body {set a [seidel_2d $start $steps]} \
    -check {expect $total [vexpr {sum(flat(a))}] 1e-9}

# The figure is the sum of the table.
row nussinov -title {nussinov, $n, int32} \
    -gpu {n 60 total 16254 peers {jax numba}} \
    -cpu {n 60 total 16254 peers {numpy numba}} \
    -setup {
        vproc ::pairs_up {first second} {
            if first + second == 3 {
                return(1)
            }
            0
        }
        vproc ::nussinov {bases} {
            n = size(bases)
            table = zeros(n, n, type="int32")
            for i=n - 1:0:-1 {
                for j=i + 1:n - 1 {
                    if j - 1 >= 0 {
                        table[i, j] = max(table[i, j], table[i, j - 1])
                    }
                    if i + 1 < n {
                        table[i, j] = max(table[i, j], table[i + 1, j])
                    }
                    if j - 1 >= 0 && i + 1 < n {
                        if i < j - 1 {
                            table[i, j] = max(table[i, j],
                                table[i + 1, j - 1] + pairs_up(bases[i], bases[j]))
                        } else {
                            table[i, j] = max(table[i, j], table[i + 1, j - 1])
                        }
                    }
                    for k=i + 1:j - 1 {
                        table[i, j] = max(table[i, j], table[i, k] + table[k + 1, j])
                    }
                }
            }
            table
        }
        vexpr {bases = int32((arange(n) + 1) % 4)}
    } \
    -body {set table [nussinov $bases]} \
    -check {expect $total [vexpr {sum(flat(table))}]}

row go-fast -title {go_fast, ${n}x$n} \
    -gpu {n 20000 peers {jax numba}} \
    -cpu {n 2000 peers {numpy numba}} \
    -setup {
        vproc ::go_fast {a} {
            trace = 0.0
            for i=0:rows(a) - 1 {
                trace += tanh(a[i, i])
            }
            a + trace
        }
        vexpr {a = rand(n, n)}
    } \
    -body {set b [go_fast $a]} \
    -check {expect [vexpr {a[1, 2] + sum(tanh(diag(a)))}] [vexpr {b[1, 2]}] 1e-9}

# The recurrence settles at b / (1 - a).
foreach {name rounds} {recurrence 1 recurrence-long 1000} {
    row $name -title {a first-order recurrence, $rounds times over $n elements} \
        -cpu [list n 1000000 rounds $rounds peers numba] \
        -setup {
            vproc ::recurrence {x a b rounds} {
                for round=1:rounds {
                    for i=1:size(x) - 1 {
                        x[i] = a * x[i - 1] + b
                    }
                }
                x
            }
            vexpr {start = zeros(n)}
        } \
        -body {set x [recurrence $start 0.5 3.0 $rounds]} \
        -check {expect {0 3 6} [vexpr {list(x[0], x[1], x[-1])}] 1e-12}
}

# One loop in three forms. The figure is the sum of the counts; rounding decides a few of them.
foreach {form body} {
    each {vexpr {counts = each(escape_time, x, y, limit)}}
    parfor {
        vexpr {
            parfor row=0:n - 1, column=0:n - 1 {
                counts[row, column] = escape_time(x[column], y[row, 0], limit)
            }
        }
    }
    kernel {escape_times $x $y $n $limit counts}
} {
    row escape-$form -title "escape time by $form, \${n}x\$n float32, \$limit steps" \
        -gpu {n 4096 limit 256 total 1117905254 peers {}} \
        -cpu [list n 512 limit 256 total 17412046 peers [expr {$form eq "each" ? "numba" : ""}]] \
        -setup {
            vproc ::escape_time {left top limit} {
                x = left
                y = top
                count = 0
                while count < limit && x * x + y * y < 4 {
                    x, y = list(x * x - y * y + left, 2 * x * y + top)
                    count += 1
                }
                int32(count)
            }
            pinion::kernel ::escape_times {
                global const float *lefts, global const float *tops, int n, int limit,
                global int *counts
            } {
                const int i = get_global_id(0);
                const float left = lefts[i % n], top = tops[i / n];
                float x = left, y = top;
                int count = 0;
                for (; count < limit && x * x + y * y < 4; ++count) {
                    const float next = x * x - y * y + left;
                    y = 2 * x * y + top;
                    x = next;
                }
                counts[i] = count;
            } -unchecked 1
            vexpr {
                x = to_device(float32(linspace(-2, 0.5, n)))
                y = to_device(reshape(float32(linspace(-1.25, 1.25, n)), n, 1))
                counts = zeros(n, n, type="int32")
            }
        } \
        -body $body \
        -check {expect $total [vexpr {sum(flat(counts))}] 1e-3}
}
