"""Which columns of a DataFrame are measurements."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype, is_complex_dtype, is_numeric_dtype

NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}
DATE_KINDS = {"datetime64", "datetime", "date", "time", "timedelta64", "timedelta", "period"}
ID_NAME = re.compile(r"(?i:(^|[\W_])id$)|[a-z]I[Dd]$|^Id(?=[A-Z])|(?i:^id[\W_])")
COUNTER_NAME = re.compile(r"(?i)(^|[\W_])(no|nr|num|number|index|idx|row|key)\.?$|^unnamed|^#?$")


class ColumnWarning(UserWarning):
    """Says which columns a map leaves out, and why."""


def choose_columns(table: pd.DataFrame) -> list[Any]:
    """The names of the columns to map. The others are named in a ``ColumnWarning``."""
    _refuse_repeats(table.columns)
    chosen: list[Any] = []
    left_out: dict[str, list[Any]] = {}
    for name, column in table.items():
        reason = _reason_to_leave_out(column)
        (left_out.setdefault(reason, []) if reason else chosen).append(name)
    notes = [f"Left out as {reason}: {_quoted(names)}." for reason, names in left_out.items()]
    if not chosen:
        raise ValueError(" ".join(["The table has no column of measurements.", *notes]))
    counters = [name for name in chosen if len(table) >= 10 and _counts_up(table[name], 1.0)]
    if counters:
        notes.append(f"Kept, but counting up like a row ID: {_quoted(counters)}.")
    if notes:
        advice = "To choose for yourself, pass columns=[...] to SOM."
        warnings.warn(" ".join([*notes, advice]), ColumnWarning, stacklevel=4)
    return chosen


def named_columns(table: pd.DataFrame, names: Sequence[Any]) -> pd.DataFrame:
    """These columns as floats, in this order, under their names as text."""
    present, wanted = table.columns.map(str), pd.Index([str(name) for name in names])
    _refuse_repeats(present[present.isin(wanted)])
    _refuse_repeats(wanted)
    if not wanted.isin(present).all():
        raise ValueError(
            f"The table lacks {_quoted(wanted[~wanted.isin(present)])}, which the map needs. "
            f"Its columns are {_quoted(present)}."
        )
    chosen = table.set_axis(present, axis=1)[wanted]
    return pd.DataFrame({name: _as_floats(column) for name, column in chosen.items()})


def stray_text(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """The cells that keep a column of numbers from being one. Empty for a real text column."""
    strays = _text_cells(cells)
    numbers = cells.count() - len(strays)
    is_numeric = numbers >= 4 * len(strays) or (strays.nunique() == 1 and numbers > len(strays))
    return strays if is_numeric else strays[:0]


def _text_cells(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    filled = cells.dropna()
    return filled[pd.to_numeric(filled.astype(str), errors="coerce").isna().to_numpy()]


def _reason_to_leave_out(column: "pd.Series[Any]") -> str:
    if column.isna().all():
        return "empty"
    if not _holds_numbers(column):
        if infer_dtype(column) in DATE_KINDS:
            return "dates"
        if not isinstance(column.dtype, pd.CategoricalDtype):
            _refuse_text(stray_text(column))
        return "text"
    name = str(column.name)
    is_id = ID_NAME.search(name) and (_as_floats(column).dropna() % 1 == 0).all()
    return "IDs" if is_id or (COUNTER_NAME.search(name) and _counts_up(column, 0.8)) else ""


def _counts_up(column: "pd.Series[Any]", share: float) -> bool:
    """Whether this share of the values are one more than the last, as they stand or sorted."""
    values = _as_floats(column).to_numpy()
    if len(values) < 2 or (values[:100].round() != values[:100]).any():
        return False
    orders = pd.Series(values), pd.Series(values).sort_values()
    return any((order.diff()[1:] == 1).mean() >= share for order in orders)


def _holds_numbers(column: "pd.Series[Any]") -> bool:
    if is_numeric_dtype(column):
        return not is_complex_dtype(column)
    return infer_dtype(column) in NUMBER_KINDS or bool(column.isna().all())


def _as_floats(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if column.dtype in ("float64", "float32"):
        return column
    if not _holds_numbers(column):
        _refuse_text(_text_cells(column))
    return (
        column.astype("Float64" if is_numeric_dtype(column) else object)
        .fillna(float("nan"))
        .astype(float)
    )


def _refuse_text(cells: "pd.Series[Any]") -> None:
    if len(cells):
        raise ValueError(
            f"Column '{cells.name}' holds {str(cells.iloc[0])!r} at row {cells.index[0]}, where a "
            "number is needed. Correct the cell, empty it, or leave the column out."
        )


def _refuse_repeats(names: "pd.Index[Any]") -> None:
    repeats = names[names.map(str).duplicated()]
    if len(repeats):
        raise ValueError(f"More than one column is named {_quoted(repeats.unique())}; rename one.")


def _quoted(names: Any) -> str:
    shown = ", ".join(f"'{name}'" for name in list(names)[:30])
    return shown + (f" and {len(names) - 30} more" if len(names) > 30 else "")
