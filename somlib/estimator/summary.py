"""How good a map is, in figures beside their baselines, and in words."""

import textwrap
from dataclasses import dataclass

import numpy as np

from somlib._checks import Floats, Ints, Rows
from somlib.estimator.inputs import pro_rata
from somlib.grid import Grid
from somlib.measures import count_torn, distances_between, to_winners
from somlib.winners import for_each_chunk

TANGLED_ABOVE = 0.15
TOO_EMPTY_ABOVE = 0.5


@dataclass(frozen=True, repr=False)
class Summary:
    """What :meth:`SOM.summary` returns. It prints as a short report.

    Attributes:
        description: The grid, in words.
        n_rows: Rows placed on the map.
        n_empty_rows: Rows with no measured value.
        n_units: Units in the grid.
        n_empty_units: Units that win no row.
        quantization_error: In scaled units.
        quantization_baseline: The error of a single unit at the training rows' mean.
        topographic_error: A share of the rows.
        topographic_baseline: Its expected value if the same units were placed at random.
        is_training_data: Whether these are the rows that the map was fitted on.
    """

    description: str
    n_rows: int
    n_empty_rows: int
    n_units: int
    n_empty_units: int
    quantization_error: float
    quantization_baseline: float
    topographic_error: float
    topographic_baseline: float
    is_training_data: bool

    @property
    def is_tangled(self) -> bool:
        """Whether the topographic error is above 0.15."""
        return self.topographic_error > TANGLED_ABOVE

    @property
    def is_too_large(self) -> bool:
        """Whether more than half the units win no training row, with under two rows a unit."""
        mostly_empty = self.n_empty_units > TOO_EMPTY_ABOVE * self.n_units
        return self.is_training_data and mostly_empty and self.n_rows < 2 * self.n_units

    def __repr__(self) -> str:
        verdicts = []
        if self.is_tangled:
            verdicts.append(
                "The map is tangled: many rows lie between units that are not neighbors. Check "
                "that the columns are scaled, the start is PCA, and the radius falls from wide "
                "to about 1."
            )
        if self.is_too_large:
            verdicts.append(
                "The map is too large for these rows: most units are empty. To group rows, use a "
                "smaller shape."
            )
        unplaced = f"; {self.n_empty_rows:,} more have no measured value" * bool(self.n_empty_rows)
        return "\n".join(
            [
                f"{self.description}: {self.n_units:,} units, {self.n_empty_units:,} of them empty",
                f"{self.n_rows:,} rows placed{unplaced}",
                f"quantization error {_figure(self.quantization_error):>6}  "
                f"(baseline {_figure(self.quantization_baseline)}: one unit at the mean)",
                f"topographic error  {self.topographic_error:6.3f}  "
                f"(baseline {self.topographic_baseline:.3f}: units in random order)",
                textwrap.fill(
                    " ".join(verdicts) or "The map is neither tangled nor too large.", 76
                ),
            ]
        )


def _figure(value: float) -> str:
    return f"{value:#.3g}".rstrip(".")


def survey(
    data: Rows, weights: Floats, grid: Grid, center: Floats, is_training_data: bool
) -> tuple[Summary, Ints, Floats]:
    """From one search: the summary, each row's winner, and each placed row's distance pro rata."""
    winners, reaches = np.empty(len(data), np.intp), np.empty(len(data))

    def add_up(part: slice, units: Ints) -> tuple[float, float, int]:
        rows = data[part]
        distances = to_winners(rows, weights, units)
        winners[part], reaches[part] = units[:, 0], pro_rata(rows, distances)
        return distances.sum(), distances_between(rows, center).sum(), count_torn(units, grid)

    totals = np.sum(for_each_chunk(data, weights, min(2, grid.n_units), add_up), axis=0)
    placed = winners >= 0
    n_placed = int(np.count_nonzero(placed))
    if not n_placed:
        raise ValueError("No row has a measured value, so there is nothing to summarize.")
    error, baseline, torn = (totals / n_placed).tolist()
    summary = Summary(
        description=f"{grid.rows}×{grid.cols} {grid.topology} {'torus' if grid.wrap else 'map'}",
        n_rows=n_placed,
        n_empty_rows=len(data) - n_placed,
        n_units=grid.n_units,
        n_empty_units=grid.n_units - int(np.count_nonzero(np.bincount(winners[placed]))),
        quantization_error=error,
        quantization_baseline=baseline,
        topographic_error=torn,
        topographic_baseline=_share_of_pairs_apart(grid),
        is_training_data=is_training_data,
    )
    return summary, winners, reaches[placed]


def _share_of_pairs_apart(grid: Grid) -> float:
    """Of all pairs of units, the share that are more than one step apart."""
    near = 2 * len(grid.edges)
    if grid.topology == "rect":  # each edge of a row, with each edge of a column, makes diagonals
        lines = Grid(1, grid.cols, wrap=grid.wrap), Grid(1, grid.rows, wrap=grid.wrap)
        near += 4 * len(lines[0].edges) * len(lines[1].edges)
    return 1 - near / (grid.n_units * (grid.n_units - 1)) if grid.n_units > 1 else 0.0
