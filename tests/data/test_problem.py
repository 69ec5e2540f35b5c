import numpy as np
import pandas as pd
import pytest

from treeschool.data.bundled import BUNDLED, load_dataset
from treeschool.data.problem import pose
from treeschool.data.table import Table
from treeschool.errors import TreeschoolError


def table(**columns):
    return Table(pd.DataFrame(columns))


@pytest.fixture
def customers():
    random = np.random.default_rng(0)
    rows = np.arange(100)
    return table(
        **{"Unnamed: 0": rows * 2},
        counter=rows + 1,
        customer_id=random.permutation(10**6)[:100],
        code=[f"C{row}" for row in rows],
        country="NZ",
        comment=[f"the parcel came {row % 70} days late" for row in rows],
        grams=random.permutation(5000)[:100],
        year=1900 + rows,
        town=[f"town {row % 30}" for row in rows],
        churn=rows % 2,
    )


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_table_keeps_every_column(name):
    problem = pose(load_dataset(name))
    assert problem.excluded == {}
    assert problem.task == ("numbers" if name in ("noisy-wave", "diabetes", "linnerud") else "classes")


def test_play_tennis_is_the_textbooks():
    frame = load_dataset("play-tennis").frame
    assert list(frame) == ["Outlook", "Temperature", "Humidity", "Wind", "Play"]
    assert frame.index[frame["Play"] == "No"].tolist() == ["D1", "D2", "D6", "D8", "D14"]


@pytest.mark.parametrize("copies", [1, 2])
def test_ids_constants_and_free_text_are_left_out_but_distinct_measurements_stay(customers, copies):
    problem = pose(Table(pd.concat([customers.frame] * copies, ignore_index=True)))
    assert list(problem.X) == ["grams", "year", "town"]
    assert "ID" in problem.excluded["code"]
    assert "same value" in problem.excluded["country"]
    assert "free text" in problem.excluded["comment"]


def test_columns_can_be_put_back_or_left_out(customers):
    assert list(pose(customers, keep=["CODE"], drop=["year"]).X) == ["code", "grams", "town"]


def test_a_category_is_no_id_just_because_the_table_is_narrow():
    towns = np.arange(480) % 60
    assert list(pose(table(town=towns.astype(str), coast=towns % 2)).X) == ["town"]


def test_two_rows_are_enough():
    assert list(pose(table(sky=["sun", "rain"], play=["yes", "no"])).X) == ["sky"]


def test_rows_without_a_target_are_counted_and_classes_keep_their_spelling():
    problem = pose(table(Won=[1, 0, None, 1], x=[1, 2, 3, 4]), ["won"])
    assert problem.dataset.targets[0].labels == ("0", "1")
    assert problem.notes == ("Left out 1 row with no “Won”.",)


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        ({"x": [1, 2], "y": ["a", "a"]}, {}, "nothing to learn"),
        ({"x": [1, 2], "y": [None, None]}, {}, "No row has a value"),
        ({"x": range(1001), "y": map(str, range(1001))}, {}, "limit of 1,000"),
        ({"x": [1, 1], "y": ["a", "b"]}, {}, "No column is left"),
        ({"x": [1, 2], "y": ["a", "b"]}, {"targets": ["z"]}, "no column “z”"),
        ({"x": [1, 2], "y": ["a", "b"]}, {"task": "numbers"}, "holds text"),
        ({"x": [1, 2], "y": [0.5, np.inf]}, {}, "infinity"),
    ],
)
def test_an_impossible_problem_gets_a_sentence(columns, options, cause):
    with pytest.raises(TreeschoolError, match=cause):
        pose(table(**columns), **options)


def test_the_fingerprint_follows_the_content():
    first, second = load_dataset("play-tennis"), load_dataset("play-tennis")
    assert pose(first).fingerprint == pose(second).fingerprint
    second.frame.loc["D1", "Wind"] = "Strong"
    assert pose(first).fingerprint != pose(second).fingerprint
