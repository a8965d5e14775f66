# The arithmetic of curve_fit: Levenberg and Marquardt's method, with a trust region and bounds.
# src/tcl/fit/search.cpp calls `triangles`, `advance` and `conclude`, each for all its fits at once.
#
# A matrix is held as its columns, so m[j] is column j. A fit of n parameters has a column of slopes
# for each, and a last one of residuals. Its "triangle" is the R of their QR factorisation, which
# poses the same least-squares problem in n + 1 rows. The normal equations would lose twice as many
# digits, and so all of them on time stamps.

package require pinion

namespace eval ::pinion::internal::fit {
    # A script's own procs must not hide Pinion's functions here.
    namespace path ::pinion

    # Also defines NAME_in_turn, for matrices that are too large for a pass of a parfor.
    proc parallel_vproc {name arguments body} {
        vproc $name $arguments $body
        vproc ${name}_in_turn $arguments [string map {parfor for} $body]
    }

    # The triangle of the rows of r and those of a block, by Householder's reflections.
    vproc absorb {r block} {
        last = rows(r) - 1
        for j=0:last {
            below = sum(block[j] .* block[j])
            # Less would overflow its reciprocal.
            if !(below < 1e-290) {
                length = sqrt(r[j, j]^2 + below)
                head = r[j, j] + length
                reach = 1 / (length * head)
                r[j, j] = length
                # A GPU's compiler unrolls a fixed count, and then keeps the matrices in registers.
                for k=0:last {
                    if k > j {
                        share = (head * r[k, j] + sum(block[j] .* block[k])) * reach
                        r[k, j] = share * head - r[k, j]
                        block[k] -= share * block[j]
                    }
                }
            }
        }
        r
    }

    # A triangle for each `span` points of each fit, which it takes `width` at a time.
    parallel_vproc triangles {slopes width span} {
        fits, columns, points = shape(slopes)
        parts = (points + span - 1) / span
        found = zeros(fits * parts, columns, columns)
        parfor i=0:fits * parts - 1 {
            r = zeros(columns, columns)
            block = zeros(columns, width)
            fit = i / parts
            start = i % parts * span
            for first=start:min(start + span, points) - 1:width {
                for j=0:rows(block) - 1 {
                    for k=0:cols(block) - 1 {
                        slope = slopes[fit, j, min(first + k, points - 1)]
                        block[j, k] = where(first + k < points, slope, 0.0)
                    }
                }
                r = absorb(r, block)
            }
            found[i] = r
        }
        found
    }

    # The parameters that solve a triangle's problem.
    vproc solution {r} {
        n = rows(r) - 1
        x = zeros(n)
        for j=n - 1:0:-1 {
            rest = r[n, j]
            for k=j + 1:n - 1 {
                rest -= r[k, j] * x[k]
            }
            x[j] = rest / r[j, j]
        }
        x
    }

    # Solves the equations of the transposed triangle, with x on their right.
    vproc solve_transposed {r x} {
        for j=0:size(x) - 1 {
            for k=0:j - 1 {
                x[j] -= r[j, k] * x[k]
            }
            x[j] /= r[j, j]
        }
        x
    }

    vproc squares {v} {
        sum(v .* v)
    }

    # By how much a step would lower the sum of squares, if the model were linear.
    vproc saving {r step} {
        n = size(step)
        change = zeros(n + 1)
        for j=0:n - 1 {
            change += step[j] * r[j]
        }
        sum(change .* (2 * r[n] - change))
    }

    # The triangle with a penalty on the step's length. A parameter that is held takes its part of
    # `step` first, and drops out.
    vproc damped {r penalty is_held step} {
        n = size(step)
        top = zeros(n + 1, n + 1)
        root = sqrt(penalty)
        for j=0:n - 1 {
            top[j, j] = root
            if is_held[j] {
                r[n] -= step[j] * r[j]
                r[j] = 0.0
            }
        }
        absorb(top, r)
    }

    # The best step within about that radius, and its penalty; and what a step of any length could
    # save. Newton's method for the penalty converges from below.
    vproc trusted_step {r radius is_held} {
        n = size(is_held)
        step = zeros(n)
        # Were these plain numbers, and not elements, the loop's first pass would be compiled apart.
        gain = step[0]
        penalty = step[0] + 1e-200
        for round=1:10 {
            penalised = damped(r, penalty, is_held, zeros(n))
            step = solution(penalised)
            if round == 1 {
                gain = squares(penalised[n, 0:n - 1])
            }
            length = sqrt(squares(step))
            if !(length > 1.1 * radius) {
                break()
            }
            penalty += (length / radius - 1) / squares(solve_transposed(penalised, step / length))
        }
        list(step, penalty, gain)
    }

    # Goes toward the wanted step until a parameter meets its limit, holds that one there, and
    # finds the best step of the others again.
    vproc limited_step {r penalty is_held wanted least most} {
        step = zeros(size(wanted))
        for round=1:size(wanted) {
            if all(wanted >= least && wanted <= most) {
                break()
            }
            allowed = min(max(wanted, least), most)
            share = where(allowed == wanted, 2.0, (allowed - step) ./ (wanted - step))
            is_next = share == min(share)
            step = where(is_next, allowed, step + min(share) * (wanted - step))
            is_held = is_held || is_next
            wanted = where(is_held, step, solution(damped(r, penalty, is_held, step)))
        }
        wanted
    }

