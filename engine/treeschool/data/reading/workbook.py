"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from datetime import datetime

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from treeschool.data.limits import check_bytes, check_shape
from treeschool.data.reading.grid import Grid, grid_of_rows
from treeschool.data.reading.numbers import EITHER_WAY
from treeschool.data.wording import named, quoted
from treeschool.errors import TreeschoolError

# A sheet is loaded as one dense block of 32 bytes a cell, however few of its cells are filled.
_MOST_SHEET_CELLS = 30_000_000
_FILLED_CELL = re.compile(rb'c [^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
_DAMAGED = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


def read_workbook(content: bytes, sheet: str | None) -> Grid:
    """The cells of the named sheet, or else of the visible sheet that has most."""
    try:
        if content.startswith(b"PK"):
            _check_size(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        names = [entry.name for entry in sheets]
        if sheet is None:
            wanted = [entry.name for entry in sheets if entry.visible == SheetVisibleEnum.Visible] or names
        else:
            wanted = [name for name in names if name.casefold() == sheet.casefold()]
        if not wanted:
            raise TreeschoolError(f"There is no sheet {quoted(sheet)}; the workbook has {named(names, 25)}.")
        loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted)
        chosen = max(loaded, key=lambda found: found.height * found.width)
        grid = _grid(chosen)
    except TreeschoolError:
        raise
    except (*_DAMAGED, ValueError, OverflowError, OSError) as error:
        raise TreeschoolError(
            "The file cannot be opened as a workbook: it is damaged, locked with a password, "
            "or another kind of file."
        ) from error
    grid.sheets = (chosen.name, *(name for name in names if name != chosen.name))
    if sheet is None and len(names) > 1:
        grid.notes.append(f"Read the largest sheet, {quoted(chosen.name)}, and not {named(grid.sheets[1:])}.")
    return grid


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(entry.file_size for entry in archive.infolist()), "Unpacked, the workbook")
        if "xl/workbook.bin" in archive.namelist():
            raise TreeschoolError("Binary workbooks (.xlsb) cannot be read; save the file as .xlsx.")
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as part:
                    rows = columns = 0
                    while block := part.read(2**20) + part.readline(2**12):
                        cells = _FILLED_CELL.findall(block)
                        rows = max(rows, int(cells[-1][1]) if cells else 0)
                        columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
                        check_shape(rows, columns, _MOST_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _grid(sheet: CalamineSheet) -> Grid:
    check_shape(sheet.height, sheet.width, _MOST_SHEET_CELLS)
    rows = enumerate(sheet.to_python(), start=sheet.start[0] + 1 if sheet.start else 1)
    grid = grid_of_rows((number, [_as_text(cell) for cell in row]) for number, row in rows)
    grid.line_word = "sheet row"
    return grid


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = str(int(cell)) if cell.is_integer() and abs(cell) < 1e15 else repr(cell)
        return text + "0" if EITHER_WAY.fullmatch(text) else text  # a stored 1.234 is never 1234
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return cell.isoformat(" ") if isinstance(cell, datetime) else str(cell)
