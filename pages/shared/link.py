"""The address bar: read once when a visitor arrives, and kept up to date after that."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st


@dataclass
class Visit:
    arrived_at: str  # the chapter that the visitor's link opened
    arrived_with: dict[str, list[str]]
    chapter: str = ""
    # By chapter and key. Widgets forget their values when the page changes, so the values live here.
    settings: dict[tuple[str, str], object] = field(default_factory=dict)


def enter(chapter: str) -> None:
    """Note which chapter is on screen. The first call of a visit also takes in its link."""
    if "visit" not in st.session_state:
        given = {name: st.query_params.get_all(name) for name in st.query_params}
        st.session_state["visit"] = Visit(chapter, given)
    visit().chapter = chapter


def visit() -> Visit:
    current: Visit = st.session_state["visit"]
    return current


def publish(name: str, values: Sequence[str]) -> None:
    """Put a parameter in the address bar, or take it out if there are no values."""
    if st.query_params.get_all(name) == list(values):
        return
    if values:
        st.query_params[name] = list(values)
    else:
        del st.query_params[name]
