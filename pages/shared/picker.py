"""The side bar: choose a bundled table, edit its cells or upload a file, and say what to predict."""

from collections.abc import Callable, Sequence

import streamlit as st

from pages.shared import tables
from treeschool.data.bundled import BUNDLED
from treeschool.data.edit import EDITABLE_ROWS, editable_cells, edited_table
from treeschool.data.read import read_table
from treeschool.data.table import Table
from treeschool.data.wording import counted
from treeschool.draw import escape
from treeschool.errors import TreeschoolError

_OWN = "own"
_MOST_NOTES = 30


def table_picker() -> None:
    current, own = tables.selection(), tables.own_selection()
    problem = current.problem
    # A file whose last column cannot be the target waits here until the visitor names one that can.
    waiting: Table | None = st.session_state.get("picker_waiting")

    _show_value("picker_table", current.bundled or _OWN)
    st.selectbox(
        "Table",
        [*([_OWN] if own else []), *BUNDLED],
        format_func=lambda name: f"Yours: {own.table.name}" if own and name == _OWN else name,
        key="picker_table",
        on_change=_attempt,
        args=(_switch,),
    )
    size = f"{counted(len(problem.X), 'row')}, {counted(problem.X.shape[1], 'column')} to ask about."
    st.caption(f"{escape.markdown(BUNDLED[current.bundled].description)} {size}" if current.bundled else size)
    _show_value("picker_targets", [] if waiting else list(current.targets))
    st.multiselect(
        f"Predict in {escape.markdown(waiting.name)}" if waiting else "Predict",
        list((waiting or current.table).frame.columns),
        key="picker_targets",
        on_change=_attempt,
        args=(_retarget,),
        select_all=False,
    )
    trouble = st.container()
    if st.button("See or edit the cells", "picker_edit", icon=":material/edit:", width="stretch"):
        _editor()
    st.file_uploader("Upload your own", key="picker_upload", on_change=_attempt, args=(_upload,))
    if message := st.session_state.get("picker_trouble"):
        trouble.error(escape.markdown(message))
    left_out = [f"Left out “{name}”: {reason}." for name, reason in problem.excluded.items()]
    _notes([*current.table.notes, *problem.notes, *left_out])


def _show_value(key: str, value: object) -> None:
    if st.session_state.get(key) != value:
        st.session_state[key] = value


def _attempt(change: Callable[[], None]) -> None:
    st.session_state["picker_trouble"] = None
    try:
        change()
    except TreeschoolError as error:
        st.session_state["picker_trouble"] = str(error)


def _switch() -> None:
    st.session_state["picker_waiting"] = None
    name, own = st.session_state["picker_table"], tables.own_selection()
    if name in BUNDLED:
        tables.use_bundled(name)
    elif own:
        tables.select(own)


def _retarget() -> None:
    targets, current = st.session_state["picker_targets"], tables.selection()
    if waiting := st.session_state.get("picker_waiting"):
        tables.set_table(waiting, targets)
        st.session_state["picker_waiting"] = None
    elif targets:
        tables.set_table(current.table, targets, keep=current.keep, drop=current.drop)


def _upload() -> None:
    st.session_state["picker_waiting"] = None
    if file := st.session_state["picker_upload"]:
        table = read_table(file.getvalue(), name=file.name)
        try:
            tables.set_table(table)
        except TreeschoolError:
            st.session_state["picker_waiting"] = table if table.frame.shape[1] > 1 else None
            raise


@st.dialog("The table", width="large")
def _editor() -> None:
    current = tables.selection()
    table = current.table
    cells = editable_cells(table)
    part = f" These are the first {EDITABLE_ROWS:,} rows." if len(cells) < len(table.frame) else ""
    st.caption(f"Type over a cell, add a row at the bottom, or tick rows to delete them.{part}")
    label = f"{table.frame.index.name or 'Row'}\u2060"  # the joiner keeps it apart from any column's name
    cells.insert(0, label, table.frame.index[: len(cells)].astype("str"))
    edited = st.data_editor(
        cells,
        num_rows="dynamic",
        hide_index=True,
        disabled=[label],
        row_height=28,
        height=min(28 * len(cells) + 66, 486),
        alt="The table's cells",
    )
    if st.button("Use this table", "picker_apply", type="primary"):
        try:
            if not edited.equals(cells):
                # The grid may give a new row the number of a deleted one; only old rows have a label.
                numbers = edited.index.where(edited[label].notna(), edited.index + len(cells))
                changed = edited_table(table, edited.drop(columns=label).set_axis(numbers))
                tables.set_table(changed, current.targets, current.problem.task, current.keep, current.drop)
        except TreeschoolError as error:
            st.error(escape.markdown(error))
        else:
            st.rerun()


def _notes(notes: Sequence[str]) -> None:
    if notes:
        with st.expander(f"{counted(len(notes), 'note')} on this table", expanded=len(notes) <= 3):
            more = [f"…and {len(notes) - _MOST_NOTES:,} more."] if len(notes) > _MOST_NOTES else []
            st.caption("\n\n".join(escape.markdown(note) for note in [*notes[:_MOST_NOTES], *more]))
