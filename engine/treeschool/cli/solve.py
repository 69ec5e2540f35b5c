"""`treeschool solve`: the worked solution for a small table."""

from typing import Annotated, Literal

from typer import Option

from treeschool.cli.options import Output, Seed, Source, reads_table
from treeschool.cli.output import write


@reads_table
def command(
    source: Source,
    format: Annotated[
        Literal["html", "markdown", "latex"] | None,
        Option(help="By default the ending of -o, or else markdown."),
    ] = None,
    algorithm: Annotated[
        Literal["id3", "cart"] | None, Option(help="By default id3 for classes and cart for numbers.")
    ] = None,
    criterion: Annotated[Literal["entropy", "gain_ratio", "gini"] | None, Option(help="For classes.")] = None,
    max_depth: Annotated[int | None, Option(min=0, metavar="N", help="The most questions on a path.")] = None,
    seed: Seed = 0,
    output: Output = None,
) -> None:
    """Work out a small table's tree, node by node."""
    from treeschool.draw.handouts.files import FORMATS
    from treeschool.explain.handouts.solution import check_solvable, worked_solution
    from treeschool.explain.nodes import TreeView
    from treeschool.learn.fit import fit_tree
    from treeschool.learn.settings import TreeSettings

    problem = source.problem()
    check_solvable(problem.dataset)
    many_way = algorithm == "id3" if algorithm else problem.task == "classes"
    view = TreeView(fit_tree(problem.dataset, TreeSettings(criterion, many_way, max_depth), seed))
    ending = output.suffix.lower() if output else ""
    by_ending = next((name for name, kind in FORMATS.items() if kind.suffix == ending), "markdown")
    write(FORMATS[format or by_ending].render([worked_solution(view, problem.name)]), output)
