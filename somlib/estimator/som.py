"""The scikit-learn estimator."""

import os
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_float_dtype
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from somlib._checks import Checked, Floats, Ints, Rows, as_rows, one_of, whole_number
from somlib._moments import column_moments
from somlib._timetable import Decay
from somlib.estimator import clusters, fitting, inputs, labels, storage
from somlib.estimator.columns import choose_columns, named_columns
from somlib.estimator.summary import Summary, survey
from somlib.grid import Topology
from somlib.measures import placements
from somlib.neighborhoods import Kind
from somlib.schedules import ScheduleLike
from somlib.winners import best_matching_units

USUAL_SHARE = 0.95  # of the training rows have a novelty of 1 or less


class SOM(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A self-organizing map of a table: an array, or a DataFrame whose columns go by name.

    NaN marks a missing cell. A row with no measured cell gets unit −1. Every method that takes a
    table also takes one row as a dict or a Series.

    Args:
        shape: ``(rows, cols)``. By default about 5√n units for n rows, 2,500 at most, in the
            proportions of the data's first two principal components; a chain if the rows lie
            on a line.
        topology: ``"hex"`` or ``"rect"``.
        wrap: Join opposite edges.
        algorithm: ``"batch"`` or ``"online"``.
        scale: Standardize each column to mean 0 and standard deviation 1. Turn it off when the
            columns share one unit, as pixels do.
        n_clusters: Also group the units, as :meth:`cluster_units` does: a number, or ``"auto"``.
        random_state: The seed of a random start and of the online order.
        columns: The DataFrame's columns to use. By default all numeric ones, except IDs: whole
            numbers under a name such as ``id`` or ``user_id``, or that count up under one such as
            ``No.`` or ``index``. A warning names what is left out.
        init: ``"pca"``, ``"random"``, ``"rows"``, or starting prototypes in the data's units.
        epochs: As in :func:`train_batch` and :func:`train_online`, like all that follow.
        learning_rate: Online only.
        radius: A number or a schedule.
        neighborhood: ``"gaussian"`` or ``"bubble"``.
        decay: Online only.
        shuffle: Online only.
        tol: Stop once no scaled weight moves more than this in an epoch.
        progress: Show a bar on long runs.

    Attributes:
        grid_: The :class:`Grid`.
        weights_: The weights in scaled space, shape ``(n_units, n_features)``.
        columns_: The names of the columns used; for an array, their numbers.
        mean_: With ``scale_``, the scaling: ``scaled = (row - mean_) / scale_``.
        hits_: How many training rows each unit wins.
        unit_clusters_: Each unit's cluster, or −1 throughout if none were asked for.
        unit_labels_: Each unit's label after :meth:`label_units`, and None before.
        history_: Both errors during training, on up to 500 of the rows.

    Examples:
        >>> from somlib import datasets
        >>> flowers = datasets.iris().drop(columns="species")
        >>> som = SOM(n_clusters=2).fit(flowers)
        >>> sorted(som.assign(flowers)["cluster"].value_counts())
        [50, 100]
    """

    unit_labels_: NDArray[Any] | None

    def __init__(
        self,
        shape: tuple[int, int] | None = None,
        topology: Topology = "hex",
        wrap: bool = False,
        algorithm: Literal["batch", "online"] = "batch",
        scale: bool = True,
        n_clusters: int | Literal["auto"] | None = None,
        random_state: Any = 0,
        *,
        columns: Sequence[Any] | None = None,
        init: Any = "pca",
        epochs: int | None = None,
        learning_rate: ScheduleLike | None = None,
        radius: ScheduleLike | None = None,
        neighborhood: Kind = "gaussian",
        decay: Decay = "step",
        shuffle: bool = True,
        tol: float | None = None,
        progress: bool = True,
    ) -> None:
        self.shape = shape
        self.topology = topology
        self.wrap = wrap
        self.algorithm = algorithm
        self.scale = scale
        self.n_clusters = n_clusters
        self.random_state = random_state
        self.columns = columns
        self.init = init
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.radius = radius
        self.neighborhood = neighborhood
        self.decay = decay
        self.shuffle = shuffle
        self.tol = tol
        self.progress = progress

    def fit(self, X: Any, y: Any = None) -> Self:
        """Train the map on the table ``X``. ``y`` is ignored. If it fails, an earlier fit stays."""
        if isinstance(X, pd.Series):
            raise ValueError("fit needs a table, not a Series. For one column, use .to_frame().")
        before = vars(self).copy()
        try:
            self._fit(inputs.as_table(X))
        except BaseException:
            self.__dict__ = before
            raise
        return self

    def predict(self, X: Any) -> Ints:
        """Each row's unit."""
        return self._winners(self.scaled(X))

    def fit_predict(self, X: Any, y: Any = None) -> Ints:
        """:meth:`fit`, then :meth:`predict`."""
        return self.fit(X).predict(X)

    def transform(self, X: Any) -> Floats:
        """The x and y of each row's unit on the grid; NaN for an empty row."""
        if isinstance(X, pd.Series):  # set_output would take its column names for row labels
            return self.transform(inputs.as_table(X))
        units = self.predict(X)
        return np.where(units[:, None] >= 0, self.grid_.positions[units], np.nan)

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the quantization error. It rewards large and tangled maps: read the summary too."""
        return -self.summary(X).quantization_error

    def assign(self, table: Any) -> pd.DataFrame:
        """Each row's ``unit``, ``row``, ``col``, ``distance`` and ``cluster``, on the same index.

        The distance is in scaled units. An empty row has NaN there, and −1 elsewhere.
        """
        table = inputs.as_table(table)
        unit, distances = placements(self.scaled(table), self.weights_)
        row, col = np.where(unit >= 0, np.divmod(unit, self.grid_.cols), -1)
        cluster = np.where(unit >= 0, self.unit_clusters_[unit], -1)
        placed = {"unit": unit, "row": row, "col": col, "distance": distances, "cluster": cluster}
        return pd.DataFrame(placed, index=table.index if isinstance(table, pd.DataFrame) else None)

    def impute(self, table: Any) -> Any:
        """A copy in which each missing cell has its unit's prototype value. Empty rows stay so."""
        table = inputs.as_table(table)
        rows = self._raw(table)
        units = self._winners(self._scaled(rows, table))
        gaps = np.isnan(rows) & (units[:, None] >= 0)
        filled = np.where(gaps, self.prototypes_.to_numpy()[units], rows)
        if not self._goes_by_name(table):
            is_frame = isinstance(table, pd.DataFrame)
            return pd.DataFrame(filled, table.index, table.columns) if is_frame else filled
        result, own_names = table.copy(), {str(name): name for name in table.columns}
        for index in np.flatnonzero(gaps.any(axis=0)):
            name = own_names[str(self.columns_[index])]
            dtype = table[name].dtype if is_float_dtype(table[name]) else float
            result[name] = pd.array(filled[:, index], dtype=dtype)
        return result

    def novelty(self, table: Any) -> Floats:
        """How unusual each row is. 95% of the training rows score 1 or less.

        It is the distance to the nearest unit that won a training row, over the 95th percentile
        of that distance in training. A row with gaps is judged by its measured cells, pro rata.
        The map fits its own rows best, so more than 5% of ordinary new rows score above 1: for
        an alarm, set the threshold on held-out rows, as chapter 12 does.
        """
        data = self.scaled(table)
        distances = placements(data, self.weights_[self.hits_ > 0])[1]
        return np.asarray(inputs.pro_rata(data, distances) / self.usual_distance_)

    def summary(self, table: Any = None) -> Summary:
        """Both errors beside their baselines, and a verdict: for the training rows, or a table."""
        check_is_fitted(self)
        if table is None:
            return self.summary_
        return survey(self.scaled(table), self.weights_, self.grid_, self.center_, False)[0]

    def cluster_units(self, table: Any, n_clusters: int | Literal["auto"]) -> Self:
        """Group the units into regions of the grid, without training again.

        Touching groups are joined by Ward's rule, each unit counting as much as the rows of
        ``table`` that it wins. ``"auto"`` keeps apart the groups that have a dip between them:
        a place with under half the rows of either side, and too few to be chance. It finds one
        cluster if there is no dip, and 40 at most. Clusters are numbered from 0 in reading
        order.
        """
        data = self.scaled(table)
        self._cluster(data, self._winners(data), n_clusters)
        self.n_clusters = n_clusters
        return self

    def label_counts(self, table: Any, row_labels: Any) -> pd.DataFrame:
        """The ``count`` of each ``label`` on each ``unit``, the unit's majority first.

        ``row_labels`` is a label for each row, or the name of the table's column that has them.
        """
        table = inputs.as_table(table)
        placed = self.assign(table)
        return labels.tally(placed, labels.labels_by_row(table, row_labels, len(placed)))

    def label_units(self, table: Any, row_labels: Any) -> Self:
        """Give each unit the commonest label among the rows it wins, for :meth:`classify`.

        A tie goes to the label with the row nearest to the unit. A unit that wins no labeled row
        takes the label of the unit with the nearest weights that does.
        """
        counts = self.label_counts(table, row_labels)
        self.unit_labels_ = labels.label_every_unit(counts, self.weights_)
        return self

    def classify(self, table: Any) -> NDArray[Any]:
        """The label of each row's unit; None for an empty row."""
        units = self.predict(table)
        if self.unit_labels_ is None:
            raise ValueError("The units have no labels yet; call label_units(table, labels) first.")
        found = pd.Series([*self.unit_labels_, None], dtype=object).take(units)
        return (found if (units < 0).any() else found.infer_objects()).to_numpy()

    @property
    def prototypes_(self) -> pd.DataFrame:
        """The weights in the data's own units, under its column names."""
        check_is_fitted(self)
        values = self.weights_ * self.scale_ + self.mean_
        return pd.DataFrame(values, columns=self.columns_).rename_axis("unit")

    def scaled(self, table: Any) -> Rows:
        """The table's rows in the space of ``weights_``, for the core's functions."""
        return self._scaled(self._raw(inputs.as_table(table)), table)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted map to one file, which :func:`load` reads."""
        check_is_fitted(self)
        storage.save(self, path)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The names of :meth:`transform`'s two columns."""
        check_is_fitted(self)
        return np.array(["map_x", "map_y"], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fit(self, table: Any) -> None:
        one_of(self.scale, "scale", [True, False])
        names = None
        if isinstance(table, pd.DataFrame) and len(table):
            wanted = [self.columns] if isinstance(self.columns, str) else self.columns
            names = choose_columns(table) if wanted is None else list(wanted)
            if not names:
                raise ValueError("columns is empty; name at least one, or leave it None.")
        elif self.columns is not None and not isinstance(table, pd.DataFrame):
            raise ValueError("columns= picks from a DataFrame by name; slice an array yourself.")
        rows = self._validated(table if names is None else named_columns(table, names), reset=True)
        self.columns_ = list(range(rows.shape[1])) if names is None else names
        mean, deviation = column_moments(rows, self.columns_)
        self.mean_ = mean if self.scale else np.zeros_like(mean)
        # A column that varies by rounding alone is constant: scaling would blow that noise up.
        rounding = 4 * np.finfo(rows.dtype if rows.dtype == np.float32 else float).eps * abs(mean)
        self.scale_ = np.where(self.scale & (deviation > rounding), deviation, 1)
        self.center_ = mean - self.mean_
        data = self._scaled(rows, table)
        self.grid_ = fitting.grid_for(self, data)
        if self.n_clusters is not None:
            self._check_n_clusters(self.n_clusters)
        self.weights_, self.history_ = fitting.train(
            self, data, self.grid_, self.mean_, self.scale_
        )
        self.summary_, units, distances = survey(
            data, self.weights_, self.grid_, self.center_, True
        )
        self.hits_ = np.bincount(units[units >= 0], minlength=self.grid_.n_units)
        self.usual_distance_ = max(float(np.quantile(distances, USUAL_SHARE)), 1e-12)
        self.unit_labels_ = None
        self.unit_clusters_: Ints = np.full(self.grid_.n_units, -1)
        if self.n_clusters is not None:
            self._cluster(data, units, self.n_clusters)

    def _scaled(self, rows: Rows, table: Any) -> Rows:
        return inputs.scaled(rows, self.mean_, self.scale_, isinstance(table, np.memmap))

    def _winners(self, data: Rows) -> Ints:
        return best_matching_units(data.view(Checked), self.weights_)

    def _cluster(self, data: Rows, units: Ints, n_clusters: int | Literal["auto"]) -> None:
        self._check_n_clusters(n_clusters)
        self.unit_clusters_ = clusters.find_clusters(
            data, units, self.weights_, self.grid_, n_clusters
        )

    def _check_n_clusters(self, n_clusters: Any) -> None:
        if isinstance(n_clusters, str):
            one_of(n_clusters, "n_clusters, if not a number,", ["auto"])
        elif whole_number(n_clusters, "n_clusters", 1) > self.grid_.n_units:
            raise ValueError(
                f"n_clusters is {n_clusters}, but the map has only {self.grid_.n_units} units."
            )

    def _goes_by_name(self, table: Any) -> bool:
        return isinstance(table, pd.DataFrame) and hasattr(self, "feature_names_in_")

    def _raw(self, table: Any) -> Rows:
        check_is_fitted(self)
        by_name = self._goes_by_name(table)
        return self._validated(
            named_columns(table, self.columns_) if by_name else table, reset=False
        )

    def _validated(self, table: Any, reset: bool) -> Rows:
        table = inputs.as_numbers(table)
        rows: Rows = validate_data(self, table, reset=reset, ensure_all_finite=False)
        labeled = (
            pd.DataFrame(rows, table.index, table.columns, copy=False)
            if isinstance(table, pd.DataFrame)
            else rows
        )
        return as_rows(labeled, "The table", may_be_blank=not reset)


def load(path: str | os.PathLike[str]) -> SOM:
    """Read a map that :meth:`SOM.save` wrote. No code in the file is ever run."""
    return storage.load(SOM, path)
