"""The array type used throughout, and the small operations on it that several modules share."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_RUN = 1 << 13


def unit_rows(vectors: Array) -> Array:
    """Each row scaled to length 1, in float32. A row of zeros stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1), dtype=np.float32)


def mixed(weights: Array, samples: Array) -> Array:
    """`weights @ samples`, for a few rows of weights and very many columns.

    For so few rows, BLAS spends most of a matrix product on repacking the columns. This takes one row at a time over
    runs of columns that stay in the processor's cache.
    """
    result = np.empty((len(weights), samples.shape[1]), samples.dtype)
    whole = samples.shape[1] // _RUN * _RUN
    runs = samples[:, :whole].reshape(len(samples), -1, _RUN).swapaxes(0, 1)
    np.matmul(weights[:, None], runs[:, None], out=result[:, :whole].reshape(len(weights), -1, 1, _RUN).swapaxes(0, 1))
    result[:, whole:] = weights @ samples[:, whole:]
    return result


def spread_evenly(total: int, most: int) -> Array:
    """At most `most` of the numbers below `total`, ascending: one from each equal run, the same on every call.

    The pick within a run is random, because a fixed step would resonate with the rows of a grid.
    """
    if total <= most:
        return np.arange(total)
    edges = np.arange(most + 1, dtype=np.int64) * total // most
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])


def rows_by_value(values: Array) -> dict[int, Array]:
    """Where each of some whole numbers occurs, in ascending order of both."""
    order = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:])))


def flattened(arrays: Array) -> Array:
    """One row for each of (n, ...) arrays, also when there are none."""
    return arrays.reshape(len(arrays), int(np.prod(arrays.shape[1:])))
