"""The largest input that treeschool takes."""

from treeschool.errors import TreeschoolError

MAX_BYTES = 200 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CLASSES = 1_000
# About what a full file of MAX_BYTES holds. Only a small file that describes a huge, empty table meets it.
MAX_CELLS = 100_000_000


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise TreeschoolError(f"{what} is larger than the limit of {MAX_BYTES // 2**20} MB.")


def check_shape(rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise TreeschoolError(f"The table has more columns than the limit of {MAX_COLUMNS:,}.")
    if rows > MAX_ROWS:
        raise TreeschoolError(f"The table has more rows than the limit of {MAX_ROWS:,}.")
    if rows * columns > most_cells:
        raise TreeschoolError(f"The table spans more cells than the limit of {most_cells:,}.")
