"""The forest chapter's view of one tree: the rows that it drew, and the columns that each node drew."""

import plotly.graph_objects as go
import streamlit as st

from pages.shared import settings
from pages.shared.cache import cached
from pages.shared.forests import Question, Recipe, answer_name, forest_of, poll_of
from pages.shared.show import chart, corrects, say, strong
from pages.shared.tree_viewer import tree_viewer
from treeschool.data.problem import Problem
from treeschool.data.wording import counted
from treeschool.draw.bootstrap_charts import draw_piles
from treeschool.draw.forest_charts import offers_html
from treeschool.explain.forest_trials import columns_asked, top_decisions
from treeschool.explain.nodes import TreeView
from treeschool.explain.paths import row_path
from treeschool.explain.steps import Step, step_at

_LISTED_NODES = 4


def inside_one_tree(problem: Problem, recipe: Recipe, question: Question) -> None:
    picture, words = st.columns([3, 2], gap="medium")
    with words, st.container(horizontal=True, vertical_alignment="center", wrap=False):
        tree = settings.number("Tree", 1, key="tree", low=1, high=recipe.n_trees, width=130) - 1
        poll = poll_of(problem, recipe, question)
        seen = "drew" if poll.drew[tree] else "never drew"
        say(f"It {seen} row {strong(poll.row_label)}, and answers {answer_name(poll, poll.said[tree])}.")
    view, steps, draws = _tree(problem, recipe, tree)
    with picture:
        path = row_path(view, question.cells(problem)).node_ids
        clicked = tree_viewer(view, key="one_tree", height=330, opened=path[:2], focus=None, lit=path)
        chart(draws, key="draws")
    with words:
        if not steps:
            say("This tree is a single leaf: nothing in its sample could be split, so it drew no columns.")
            return
        if (
            clicked is not None
            and view.tree.columns[clicked] >= 0
            and all(s.node.id != clicked for s in steps)
        ):
            steps = [*steps[:-1], _step(problem, recipe, tree, clicked)]
        st.caption("The columns that each node drew, with their gains. Click a node to list it.")
        st.html(offers_html(steps, clicked))
        corrects("Each tree gets its own m columns.", _truth(problem, recipe, view, steps))


@cached
def _tree(problem: Problem, recipe: Recipe, tree: int) -> tuple[TreeView, list[Step], go.Figure]:
    forest = forest_of(problem, recipe)
    view = TreeView(forest.tree(tree))
    draws = draw_piles(forest.dataset, forest.counts(tree), top=3, height=150)
    return view, top_decisions(view, _LISTED_NODES), draws


@cached
def _step(problem: Problem, recipe: Recipe, tree: int, node: int) -> Step:
    return step_at(_tree(problem, recipe, tree)[0], node)


def _truth(problem: Problem, recipe: Recipe, view: TreeView, steps: list[Step]) -> str:
    if recipe.m == len(problem.dataset.columns):
        return "Each *node* draws its own. Here m is every column, so this forest is plain [[bagging]]."
    offered = len({name for step in steps for name in step.offered})
    words = (
        f"Each *node* draws afresh. With m = {recipe.m}, this tree asks about "
        f"{counted(columns_asked(view), 'column')}, and the {counted(len(steps), 'node')} above drew {offered}."
    )
    if any(len(step.offered) > recipe.m for step in steps):
        words += " A node draws on when none of its columns can split."
    return words
