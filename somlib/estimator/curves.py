"""Both errors on a sample of the rows, as training goes."""

import numpy as np
import pandas as pd

from somlib._checks import Floats, Ints, Rows
from somlib._search import Chunk, Search, center_of, row_chunks
from somlib._threads import Threads
from somlib.grid import Grid
from somlib.history import Snapshot
from somlib.measures import are_torn, distances_between

CURVE_ROWS = 500
CURVE_POINTS = 20
HELD_WEIGHTS = 2**21
COLUMNS = ["epoch", "quantization_error", "topographic_error"]


def evenly_spaced(n_steps: int, stride: int) -> set[int]:
    """The steps to record, for training that can be seen once every ``stride`` steps."""
    return {int(tick) * stride for tick in np.linspace(1, n_steps // stride, CURVE_POINTS)}


class LearningCurves:
    """A callback that keeps the maps at ``steps``, and measures them together, one to a thread."""

    def __init__(self, data: Rows, start: Floats, grid: Grid, steps: set[int]) -> None:
        self._n_rows, self._grid, self._steps = len(data), grid, steps
        chosen = np.random.default_rng(0).choice(len(data), min(len(data), CURVE_ROWS), False)
        sample = data[np.sort(chosen)]
        self._sample = sample[~np.isnan(sample).all(axis=1)]
        self._held = {0: start}
        self._points: list[tuple[float, float, float]] = []

    def __call__(self, moment: Snapshot) -> None:
        if moment.step in self._steps:
            if len(self._held) * moment.weights.size > HELD_WEIGHTS:
                self._measure_held()
            self._held[moment.step] = moment.weights

    def table(self) -> pd.DataFrame:
        self._measure_held()
        return pd.DataFrame(self._points, columns=COLUMNS, dtype=float)

    def _measure_held(self) -> None:
        held, self._held, sample = self._held, {}, self._sample
        if not len(sample):
            return
        maps, center = list(held.values()), center_of(sample)
        chunks = [Chunk(sample[part], center) for part in row_chunks(len(sample), maps[0])]

        def measure(weights: Floats) -> tuple[float, Ints]:
            search, k = Search(weights, center), min(2, len(weights))
            units = np.concatenate([search.nearest(chunk, k) for chunk in chunks])
            return distances_between(sample, weights[units[:, 0]]).mean(), units

        with Threads() as threads:
            errors, units = zip(*threads.map(measure, maps), strict=True)
        torn = are_torn(np.concatenate(units), self._grid).reshape(len(maps), -1).mean(axis=1)
        self._points += zip((step / self._n_rows for step in held), errors, torn, strict=True)
