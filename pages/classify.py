"""A new row's way down the tree, and the same tree as rules."""

from itertools import islice

import streamlit as st

from pages.shared import settings
from pages.shared.cache import cached
from pages.shared.frame import chapter, require
from pages.shared.row_editor import UNSEEN_LABEL, edit_row
from pages.shared.show import class_name, corrects, say, strong
from pages.shared.tree_viewer import tree_downloads, tree_viewer
from pages.shared.trees import grown
from treeschool.data.problem import Problem
from treeschool.data.wording import counted
from treeschool.draw.formats import percent
from treeschool.draw.grids import rules_html
from treeschool.explain.nodes import Node, TreeView
from treeschool.explain.paths import RowPath, row_path
from treeschool.explain.rules import Rule, tree_rules
from treeschool.explain.walking import columns_by_use, first_category_on, rule_of

MOST_RULES = 9
MOST_DECISIONS = 8

ordered_columns = cached(lambda problem: columns_by_use(grown(problem)))


@cached
def first_rules(problem: Problem) -> list[Rule]:
    return list(islice(tree_rules(grown(problem)), MOST_RULES))


def show(problem: Problem) -> None:
    require(problem, "classes", offer="play-tennis")
    view, columns = grown(problem), ordered_columns(problem)
    row = edit_row(problem, columns=columns if len(columns) > 7 else None, most=14, unseen=True)
    path = row_path(view, row)

    picture, words = st.columns([4, 3], gap="medium")
    with picture:
        tree_viewer(view, key="tree", height=400, lit=path.node_ids, focus=path.end.id)
        unseen_value(view, path)
    with words:
        say(f'<span class="verdict">{strong(view.targets[0].name)}: {answer_of(path.end)}</span>')
        with st.container(key="narration"):
            say(route(path))
        say("The same tree as [[rules|rule]], one for each leaf:")
        rules = first_rules(problem)
        if view.n_leaves > len(rules):  # long rules, and too many: only the one that applies
            rules = [rule_of(path)] if path.end.is_leaf else []
        st.html(rules_html(rules, path.end.id))
        if len(rules) < view.n_leaves:
            st.caption(f"The download has all {view.n_leaves:,} rules.")
        tree_downloads(view, key="downloads")


def answer_of(node: Node) -> str:
    return class_name(node.answer, int(node.prediction[0]))


def route(path: RowPath) -> str:
    end = path.end
    answers = [f"{strong(step.node.column)} is {strong(step.value)}" for step in path.decisions]
    if len(answers) > MOST_DECISIONS:
        answers[MOST_DECISIONS - 2 : -1] = [f"{len(answers) - MOST_DECISIONS + 1} more questions"]
    notes = " ".join(dict.fromkeys(step.note for step in path.decisions if step.note))
    agreeing = max(end.mix[0]) / end.weight
    support = f"{counted(end.rows, 'training row')} reached this {'leaf' if end.is_leaf else 'node'}"
    agreement = (
        "" if end.rows == 1 else ", and all agree" if agreeing == 1 else f", and {percent(agreeing)} agree"
    )
    return f"The [[path]]: {' → '.join(answers) or 'no questions'}. {notes} {support}{agreement}."


def unseen_value(view: TreeView, path: RowPath) -> None:
    node = first_category_on(view, path)
    truth = "This path cuts only numbers, so even a value never seen falls on one side of each cut."
    if node:
        truth = (
            f"An [[unseen value]] of {strong(node.column)} has no branch. The row stops there and gets "
            f"that node's [[majority class]], {answer_of(node)}."
        )
    corrects("“The tree has met every case.”", truth)
    if node and path.end.is_leaf:
        cell = f"x{view.dataset.column_place(str(node.column))}"
        st.button("Try an unseen value", "unseen", on_click=settings.remember, args=(cell, UNSEEN_LABEL))


chapter("classify", show)
