"""The forest chapter's first views: one row's votes beside the importance of the columns, and the vote grid."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.shared.cache import cached
from pages.shared.forests import (
    FEW_ROWS,
    LISTED_ROWS,
    Question,
    Recipe,
    answer_name,
    forest_of,
    open_clicked_tree,
    poll_of,
)
from pages.shared.progress import progress
from pages.shared.row_editor import edit_row
from pages.shared.show import chart, say, strong
from treeschool.data.encode import Dataset
from treeschool.data.problem import Problem
from treeschool.data.wording import counted
from treeschool.draw import escape
from treeschool.draw.formats import fixed, number, shorten
from treeschool.draw.importance_charts import importance_bars
from treeschool.draw.vote_charts import vote_chart, vote_grid
from treeschool.errors import TreeschoolError
from treeschool.explain.forest_trials import Importances, both_importances
from treeschool.explain.polls import Poll, poll_new_row, poll_rows
from treeschool.explain.subsets import spaced_rows
from treeschool.learn.model import score_name

_HEIGHT = 270
_GRID_ROWS, _GRID_TREES = 16, 50
_EDITED_COLUMNS = 14


def votes_and_importance(problem: Problem, recipe: Recipe, question: Question) -> None:
    votes, importance = st.columns([9, 11], gap="medium")
    editor = st.container()
    columns = problem.dataset.names
    with importance:
        st.subheader("Feature importance", anchor=False)
        try:
            found, picture = _importances(problem, recipe)
        except TreeschoolError as error:
            st.info(escape.markdown(error))
        else:
            chart(picture, key="importance")
            say(_importance_words(problem.dataset, found))
            leading = dict(found.permutation.ranked()[:_EDITED_COLUMNS])
            columns = tuple(sorted(columns, key=lambda name: name not in leading))
    with editor:
        st.caption("Change a value and the trees vote again.")
        typed = problem.dataset.matrix_of(
            edit_row(problem, question.row, columns=columns, most=_EDITED_COLUMNS)
        )
    with votes:
        if np.array_equal(typed, problem.dataset.matrix(np.array([question.row])), equal_nan=True):
            poll, picture = poll_of(problem, recipe, question), _votes(problem, recipe, question)
        else:
            poll = poll_new_row(forest_of(problem, recipe), typed, question.target)
            picture = vote_chart(poll, _HEIGHT)
        st.subheader("Vote counts" if poll.has_classes else "The trees' predictions", anchor=False)
        chart(picture, key="votes", on_select=partial(open_clicked_tree, "votes"), selection_mode="points")
        say(_vote_words(poll))


def every_vote(problem: Problem, recipe: Recipe, question: Question) -> None:
    rows, picture = _grid(problem, recipe, question)
    chart(picture, key="grid", on_select=partial(open_clicked_tree, "grid", rows), selection_mode="points")
    cut = [f"the first {_GRID_TREES} of {recipe.n_trees} trees"] if recipe.n_trees > _GRID_TREES else []
    cut += [f"{len(rows)} of {len(problem.X):,} rows"] if len(rows) < len(problem.X) else []
    say(
        "A pale mark is a tree that drew the row, so it has seen the answer. A solid mark is an "
        "[[out-of-bag]] vote, and only those test the forest. **Click a mark** to look inside its tree."
        + (f" Shown here: {' and '.join(cut)}." if cut else "")
    )


def importance_picture(dataset: Dataset, found: Importances, height: int, **options: object) -> go.Figure:
    return importance_bars(
        found.permutation,
        found.impurity,
        x=f"Fall in {score_name(dataset)}",
        beside_x="Share removed",
        titles=("Permutation", "Impurity"),
        height=height,
        **options,  # type: ignore[arg-type]
    )


@cached
def _importances(problem: Problem, recipe: Recipe) -> tuple[Importances, go.Figure]:
    forest = forest_of(problem, recipe)
    with progress("Shuffling each column") as advance:
        found = both_importances(forest, advance)
    return found, importance_picture(problem.dataset, found, _HEIGHT, most=8)


@cached
def _votes(problem: Problem, recipe: Recipe, question: Question) -> go.Figure:
    return vote_chart(poll_of(problem, recipe, question), _HEIGHT)


@cached
def _grid(problem: Problem, recipe: Recipe, question: Question) -> tuple[tuple[int, ...], go.Figure]:
    rows = np.union1d(spaced_rows(min(len(problem.X), LISTED_ROWS), _GRID_ROWS), [question.row])
    polls = poll_rows(forest_of(problem, recipe), rows, question.target)
    return tuple(rows.tolist()), vote_grid(polls, _GRID_TREES, int(np.searchsorted(rows, question.row)), 420)


def _vote_words(poll: Poll) -> str:
    answer, n_trees, n_unseen = answer_name(poll, poll.answer), len(poll.said), len(poll.unseen)
    if not poll.has_classes:
        result = f"The [[random forest]] answers {answer}, the mean of {counted(n_trees, 'tree')}."
    elif poll.is_tie:
        result = f"The vote is tied at **{poll.counts.max()}**, so the class that sorts first wins: {answer}."
    else:
        result = f"The [[random forest]] says {answer}, by **{poll.counts.max()} of {n_trees}** votes."
    if poll.truth is None:
        return f"{result} This row is your own, so there is no true value to check it against."
    result += f" The table says {answer_name(poll, poll.truth)}."
    if not n_unseen:
        return f"{result} Every tree has seen this row, so that is no test."
    if poll.has_classes:
        fair = f"{poll.n_unseen_right} of the {n_unseen} that never saw it got it right"
    else:
        fair = f"the {n_unseen} that never saw it average {number(poll.unseen.mean())}"
    return f"{result} " + (
        f"Pale trees trained on this row; {fair}." if poll.drew.any() else "No tree saw it."
    )


def _importance_words(dataset: Dataset, found: Importances) -> str:
    (best, fall), favourite = found.permutation.ranked()[0], found.impurity.ranked()[0][0]
    measured, measure = found.permutation.n_rows, score_name(dataset)
    rows = "unseen rows" if measured > dataset.n_rows / 2 else f"a sample of {measured:,} unseen rows"
    if round(fall, 3) > 0:
        words = f"[[Shuffling|permutation importance]] {strong(shorten(best))} costs most: {fixed(fall)} of {measure} on {rows}."
    else:
        words = f"[[Shuffling|permutation importance]] lowers {measure} on {rows} for no column."
    agrees = "agrees" if favourite == best and round(fall, 3) > 0 else f"prefers {strong(shorten(favourite))}"
    words += f" [[Impurity importance]], from the training rows, {agrees}."
    if dataset.n_rows < FEW_ROWS:
        words += f" With {dataset.n_rows} rows, luck moves these a lot: try another [[seed]]."
    return words
