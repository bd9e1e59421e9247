import numpy as np
import pytest

import somlib
from somlib import Grid, schedules, train_batch, train_online

GOOD = {"data": [[0, 1], [2, 3]], "weights": [[0, 0], [1, 1]], "grid": Grid(1, 2), "epochs": 1}


@pytest.mark.parametrize("train", [train_online, train_batch])
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"data": [[1, 2, 3]]}, "3 columns but weights has 2"),
        ({"data": []}, "data is empty"),
        ({"data": np.empty((0, 2))}, "data is empty"),
        ({"data": [1, 2]}, "2-D"),
        ({"data": "table.csv"}, "2-D"),
        ({"data": [[1, 2], [3]]}, "differ in length"),
        ({"data": [[1, 2], [3, np.inf]]}, "inf at row 1, column 1"),
        ({"data": np.float32([[np.nan, -np.inf]])}, "-inf at row 0, column 1"),
        ({"data": [[1e200, 0]]}, "rescale"),
        ({"data": [[1, 2], [3, "four"]]}, "text 'four' at row 1, column 1"),
        ({"data": [[1j, 2]]}, "real number"),
        ({"data": np.array([["2020-01-01"] * 2], "datetime64[ns]")}, "dates"),
        ({"data": [[np.nan, np.nan]]}, "Every cell"),
        ({"weights": [[0, 0], [np.nan, 1]]}, "NaN at row 1, column 0"),
        ({"grid": Grid(2, 2)}, "2 rows but the grid has 4 units"),
        ({"epochs": 0}, "epochs must be a whole number"),
        ({"epochs": 1.5}, "epochs must be a whole number"),
        ({"radius": -1}, "radius must be finite and 0 or more"),
        ({"radius": np.nan}, "radius must be finite"),
        ({"radius": "wide"}, "radius must be a number"),
        ({"radius": "2"}, "radius must be a number"),
        ({"radius": (3, 1)}, "radius must be a number"),
        ({"radius": schedules.linear}, r"call it first"),
        ({"radius": lambda t, total: [1, 2, 3]}, "one number for each t"),
        ({"neighborhood": "gauss"}, "'gaussian' or 'bubble'"),
        ({"tol": -1}, "tol must be"),
    ],
)
def test_training_says_what_to_change(train, change, words):
    with pytest.raises(ValueError, match=words):
        train(**GOOD | change)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"learning_rate": 1.5}, "between 0 and 1; got 1.5"),
        ({"learning_rate": schedules.linear(0.5, 2)}, "got 2 at t = 1"),
        ({"decay": "epochs"}, "'step' or 'epoch'"),
        ({"callback_at": [3]}, "step 3, but the run has 2"),
    ],
)
def test_online_options(change, words):
    with pytest.raises(ValueError, match=words):
        train_online(**GOOD | change)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: Grid(0, 3), "rows must be"),
        (lambda: Grid(3, 2.5), "cols must be"),
        (lambda: Grid(3, 3, "hexagonal"), "'rect' or 'hex'"),
        (lambda: Grid(3, 3, wrap="no"), "True or False"),
        (lambda: Grid(3, 4, "hex", wrap=True), "odd number of rows"),
        (lambda: Grid(10**5, 10**5), "too large"),
        (lambda: Grid(2, 2).ring(4, 1), "0 to 3"),
        (lambda: somlib.init_random(np.ones((1, 1000)), Grid(1000, 1000)), "too large for memory"),
        (lambda: somlib.init_pca([[1, np.nan]], Grid(1, 2)), "Column 1"),
        (lambda: somlib.init_random([[1, np.nan]], Grid(1, 2)), "Column 1"),
        (lambda: somlib.u_matrix([[1]], (1, 1)), "must be a Grid"),
        (lambda: schedules.geometric(1, 0), "use linear"),
        (lambda: schedules.rings(1, 2), "start must be"),
    ],
)
def test_other_errors(attempt, words):
    with pytest.raises((ValueError, TypeError), match=words):
        attempt()
