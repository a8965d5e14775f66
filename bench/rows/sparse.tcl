# The seven-point form of minus the Laplacian, on a cube of points.
vproc poisson_matrix {side} {
    line = diags({-1 2 -1}, {-1 0 1}, side)
    plane = kron(line, diags(1, 0, side)) + kron(diags(1, 0, side), line)
    kron(plane, diags(1, 0, side)) + kron(diags(1, 0, side * side), line)
}

# The same by a stencil, for the checks.
vproc poisson_stencil {x side} {
    u = pad(reshape(x, side, side, side), 1)
    flat(6 * u[1:-2, 1:-2, 1:-2] - u[:-3, 1:-2, 1:-2] - u[2:, 1:-2, 1:-2] - u[1:-2, :-3, 1:-2] -
         u[1:-2, 2:, 1:-2] - u[1:-2, 1:-2, :-3] - u[1:-2, 1:-2, 2:])
}

# Ends of edges. Degrees follow a power law of exponent 2.5, and the hubs are scattered.
vproc power_law_nodes {nodes edges} {
    int(nodes * rand(edges) .^ 3) * 2654435761 % nodes
}

row sparse-poisson -title {sparse matrix times vector, Poisson on ${side}^3} \
    -gpu {side 160} \
    -cpu {side 64 peers scipy} \
    -setup {vexpr {a = poisson_matrix(side); x = rand(side^3)}} \
    -body {vexpr {r = a * x}} \
    -check {expect 0 [vexpr {max(abs(r - poisson_stencil(x, side)))}] 1e-13}

row sparse-graph -title {sparse matrix times vector, power-law graph of $edges edges} \
    -gpu {nodes 2^22 edges 2^26} \
    -cpu {nodes 2^17 edges 2^21 peers scipy} \
    -setup {
        vexpr {
            i = power_law_nodes(nodes, edges); j = power_law_nodes(nodes, edges)
            weights = rand(edges); x = rand(nodes)
            a = sparse(i, j, weights, nodes)
        }
    } \
    -body {vexpr {r = a * x}} \
    -check {
        vexpr {wanted = sum_by_key(i, weights .* x[j], nodes)}
        expect 0 [vexpr {max(abs(r - wanted) ./ (1 + wanted))}] 1e-12
    }

row sparse-cg -title {conjugate gradients to 1e-8, Poisson on ${side}^3} \
    -gpu {side 160} \
    -cpu {side 48 peers scipy} \
    -setup {vexpr {a = poisson_matrix(side); b = rand(side^3)}} \
    -body {vexpr {x = cg(a, b)}} \
    -check {expect 0 [vexpr {norm(b - poisson_stencil(x, side)) / norm(b)}] 1.01e-8}
