"""The definitions of the intensity operations, for intensity.test."""

import numpy as np
from scipy import ndimage
from skimage import exposure


def white(a):
    return np.iinfo(a.dtype).max if a.dtype.kind in "iu" else 1


def like(values, a):
    if a.dtype.kind in "iu":
        values = np.clip(np.rint(values), np.iinfo(a.dtype).min, white(a))
    return values.astype(a.dtype)


def planes(transform, a):
    """The transform of each channel, with alpha kept."""
    result = a.copy()
    for channel in range(a.shape[-1] - (a.shape[-1] in (2, 4))):
        result[..., channel] = transform(a[..., channel])
    return result


def two_peaks(dtype, low, high, *shape):
    """Samples around a third and around two thirds of a range, twice as many around the first."""
    random = np.random.default_rng(shape)
    values = random.normal(random.choice([0.3, 0.3, 0.7], shape), 0.07).clip(0, 1)
    return (low + values * (high - low)).astype(dtype)


def equalized(a):
    if a.dtype.kind == "f" or np.ptp(a.astype(float)) > 65535:
        return like(exposure.equalize_hist(a.astype(float)) * white(a), a)
    ranks = np.searchsorted(np.sort(a, axis=None), a, side="right")
    return like(ranks * float(white(a)) / a.size, a)


def clahe(a, tiles, clip=0.01, bins=256):
    if a.dtype == np.uint8:
        bin_of = a.astype(int) * bins // 256
    else:
        bin_of = np.minimum(((a - a.min()) / np.ptp(a) * bins).astype(int), bins - 1)
    # Each sample's centre, in tiles.
    places = [(index + 0.5) * n / extent
              for index, n, extent in zip(np.indices(a.shape), tiles, a.shape)]
    counts = np.zeros((*tiles, bins))
    np.add.at(counts, (*(place.astype(int) for place in places), bin_of), 1)
    samples = counts.sum(-1, keepdims=True)
    kept = np.minimum(counts, np.maximum(np.floor(samples * clip), 1))
    counts = kept + (samples - kept.sum(-1, keepdims=True)) / bins
    coordinates = [*(place - 0.5 for place in places), bin_of]
    shares = ndimage.map_coordinates(
        counts.cumsum(-1) / samples, coordinates, order=1, mode="nearest")
    return like(shares * white(a), a)
