"""Weka's ARFF files, dense or sparse."""

import io
import re
from collections.abc import Iterator

from treeschool.data.encode import Kind
from treeschool.data.limits import check_shape
from treeschool.data.reading.grid import Grid, grid_of_rows
from treeschool.errors import TreeschoolError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
_SPARSE_CELL = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]*)")
_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\b", re.IGNORECASE)


def is_arff(text: bytes) -> bool:
    return _START.match(text) is not None


def read_arff(text: bytes) -> Grid:
    lines = _lines(text)
    names: list[str] = []
    zeros: list[str] = []  # what a sparse row leaves unsaid
    kinds: dict[str, Kind] = {}
    for number, line in lines:
        if line.lower().startswith("@data"):
            check_shape(text.count(b"\n") - number, len(names))
            break
        if line.lower().startswith("@relation"):
            continue
        attribute = _ATTRIBUTE.match(line)
        if attribute is None or attribute[2].lower().startswith("relational"):
            raise TreeschoolError(f"Line {number:,} of the ARFF file is not a plain @attribute line.")
        names.append(_unquoted(attribute[1]))
        nominal = attribute[2].startswith("{")
        zeros.append(_cells(attribute[2].strip("{} "))[0] if nominal else "0")
        if nominal or attribute[2].lower().startswith("string"):
            kinds[names[-1]] = "category"
        check_shape(0, len(names))
    grid = grid_of_rows((number, _row(line, zeros, number)) for number, line in lines)
    grid.names, grid.kinds = names, kinds
    return grid


def _lines(text: bytes) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(text), "utf-8", errors="replace"), start=1):
        if line.strip() and not line.lstrip().startswith("%"):
            yield number, line.strip()


def _row(line: str, zeros: list[str], number: int) -> list[str]:
    if line.startswith("{"):
        given = {int(place): _unquoted(cell) for place, cell in _SPARSE_CELL.findall(line)}
        if max(given, default=0) < len(zeros):
            return [given.get(place, zero) for place, zero in enumerate(zeros)]
    elif len(cells := _cells(line)) == len(zeros):
        return cells
    raise TreeschoolError(f"Line {number:,} of the ARFF file does not have one value for each attribute.")


def _cells(line: str) -> list[str]:
    if "'" not in line and '"' not in line:
        return line.split(",")
    return [_unquoted(cell) for cell in _CELL.findall(line)]


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\""
    return re.sub(r"\\([\\'\"%])", r"\1", cell[1:-1]) if is_quoted else cell
