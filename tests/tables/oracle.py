"""Helpers for the expressions of groups.test."""

import warnings

import numpy as np

warnings.simplefilter("ignore", RuntimeWarning)


def members(*keys):
    """For each row, the rank of its keys, with NaN last."""
    ranks = np.stack([np.unique(key, return_inverse=True)[1] for key in keys], 1)
    return np.unique(ranks, axis=0, return_inverse=True)[1].ravel()


def by_group(statistic, values, *keys):
    group = members(*keys)
    return np.array([statistic(values[group == i], axis=0) for i in range(group.max() + 1)])


def with_gaps(values):
    gaps = np.random.default_rng(1).random(values.shape) < 0.3
    return np.where(gaps, np.nan, values).astype(values.dtype)
