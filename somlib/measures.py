"""How good a map is, and where its gaps lie."""

import numpy as np
from numpy.typing import ArrayLike

from somlib._checks import Floats, Ints, Rows, as_data_and_weights, as_weights
from somlib.grid import Grid, as_grid
from somlib.winners import for_each_chunk


def quantization_error(data: ArrayLike, weights: ArrayLike) -> float:
    """The mean Euclidean distance from a row to its winner.

    Rows with no measured cell are left out.

    Examples:
        >>> quantization_error([[3, 4]], [[0, 0]])
        5.0
    """
    data, weights = as_data_and_weights(data, weights)

    def add_up(part: slice, units: Ints) -> tuple[float, int]:
        return to_winners(data[part], weights, units).sum(), (units >= 0).sum()

    total, count = np.sum(for_each_chunk(data, weights, 1, add_up), axis=0)
    return float(total / count)


def topographic_error(data: ArrayLike, weights: ArrayLike, grid: Grid) -> float:
    """The share of rows whose two best units are more than one step apart on the grid.

    Rows with no measured cell are left out. A map of one unit has error 0.

    Examples:
        >>> topographic_error([[0.4]], [[0], [10], [1]], Grid(1, 3))
        1.0
    """
    data, weights = as_data_and_weights(data, weights, as_grid(grid).n_units)
    if grid.n_units == 1:
        return 0.0

    def count_up(_: slice, units: Ints) -> tuple[int, int]:
        return count_torn(units, grid), int(np.count_nonzero(units[:, 0] >= 0))

    torn, count = np.sum(for_each_chunk(data, weights, 2, count_up), axis=0)
    return float(torn / count)


def count_torn(units: Ints, grid: Grid) -> int:
    """Of rows' best and second-best units, how many pairs are more than one step apart."""
    placed = units if units.min() >= 0 else units[units[:, 0] >= 0]
    return int(np.count_nonzero(grid.steps(placed[:, 0], placed[:, -1]) > 1))


def placements(data: Rows, weights: Floats) -> tuple[Ints, Floats]:
    """For checked input: each row's winner, and its distance from it."""
    winners, distances = np.empty(len(data), np.intp), np.empty(len(data))

    def keep(part: slice, units: Ints) -> None:
        winners[part], distances[part] = units[:, 0], to_winners(data[part], weights, units)

    for_each_chunk(data, weights, 1, keep)
    distances[winners < 0] = np.nan
    return winners, distances


def u_matrix(weights: ArrayLike, grid: Grid) -> Floats:
    """Each unit's mean distance to the units that share an edge with its cell.

    The result has shape ``(n_units,)`` and is in the data's units: it is never rescaled.

    Examples:
        >>> u_matrix([[0], [1], [3]], Grid(1, 3)).tolist()
        [1.0, 1.5, 2.0]
    """
    weights = as_weights(weights, as_grid(grid).n_units)
    first, second = grid.edges.T
    gaps = distances_between(weights[first], weights[second])
    ends = grid.edges.ravel()
    totals = np.bincount(ends, weights=gaps.repeat(2), minlength=grid.n_units)
    return np.asarray(totals / np.bincount(ends, minlength=grid.n_units).clip(1))


def distances_between(rows: Rows, points: Floats) -> Floats:
    """Each row's distance from its own point, or from one point, over its measured cells.

    Quicker than ``squared_distances``, but it adds in another order, so it must not pick winners.
    """
    gaps = np.subtract(rows, points, dtype=np.float64, order="C")
    squares = np.einsum("ij,ij->i", gaps, gaps)
    if np.isnan(squares).any():
        gaps[np.isnan(gaps)] = 0
        squares = np.einsum("ij,ij->i", gaps, gaps)
    return np.asarray(np.sqrt(squares))


def to_winners(rows: Rows, weights: Floats, units: Ints) -> Floats:
    return distances_between(rows, weights.take(units[:, 0], axis=0))
