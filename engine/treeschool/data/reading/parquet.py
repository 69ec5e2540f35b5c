"""Parquet files, which bring their own column names and types."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from treeschool.data.limits import check_bytes, check_shape
from treeschool.data.reading.grid import Cells, Grid
from treeschool.data.wording import named
from treeschool.errors import TreeschoolError

_UNPACKED = "Unpacked, the Parquet file"


def read_parquet(content: bytes) -> Grid:
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        about, fields = file.metadata, list(file.schema_arrow)
        check_shape(about.num_rows, len(fields))
        check_bytes(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)), _UNPACKED)
        # A repeated value is stored once, so the stored size says little about the size in memory.
        check_bytes(about.num_rows * sum(_fixed_bytes(field.type) for field in fields), _UNPACKED)
        nested = [field.name for field in fields if pa.types.is_nested(field.type)]
        flat = [field.name for field in fields if field.name not in nested]
        table = pq.ParquetFile(pa.BufferReader(content), read_dictionary=flat).read(flat if nested else None)
        check_bytes(sum(_unpacked_bytes(column) for column in table.columns), _UNPACKED)
        columns = [_plain(column) for column in table.columns]
    except TreeschoolError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise TreeschoolError("The Parquet file is damaged, or holds cells that are not text.") from error
    notes = [f"Left out {named(nested)}, whose cells hold lists or records."] if nested else []
    return Grid(
        columns, np.arange(1, table.num_rows + 1), line_word="row", names=table.column_names, notes=notes
    )


def _fixed_bytes(kind: pa.DataType) -> int:
    has_width = (
        pa.types.is_primitive(kind) or pa.types.is_decimal(kind) or pa.types.is_fixed_size_binary(kind)
    )
    return max(int(kind.bit_width) // 8, 1) if has_width and not pa.types.is_null(kind) else 1


def _unpacked_bytes(column: Cells) -> int:
    if not pa.types.is_dictionary(column.type):
        return int(column.nbytes)
    lengths = (
        pc.binary_length(chunk.dictionary.cast(pa.string())).take(chunk.indices) for chunk in column.chunks
    )
    return sum(pc.sum(length).as_py() or 0 for length in lengths)


def _plain(column: Cells) -> Cells:
    """Numbers and dates stay as they are; all else becomes text."""
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_timestamp(kind):
        return column
    if pa.types.is_float64(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.float64())
    if pa.types.is_boolean(kind):
        return pc.if_else(column, "True", "False")
    return column.cast(pa.string())  # by way of text, a 32-bit 0.1 stays 0.1
