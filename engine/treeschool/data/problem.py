"""What to predict from what: a table with its targets chosen and its unusable columns set aside."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from treeschool.data.encode import Dataset, Task, encode


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that have a target. `X` and `y` share the table's row labels."""

    name: str
    X: pd.DataFrame
    y: pd.DataFrame  # one column for each target
    task: Task
    excluded: Mapping[str, str] = field(default_factory=dict)  # column → why it is left out
    notes: tuple[str, ...] = ()

    @cached_property
    def dataset(self) -> Dataset:
        """The same rows as the codes that the learners read."""
        return encode(self.X, self.y, self.task)
