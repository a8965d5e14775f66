import importlib
from typing import Any

import numpy as np
import scipy.signal

from peer import Case, Library, expect

STEP = 2 * np.pi / 64


def signal_of(library: Library) -> Any:
    return importlib.import_module("cupyx.scipy.signal") if library.name == "cupy" else scipy.signal


def tones(library: Library, channels: int, n: int, dtype: str) -> Any:
    xp = library.xp
    return xp.tile(xp.sin(STEP * xp.arange(64)).astype(dtype), (channels, n // 64))


def sosfilt(library: Library, channels: int, n: int, dtype: str) -> Case:
    """With sections of the samples' type, or else the result would be float64."""
    x = tones(library, channels, n, dtype)
    sos = library.xp.asarray(scipy.signal.butter(8, 2 / 64, output="sos"), dtype)
    signal = signal_of(library)
    return Case(
        lambda: signal.sosfilt(sos, x),
        lambda r: expect(library.sample(x[:, 5000:]) / 2**0.5, library.sample(r[:, 5000:]), 1e-3),
    )


def welch(library: Library, channels: int, n: int, segment: int, dtype: str) -> Case:
    x = tones(library, channels, n, dtype)
    signal = signal_of(library)
    near = slice(segment // 64 - 2, segment // 64 + 3)
    return Case(
        lambda: signal.welch(x, nperseg=segment, scaling="spectrum")[1],
        lambda r: expect([0, 0.125, 0.5, 0.125, 0], library.to_host(r[-1, near]), 1e-4),
    )


def resample(library: Library, channels: int, n: int, up: int, down: int, dtype: str) -> Case:
    x = tones(library, channels, n, dtype)
    signal = signal_of(library)

    def check(result: Any) -> None:
        places = library.xp.arange(100, result.shape[1] - 100)
        wanted = np.sin(STEP * library.sample(places) * down / up)
        expect(wanted, library.sample(result[-1, places]), 3e-3)

    return Case(lambda: signal.resample_poly(x, up, down, axis=1), check)


sosfilt_channels = sosfilt_long = sosfilt
resample_audio = resample_down = resample
