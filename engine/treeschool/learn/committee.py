"""A model whose members each add their say to a running total."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from treeschool.data.encode import Flags, Floats
from treeschool.learn.model import Model


class Committee(Model):
    """A member is a tree of a forest, a bagged learner, or a round of boosting."""

    @property
    @abstractmethod
    def n_members(self) -> int: ...

    @abstractmethod
    def blank_totals(self, n_rows: int) -> Floats:
        """The totals before any member has spoken."""

    @abstractmethod
    def add_member(self, member: int, X: Floats, totals: Floats, asked: Flags | None = None) -> None:
        """Add one member's say to `totals`, for all rows or where `asked` is true."""

    @abstractmethod
    def totals(self, X: Floats) -> Floats:
        """What all members say together: vote counts, or sums."""

    @abstractmethod
    def outputs_from(self, totals: Floats, n_asked: Floats | int) -> Floats:
        """Outputs from the totals of `n_asked` members, which may differ by row."""

    def outputs(self, X: Floats) -> Floats:
        return self.outputs_from(self.totals(X), self.n_members)

    def staged_totals(self, X: Floats) -> Iterator[Floats]:
        """The totals after one member, after two, and so on. It is one array, added to each time."""
        totals = self.blank_totals(len(X))
        for member in range(self.n_members):
            self.add_member(member, X, totals)
            yield totals

    def staged_outputs(self, X: Floats) -> Iterator[Floats]:
        for n_asked, totals in enumerate(self.staged_totals(X), start=1):
            yield self.outputs_from(totals, n_asked)

    def member_totals(self, X: Floats) -> Floats:
        """Members × rows × totals: what each member adds."""
        added = np.zeros((self.n_members, *self.blank_totals(len(X)).shape))
        for member, totals in enumerate(added):
            self.add_member(member, X, totals)
        return added
