"""Cross-validated accuracy or R² beside scikit-learn's, at equal settings and on the same folds.

    TREESCHOOL_DATA=FOLDER python benchmarks/accuracy.py

treeschool gets each table as it is read. scikit-learn gets a 0/1 column for each category and the
median for a gap. The exit status is 1 if treeschool is more than 0.01 behind anywhere.
"""

import argparse
import os
import sys
from pathlib import Path

import pandas as pd
from sklearn import ensemble
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline

import treeschool

MARGIN = 0.01
TARGETS = {
    "credit-g": -1,
    "spambase": -1,
    "adult": -1,
    "housing": -2,
    "letter": 0,
}  # places among the columns
CLASSIFIERS = {"RandomForestClassifier": {}, "AdaBoostClassifier": {}, "GradientBoostingClassifier": {}}
REGRESSORS = {"RandomForestRegressor": {"max_features": 1 / 3}, "GradientBoostingRegressor": {}}


def compare(
    folder: Path, table: str, n_folds: int, most_rows: int | None = None, **settings: int
) -> dict[str, tuple[float, float]]:
    """Our mean score and scikit-learn's, for each kind of model that suits the table."""
    X = treeschool.read_table(folder / "benchmark" / f"{table}.csv").frame
    X = X.sample(frac=1, random_state=0)[:most_rows]
    y = X.pop(X.columns[TARGETS[table]]).to_numpy()
    folds, scores = KFold(n_folds), {}
    for name, own in (REGRESSORS if table == "housing" else CLASSIFIERS).items():
        ours, theirs = (
            getattr(home, name)(random_state=0, **own, **settings) for home in (treeschool, ensemble)
        )
        prepared = make_pipeline(SimpleImputer(strategy="median"), theirs)
        scores[name] = (
            cross_val_score(ours, X, y, cv=folds, error_score="raise").mean(),
            cross_val_score(
                prepared, pd.get_dummies(X, dtype=float), y, cv=folds, error_score="raise"
            ).mean(),
        )
    return scores


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folds", type=int, default=5)
    n_folds = parser.parse_args().folds
    if "TREESCHOOL_DATA" not in os.environ:
        parser.error("set TREESCHOOL_DATA to the folder of real tables")
    print("| Table | Model | treeschool | scikit-learn | Difference |\n|---|---|---|---|---|")
    is_behind = False
    for table in TARGETS:
        for name, (ours, theirs) in compare(Path(os.environ["TREESCHOOL_DATA"]), table, n_folds).items():
            print(f"| {table} | {name} | {ours:.4f} | {theirs:.4f} | {ours - theirs:+.4f} |", flush=True)
            is_behind |= ours < theirs - MARGIN
    return int(is_behind)


if __name__ == "__main__":
    sys.exit(main())
