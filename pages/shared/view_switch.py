"""The switch between the parts of a chapter. Only the chosen part is computed."""

from collections.abc import Mapping

import streamlit as st

from pages.shared import settings
from pages.shared.frame import offer_larger
from treeschool.data.problem import Problem


def pick_view(titles: Mapping[str, str], default: str | None = None) -> str:
    """One of the keys of `titles`, which is what a link holds."""
    return settings.choice(
        "View",
        list(titles),
        default,
        key="view",
        show=titles.__getitem__,
        style="buttons",
        label_visibility="collapsed",
    )


def view_bar(problem: Problem, titles: Mapping[str, str], larger: str | None = None) -> str:
    """The switch on a line of its own. Beside it, a small table gets the offer of a `larger` one."""
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        view = pick_view(titles)
        offer_larger(problem, larger or ("breast-cancer" if problem.task == "classes" else "diabetes"))
    return view
