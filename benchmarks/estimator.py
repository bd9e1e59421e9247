"""`SOM.fit` with its defaults and beside the bare functions, and each plot of a 50×50 map."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import make_blobs

from benchmarks import workloads
from benchmarks.timing import race
from somlib import SOM, init_from_rows, plot, train_batch, train_online


def fits() -> None:
    for n_rows in (150, 10_000, 100_000):
        data = make_blobs(n_rows, 30, centers=12, cluster_std=4, random_state=0)[0]
        holed = np.where(np.random.default_rng(0).random(data.shape) < 0.1, np.nan, data)
        runs = {
            "defaults": partial(SOM(progress=False).fit, data),
            "10% missing": partial(SOM(progress=False).fit, holed),
            "20×20": partial(SOM((20, 20), progress=False).fit, data),
        }
        for name, (seconds, som) in race(runs, rounds=2).items():
            print(f"fit {n_rows:,}×30, {name}: {seconds:.2f} s, {som.grid_.n_units} units")


def overheads() -> None:
    """What the estimator adds on workload L. It is a small difference, so it takes many rounds."""
    trainers: dict[Any, Any] = {"online": train_online, "batch": train_batch}
    for algorithm, train in trainers.items():
        work = next(work for work in getattr(workloads, algorithm)() if work.name == "L")
        data, grid = work.data, work.grid
        start = init_from_rows(data, grid, rng=0)
        options: dict[str, Any] = {"epochs": work.epochs, "progress": False}
        som = SOM((grid.rows, grid.cols), grid.topology, algorithm=algorithm, init=start, **options)
        runs = {"bare": partial(train, data, start, grid, **options), "SOM": partial(som.fit, data)}
        bare, whole = (seconds for seconds, _ in race(runs, rounds=25).values())
        print(f"{algorithm} {work}: {bare:.3f} s bare, and SOM.fit adds {whole / bare - 1:.0%}")


def drawn(draw: Callable[[], Any]) -> None:
    draw()
    plt.savefig(io.BytesIO(), format="png")
    plt.close()


def plots() -> None:
    plt.switch_backend("agg")
    data, classes = make_blobs(10_000, 25, centers=12, cluster_std=4, random_state=0)
    som = SOM((50, 50), n_clusters=12, epochs=10, progress=False).fit(data)
    extra: dict[str, tuple[Any, ...]] = {
        "labels": (data, classes),
        "pies": (data, classes),
        "net": (data,),
    }
    runs = {name: partial(getattr(plot, name), som, *extra.get(name, ())) for name in plot.__all__}
    runs["expanded u_matrix"] = partial(plot.u_matrix, som, expanded=True)
    for name, (seconds, _) in race({n: partial(drawn, run) for n, run in runs.items()}, 3).items():
        print(f"plot {name}: {seconds:.2f} s")


if __name__ == "__main__":
    fits()
    overheads()
    plots()
