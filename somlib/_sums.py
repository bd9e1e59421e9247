"""The costly half of a batch step: finding the winners, and adding up each unit's rows."""

from functools import reduce

import numpy as np

from somlib._checks import Floats, Ints, Rows, chunks
from somlib._search import Chunk, Search, center_of, row_chunks
from somlib._threads import Threads

SLAB_CELLS = 2**23  # prepared at once, at 12 bytes each
KEPT_SLABS = 4  # a table of more is read and prepared anew in each epoch
WIDE = 200  # from this many features on, it is quicker to add by unit than by row
CELLS_A_TASK = 2**19


class RowAdder:
    """Holds the rows in the forms that every epoch needs."""

    def __init__(self, data: Rows, threads: Threads) -> None:
        self._data, self._threads, self._center = data, threads, center_of(data)
        self._parts = list(chunks(len(data), SLAB_CELLS // max(data.shape[1], 8)))
        self._kept: dict[int, _Slab] = {}

    def sums_by_winner(self, weights: Floats) -> tuple[Floats, Floats]:
        """The sum and the number of the measured cells in each unit's rows.

        With no cell missing the features share their counts, which then have one column.
        """
        search = Search(weights, self._center)
        totals = (self._slab(part, weights).totals(search) for part in self._parts)
        sums, counts = next(totals)
        for more_sums, more_counts in totals:
            sums, counts = sums + more_sums, counts + more_counts
        return sums, counts

    def _slab(self, part: slice, weights: Floats) -> "_Slab":
        slab = self._kept.get(part.start)
        slab = slab or _Slab(self._data[part], weights, self._center, self._threads)
        if len(self._parts) <= KEPT_SLABS:
            self._kept[part.start] = slab
        return slab


class _Slab:
    def __init__(self, rows: Rows, weights: Floats, center: Rows, threads: Threads) -> None:
        self._threads, self._wide = threads, rows.shape[1] >= WIDE
        (self._n_units, self._n_features), parts = weights.shape, row_chunks(len(rows), weights)
        self._chunks = threads.map(lambda part: Chunk(np.asarray(rows[part]), center), parts)
        self._gaps = None
        if any(chunk.has_gaps for chunk in self._chunks):
            self._gaps, rows = np.nonzero(np.isnan(rows)), np.array(rows)
            rows[self._gaps] = 0
        if self._wide:
            self._values = np.ascontiguousarray(rows)
        else:
            # Two columns to a complex number: NumPy then adds up both in one pass.
            even = rows
            if rows.shape[1] % 2:
                even = np.zeros((len(rows), rows.shape[1] + 1))
                even[:, :-1] = rows
            self._values = np.require(even, np.float64, ["C", "ALIGNED"]).view(np.complex128)
            self._places = np.arange(len(weights) * self._values.shape[1]).reshape(len(weights), -1)

    def totals(self, search: Search) -> tuple[Floats, Floats]:
        n_units = self._n_units
        winners = np.concatenate(self._threads.map(search.nearest, self._chunks))[:, 0]
        if self._gaps is not None:
            winners = winners.clip(0)  # a row with no measured cell adds nothing, to any unit
        hits = np.bincount(winners, minlength=n_units)
        sums = self._by_unit(winners, hits) if self._wide else self._by_row(winners)
        counts = hits[:, None].astype(np.float64)
        if self._gaps is not None:
            row, column = self._gaps
            gaps = np.bincount(winners[row] * sums.shape[1] + column, minlength=sums.size)
            counts = counts - gaps.reshape(sums.shape)
        return sums, counts

    def _by_row(self, winners: Ints) -> Floats:
        def add(part: slice) -> Rows:
            sums = np.zeros(self._places.size, np.complex128)
            places = self._places.take(winners[part], axis=0)
            np.add.at(sums, places.ravel(), self._values[part].ravel())
            return sums

        # No fewer rows to a task than units, or the partial sums would outgrow the rows.
        parts = chunks(len(winners), max(CELLS_A_TASK // self._n_features, self._n_units))
        sums = reduce(np.add, self._threads.map(add, list(parts)))
        return sums.view(np.float64).reshape(self._n_units, -1)[:, : self._n_features]

    def _by_unit(self, winners: Ints, hits: Ints) -> Floats:
        sums = np.zeros((len(hits), self._values.shape[1]))
        order, ends = winners.argsort(kind="stable"), hits.cumsum()

        def add(unit: int) -> None:
            own = self._values.take(order[ends[unit] - hits[unit] : ends[unit]], axis=0)
            np.add.reduce(own, axis=0, dtype=np.float64, out=sums[unit])

        self._threads.map(add, np.flatnonzero(hits).tolist())
        return sums
