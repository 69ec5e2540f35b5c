"""What `tree` and `solve` share: the options for one tree, and growing it."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from treeschool.cli.output import progress

if TYPE_CHECKING:
    from treeschool.data.problem import Problem
    from treeschool.explain.nodes import TreeView

Algorithm = Annotated[
    Literal["id3", "cart"] | None, Option(help="By default id3 for classes and cart for numbers.")
]
Criterion = Annotated[Literal["entropy", "gain_ratio", "gini"] | None, Option(help="For classes.")]
MaxDepth = Annotated[int | None, Option(min=0, metavar="N", help="The most questions on a path.")]


def grow(
    problem: "Problem",
    algorithm: Algorithm,
    criterion: Criterion,
    max_depth: MaxDepth,
    seed: int,
    min_leaf: int = 1,
) -> "TreeView":
    from treeschool.explain.nodes import TreeView
    from treeschool.learn.fit import fit_tree
    from treeschool.learn.settings import TreeSettings

    many_way = algorithm == "id3" if algorithm else problem.task == "classes"
    settings = TreeSettings(criterion, many_way, max_depth, min_samples_leaf=min_leaf)
    with progress("Growing the tree"):
        return TreeView(fit_tree(problem.dataset, settings, seed))
