"""How strongly a unit learns when another unit wins."""

from functools import cached_property, partial
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from somlib._checks import Floats, Ints, Rows, non_negative, one_of, whole_number
from somlib.grid import Grid, as_grid

Kind = Literal["gaussian", "bubble"]

# How many σ a Gaussian is followed for.
ALL = 39  # here float64 rounds it to 0
FELT = 10  # here it is 2e-22: a pull that small is lost in the rounding of the gap it scales


def bubble(steps: Floats, radius: Floats) -> Floats:
    """For each number of steps, and each radius: 1 within the radius, 0 beyond."""
    # A schedule that means 2 may round to 1.9999999999999998; that must not drop a ring.
    h = _table_for(steps, radius)
    np.less_equal.outer(steps, radius + 1e-9, out=h)
    return h


def gaussian(squared_distances: Floats, radius: Floats, reach: float = ALL) -> Floats:
    """exp(−d² / 2σ²) for each ascending distance and each σ; 0 beyond ``reach`` times σ."""
    # The floor makes radius 0 the winner alone, without dividing by zero.
    factor, cutoff = -0.5 / np.maximum(radius, 1e-3) ** 2, -(reach**2) / 2
    h = _table_for(squared_distances, radius)
    # exp is the costly part, and slowest where it underflows.
    always, ever = (
        np.count_nonzero(squared_distances * f > cutoff) for f in (factor.min(), factor.max())
    )
    np.multiply.outer(squared_distances[:ever], factor, out=h[:ever])
    beyond = h[always:ever] <= cutoff
    np.maximum(h[always:ever], cutoff, out=h[always:ever])
    np.exp(h[:ever], out=h[:ever])
    h[always:ever][beyond] = h[ever:] = 0
    return h


def _table_for(distances: Floats, radius: Floats) -> Floats:
    """Filling is quickest distance by distance, but a long chain must be read radius by radius."""
    return np.empty(distances.shape + radius.shape, order="F" if len(distances) > 256 else "C")


def neighborhood_values(
    grid: Grid, winner: int, radius: float, neighborhood: Kind = "gaussian"
) -> Floats:
    """The neighborhood value h of every unit when ``winner`` wins, shape ``(n_units,)``.

    Examples:
        >>> neighborhood_values(Grid(1, 5), 1, radius=1, neighborhood="bubble").tolist()
        [1.0, 1.0, 1.0, 0.0, 0.0]
        >>> neighborhood_values(Grid(1, 3), 0, radius=1).round(5).tolist()
        [1.0, 0.60653, 0.13534]
    """
    table = Neighborhood(as_grid(grid), neighborhood)
    if whole_number(winner, "winner", 0) >= grid.n_units:
        raise ValueError(f"winner must be a unit from 0 to {grid.n_units - 1}; got {winner}.")
    return table.values(non_negative(radius, "radius"))[table.levels_around(winner)].ravel()


class Neighborhood:
    """A neighborhood on a grid, tabulated so that training needs no units × units matrix.

    h is a factor for how far *down* the grid a unit lies from the winner, times one for how far
    *along* it. Each distinct pair of such distances is a *level*: ``values`` gives h at every
    level, and ``levels_around`` gives every unit's level.
    """

    def __init__(self, grid: Grid, kind: Kind) -> None:
        one_of(kind, "neighborhood", ["gaussian", "bubble"])
        self.grid, self.kind = grid, kind
        measure = grid.squared_distances_across if kind == "gaussian" else grid.steps_across
        rows = np.arange(1 - grid.rows, grid.rows)[:, None]
        # Seen from an even hex row the odd rows lie to the right; from an odd row, the reverse.
        shift = rows % 2 * (grid.topology == "hex") * np.array([[[1]], [[-1]]])
        half_cells = 2 * np.arange(1 - grid.cols, grid.cols) + shift
        # A hexagon of cells is no such product, so its second factor has to tell the whole story.
        separable = kind == "gaussian" or grid.topology == "rect"
        apart, together = (rows, 0 * rows) if separable else (0 * rows, rows)
        # The factors along repeat after this many rows; 0 if they never do.
        self.period = min(grid.rows, 2 if grid.topology == "hex" else 1) if separable else 0
        # Both index arrays go by the offset from the winner; `along` first by its row's parity.
        self._downs, self.down = _distinct(measure(apart, 0 * rows)[:, 0])
        self._alongs, self.along = _distinct(measure(together, half_cells))
        self._is_square = np.array_equal(self._downs, self._alongs)
        self.n_factors = len(self._downs) + len(self._alongs)
        self.n_levels = len(self._downs) * len(self._alongs)

    def factors(self, radius: ArrayLike, reach: float = ALL) -> tuple[Floats, Floats]:
        """The factors at each distance down, and at each distance along, on a new last axis."""
        sigma = np.asarray(radius, dtype=np.float64)
        formula = partial(gaussian, reach=reach) if self.kind == "gaussian" else bubble
        down = formula(self._downs, sigma).T
        return down, down if self._is_square else formula(self._alongs, sigma).T

    def values(self, radius: ArrayLike) -> Floats:
        """h at each level, on a new last axis."""
        return by_level(*self.factors(radius))

    def levels_around(self, winner: int | Ints) -> Ints:
        """Each unit's level, on two new last axes: the grid's rows and columns."""
        row, col = divmod(winner, self.grid.cols)
        return self._windows[row % 2, row, col]  # type: ignore[no-any-return]

    @cached_property
    def _windows(self) -> Ints:
        levels = self.down[:, None] * len(self._alongs) + self.along
        windows = sliding_window_view(levels, (self.grid.rows, self.grid.cols), axis=(1, 2))
        return windows[:, ::-1, ::-1]


def by_level(down: Floats, along: Floats) -> Floats:
    return (down[..., None] * along[..., None, :]).reshape(*down.shape[:-1], -1)


def _distinct(distances: Rows) -> tuple[Floats, Ints]:
    values = np.unique(distances)
    return values.astype(np.float64), values.searchsorted(distances)
