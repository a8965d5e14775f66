"""Masks and oracles for the tests of objects and distances."""

import numpy as np
from scipy import ndimage as ndi

generator = np.random.default_rng(5)


def noise(density, *shape):
    return generator.random(shape) < density


def blobs(*shape):
    return ndi.gaussian_filter(generator.normal(size=shape), 1.5) > 0


def patches(dtype, *shape):
    """Few values, so that different ones touch and equal ones lie apart."""
    return generator.integers(0, 4, shape).astype(dtype)


def checkerboard(*shape):
    return np.indices(shape).sum(0) % 2 == 0


def spiral(size):
    """One line that winds to the centre, and so does its background."""
    y, x = np.indices((size, size))
    ring = np.minimum(np.minimum(y, x), size - 1 - np.maximum(y, x))
    return (ring % 2 == 0) ^ ((y == x + 1) & (2 * y < size))


def element(image, connectivity):
    return ndi.generate_binary_structure(image.ndim, connectivity)


def label(mask, connectivity=1):
    return ndi.label(mask, element(mask, connectivity))[0].astype(np.int32)


def regions(image, connectivity):
    """Components, of which each has one value if the image holds integers."""
    if image.dtype.kind not in "iu":
        return label(image, connectivity)
    result = np.zeros(image.shape, np.int32)
    for value in np.unique(image[image != 0]):
        found = label(image == value, connectivity)
        result += np.where(found > 0, found + result.max(), 0)
    return result


def remove_small(image, least, connectivity=1):
    found = regions(image, connectivity)
    return image * (np.bincount(found.ravel()) >= least)[found]


def clear_border(image, connectivity=1):
    found = regions(image, connectivity)
    border = np.ones(image.shape, bool)
    border[(slice(1, -1),) * image.ndim] = False
    return image * ~np.isin(found, found[border])


def keep_marked(mask, marker, connectivity=1):
    return ndi.binary_propagation(marker & mask, element(mask, connectivity), mask)


def fill_holes(mask, connectivity=1):
    return ndi.binary_fill_holes(mask, element(mask, connectivity))


def by_channel(function, image, *arguments):
    return np.stack([function(plane, *arguments) for plane in np.moveaxis(image, -1, 0)], -1)
