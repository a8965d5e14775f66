"""SciPy's sparse matrices, for the tests in this folder."""

import numpy as np
import scipy.io
import scipy.sparse as sp
import scipy.sparse.linalg

generator = np.random.default_rng(16)


def numbers(dtype, count):
    """Small whole numbers, so that sums and products are exact in any order."""
    values = generator.integers(-4, 5, count)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * generator.integers(-4, 5, count)
    return values.astype(dtype)


def places(extent, count, skew=1):
    """With a skew above 1, a few positions get most of them."""
    return (generator.random(count) ** skew * extent).astype(np.int64)


def scattered(dtype, shape, count, skew):
    indices = places(shape[0], count, skew), places(shape[1], count)
    return sp.coo_matrix((numbers(dtype, count), indices), shape).tocsr()


def banded(dtype, n, offsets):
    diagonals = [numbers(dtype, n - abs(offset)) for offset in offsets]
    return sp.diags(diagonals, offsets, dtype=dtype)


def keep(name, matrix):
    """Gives the matrix a name for later expressions, and gives its shape."""
    globals()[name] = matrix
    return np.int64(matrix.shape)


def entries(matrix):
    """Its rows, columns and values, in row-major order."""
    matrix = sp.csr_matrix(matrix, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    coo = matrix.tocoo()
    return coo.row.astype(np.int64), coo.col.astype(np.int64), coo.data


def system(kind, dtype, n):
    """A well conditioned matrix: "definite", "indefinite" or "general"."""
    i, j = places(n, 4 * n), places(n, 4 * n)
    a = sp.coo_matrix((numbers(dtype, 4 * n), (i, j)), (n, n))
    if kind != "general":
        a = a + a.conj().T
    margin = abs(a).sum(axis=1).A1 + 1
    signs = np.where(np.arange(n) % 2, -1, 1) if kind == "indefinite" else 1
    return (a + sp.diags(2 * margin * signs)).astype(dtype).tocsr()


def solution(a, b):
    wide = np.result_type(a.dtype, b.dtype, np.float64)
    x = scipy.sparse.linalg.spsolve(a.astype(wide).tocsc(), b.astype(wide))
    return x.astype(np.result_type(a.dtype, b.dtype))


def written(path, matrix, **options):
    scipy.io.mmwrite(path, matrix, **options)
    return 0
