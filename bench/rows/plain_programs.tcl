# Algorithms of NPBench, written as a user would: with the loops of its NumPy versions, and no
# tuning. plain_programs.py has the same ones, step for step.
#
# Where arithmetic does not give a result, the figure that every side must reach is a parameter.
# Those figures are from NPBench's NumPy versions.

# A mode of the grid shrinks by one factor at each sweep.
row jacobi-1d -title {jacobi_1d, $n points, $steps steps} \
    -gpu {n 34000 steps 8500 peers {cupy jax}} \
    -cpu {n 34000 steps 100 peers {numpy jax}} \
    -setup {
        vproc ::jacobi_1d {a b steps} {
            for step=1:steps {
                b[1:-2] = 0.33333 * (a[:-3] + a[1:-2] + a[2:])
                a[1:-2] = 0.33333 * (b[:-3] + b[1:-2] + b[2:])
            }
            a
        }
        vexpr {angle = 21 * acos(-1) / (n - 1); start = sin(angle * arange(n))}
    } \
    -body {set a [jacobi_1d $start $start $steps]} \
    -check {
        vexpr {factor = 0.33333 * (1 + 2 * cos(angle))}
        expect 0 [vexpr {max(abs(a - factor^(2 * steps) * start))}] 1e-9
    }

# The start is a mode here too, with another wavelength along each axis.
row heat-3d -title {heat_3d, $n^3, $steps steps} \
    -gpu {n 70 steps 100 peers {cupy jax}} \
    -cpu {n 40 steps 10 peers {numpy jax}} \
    -setup {
        vproc ::heated {u} {
            centre = u[1:-2, 1:-2, 1:-2]
            0.125 * (u[2:, 1:-2, 1:-2] - 2.0 * centre + u[:-3, 1:-2, 1:-2]) +
                0.125 * (u[1:-2, 2:, 1:-2] - 2.0 * centre + u[1:-2, :-3, 1:-2]) +
                0.125 * (u[1:-2, 1:-2, 2:] - 2.0 * centre + u[1:-2, 1:-2, :-3]) + centre
        }
        vproc ::heat_3d {a b steps} {
            for step=1:steps {
                b[1:-2, 1:-2, 1:-2] = heated(a)
                a[1:-2, 1:-2, 1:-2] = heated(b)
            }
            a
        }
        vexpr {
            angle = acos(-1) / (n - 1)
            phase = angle * arange(n)
            start = reshape(sin(phase), n, 1, 1) .* reshape(sin(2 * phase), n, 1) .* sin(3 * phase)
        }
    } \
    -body {set a [heat_3d $start $start $steps]} \
    -check {
        vexpr {factor = 0.25 * (1 + cos(angle) + cos(2 * angle) + cos(3 * angle))}
        expect 0 [vexpr {max(flat(abs(a - factor^(2 * steps) * start)))}] 1e-9
    }

