"""The visitor's table, which follows them through the chapters."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache

import streamlit as st

from pages.shared import cache as results
from pages.shared.link import publish, visit
from treeschool.data.bundled import BUNDLED, load_dataset
from treeschool.data.encode import Task
from treeschool.data.problem import Problem, pose
from treeschool.data.table import Table
from treeschool.errors import TreeschoolError

DEFAULT_TABLE = "play-tennis"


@dataclass(frozen=True)
class Selection:
    """A table, and what was asked of it."""

    table: Table
    problem: Problem
    bundled: str | None  # the name that a link may carry; None for a visitor's own table
    task: Task | None = None
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(self.problem.y.columns)


@cache
def bundled_table(name: str) -> Table:
    return load_dataset(name)


def bundled_problem(name: str) -> Problem:
    """A bundled table with its usual target. All visitors share what is computed from it."""
    return _bundled(name, ()).problem


def selection() -> Selection:
    if "selection" not in st.session_state:
        st.session_state["selection"] = _from_link()
    current: Selection = st.session_state["selection"]
    return current


def own_selection() -> Selection | None:
    """The visitor's latest upload or edit, which is kept while they look at bundled tables."""
    own: Selection | None = st.session_state.get("own_selection")
    return own


def current_problem() -> Problem:
    return selection().problem


def is_private() -> bool:
    return selection().bundled is None


def use_bundled(name: str) -> None:
    select(_bundled(name, ()))


def set_table(
    table: Table,
    targets: Sequence[str] = (),
    task: Task | None = None,
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
) -> None:
    """Make `table` the subject of every chapter. If this raises TreeschoolError, nothing has changed."""
    if table.name in BUNDLED and table is bundled_table(table.name) and not (task or keep or drop):
        select(_bundled(table.name, tuple(targets)))
    else:
        select(Selection(table, pose(table, targets, task, keep, drop), None, task, tuple(keep), tuple(drop)))


def select(chosen: Selection) -> None:
    before = selection()
    if chosen.bundled is None:
        results.hold(in_use=(chosen.table, chosen.problem))
    st.session_state["selection"] = chosen
    if chosen.bundled is None:
        st.session_state["own_selection"] = chosen
        st.query_params.clear()
    if chosen.problem.fingerprint != before.problem.fingerprint:
        visit().arrived_with.clear()
        results.forget_private_problems()
        if chosen.bundled or list(chosen.table.frame.columns) != list(before.table.frame.columns):
            # After an edit the settings stay, so that its effect can be seen in the same picture.
            visit().settings.clear()
            st.query_params.clear()


def publish_table() -> None:
    current = selection()
    name = current.bundled
    unusual = name is not None and current.targets != _bundled(name, ()).targets
    publish("table", [name] if name and name != DEFAULT_TABLE else [])
    publish("target", current.targets if unusual else [])


@lru_cache(maxsize=64)
def _bundled(name: str, targets: tuple[str, ...]) -> Selection:
    table = bundled_table(name)
    if targets and targets == table.targets:
        return _bundled(name, ())
    problem = pose(table, targets)
    results.share(problem)
    return Selection(table, problem, name)


def _from_link() -> Selection:
    given = visit().arrived_with
    name = next((name for name in given.get("table", []) if name in BUNDLED), DEFAULT_TABLE)
    with suppress(TreeschoolError):
        return _bundled(name, tuple(given.get("target", [])))
    return _bundled(name, ())
