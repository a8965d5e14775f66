from typing import Any

from peer import Case, Library, expect


def colour_map(library: Library, n: int) -> Case:
    xp = library.xp
    a = library.uniform((n, n), "float32")
    table = xp.zeros((256, 3), "uint8")
    table[:, 1] = xp.arange(256)

    def run() -> Any:
        return table.take(xp.rint(xp.clip(a * 255, 0, 255)).astype("uint8"), axis=0)

    last = float(xp.rint(a[-1, -1] * 255))
    return Case(run, lambda result: expect(last, float(result[-1, -1, 1]), 0))
