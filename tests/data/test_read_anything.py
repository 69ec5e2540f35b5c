"""Well-formed files of awkward cells, under any reading options, get as far as a tree or get a sentence."""

import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from treeschool.data.problem import pose
from treeschool.data.read import read_table
from treeschool.draw.tree_text import tree_text
from treeschool.errors import TreeschoolError
from treeschool.explain.nodes import TreeView
from treeschool.learn.fit import fit_tree

NUMBERS = [
    "1",
    "2",
    "-0",
    "1,5",
    "1.234",
    "1e308",
    "-1e308",
    "5e-324",
    "inf",
    "9" * 19,
    "(5)",
    "5 kg",
    "٣",
    "²",
]
DATES = [
    "2024-02-29", "2023-02-29", "0001-01-01", "0000-00-00", "9999-12-31 23:59:59", "31/12/99", "13/13/2024",
    "Jan 2024", "2024-01-01T10:00+25:00", "2024-01-01T10:00:00.123456789Z", "1/2/24 13:00 PM", "24:00",
]  # fmt: skip
WORDS = ["a", "A", "b", "", " ", "NA", "Total", "TRUE", "İ", "ß", "\u200b", "a\nb", '"', "(missing)"]

columns = st.sampled_from([NUMBERS, DATES, WORDS, NUMBERS + DATES + WORDS]).flatmap(
    lambda cells: st.lists(st.sampled_from(cells), min_size=1, max_size=4)
)
options = st.fixed_dictionaries(
    {},
    optional={
        "header": st.sampled_from([0, 1, 2, 99, 2**70]),
        "separator": st.sampled_from([",", ",", ";", " ", "tab", '"', "\n", "ab", "é", ""]),
        "encoding": st.sampled_from(
            ["utf-8", "utf-8", "utf-16", "cp932", "hex", "idna", "unicode_escape", "?"]
        ),
        "decimal": st.sampled_from(".,"),
        "day_first": st.booleans(),
        "types": st.dictionaries(st.just("c0"), st.sampled_from(["number", "date", "category"])),
    },
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@example([["-1e308", "1"], ["a", "b"]], 4, {"types": {"c0": "date"}})
@example([["a", "b", "a", "b", "Total"], ["1e308"], ["1", "2"]], 5, {})
@given(st.lists(columns, min_size=2, max_size=4), st.integers(1, 12), st.just({}) | options)
def test_awkward_cells_give_a_tree_or_a_sentence(columns, n_rows, options):
    rows = [[cells[row % len(cells)] for cells in columns] for row in range(n_rows)]
    csv.writer(text := io.StringIO()).writerows([[f"c{n}" for n in range(len(columns))], *rows])
    assert outcome(text.getvalue().encode(), options)


def outcome(content, options):
    try:
        dataset = pose(read_table(content, **options)).dataset
        return tree_text(TreeView(fit_tree(dataset)))
    except TreeschoolError as error:
        return str(error).endswith(".") and "\n" not in str(error)
