"""`treeschool tree`: grow one tree."""

import json
from typing import TYPE_CHECKING, Annotated, Literal, cast, get_args

from typer import Option

from treeschool.cli.options import Output, Seed, Source, reads_table
from treeschool.cli.output import note, progress, write

if TYPE_CHECKING:
    from treeschool.explain.nodes import TreeView

Format = Literal["text", "rules", "json", "dot", "svg", "png", "pdf"]


@reads_table
def command(
    source: Source,
    algorithm: Annotated[
        Literal["id3", "cart"] | None, Option(help="By default id3 for classes and cart for numbers.")
    ] = None,
    criterion: Annotated[Literal["entropy", "gain_ratio", "gini"] | None, Option(help="For classes.")] = None,
    max_depth: Annotated[int | None, Option(min=0, metavar="N", help="The most questions on a path.")] = None,
    min_leaf: Annotated[int, Option(min=1, metavar="N", help="The fewest rows in a leaf.")] = 1,
    format: Annotated[Format | None, Option(help="By default the ending of -o, or else text.")] = None,
    seed: Seed = 0,
    output: Output = None,
) -> None:
    """Grow one tree, and print or draw it."""
    from treeschool.explain.nodes import TreeView
    from treeschool.learn.fit import fit_tree
    from treeschool.learn.settings import TreeSettings

    problem = source.problem()
    many_way = algorithm == "id3" if algorithm else problem.task == "classes"
    settings = TreeSettings(criterion, many_way, max_depth, min_samples_leaf=min_leaf)
    with progress("Growing the tree"):
        view = TreeView(fit_tree(problem.dataset, settings, seed))
    ending = output.suffix[1:].lower() if output else ""
    write(_rendered(view, format or cast(Format, ending if ending in get_args(Format) else "text")), output)


def _rendered(view: "TreeView", format: Format) -> str | bytes:
    from treeschool.draw.tree_text import rules_text, tree_record, tree_text

    match format:
        case "text":
            return tree_text(view)
        case "rules":
            return rules_text(view)
        case "json":
            return json.dumps(tree_record(view), ensure_ascii=False, indent=2)
        case "dot":
            from treeschool.draw.tree_dot import tree_dot

            return tree_dot(view)
    from treeschool.draw.tree_picture import FILE_LEAVES, tree_picture

    if view.n_leaves > FILE_LEAVES:
        note(f"The tree has {view.n_leaves:,} leaves, so the picture shows its top; the text has them all.")
    return tree_picture(view, format)
