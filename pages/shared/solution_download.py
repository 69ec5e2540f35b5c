"""A button that offers a tree's worked solution as a file."""

from functools import partial

import streamlit as st

from treeschool.draw import escape
from treeschool.draw.handouts.files import FORMATS, Format
from treeschool.errors import TreeschoolError
from treeschool.explain.handouts.solution import check_solvable, worked_solution
from treeschool.explain.nodes import TreeView


def solution_download(view: TreeView, table_name: str, *, key: str = "solution") -> None:
    """Each file is made only when it is asked for. A table that is too large is told so."""
    with st.popover("Worked solution", icon=":material/edit_note:", key=key):
        try:
            check_solvable(view.dataset)
        except TreeschoolError as error:
            st.markdown(escape.markdown(error))
            return
        for name, kind in FORMATS.items():
            make, file = partial(_written, view, table_name, kind), f"solution{kind.suffix}"
            st.download_button(
                kind.title, make, file, key=f"{key}_{name}", on_click="ignore", type="tertiary"
            )
        st.caption("The HTML file prints, and steps with the arrow keys. It needs no server.")


def _written(view: TreeView, table_name: str, kind: Format) -> str:
    return kind.render([worked_solution(view, table_name)])
