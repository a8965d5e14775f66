import importlib
from typing import Any

from peer import Case, Library, expect


def equalize(library: Library, n: int) -> Case:
    xp = library.xp
    a = library.noise((n, n), "uint8") // 2

    def run() -> Any:
        if library.name == "opencv":
            return importlib.import_module("cv2").equalizeHist(a)
        sums = xp.bincount(a.ravel(), minlength=256).cumsum()
        return xp.rint(sums * 255 / a.size).astype("uint8").take(a)

    return Case(run, lambda result: expect(128, float(result.mean()), 0.02))


def resize(library: Library, n: int) -> Case:
    a = library.noise((n, n), "uint8")

    def run() -> Any:
        if library.name == "opencv":
            return importlib.import_module("cv2").resize(a, (2 * n, 2 * n))
        return library.ndimage.zoom(a, 2, order=1, mode="nearest", grid_mode=True)

    return Case(run, lambda result: expect(float(a.mean()), float(result.mean()), 0.01))


def rotate(library: Library, n: int) -> Case:
    xp = library.xp
    a = xp.tile(xp.linspace(0, 1, n, dtype="float32"), (n, 1))

    def run() -> Any:
        if library.name == "opencv":
            cv2 = importlib.import_module("cv2")
            turn = cv2.getRotationMatrix2D(((n - 1) / 2, (n - 1) / 2), 30, 1)
            return cv2.warpAffine(a, turn, (n, n), borderMode=cv2.BORDER_REPLICATE)
        return library.ndimage.rotate(a, 30, reshape=False, order=1, mode="nearest")

    expected = 0.5 + 3**0.5 / 8
    return Case(run, lambda result: expect(expected, float(result[n // 2, 3 * n // 4]), 1e-3))
