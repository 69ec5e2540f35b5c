"""Inside a forest: its out-of-bag error, and the columns that each node was offered."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from treeschool.data.encode import Dataset
from treeschool.draw import escape
from treeschool.draw.charts import figure
from treeschool.draw.formats import fixed, number, shorten
from treeschool.draw.importance_charts import importance_bars
from treeschool.draw.palette import ACCENT, MUTED, translucent
from treeschool.explain.error_rates import MeanError, error_name, guessing_error
from treeschool.explain.many_trees.forest_trials import ErrorByTrees, Importances
from treeschool.explain.steps import Step

_MOST_CHIPS = 4
_CHIP = "padding:0 .45rem;border-radius:1rem;white-space:nowrap;border:1.5px solid"


def importances_chart(
    dataset: Dataset, found: Importances, height: int, most: int, marked: str | None = None
) -> go.Figure:
    return importance_bars(
        found.permutation,
        found.impurity,
        x="Fall in right votes" if dataset.task == "classes" else "Fall in R²",
        beside_x="Share removed",
        titles=("Permutation", "Impurity"),
        most=most,
        marked=marked,
        height=height,
    )


def error_by_trees_chart(dataset: Dataset, curve: ErrorByTrees, height: int = 300) -> go.Figure:
    n_trees = len(curve.errors)
    ends = [0.5, n_trees + 0.5]
    forest = go.Scatter(
        x=np.arange(1, n_trees + 1),
        y=curve.errors,
        name="Forest",
        mode="lines+markers" if n_trees <= 25 else "lines",
        line={"color": ACCENT, "width": 3},
        hovertemplate="%{x} trees: %{y:.3f}<extra></extra>",
    )
    levels = [level("One tree", curve.single_tree, ends, "dash")]
    levels += guessing_level(dataset, ends, curve.single_tree)
    return figure(
        [forest, *levels],
        x="Trees",
        y=f"Error ({error_name(dataset)})",
        alt=f"Out-of-bag error as trees are added. It ends at {fixed(curve.final.value)}.",
        height=height,
        xaxis={"range": ends, "tickformat": "d"} | ({"dtick": 1} if n_trees <= 10 else {}),
        yaxis={"rangemode": "tozero"},
    )


def error_by_m_chart(dataset: Dataset, errors: Mapping[int, MeanError], height: int = 300) -> go.Figure:
    places = list(range(len(errors)))
    spreads = [2 * error.standard_error for error in errors.values()]
    points = go.Scatter(
        x=places,
        y=[error.value for error in errors.values()],
        error_y={"array": spreads, "color": translucent(ACCENT, 0.35), "width": 0, "thickness": 8},
        name="Forest, give or take two standard errors",
        mode="lines+markers",
        marker={"color": ACCENT, "size": 10},
        hovertemplate="%{y:.3f}<extra></extra>",
    )
    ticks = [f"{m} (bagging)" if m == len(dataset.columns) else str(m) for m in errors]
    values = ", ".join(f"{fixed(error.value)} at m = {m}" for m, error in errors.items())
    return figure(
        [points],
        x="m, the columns offered to each node",
        y=f"Error ({error_name(dataset)})",
        alt=f"Out-of-bag error by m: {values}.",
        height=height,
        xaxis={"tickvals": places, "ticktext": ticks, "range": [-0.5, len(places) - 0.3], "tickangle": 0},
        yaxis={"rangemode": "tozero"},
        showlegend=True,
    )


def guessing_level(dataset: Dataset, ends: Sequence[float], highest: float) -> list[go.Scatter]:
    """Left out when it lies so far above the `highest` curve that it would squash them all."""
    guessing = guessing_error(dataset)
    return [] if guessing > 2 * highest else [level("Guessing", guessing, ends)]


def level(name: str, value: float, ends: Sequence[float], dash: str = "dot") -> go.Scatter:
    """A grey horizontal line to compare a curve with."""
    line = {"color": MUTED, "dash": dash, "width": 2}
    return go.Scatter(x=list(ends), y=[value] * 2, name=name, mode="lines", line=line, hoverinfo="skip")


def offers_html(steps: Sequence[Step], focus: int | None = None) -> str:
    """One line for each node: the columns that it drew, each with its gain, and the winner ticked."""
    lines = []
    for step in steps:
        where = shorten(f"{step.node.condition.column} {_test(step)}", 34) if step.node.condition else "Root"
        ground = f"background:{translucent(ACCENT, 0.1)};" if step.node.id == focus else ""
        lines.append(
            f'<li style="margin:0;padding:.3rem .4rem;border-radius:.4rem;display:flex;flex-wrap:wrap;'
            f'gap:.2rem .3rem;{ground}"><b style="flex:1 0 100%;font-size:.85rem">{escape.html(where)}</b>'
            f"{_chips(step)}</li>"
        )
    return f'<ul style="list-style:none;margin:0;padding:0;font-size:.85rem">{"".join(lines)}</ul>'


def _test(step: Step) -> str:
    condition = step.node.condition
    return "" if condition is None else f"= {condition.label}" if condition.codes else condition.label


def _chips(step: Step) -> str:
    spell = fixed if step.node.mix else number  # a fall in variance can be of any size
    gains = {candidate.column: spell(candidate.gain, 3) for candidate in step.candidates}
    names = [*gains, *(name for name in step.offered if name not in gains)]
    chips = []
    for name in names[:_MOST_CHIPS]:
        text = f"{escape.html(shorten(name, 16))} · {gains.get(name, 'cannot split')}"
        if name == step.node.column:
            chips.append(
                f'<span style="{_CHIP} {ACCENT};background:{translucent(ACCENT, 0.18)}">✓ {text}</span>'
            )
        else:
            chips.append(f'<span style="{_CHIP} {translucent(MUTED, 0.45)}">{text}</span>')
    if len(names) > _MOST_CHIPS:
        chips.append(f"<span>and {len(names) - _MOST_CHIPS} more</span>")
    return " ".join(chips)
