"""The side bar: choose a bundled table, edit its cells or upload a file, and say what to predict."""

from collections.abc import Sequence

import streamlit as st

from pages.shared import tables, uploads
from pages.shared.reading_options import reading_button
from treeschool.data.bundled import BUNDLED
from treeschool.data.edit import EDITABLE_ROWS, editable_cells, edited_table
from treeschool.data.wording import counted
from treeschool.draw import escape
from treeschool.errors import TreeschoolError

_OWN = "own"
_MOST_NOTES = 30


def table_picker(several_targets: bool) -> None:
    current, own = tables.selection(), tables.own_selection()
    problem = current.problem

    uploads.show_value("picker_table", current.bundled or _OWN)
    st.selectbox(
        "Table",
        [*([_OWN] if own else []), *BUNDLED],
        format_func=lambda name: f"Yours: {own.table.name}" if own and name == _OWN else name,
        key="picker_table",
        on_change=uploads.attempt,
        args=(_switch,),
    )
    size = f"{counted(len(problem.X), 'row')}, {counted(problem.X.shape[1], 'column')} to ask about."
    if current.bundled:
        about = BUNDLED[current.bundled]
        st.caption(
            f"{escape.markdown(about.description)} {size}", help=escape.markdown(f"Source: {about.credit}")
        )
    else:
        st.caption(size)
    uploads.target_box(key="picker_target")
    if (several_targets or len(current.targets) > 1) and not uploads.waiting():
        uploads.more_targets_box(key="picker_more_targets")
    trouble = st.container()
    if st.button("See or edit the cells", "picker_edit", icon=":material/edit:", width="stretch"):
        _editor()
    uploads.file_box("Upload your own", key="picker_upload")
    reading_button(key="picker_reading", width="stretch")
    if message := uploads.trouble():
        trouble.error(message)
    _notes([*current.table.notes, *problem.notes, *map(problem.why_left_out, problem.excluded)])


def picker_state() -> tuple[object, ...]:
    """The side bar is up to date for as long as these are the same objects."""
    return tables.selection(), uploads.latest(), uploads.waiting(), st.session_state.get("picker_trouble")


def _switch() -> None:
    uploads.stop_waiting()
    name, own = st.session_state["picker_table"], tables.own_selection()
    if name in BUNDLED:
        tables.use_bundled(name)
    elif own:
        tables.select(own)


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
