"""Choosing between the NumPy loop and the compiled one. Both give the same weights."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

import numpy as np

from somlib._checks import Floats, Rows, one_of
from somlib.neighborhoods import Neighborhood

Loop = Callable[[Rows, Rows, Floats, Floats, Neighborhood], None]

WORTH_LOADING_SECONDS = 0.5  # about what numba takes to start, once its cache is filled

_asked_seconds = 0.0
_may_load = ContextVar("may_load", default=True)


@contextmanager
def without_waiting() -> Iterator[None]:
    """Someone is dragging a slider: use the compiled loop only if it is loaded already."""
    token = _may_load.set(False)
    try:
        yield
    finally:
        _may_load.reset(token)


@contextmanager
def small_buffers() -> Iterator[None]:
    """With its usual buffer, NumPy copies whatever it broadcasts, which slows both loops."""
    usual = np.setbufsize(256)
    try:
        yield
    finally:
        np.setbufsize(usual)


def compiled_loop(n_steps: int, weights: Rows) -> Loop | None:
    """The compiled loop, if numba is installed and there has been enough work to repay loading it.

    ``SOMLIB_ENGINE=numba`` or ``numpy`` in the environment settles the choice.
    """
    global _asked_seconds
    engine = os.environ.get("SOMLIB_ENGINE", "auto")
    one_of(engine, "SOMLIB_ENGINE", ["auto", "numba", "numpy"])
    if engine == "auto" and not _may_load.get() and not _loaded.cache_info().currsize:
        return None
    seconds = n_steps * (8e-6 + 1.5e-9 * weights.size)  # a guess at the NumPy loop's time
    _asked_seconds += seconds
    # In float32 the loops round differently, so the choice must not hang on earlier calls.
    work = seconds if weights.dtype == np.float32 else _asked_seconds
    if engine == "numpy" or (engine == "auto" and work < WORTH_LOADING_SECONDS):
        return None
    if engine == "numba" and _loaded() is None:
        raise ImportError("SOMLIB_ENGINE=numba, but numba cannot be imported.")
    return _loaded()


@cache
def _loaded() -> Loop | None:
    try:
        from somlib._kernel import learn_rows
    except ImportError:
        return None
    return learn_rows
