"""A visitor's file: opening it, saying what to predict in it, and what went wrong.

Its bytes stay in the visitor's session, so that it can be read again with other options.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.shared import cache, tables
from treeschool.data.read import read_table
from treeschool.data.table import Table
from treeschool.draw import escape
from treeschool.errors import TreeschoolError


@dataclass
class Upload:
    name: str
    content: bytes
    options: Mapping[str, Any] = field(default_factory=dict)  # for `read_table`
    table: Table | None = None  # None until it has been read


def latest() -> Upload | None:
    upload: Upload | None = st.session_state.get("upload")
    return upload


def waiting() -> Table | None:
    """A file whose last column cannot be the target waits until the visitor names one that can."""
    table: Table | None = st.session_state.get("picker_waiting")
    return table


def stop_waiting() -> None:
    st.session_state["picker_waiting"] = None


def trouble() -> str | None:
    """Why the last change was refused, ready for Markdown."""
    message = st.session_state.get("picker_trouble")
    return escape.markdown(message) if message else None


def attempt(change: Callable[..., None], *arguments: Any) -> None:
    """For a widget's callback: if the change is refused, the table stays and `trouble` says why."""
    st.session_state["picker_trouble"] = None
    try:
        change(*arguments)
    except TreeschoolError as error:
        st.session_state["picker_trouble"] = str(error)


def switch_to(name: str) -> None:
    """Take a bundled table, and give up on a file that was refused or is waiting."""
    stop_waiting()
    attempt(tables.use_bundled, name)


def show_value(key: str, value: object) -> None:
    if st.session_state.get(key) != value:
        st.session_state[key] = value


def file_box(label: str, *, key: str, **options: Any) -> None:
    st.file_uploader(label, key=key, on_change=attempt, args=(_uploaded, key), **options)


def target_box(*, key: str) -> None:
    current, table = tables.selection(), waiting()
    show_value(key, None if table else current.targets[0])
    st.selectbox(
        f"Predict in {escape.markdown(table.name)}" if table else "Predict",
        list((table or current.table).frame.columns),
        key=key,
        on_change=attempt,
        args=(_retarget, key),
        placeholder="Choose a column",
    )


def more_targets_box(*, key: str) -> None:
    first, *more = tables.selection().targets
    show_value(key, more)
    st.multiselect(
        "More targets",
        [name for name in tables.selection().table.frame.columns if name != first],
        key=key,
        on_change=attempt,
        args=(lambda: _predict([first, *st.session_state[key]]),),
        placeholder="More targets",
        label_visibility="collapsed",
        select_all=False,
    )


def open_file(name: str, content: bytes) -> None:
    cache.hold(file=(content,), read=())
    st.session_state["upload"] = upload = Upload(name, content)
    read_with(upload, {})


def read_with(upload: Upload, options: Mapping[str, Any]) -> None:
    """Read the file and make it the visitor's table. Read again, it keeps its targets if it can."""
    stop_waiting()
    current = tables.selection()
    is_in_use = upload.table is current.table
    table = read_table(upload.content, name=upload.name, **options)
    cache.hold(read=(table,))
    upload.table, upload.options = table, options
    if is_in_use:
        with suppress(TreeschoolError):
            return tables.set_table(table, current.targets, keep=current.keep, drop=current.drop)
    try:
        return tables.set_table(table)
    except TreeschoolError:
        st.session_state["picker_waiting"] = table if table.frame.shape[1] > 1 else None
        raise


def _uploaded(key: str) -> None:
    stop_waiting()
    if file := st.session_state[key]:
        _release_earlier_file(file.file_id)
        open_file(file.name, file.getvalue())


def _release_earlier_file(file_id: str) -> None:
    """Streamlit keeps a file until the visit ends if its box has meanwhile left the page."""
    earlier, run = st.session_state.get("upload_id"), get_script_run_ctx()
    if run and earlier not in (None, file_id):
        run.uploaded_file_mgr.remove_file(run.session_id, earlier)  # type: ignore[attr-defined]
    st.session_state["upload_id"] = file_id


def _retarget(key: str) -> None:
    if (target := st.session_state[key]) is not None:
        _predict([target])


def _predict(targets: Sequence[str]) -> None:
    current = tables.selection()
    if table := waiting():
        tables.set_table(table, targets)
        stop_waiting()
    else:
        tables.set_table(current.table, targets, keep=current.keep, drop=current.drop)
