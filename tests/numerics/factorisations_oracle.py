"""What factorisations.test and batches.test ask of NumPy and SciPy."""

import numpy as np


def wide(function, *operands):
    """Computes in double precision, and gives results in the precision of the first operand."""
    is_narrow = operands[0].real.dtype == np.float32

    def narrowed(result):
        result = np.asarray(result)
        narrow = np.complex64 if result.dtype.kind == "c" else np.float32
        return result.astype(narrow) if is_narrow else result

    results = function(*(a.astype(np.result_type(a, np.float64)) for a in operands))
    return tuple(map(narrowed, results)) if isinstance(results, tuple) else narrowed(results)


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def definite(a):
    product = a @ adjoint(a) + a.shape[-1] * np.eye(a.shape[-1], dtype=a.dtype)
    return (product + adjoint(product)) / 2


def least_squares(a, b):
    return np.linalg.lstsq(a, b, rcond=None)[0]


def thin_svd(a):
    return np.linalg.svd(a, full_matrices=False)


def scipy_lu(a):
    import scipy.linalg

    return scipy.linalg.lu(a)
