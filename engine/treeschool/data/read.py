"""The one reader: a file or its bytes in, a typed table and notes out. Its stages are in reading/."""

import re
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path
from typing import get_args

import pandas as pd
import pyarrow as pa

from treeschool.data.encode import Kind, kind_of
from treeschool.data.limits import MAX_BYTES, check_bytes, check_shape
from treeschool.data.problem import find_columns
from treeschool.data.reading.arff import is_arff, read_arff
from treeschool.data.reading.body import cut_to_body
from treeschool.data.reading.columns import Typed, type_column
from treeschool.data.reading.dates import day_comes_first
from treeschool.data.reading.grid import HEAD_ROWS, Cells, Grid, matches, trimmed
from treeschool.data.reading.header import distinct_names
from treeschool.data.reading.numbers import decimal_mark
from treeschool.data.table import Style, Table
from treeschool.data.wording import named, quoted
from treeschool.errors import TreeschoolError

_THREADED_ROWS = 20_000
_NOT_TABLES = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a",
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)\b",
    "JSON": rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[',
}


def read_table(
    source: str | PathLike[str] | bytes,
    *,
    name: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    types: Mapping[str, Kind] | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    like: Table | None = None,
) -> Table:
    """Read CSV, TSV, Excel, Parquet or ARFF from a path or from bytes. Rows are labelled 1, 2, 3…

    Whatever is left as None is worked out from the file, and the table's notes say what was decided.

    - `header` is the number of the line that holds the column names, or 0 if none does.
    - `types` maps column names to "number", "date" or "category".
    - `decimal` ("." or ",") and `day_first` settle cells such as 1,234 and 01/02/2024.
    - `like` is a table that was read before. Columns of the same name get its types and spellings.
    """
    if decimal not in (None, ".", ","):
        raise TreeschoolError(f"The decimal mark must be “.” or “,”, not {quoted(decimal)}.")
    content = source if isinstance(source, bytes) else _content_of(Path(source))
    grid = _grid_of(content, encoding, separator, sheet)
    del content
    if grid.names is None:
        cut_to_body(grid, header, list(like.frame.columns) if like else ())
    if not len(grid.lines) or not grid.columns:
        raise TreeschoolError("The file has a header but no rows of data.")
    check_shape(len(grid.lines), len(grid.columns))
    name = name or ("table" if isinstance(source, bytes) else Path(source).name)
    name = re.sub("[\ud800-\udfff]", "\ufffd", name)  # a file's name need not be valid text
    return _typed_table(grid, name, types or {}, Style(decimal, day_first), like)


def _content_of(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return file.read() if path.is_file() else file.read(MAX_BYTES + 1)  # a pipe has no size
    except FileNotFoundError as error:
        raise TreeschoolError(f"There is no file “{path}”.") from error
    except OSError as error:
        raise TreeschoolError(
            f"“{path}” cannot be read: {(error.strerror or 'no reason given').lower()}."
        ) from error


def _grid_of(content: bytes, encoding: str | None, separator: str | None, sheet: str | None) -> Grid:
    """A file's first bytes say what it is; its name may not. Each format loads its own libraries."""
    check_bytes(len(content))
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from treeschool.data.reading.workbook import read_workbook

        return read_workbook(content, sheet)
    if content.startswith(b"PAR1\x15") or (content.startswith(b"PAR1") and content.endswith(b"PAR1")):
        from treeschool.data.reading.parquet import read_parquet

        return read_parquet(content)
    from treeschool.data.reading.delimited import as_utf8, read_delimited

    if not content:
        raise TreeschoolError("The file is empty.")
    for what, start in _NOT_TABLES.items():
        if re.match(start, content[:1000].removeprefix(b"\xef\xbb\xbf")):
            raise TreeschoolError(f"The file is {what}, not a table; save the table as CSV or Excel.")
    text, notes = as_utf8(content, encoding)
    grid = read_arff(text) if is_arff(text) else read_delimited(text, separator)
    grid.notes[:0] = notes
    return grid


def _typed_table(grid: Grid, name: str, types: Mapping[str, Kind], asked: Style, like: Table | None) -> Table:
    names, notes = distinct_names(grid.names or [])
    index = pd.RangeIndex(1, len(grid.lines) + 1)
    as_written = None
    kinds = dict(grid.kinds)
    if like:
        as_written = (
            pa.Table.from_arrays(grid.columns, names).to_pandas(integer_object_nulls=True).set_axis(index)
        )
        names = _spelled_as(names, list(like.frame.columns))
        kinds |= {column: kind_of(like.frame[column]) for column in names if column in like.frame}
    chosen = _chosen_kinds(names, types)
    usual = _usual_style(grid)

    def locate(row: int) -> str:
        return f"row {row + 1:,}" + (
            f" ({grid.line_word} {grid.lines[row]:,})" if grid.line_word != "row" else ""
        )

    def convert(column: str, cells: Cells) -> Typed:
        kind = chosen.get(column) or kinds.get(column)
        style = _first_known(asked, like.styles.get(column, Style()) if like else Style(), usual)
        has_categories = like and kind == "category" and column in like.frame
        known = (
            [str(word) for word in like.frame[column].dropna().unique()] if like and has_categories else []
        )
        typed = type_column(cells, kind, style, locate, known)
        if column in chosen and cells.null_count < len(cells) and pd.isna(typed.values).all():
            raise TreeschoolError(f"No cell of {quoted(column)} can be read as a {kind}.")
        return typed

    with ThreadPoolExecutor(pa.cpu_count() if len(index) > _THREADED_ROWS else 1) as pool:
        converted = pool.map(convert, names, grid.columns)
        grid.columns.clear()  # so that each column's text is freed once it is converted
        columns = dict(zip(names, converted, strict=True))
    remarked = defaultdict(list)
    for column, typed in columns.items():
        for remark in typed.remarks:
            remarked[remark].append(column)
    notes += [f"In {named(where, 4)}: {remark}." for remark, where in remarked.items()]
    frame = pd.DataFrame({column: typed.values for column, typed in columns.items()}, index=index, copy=False)
    styles = {column: typed.style for column, typed in columns.items()}
    return Table(frame, name, (*grid.notes, *notes), sheets=grid.sheets, styles=styles, as_written=as_written)


def _chosen_kinds(names: list[str], types: Mapping[str, Kind]) -> dict[str, Kind]:
    for kind in types.values():
        if kind not in get_args(Kind):
            raise TreeschoolError(f"A column's type is number, date or category, not {quoted(kind)}.")
    return {find_columns(names, [column])[0]: kind for column, kind in types.items()}


def _spelled_as(names: list[str], known: list[str]) -> list[str]:
    """Names that differ from known ones only in letter case take the known spelling."""
    absent = {name.casefold(): name for name in known if name not in names}
    return [name if name in known else absent.pop(name.casefold(), name) for name in names]


def _usual_style(grid: Grid) -> Style:
    """What the rest of the file suggests for a column whose own cells leave the question open."""
    heads = [trimmed(cells.slice(0, HEAD_ROWS)) for cells in grid.columns if pa.types.is_string(cells.type)]
    sample = pa.chunked_array(
        [chunk for head in heads for chunk in head.chunks], pa.string()
    ).combine_chunks()
    decimal = decimal_mark(sample)
    if decimal is None and grid.semicolons:
        decimal = "," if matches(sample, r"-?\d+,\d+").any() else None
    return Style(decimal, day_comes_first(sample))


def _first_known(*styles: Style) -> Style:
    decimal = next((style.decimal for style in styles if style.decimal), None)
    return Style(decimal, next((style.day_first for style in styles if style.day_first is not None), None))
