import importlib
import inspect
from typing import Any

from peer import Case, Library, expect


def sparse_module(library: Library, part: str = "") -> Any:
    prefix = "cupyx." if library.name == "cupy" else ""
    return importlib.import_module(f"{prefix}scipy.sparse{part}")


def poisson_matrix(library: Library, side: int) -> Any:
    sparse = sparse_module(library)
    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side), format="csr")

    def kron(a: Any, b: Any) -> Any:
        return sparse.kron(a, b, format="csr")

    plane = kron(line, sparse.identity(side)) + kron(sparse.identity(side), line)
    return kron(plane, sparse.identity(side)) + kron(sparse.identity(side * side), line)


def poisson_stencil(library: Library, x: Any, side: int) -> Any:
    u = library.xp.pad(x.reshape(side, side, side), 1)
    around = sum(library.xp.roll(u, shift, axis) for axis in range(3) for shift in (-1, 1))
    return (6 * u - around)[1:-1, 1:-1, 1:-1].ravel()


def sparse_poisson(library: Library, side: int) -> Case:
    a, x = poisson_matrix(library, side), library.uniform((side**3,), "float64")

    def check(result: Any) -> None:
        expect(0, float(abs(result - poisson_stencil(library, x, side)).max()), 1e-13)

    return Case(lambda: a @ x, check)


def sparse_graph(library: Library, nodes: int, edges: int) -> Case:
    def power_law_nodes() -> Any:
        ranks = (nodes * library.uniform((edges,), "float64") ** 3).astype("int64")
        return (ranks * 2654435761 % nodes).astype("int32")

    i, j = power_law_nodes(), power_law_nodes()
    weights, x = library.uniform((edges,), "float64"), library.uniform((nodes,), "float64")
    a = sparse_module(library).coo_matrix((weights, (i, j)), shape=(nodes, nodes)).tocsr()

    def check(result: Any) -> None:
        wanted = library.xp.bincount(i, weights * x[j], nodes)
        expect(0, float((abs(result - wanted) / (1 + wanted)).max()), 1e-12)

    return Case(lambda: a @ x, check)


def sparse_cg(library: Library, side: int) -> Case:
    """With no preconditioner, since a constant diagonal would only add work."""
    a, b = poisson_matrix(library, side), library.uniform((side**3,), "float64")
    cg, norm = sparse_module(library, ".linalg").cg, library.xp.linalg.norm
    tolerance = {"rtol" if "rtol" in inspect.signature(cg).parameters else "tol": 1e-8}

    def check(x: Any) -> None:
        expect(0, float(norm(b - poisson_stencil(library, x, side)) / norm(b)), 1.01e-8)

    return Case(lambda: cg(a, b, atol=0.0, **tolerance)[0], check)
