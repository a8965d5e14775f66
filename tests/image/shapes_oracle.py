"""Oracles for the further columns of `measure`, contours, Hough transforms and motion."""

import itertools

import numpy as np
from scipy import ndimage as ndi
from scipy.optimize import linear_sum_assignment
from scipy.spatial import ConvexHull, distance
from skimage import measure

generator = np.random.default_rng(18)


def smooth(sigma, *shape):
    return ndi.gaussian_filter(generator.normal(size=shape), sigma)


def touching(sigma, *shape):
    """Objects with holes and spurs, which touch each other and the border."""
    levels = smooth(sigma, *shape)
    return measure.label(np.digitize(levels, [0, levels.std()]), connectivity=len(shape))


def ball(radius, spacing):
    axes = [(np.arange(2 * radius // step + 3) - 0.8) * step - radius for step in spacing]
    return np.int32(sum(x**2 for x in np.meshgrid(*axes, indexing="ij")) < radius**2)


def masks(labels):
    return [labels == name for name in np.unique(labels[labels != 0])]


def prop(labels, name):
    return np.array([region[name] for region in measure.regionprops(labels)])


def side_middles(mask):
    steps = np.vstack([np.eye(mask.ndim), -np.eye(mask.ndim)]) / 2
    return (np.argwhere(mask)[:, None] + steps).reshape(-1, mask.ndim)


def hull(mask):
    """By Qhull. scikit-image's own gives up on a flat object in a volume."""
    planes = ConvexHull(side_middles(mask)).equations
    pixels = np.moveaxis(np.indices(mask.shape), 0, -1)
    return (pixels @ planes[:, :-1].T + planes[:, -1]).max(-1) < 1e-9


def ferets(labels, spacing):
    """For each object, the greatest and, in 2-D, the least width of its filled hull."""
    rows = []
    for mask in masks(labels):
        outline = ConvexHull(side_middles(hull(mask)) * spacing)
        corners = outline.points[outline.vertices]
        widths = np.ptp(corners @ outline.equations[:, :-1].T, axis=0)
        rows.append((distance.pdist(corners).max(), widths.min()))
    return np.array(rows)


def mesh_areas(labels, spacing):
    meshes = [measure.marching_cubes(np.pad(mask, 1), 0.5, spacing=spacing)
              for mask in masks(labels)]
    return np.array([measure.mesh_surface_area(*mesh[:2]) for mesh in meshes], float)


def statistic(function, labels, image):
    return np.array([function(image[mask].astype(float), axis=0) for mask in masks(labels)])


def spots(places, sigma, *shape):
    pixels = np.moveaxis(np.indices(shape), 0, -1)
    return sum(np.exp(-((pixels - place) ** 2).sum(-1) / (2 * sigma**2)) for place in places)


def wrapped(image, shift):
    return np.fft.ifftn(ndi.fourier_shift(np.fft.fftn(image), shift)).real


def seen_through(scene, matrix, *shape):
    """The image that `matrix` lays on the middle of a scene, and that middle."""
    corner = np.eye(len(shape) + 1)
    corner[:-1, -1] = (np.array(scene.shape) - shape) // 2
    views = (corner @ np.linalg.inv(matrix), corner)
    return [ndi.affine_transform(scene, view, output_shape=shape, mode="mirror") for view in views]


def about_centre(linear, shift, *shape):
    centre = (np.array(shape) - 1) / 2
    matrix = np.eye(len(shape) + 1)
    matrix[:-1] = np.column_stack([linear, centre - np.dot(linear, centre) + shift])
    return matrix


def turn(degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, -sine], [sine, cosine]])


def corners_of(*shape):
    return np.array([[*corner, 1.0] for corner in itertools.product(*((0, n) for n in shape))]).T


def tracks(frames, positions, reach, gap):
    """By one dense assignment for each frame, with a column for each new track."""
    numbers = np.zeros(len(frames), np.int64)
    ends = {}
    for frame in np.unique(frames):
        now = np.flatnonzero(frames == frame)
        live = [spot for spot in ends.values() if frame - frames[spot] <= gap + 1]
        costs = distance.cdist(positions[now], positions[live], "sqeuclidean")
        fresh = np.full((len(now), len(now)), reach**2)
        _, taken = linear_sum_assignment(np.hstack([costs, fresh]))
        for spot, column in zip(now, taken):
            numbers[spot] = numbers[live[column]] if column < len(live) else len(ends) + 1
            ends[numbers[spot]] = spot
    return numbers