# The Navier-Stokes equations in a square whose lid slides. The figures are sums of magnitudes.
row cavity-flow -title {cavity_flow, ${n}x$n, $steps steps of $sweeps sweeps} \
    -gpu {
        n 201 steps 100 sweeps 20 peers {cupy jax}
        u_total 249.98127328 v_total 5.6891714181 p_total 17302.982568
    } \
    -cpu {
        n 101 steps 10 sweeps 5 peers {numpy jax}
        u_total 103.20657321 v_total 0.055391571383 p_total 133.4280168
    } \
    -setup {
        vproc ::pressure_source {b u v rho dt dx dy} {
            du_dx = (u[1:-2, 2:] - u[1:-2, :-3]) / (2 * dx)
            du_dy = (u[2:, 1:-2] - u[:-3, 1:-2]) / (2 * dy)
            dv_dx = (v[1:-2, 2:] - v[1:-2, :-3]) / (2 * dx)
            dv_dy = (v[2:, 1:-2] - v[:-3, 1:-2]) / (2 * dy)
            b[1:-2, 1:-2] = rho * ((du_dx + dv_dy) / dt - du_dx.^2 - 2 * du_dy .* dv_dx - dv_dy.^2)
            b
        }
        vproc ::relax_pressure {p b dx dy sweeps} {
            for sweep=1:sweeps {
                p[1:-2, 1:-2] = ((p[1:-2, 2:] + p[1:-2, :-3]) * dy^2 +
                    (p[2:, 1:-2] + p[:-3, 1:-2]) * dx^2) / (2 * (dx^2 + dy^2)) -
                    dx^2 * dy^2 / (2 * (dx^2 + dy^2)) * b[1:-2, 1:-2]
                p[:, -1] = p[:, -2]
                p[0, :] = p[1, :]
                p[:, 0] = p[:, 1]
                p[-1, :] = 0
            }
            p
        }
        vproc ::transported {f u v nu dt dx dy} {
            centre = f[1:-2, 1:-2]
            centre - u[1:-2, 1:-2] * dt / dx .* (centre - f[1:-2, :-3]) -
                v[1:-2, 1:-2] * dt / dy .* (centre - f[:-3, 1:-2]) +
                nu * (dt / dx^2 * (f[1:-2, 2:] - 2 * centre + f[1:-2, :-3]) +
                    dt / dy^2 * (f[2:, 1:-2] - 2 * centre + f[:-3, 1:-2]))
        }
        vproc ::cavity_flow {u v p rho nu dt dx dy steps sweeps} {
            b = zeros(shape(p))
            for step=1:steps {
                old_u = u
                old_v = v
                b = pressure_source(b, u, v, rho, dt, dx, dy)
                p = relax_pressure(p, b, dx, dy, sweeps)
                u[1:-2, 1:-2] = transported(old_u, old_u, old_v, nu, dt, dx, dy) -
                    dt / (2 * rho * dx) * (p[1:-2, 2:] - p[1:-2, :-3])
                v[1:-2, 1:-2] = transported(old_v, old_u, old_v, nu, dt, dx, dy) -
                    dt / (2 * rho * dy) * (p[2:, 1:-2] - p[:-3, 1:-2])
                u[0, :] = 0
                u[:, 0] = 0
                u[:, -1] = 0
                u[-1, :] = 1
                v[0, :] = 0
                v[-1, :] = 0
                v[:, 0] = 0
                v[:, -1] = 0
            }
            list(u, v, p)
        }
        vexpr {rest = zeros(n, n); dx = 2.0 / (n - 1); dt = 0.1 / (n - 1)^2}
    } \
    -body {vexpr {u, v, p = cavity_flow(rest, rest, rest, 1.0, 0.1, dt, dx, dx, steps, sweeps)}} \
    -check {
        expect [list $u_total $v_total $p_total] \
            [vexpr {list(sum(flat(abs(u))), sum(flat(abs(v))), sum(flat(abs(p))))}] 1e-8
    }

# Each row adds up to 1, and its logarithms differ as the inputs do.
row softmax -title {softmax, ${batch}x${heads}x${n}x$n float32} -memory 1 \
    -bytes {8 * $batch * $heads * $n**2} \
    -gpu {batch 64 heads 16 n 448 peers {cupy jax}} \
    -cpu {batch 4 heads 16 n 128 peers {numpy jax}} \
    -setup {
        vproc ::softmax {x} {
            batch, heads, height, width = shape(x)
            powers = exp(x - reshape(max(x, axis=-1), batch, heads, height, 1))
            powers ./ reshape(sum(powers, axis=-1), batch, heads, height, 1)
        }
        vexpr {x = rand(batch, heads, n, n, type="float32")}
    } \
    -body {set r [softmax $x]} \
    -check {
        expect 0 [vexpr {max(flat(abs(sum(r, axis=-1) - 1)))}] 1e-5
        expect [sample [vexpr {x[-1] - x[-1, :, :, 0:0]}]] \
            [sample [vexpr {log(r[-1] ./ r[-1, :, :, 0:0])}]] 1e-5
    }

# Rounding decides when a few points at the edge of the set escape.
row mandelbrot1 -title {mandelbrot1 by masks, ${n}x$n, $steps steps} \
    -gpu {n 833 steps 200 total 2869438 peers {cupy jax}} \
    -cpu {n 125 steps 60 total 52702 peers {numpy jax}} \
    -setup {
        vproc ::mandelbrot {left right bottom top n steps} {
            c = linspace(left, right, n) + reshape(linspace(bottom, top, n), n, 1) * 1i
            counts = zeros(n, n, type="int64")
            z = zeros(n, n, type="complex128")
            for step=0:steps - 1 {
                inside = abs(z) < 2.0
                counts[inside] = step
                z[inside] = z[inside].^2 + c[inside]
            }
            counts[counts == steps - 1] = 0
            list(z, counts)
        }
    } \
    -body {vexpr {z, counts = mandelbrot(-2.0, 0.5, -1.25, 1.25, n, steps)}} \
    -check {expect $total [vexpr {sum(flat(counts))}] 1e-3}

