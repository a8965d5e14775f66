"""The linear filters in float64, for filters.test."""

import numpy as np
from scipy import ndimage

PADDING = {"nearest": "edge", "reflect": "symmetric", "mirror": "reflect", "wrap": "wrap"}


def real(a):
    return a.astype(np.float64)


def extended(function, a, margin, border="nearest", value=0):
    """Filters with the border made beforehand.

    SciPy's own goes wrong far beyond a small image, and it gives each pass the same constant.
    """
    margins = np.broadcast_to(margin, a.ndim)
    options = {"mode": PADDING[border]} if border in PADDING else {"constant_values": value}
    result = function(np.pad(real(a), [(m, m) for m in margins], **options))
    return result[tuple(slice(m, m + n) for m, n in zip(margins, a.shape))]


def correlate(a, w, *border):
    return extended(lambda x: ndimage.correlate(x, real(w)), a, np.array(w.shape) // 2, *border)


def convolve(a, w, *border):
    return extended(lambda x: ndimage.convolve(x, real(w)), a, np.array(w.shape) // 2, *border)


def gaussian(a, sigma, *border, order=0):
    margin = (4 * np.array(sigma) + 0.5).astype(int)
    return extended(lambda x: ndimage.gaussian_filter(x, sigma, order), a, margin, *border)


def box(a, size, *border):
    return extended(lambda x: ndimage.uniform_filter(x, size), a, np.array(size) // 2, *border)


def windows(statistic, a, size, *border):
    return extended(lambda x: ndimage.generic_filter(x, statistic, size), a, size, *border)


def signal_peaks(a):
    from scipy import signal

    return signal.find_peaks(a)[0]


def per_channel(function, a):
    return np.stack([function(a[..., c]) for c in range(a.shape[-1])], axis=-1)


def bilateral(a, sigma, sigma_value, size, border="nearest"):
    """By the definition. The last axis is channels."""
    rank = a.ndim - 1
    padded = np.pad(real(a), [(size // 2, size // 2)] * rank + [(0, 0)], PADDING[border])
    total = weighted = 0
    for cell in np.ndindex(*[size] * rank):
        other = padded[tuple(slice(k, k + n) for k, n in zip(cell, a.shape))]
        distance = ((np.array(cell) - size // 2) ** 2).sum() / sigma**2
        difference = ((other - a) ** 2).sum(axis=-1, keepdims=True) / sigma_value**2
        weight = np.exp(-0.5 * (distance + difference))
        total = total + weight
        weighted = weighted + weight * other
    return weighted / total
