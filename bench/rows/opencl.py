"""CuPy's transfers use pageable memory, as they do unless a program pins its own."""

import numpy as np

from peer import Case, Library, expect


def upload(library: Library, n: int) -> Case:
    on_host = np.arange(n, dtype=np.float64)
    on_device = library.xp.zeros(n, dtype=np.float64)
    return Case(
        lambda: on_device.set(on_host),
        lambda _: expect(on_host[-100:], library.to_host(on_device[-100:])),
    )


def download(library: Library, n: int) -> Case:
    on_device = library.xp.arange(n, dtype=np.float64)
    return Case(on_device.get, lambda result: expect(np.arange(n - 100, n), result[-100:]))
