"""The forest chapter's experiments: out-of-bag error by trees and by m, and a column of pure noise."""

import math

import plotly.graph_objects as go
import streamlit as st

from pages.shared.cache import cached
from pages.shared.forest_votes import importance_picture
from pages.shared.forests import FEW_ROWS, Question, Recipe, forest_of, grow
from pages.shared.progress import progress
from pages.shared.show import chart, corrects, say, strong
from treeschool.data.encode import Dataset
from treeschool.data.problem import Problem
from treeschool.data.wording import counted
from treeschool.draw.forest_charts import error_by_m_chart, error_by_trees_chart
from treeschool.draw.formats import fixed, percent, shorten
from treeschool.explain.error_rates import MeanError, guessing_error
from treeschool.explain.forest_trials import (
    ErrorByTrees,
    Importances,
    both_importances,
    error_by_m,
    error_by_trees,
    with_random_id,
)
from treeschool.explain.subsets import at_most
from treeschool.learn.model import score_name

_TRIAL_ROWS = 4_000
_HEIGHT = 310


def out_of_bag_error(problem: Problem, recipe: Recipe, _: Question) -> None:
    curve, picture = _by_trees(problem, recipe)
    if math.isinf(curve.final.standard_error):
        st.info("Fewer than two rows were left out of any tree's sample, so there is no error to show yet.")
        return
    by_trees, by_m = st.columns(2, gap="medium")
    with by_trees:
        st.subheader("More trees", anchor=False)
        chart(picture, key="by_trees")
        say(_trees_words(forest_of(problem, recipe).dataset, curve))
    with by_m:
        st.subheader("Another m", anchor=False)
        errors, picture = _by_m(problem, recipe.n_trees, recipe.seed)
        chart(picture, key="by_m")
        say(_m_words(errors) + _sampled(problem))


def random_id(problem: Problem, recipe: Recipe, _: Question) -> None:
    found, picture = _with_id(problem, recipe)
    name, n_rows = found.impurity.columns[-1], min(len(problem.X), _TRIAL_ROWS)
    fall, share, beaten = found.standing(name)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        chart(picture, key="with_id")
    with right:
        say(
            f"We gave each row a ticket from 1 to {n_rows:,} at random, and grew the forest again with that "
            f"column. It holds no information. But it has so many possible cuts that one always seems to help."
            + _sampled(problem)
        )
        real = counted(len(found.impurity.columns) - 1, "real column")
        rank = f"more than {len(beaten)} of the {real}" if beaten else "though no real column gets less"
        rank += f", such as {strong(shorten(beaten[0]))}" if beaten else ""
        effect = (
            f"{'lowers' if fall >= 0 else 'even raises'} {score_name(problem.dataset)} by {fixed(abs(fall))}"
        )
        corrects(
            "A high impurity importance means that a column matters.",
            f"The random ID gets {percent(share, 1)} of it, {rank}. Shuffling it on unseen rows {effect}.",
        )
        if n_rows < FEW_ROWS:
            say(f"Among {n_rows} rows a random order can match the target by luck, and fool both measures.")
        say(
            "So read [[permutation importance]] first. Its own weakness: two columns that can stand in for each other both look small."
        )


@cached
def _by_trees(problem: Problem, recipe: Recipe) -> tuple[ErrorByTrees, go.Figure]:
    forest = forest_of(problem, recipe)
    curve = error_by_trees(forest)
    return curve, error_by_trees_chart(forest.dataset, curve, _HEIGHT)


@cached
def _by_m(problem: Problem, n_trees: int, seed: int) -> tuple[dict[int, MeanError], go.Figure]:
    with progress("Growing a forest for each m") as advance:
        errors = error_by_m(at_most(problem.dataset, _TRIAL_ROWS), n_trees, seed, advance)
    return errors, error_by_m_chart(problem.dataset, errors, _HEIGHT)


@cached
def _with_id(problem: Problem, recipe: Recipe) -> tuple[Importances, go.Figure]:
    dataset = with_random_id(at_most(problem.dataset, _TRIAL_ROWS), recipe.seed)
    forest = grow(dataset, recipe)
    with progress("Shuffling each column") as advance:
        found = both_importances(forest, advance)
    height = min(150 + 40 * len(dataset.columns), 460)
    return found, importance_picture(dataset, found, height, most=13, marked=dataset.names[-1])


def _trees_words(dataset: Dataset, curve: ErrorByTrees) -> str:
    final, guessing = curve.final, guessing_error(dataset)
    words = (
        f"The [[out-of-bag error]] is **{fixed(final.value)}**, give or take {fixed(2 * final.standard_error)}. "
        f"One tree alone has {fixed(curve.single_tree)} and guessing {fixed(guessing)}. "
    )
    if not final.is_clearly_below(guessing):
        return words + f"So these {dataset.n_rows:,} rows cannot show that the forest beats guessing."
    if not final.is_clearly_below(curve.single_tree):
        return words + "The forest beats guessing, but its lead over one tree, if any, could be luck."
    return (
        words
        + "The trees make different mistakes, and together they cancel some. More trees only steady that."
    )


def _m_words(errors: dict[int, MeanError]) -> str:
    if len(errors) == 1:
        return "This table has one column, so m can only be 1 and the forest is plain [[bagging]]."
    best, worst = (pick(errors, key=lambda m: errors[m].value) for pick in (min, max))
    words = "A small m makes the trees less alike, but each one weaker. "
    if errors[best].is_clearly_below(errors[worst].value):
        return (
            words + f"Here **m = {best}** does best, with {fixed(errors[best].value)}, and m = {worst} worst."
        )
    return words + f"Here m = {best} is lowest, but no gap is larger than luck could make it."


def _sampled(problem: Problem) -> str:
    return f" This uses a sample of {_TRIAL_ROWS:,} rows." if len(problem.X) > _TRIAL_ROWS else ""
