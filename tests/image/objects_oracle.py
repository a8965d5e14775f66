"""Masks and oracles for the tests of objects and distances."""

import numpy as np
from scipy import ndimage as ndi
from skimage.measure import regionprops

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
    """Components, of which each has one value if the image holds whole numbers."""
    if image.dtype == bool or (image % 1 != 0).any():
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


def distance(mask, spacing=1):
    if mask.all():
        return np.full(mask.shape, np.inf, np.float32)
    return ndi.distance_transform_edt(mask, spacing).astype(np.float32)


def seeds(count, *shape):
    """Single pixels with the labels from 1 to `count`, in raster order."""
    labels = np.zeros(shape, np.int32)
    labels.flat[np.sort(generator.choice(labels.size, count, False))] = range(1, count + 1)
    return labels


def expand_labels(labels, reach, spacing=1):
    """By trying every labelled pixel. A tie goes to the first."""
    sites = np.argwhere(labels)
    steps = np.moveaxis(np.indices(labels.shape), 0, -1)[..., None, :] - sites
    squares = ((steps * spacing) ** 2).sum(-1)
    return labels[labels != 0][squares.argmin(-1)] * (squares.min(-1) <= reach**2)


def measure(labels, image=None):
    """The columns that any rank has, from each object's list of pixels."""
    rows = []
    for name in np.unique(labels[labels != 0]):
        where = np.argwhere(labels == name)
        centred = where - where.mean(0)
        row = {
            "label": np.int64(name),
            "area": len(where),
            "centroid": where.mean(0),
            "box_min": where.min(0),
            "box_max": where.max(0),
            "covariance": centred.T @ centred / len(where),
        }
        if image is not None:
            samples = image[labels == name]
            is_real = image.dtype.kind == "f"
            total = samples.sum(0, float).astype(image.dtype) if is_real else samples.sum(0)
            unwrapped = np.float64(total) if is_real else samples.sum(0, float)
            row.update(sum=total, mean=unwrapped / len(where))
            row.update(min=samples.min(0), max=samples.max(0))
        rows.append(row)
    return {key: np.array([row[key] for row in rows]) for key in rows[0]}


def orientations(labels):
    """Where the variances are equal, scikit-image's answer depends on its version and rounding."""
    angles = []
    for region in regionprops(labels):
        (rows, mixed), (_, columns) = np.cov(region.coords.T, bias=True).round(9)
        is_special = rows == columns or mixed == 0
        angles.append(np.arctan2(2 * mixed + 0, rows - columns) / 2 if is_special
                      else region.orientation)
    return np.array(angles)