    # The next parameters to try, and what a step of any length could save. A step is measured by
    # the change that each parameter alone makes to the model, with `scale` for its slope.
    vproc next_trial {r p scale radius low high precision} {
        n = size(p)
        unit = where(scale > 0, scale, 1.0)
        residual = sqrt(squares(r[n]))
        below = (p - low) .* unit
        above = (high - p) .* unit
        is_held = zeros(n, type="bool")
        for j=0:n - 1 {
            r[j] *= 1 / unit[j]
            pull = sum(r[j] .* r[n])
            is_at_bound = where(pull < 0, below[j], above[j]) <= 1e-8 * residual
            is_redundant = r[j, j]^2 <= precision^2 * squares(r[j])
            is_held[j] = is_at_bound || is_redundant
        }
        wanted, penalty, gain = trusted_step(r, radius, is_held)
        # Only a short step ends on a bound, since a model is often degenerate there.
        step = limited_step(r, penalty, is_held, wanted,
            -where(below > 0.1 * residual, 0.9 * below, below),
            where(above > 0.1 * residual, 0.9 * above, above))
        trial = where(step <= -below, low, where(step >= above, high, p + step ./ unit))
        list(min(max(trial, low), high), gain)
    }

    # Judges each fit's trial by the triangle that was found there, and ends the fit or chooses its
    # next trial. `factor` is the triangle at the best parameters so far.
    parallel_vproc advance {
        best factor status steps trial scale radius
        low high level freedom found precision most_steps
    } {
        running = -1; converged = 0; out_of_steps = 1; stalled = 2; not_finite = 4
        epsilon = 2.2e-16
        parfor fit=0:rows(best) - 1 {
            if status[fit] != running {
                continue()
            }
            step = trial[fit] - best[fit]
            n = size(step)
            r = found[fit]
            steps[fit] += 1
            is_first = steps[fit] == 1
            is_finite = isfinite(sum(flat(r)))
            if is_first && !(is_finite && (level[fit] == 0 || level[fit] > 1e-120)) {
                status[fit] = not_finite
                continue()
            }

            promised = saving(factor[fit], step)
            saved = squares(factor[fit, n]) - squares(r[n])
            success = where(is_first, 1.0, where(is_finite && promised > 0, saved / promised, 0.0))
            is_poor = !(success > 0.25)
            length = sqrt(squares(scale[fit] .* step))
            if is_poor {
                radius[fit] = length / 4
            } elseif success > 0.75 {
                radius[fit] = max(radius[fit], 2 * length)
            }
            if success > 1e-4 {
                best[fit] = trial[fit]
                factor[fit] = r
            }

            r = factor[fit]
            p = best[fit]
            cost = squares(r[n])
            slopes = sqrt(sum(r[0:n - 1] .* r[0:n - 1], 1))
            scale[fit] = max(scale[fit], slopes)
            if is_first {
                radius[fit] = sqrt(max(cost, squares(slopes .* p)))
            }
            next, gain = next_trial(r, p, scale[fit], radius[fit], low[fit], high[fit], precision)
            trial[fit] = next

            # gain / variance is the square of the way to the minimum, in standard errors.
            variance = (cost - gain) / max(freedom[fit], 1)
            rounding = epsilon * level[fit] * sqrt(freedom[fit] + n)
            is_last = steps[fit] >= most_steps
            if gain <= where(is_poor || is_last, 1e-6, 1e-10) * variance + rounding^2 {
                status[fit] = converged
            } elseif is_poor && !(promised > epsilon * cost) {
                # No step helps: at a kink, or for rounding; or else on a plateau.
                rounding += epsilon * sum(slopes .* abs(p))
                is_near = gain <= variance + (100 * rounding)^2 && all(slopes >= 1e-6 * scale[fit])
                status[fit] = where(is_near, converged, stalled)
            } elseif is_last {
                status[fit] = out_of_steps
            }
        }
        list(best, factor, status, steps, trial, scale, radius)
    }

    # Each fit's parameters, covariance, sum of squares and final status.
    parallel_vproc conclude {best factor status freedom is_absolute precision} {
        converged = 0; out_of_steps = 1; undetermined = 3; not_finite = 4
        fits, n = shape(best)
        covariance = zeros(fits, n, n)
        costs = zeros(fits)
        parfor fit=0:fits - 1 {
            r = factor[fit]
            inverse = zeros(n, n)
            is_determined = freedom[fit] >= 0
            for j=0:rows(inverse) - 1 {
                inverse[j, j] = 1.0
                inverse[j] = solve_transposed(r, inverse[j])
                # The factor by which the other parameters inflate this one's error.
                inflation = sqrt(squares(inverse[j]) * squares(r[j]))
                is_determined = is_determined && inflation * precision < 0.01
            }
            costs[fit] = where(status[fit] == not_finite, NaN, squares(r[n]))
            if !is_determined && status[fit] != not_finite && status[fit] != out_of_steps {
                status[fit] = undetermined
            }
            if status[fit] != converged {
                best[fit] = NaN
                covariance[fit] = NaN
            } elseif is_absolute || freedom[fit] > 0 {
                variance = where(is_absolute, 1.0, costs[fit] / freedom[fit])
                covariance[fit] = variance * (inverse * inverse')
            } else {
                covariance[fit] = Inf
            }
        }
        list(best, covariance, costs, status)
    }
}

package provide pinion::internal::fit 0.2