# The orbits are chaotic, so the figures are the energies after 20 steps. At the end the momentum is
# still zero, and the last kinetic energy is that of the velocities.
row nbody -title {nbody, $n bodies, $steps steps} \
    -gpu {
        n 100 steps 900 peers {cupy jax}
        kinetic_20 269.37228407 potential_20 -750.18547081
    } \
    -cpu {
        n 100 steps 40 peers {numpy jax}
        kinetic_20 269.37228407 potential_20 -750.18547081
    } \
    -setup {
        vproc ::separations {position} {
            x = position[:, 0:0]
            y = position[:, 1:1]
            z = position[:, 2:2]
            list(x' - x, y' - y, z' - z)
        }
        vproc ::accelerations {position mass g softening} {
            dx, dy, dz = separations(position)
            weight = dx.^2 + dy.^2 + dz.^2 + softening^2
            weight[weight > 0] = weight[weight > 0].^(-1.5)
            hstack(g * (dx .* weight) * mass, g * (dy .* weight) * mass, g * (dz .* weight) * mass)
        }
        vproc ::energies {position velocity mass g} {
            dx, dy, dz = separations(position)
            nearness = sqrt(dx.^2 + dy.^2 + dz.^2)
            nearness[nearness > 0] = 1.0 / nearness[nearness > 0]
            above = grid(shape(nearness), 1) > grid(shape(nearness), 0)
            list(0.5 * sum(flat(mass .* velocity.^2)),
                g * sum(flat(where(above, -(mass .* mass') .* nearness, 0))))
        }
        vproc ::nbody {position velocity mass g softening dt steps} {
            velocity -= mean(mass .* velocity) / mean(flat(mass))
            acceleration = accelerations(position, mass, g, softening)
            kinetic = zeros(steps + 1)
            potential = zeros(steps + 1)
            kinetic[0], potential[0] = energies(position, velocity, mass, g)
            for step=1:steps {
                velocity += acceleration * dt / 2.0
                position += velocity * dt
                acceleration = accelerations(position, mass, g, softening)
                velocity += acceleration * dt / 2.0
                kinetic[step], potential[step] = energies(position, velocity, mass, g)
            }
            list(kinetic, potential, velocity)
        }
        vexpr {
            scattered = reshape(mod(0.6180339887 * arange(6 * n).^2, 1), 2, n, 3)
            position = scattered[0]
            velocity = scattered[1]
            mass = 20.0 / n * ones(n, 1)
        }
    } \
    -body {
        vexpr {kinetic, potential, final = nbody(position, velocity, mass, 1.0, 0.1, 0.01, steps)}
    } \
    -check {
        expect [list $kinetic_20 $potential_20] [vexpr {list(kinetic[20], potential[20])}] 1e-8
        expect {0 0 0} [vexpr {sum(mass .* final)}] 1e-9
        expect [vexpr {0.5 * sum(flat(mass .* final.^2))}] [vexpr {kinetic[-1]}] 1e-9
    }

# The data grow with the radius, so that the mean of ring i is near i + 0.5.
row azimint-naive -title {azimint_naive, $n points, $rings rings} \
    -gpu {n 40000000 rings 1000 peers {cupy jax}} \
    -cpu {n 200000 rings 50 peers {numpy jax}} \
    -setup {
        vproc ::ring_means {data radius rings} {
            largest = max(radius)
            means = zeros(rings)
            for i=0:rings - 1 {
                inner = largest * i / rings
                outer = largest * (i + 1) / rings
                means[i] = mean(data[inner <= radius && radius < outer])
            }
            means
        }
        vexpr {radius = rand(n); data = rings * radius}
    } \
    -body {set means [ring_means $data $radius $rings]} \
    -check {expect 0 [vexpr {max(abs(means - arange(rings) - 0.5))}] 0.05}
