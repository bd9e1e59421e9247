"""Checks for chapter 14."""

import tracemalloc
from typing import Any

import numpy as np

from somlib import Grid, train_batch
from somlib.teaching.exercises import Answer, Wrong, call, expect

SCORES = np.array([[3.0, -1.0, 8.0, 8.0], [-4.0, -2.0, -2.0, -2.0], [3.0, 0.0, 2.0, -2.0]])
SLACK = np.array([1.0, 2.0, 3.0])  # with these scores, no two slips give the same table
WHOLE = np.array([[1.0, 10.0], [2.0, 40.0], [6.0, 20.0], [11.0, 70.0], [4.0, 30.0], [9.0, 5.0]])
GAPS = np.where([[0, 0], [0, 1], [0, 0], [0, 0], [1, 0], [0, 1]], np.nan, WHOLE)


def contenders(answer: Answer) -> None:
    # The square case comes first: there a misplaced axis gives wrong values and not an error.
    for scores in (SCORES[:, :3], SCORES):
        least, slack = scores.min(axis=1, keepdims=True), SLACK[:, None]
        slips = {
            "A unit exactly at the limit may still be the winner: use <=.": scores < least + slack,
            "Each row has its own least score: use axis=1.": scores <= scores.min() + slack,
            "You took the least of each column. A row's units lie along axis=1.": (
                scores <= scores.min(axis=0) + slack
            ),
            "You marked only the least score. Add the slack to it.": scores == least,
            "You marked the units that are ruled out. Mark the others.": scores > least + slack,
        }
        if len(scores) == scores.shape[1]:
            turn = "Each row needs its own limit. Turn the limits into a column with [:, None]."
            slips[turn] = scores <= (least + slack).T
            slips["Turn the slack into a column too, with [:, None]."] = scores <= least + SLACK
        case = f"3 rows and {scores.shape[1]} units"
        expect(call(answer, scores, SLACK), scores <= least + slack, case, slips)


def column_means(answer: Answer) -> None:
    for table, cuts, case in [
        (WHOLE, [4], "chunks of 4 and 2 rows"),
        (GAPS, [1, 4], "three chunks with missing cells"),
    ]:
        chunks = np.split(table, cuts)
        # A lone unit wins every row, so one batch step puts it at the mean.
        right = train_batch(table, [[0, 0]], Grid(1, 1), 1, 0)[0]
        means = [np.nanmean(chunk, axis=0) for chunk in chunks]
        slips = {
            "You averaged the chunks' means. A chunk with more rows must count for more.": (
                np.mean(means, axis=0)
            ),
            "You weighted each chunk's mean by its rows. Count each column's measured cells.": (
                np.average(means, axis=0, weights=[len(chunk) for chunk in chunks])
            ),
            "You have the sums; now divide by the counts.": np.nansum(table, axis=0),
            "That is the last chunk alone. Add each chunk to running totals.": means[-1],
            "A missing cell turned a sum into NaN. Use np.nansum.": table.mean(axis=0),
            "You divided by the number of rows. Count each column's measured cells.": (
                np.nansum(table, axis=0) / len(table)
            ),
        }
        expect(call(answer, chunks), right, case, slips)
    many = [np.tile(WHOLE, (200, 1))] * 200
    if _peak_bytes(answer, many) > sum(chunk.nbytes for chunk in many) / 2:
        raise Wrong("The means are right, but you held all the rows at once. Keep running totals.")


def _peak_bytes(answer: Answer, *arguments: Any) -> int:
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        call(answer, *arguments)
        return tracemalloc.get_traced_memory()[1] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()


CHECKS = {"14.3": contenders, "14.4": column_means}
