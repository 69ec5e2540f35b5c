"""How a forest's time and memory grow from 100,000 to 1,000,000 rows of 20 columns."""

import importlib

import psutil

from benchmarks.measure import THREADS, in_fresh_process, print_table, timed
from benchmarks.tables import continuous


def fit(library: str, n_rows: int) -> tuple[float, float]:
    """The seconds that it takes, and the MB that the libraries and the table took before it."""
    forest = importlib.import_module(library).RandomForestClassifier(100, n_jobs=THREADS, random_state=0)
    forest.fit(*continuous(100, 20))  # loads the compiled code
    X, y = continuous(n_rows, 20)
    before = psutil.Process().memory_info().rss / 2**20
    return timed(lambda: forest.fit(X, y)), before


def main() -> None:
    rows = []
    for library in ("treeschool", "sklearn.ensemble"):
        (small, _), _ = in_fresh_process(fit, library, 100_000)
        (large, before), peak = in_fresh_process(fit, library, 1_000_000)
        rows.append(
            {
                "library": library,
                "100,000 rows, s": small,
                "1,000,000 rows, s": large,
                "growth": large / small,
                "peak MB": peak,
                "of which the fit added": peak - before,
            }
        )
    ratios = {name: rows[0][name] / rows[1][name] for name in list(rows[0])[1:] if name != "growth"}
    print_table("A million rows", [*rows, {"library": "ratio", **ratios}])
