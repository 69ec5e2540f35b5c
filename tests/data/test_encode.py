from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from treeschool.data.encode import encode
from treeschool.errors import TreeschoolError


def encoded(**columns):
    X = pd.DataFrame(columns)
    return encode(X, pd.DataFrame({"y": np.arange(len(X))}), "numbers")


@given(st.lists(st.floats(), min_size=1, max_size=20), st.sampled_from([1, 3000]))
def test_codes_are_ranks_and_lose_nothing(numbers, repeats):
    cells = np.tile(numbers, repeats)
    dataset = encoded(x=cells)
    assert dataset.columns[0].values.tolist() == sorted({x for x in numbers if x == x})
    np.testing.assert_array_equal(dataset.matrix()[:, 0], cells)


DAYS = ["2021-03-02", None, "1950-01-01"]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([2.5, np.nan, -np.inf], "number"),
        (pd.array([2, None, 1], "Int64"), "number"),
        (pd.array([2, None, 1], "int8[pyarrow]"), "number"),
        (np.array([2, None, 0.5], object), "number"),
        ([Decimal("2.5"), None, Decimal(1)], "number"),
        (pd.to_timedelta(["2D", None, "90min"]), "number"),
        (pd.to_datetime(DAYS), "date"),
        (pd.to_datetime(DAYS).tz_localize("Asia/Tokyo"), "date"),
        (pd.Series(pd.to_datetime(DAYS)).astype("timestamp[s][pyarrow]"), "date"),
        ([date(2021, 3, 2), None, date(1950, 1, 1)], "date"),
        (["b", None, "a"], "category"),
        (["b", None, 1], "category"),
        ([True, None, False], "category"),
        (pd.array([True, None, False], "boolean"), "category"),
        (pd.Categorical([20, None, 3], categories=[20, 7, 3]), "category"),
    ],
)
@pytest.mark.parametrize("repeats", [1, 20])
def test_every_type_of_column_is_ordered_with_gaps_last(cells, kind, repeats):
    frame = pd.concat([pd.DataFrame({"x": cells})] * repeats, ignore_index=True)
    dataset = encoded(x=frame.x)
    assert (dataset.columns[0].kind, dataset.codes[0, :3].tolist()) == (kind, [1, 2, 0])
    np.testing.assert_array_equal(dataset.matrix_of(frame), dataset.matrix())


def test_one_moment_in_two_time_zones_is_one_value():
    moment = pd.to_datetime(["2021-03-02 23:30"], utc=True)
    dataset = encoded(x=moment)
    assert dataset.matrix_of(pd.DataFrame({"x": moment.tz_convert("Asia/Tokyo")})) == dataset.matrix()


def test_new_columns_are_matched_by_name_and_others_ignored():
    dataset = encoded(a=[1, 2], b=["p", "q"])
    new = pd.DataFrame({"other": [0, 0, 0], "b": ["q", None, "r"], "a": [5, 6, 7]})
    assert dataset.matrix_of(new).tolist() == [[5, 1], [6, 2], [7, 3]]


def test_a_category_is_found_whether_it_comes_as_text_or_as_a_number():
    assert encoded(x=["2", "5more"]).matrix_of(pd.DataFrame({"x": [2.0, np.nan]})).tolist() == [[0], [2]]
    assert encoded(x=[True, False]).matrix_of(pd.DataFrame({"x": ["True"]})).tolist() == [[1]]


def test_the_dataset_does_not_change_with_the_callers_arrays():
    X, y = np.arange(3.0)[:, None], np.arange(3.0)[:, None]
    dataset = encode(pd.DataFrame(X, copy=False), pd.DataFrame(y, copy=False), "numbers")
    X[:] = y[:] = 9
    assert dataset.matrix().tolist() == dataset.y.tolist() == [[0], [1], [2]]


@pytest.mark.parametrize(
    ("trained", "new", "message"),
    [
        ([1, 2], {"z": [1]}, "lack columns that the model uses: “x”"),
        ([1, 2], {"x": ["tall"]}, "“x” must hold numbers"),
        ([1, 2], {"x": pd.to_datetime(DAYS)}, "“x” must hold numbers"),
        (pd.to_datetime(DAYS), {"x": [2021]}, "“x” must hold dates"),
        (pd.to_datetime(DAYS), {"x": ["soon"]}, "“x” must hold dates"),
        (["a", "b"], {"x": [["a"]]}, "“x” must hold single values"),
    ],
)
def test_new_cells_of_the_wrong_kind_are_refused_by_name(trained, new, message):
    with pytest.raises(TreeschoolError, match=message):
        encoded(x=trained).matrix_of(pd.DataFrame(new))


def test_names_that_read_the_same_are_refused():
    with pytest.raises(TreeschoolError, match="repeat: “1”"):
        encode(pd.DataFrame([[0, 0]], columns=[1, "1"]), pd.DataFrame([0]), "classes")
