"""Predictions for a second table, which comes back whole."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from treeschool.data.encode import Floats, Target
from treeschool.data.reading.header import distinct_names
from treeschool.data.table import Table
from treeschool.data.wording import counted, named, quoted
from treeschool.explain.votes import member_predictions, vote_counts
from treeschool.learn.forest import Forest
from treeschool.learn.model import Progress, by_target

_BLOCK_ROWS = 10_000
_MOST_VOTE_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class Predictions:
    frame: pd.DataFrame  # the new table's own cells, then the columns in `added`
    added: tuple[str, ...]
    notes: tuple[str, ...]


def predict_rows(forest: Forest, new: Table, progress: Progress | None = None) -> Predictions:
    """Each class gets its count of votes. A number gets the range of the middle 80% of the trees."""
    X, blocks = forest.dataset.matrix_of(new.frame), []
    for start in range(0, len(X), _BLOCK_ROWS):
        blocks.append(_answers(forest, X[start : start + _BLOCK_ROWS]))
        if progress:
            progress(min((start + _BLOCK_ROWS) / len(X), 1))
    own = new.frame if new.as_written is None else new.as_written
    frame = pd.concat([own, pd.concat(blocks).set_axis(own.index)], axis=1)
    frame.columns = pd.Index(distinct_names(list(frame.columns))[0])
    return Predictions(frame, tuple(frame.columns[own.shape[1] :]), _novelties(forest, new, X))


def _answers(forest: Forest, X: Floats) -> pd.DataFrame:
    dataset, predicted = forest.dataset, forest.predict(X)
    columns: dict[str, np.ndarray] = {}
    if dataset.task == "numbers":
        lows, highs = np.quantile(member_predictions(forest, X), [0.1, 0.9], axis=0)
        for place, target in enumerate(dataset.targets):
            for word, values in (("Predicted", predicted), ("Low", lows), ("High", highs)):
                columns[f"{word} {target.name}"] = values[:, place]
        return pd.DataFrame(columns)
    blocks = by_target(dataset, vote_counts(forest, X))
    for target, places, votes in zip(dataset.targets, predicted.T.astype(np.int64), blocks, strict=True):
        columns[f"Predicted {target.name}"] = np.array(target.labels, dtype=object)[places]
        columns |= _vote_columns(target, votes, named_target=len(dataset.targets) > 1)
    return pd.DataFrame(columns)


def _vote_columns(target: Target, votes: np.ndarray, named_target: bool) -> dict[str, np.ndarray]:
    if len(target.labels) > _MOST_VOTE_COLUMNS:
        return {f"Votes for the predicted {target.name}": votes.max(axis=1)}
    start = f"Votes for {target.name} = " if named_target else "Votes for "
    return {start + label: votes[:, place] for place, label in enumerate(target.labels)}


def _novelties(forest: Forest, new: Table, X: Floats) -> tuple[str, ...]:
    """Where the forest is asked about something that it has no experience of."""
    notes = []
    for column, cells in zip(forest.dataset.columns, X.T, strict=True):
        if column.kind == "category":
            unseen = cells > len(column.values)
            values = named(new.frame[column.name][unseen].unique().tolist(), 3)
            what = f"a value that training never saw ({values}); the trees send it the commoner way"
        elif len(column.values):
            margin = (column.values[-1] / 2 - column.values[0] / 2) if np.isfinite(column.values).all() else 0
            unseen = (cells < column.values[0] - margin) | (cells > column.values[-1] + margin)
            what = "a value far outside the training rows; the trees treat it as the nearest that they saw"
        else:
            continue
        if count := int(unseen.sum()):
            notes.append(
                f"In {quoted(column.name)}, {counted(count, 'row')} {'has' if count == 1 else 'have'} {what}."
            )
    return tuple(notes)
