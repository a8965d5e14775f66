# Scaled residuals as LAPACK's own tests have them: a stable method gives about 1 or less.

namespace path ::pinion

vproc size_of {a} {max(sum(abs(a), axis=0))}

# An error, in roundings of a sum of `terms` whose size is `size`.
vproc roundings {error size terms} {size_of(error) / max(size, 1e-300) / (2.2e-16 * terms)}
vproc skewness {q} {roundings(q' * q - eye(cols(q)), 1, rows(q))}
vproc misfit {a rebuilt} {roundings(a - rebuilt, size_of(a), max(rows(a), cols(a)))}

vproc lu_residual {a} {
    l, u, p = lu(a)
    misfit(a[p, :], tril(l) * triu(u)) + 100 * (max(flat(abs(l))) > 1.5)
}
vproc cholesky_residual {a} {l = tril(cholesky(a)); misfit(a, l * l')}
vproc qr_residual {a full} {q, r = qr(a, full); misfit(a, q * triu(r)) + skewness(q)}
vproc eigh_residual {a} {w, v = eigh(a); misfit(a, (v .* w) * v') + skewness(v)}
vproc svd_residual {a full} {
    s, u, vh = svd(a, full)
    last = size(s) - 1
    misfit(a, (u[:, :last] .* s) * vh[:last, :]) + skewness(u) + skewness(vh')
}
vproc solve_residual {a b} {x = a \ b; roundings(a * x - b, size_of(a) * size_of(x), rows(a))}
vproc inv_residual {a} {
    x = inv(a)
    roundings(a * x - eye(rows(a)), size_of(a) * size_of(x), rows(a))
}

# With `unit` 0 these are real, and with 1i complex.
vproc noise {m n unit} {randn(m, n) + unit * randn(m, n)}
vproc hermitian {a} {(a + a') / 2}
vproc with_values {m n values unit} {
    u, r = qr(noise(m, size(values), unit))
    v, r = qr(noise(n, size(values), unit))
    (u .* values) * v'
}
vproc with_eigenvalues {values unit} {
    q, r = qr(noise(size(values), size(values), unit))
    hermitian((q .* values) * q')
}
vproc falling {n decades} {10 .^ linspace(0, -decades, n)}

# The programs that give a residual above LAPACK's threshold, with their residuals.
proc unstable {args} {
    lmap program $args {
        set residual [uplevel 1 [list pinion::vexpr $program]]
        expr {[string is double $residual] && $residual < 30 ? [continue] : "$program: $residual"}
    }
}
