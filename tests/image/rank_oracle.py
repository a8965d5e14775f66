"""Rank filters from their definitions, for numpy_oracle.py.

SciPy passes 64-bit integers through float64, has no rule for NaN, and in some versions misplaces
borders that lie further out than the image is wide. So these pad the image and take slices.
"""

import functools

import numpy as np

PAD_MODES = {"nearest": "edge", "reflect": "symmetric", "mirror": "reflect", "wrap": "wrap"}


def padded(a, reaches, border, value):
    for axis, reach in enumerate(reaches):
        if border == "constant":
            widths = [(reach, reach) if other == axis else (0, 0) for other in range(a.ndim)]
            a = np.pad(a, widths, constant_values=value)
            continue
        count = a.shape[axis]
        places = np.arange(-reach, count + reach)
        if border == "wrap":
            places %= count
        else:
            places = np.pad(np.arange(count), reach, PAD_MODES[border])
        a = a.take(places, axis)
    return a


def shifted(a, element, border="nearest", value=0, sign=1):
    """Gives a[p + sign * (k - centre)] for each member k. The element has all of a's axes."""
    centre = np.array(element.shape) // 2
    wide = padded(a, centre, border, value)
    for cell in np.argwhere(element):
        start = centre + sign * (cell - centre)
        yield wide[tuple(map(slice, start, start + a.shape))]


def extreme(choose, a, element, **options):
    if element.all() and element.size > max(element.shape):
        for axis, extent in enumerate(element.shape):
            line = np.ones([extent if other == axis else 1 for other in range(a.ndim)])
            a = extreme(choose, a, line, **options)
        return a
    return functools.reduce(choose, shifted(a, element, **options))


def erode(a, element, **options):
    return extreme(np.minimum, a, element, **options)


def dilate(a, element, **options):
    return extreme(np.maximum, a, element, sign=-1, **options)


def percentile(a, percent, element, **options):
    ordered = np.sort(list(shifted(a, element, **options)), axis=0)
    chosen = ordered[min(int(len(ordered) * percent / 100), len(ordered) - 1)]
    return np.where(ordered[-1] != ordered[-1], ordered[-1], chosen)


def quotient(a, b):
    return np.where(a == 0, 0, a / b)


CONJUNCTIONS = {
    "standard": lambda a, b, g: np.minimum(a, b),
    "algebraic": lambda a, b, g: a * b,
    "bounded": lambda a, b, g: np.maximum(0, a + b - 1),
    "drastic": lambda a, b, g: np.where(b == 1, a, np.where(a == 1, b, 0)),
    "geometric": lambda a, b, g: np.sqrt(a * b),
    "arithmetic": lambda a, b, g: np.sqrt(np.minimum(a, b) * (a + b) / 2),
    "dubois_prade": lambda a, b, g: quotient(a * b, np.maximum(a, max(b, g))),
    "hamacher": lambda a, b, g: quotient(a * b, g + (1 - g) * (a + b - a * b)),
}


def fuzzy_dilate(a, weights, family, gamma, sign=-1):
    views = shifted(a, np.ones(weights.shape), sign=sign)
    return np.max([CONJUNCTIONS[family](v, w, gamma) for v, w in zip(views, weights.flat)], axis=0)


def fuzzy_erode(a, weights, family, gamma):
    return 1 - fuzzy_dilate(1 - a, weights, family, gamma, sign=1)


def erosion_distance(mask, cycle, count):
    total = mask.astype(np.int32)
    for step in range(count):
        mask = erode(mask, np.array(cycle[step % len(cycle)]))
        total += mask
    return total
