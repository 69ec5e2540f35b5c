"""The largest input that treeschool takes."""

from treeschool.errors import TreeschoolError

MAX_BYTES = 200 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CLASSES = 1_000


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise TreeschoolError(f"{what} is larger than the limit of {MAX_BYTES // 2**20} MB.")


def check_shape(rows: int = 0, columns: int = 0) -> None:
    if columns > MAX_COLUMNS:
        raise TreeschoolError(f"The table has {columns:,} columns, more than the limit of {MAX_COLUMNS:,}.")
    if rows > MAX_ROWS:
        raise TreeschoolError(f"The table has more rows than the limit of {MAX_ROWS:,}.")
