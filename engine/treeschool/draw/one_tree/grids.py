"""Small HTML tables and lists for the first chapters: rows, the terms of entropy, rules."""

from collections.abc import Collection, Iterable, Sequence

from treeschool.data.encode import Dataset, Indices
from treeschool.data.wording import counted
from treeschool.draw import escape
from treeschool.draw.balls import glyph
from treeschool.draw.formats import fixed, shorten, sum_sign
from treeschool.explain.conditions import value_text
from treeschool.explain.one_tree.mixing import Mix
from treeschool.explain.rules import Rule

MOST_ROWS = 14
_MOST_COLUMNS = 12


def rows_html(
    dataset: Dataset, rows: Indices, lit: Collection[str] = (), remaining: Collection[int] | None = None
) -> str:
    """Some rows with their class. Columns in `lit` stand out, and rows not in `remaining` are struck out."""
    shown = rows
    if len(rows) > MOST_ROWS:  # spread out, because tables are often sorted by class
        shown = rows[[place * len(rows) // (MOST_ROWS - 1) for place in range(MOST_ROWS - 1)]]
    places = list(range(len(dataset.columns)))
    if len(places) > 5:  # the table will scroll, so what matters comes first
        places = sorted(places, key=lambda place: dataset.names[place] not in lit)[:_MOST_COLUMNS]
    marks = {place: ' class="lit"' if dataset.names[place] in lit else "" for place in places}
    target = dataset.targets[0]
    head = "".join(f"<th{marks[place]}>{_short(dataset.names[place])}</th>" for place in places)
    lines = [
        f"<tr><th>{_short(dataset.row_labels.name or 'Row')}</th>{head}<th>{_short(target.name)}</th></tr>"
    ]
    for row, cells in zip(shown.tolist(), dataset.matrix(shown).tolist(), strict=True):
        values = "".join(
            f"<td{marks[place]}>{_short(value_text(dataset.columns[place], cells[place]))}</td>"
            for place in places
        )
        answer = int(dataset.y[row, 0])
        state = "" if remaining is None or row in remaining else ' class="out"'
        lines.append(
            f"<tr{state}><td>{_short(dataset.row_labels[row])}</td>{values}"
            f"<td>{glyph(answer)} {_short(target.labels[answer])}</td></tr>"
        )
    more = f"<p>{len(shown)} of {len(rows):,} rows are shown.</p>" if len(shown) < len(rows) else ""
    table = f"<table>{''.join(lines)}</table>"
    return f'<div class="rows"><div tabindex="0" role="region" aria-label="Rows">{table}</div>{more}</div>'


def entropy_terms_html(mix: Mix, labels: Sequence[str]) -> str:
    """Count, fraction, surprise and their product for each class, and the sum."""
    lines = [
        "<tr><th>Class</th><th>Count</th><th>Fraction <i>p</i></th>"
        "<th>Surprise −log₂ <i>p</i></th><th><i>p</i> × surprise</th></tr>"
    ]
    for place, label in enumerate(labels):
        count = mix.counts[place]
        lines.append(
            f"<tr><td>{glyph(place)} {_short(label)}</td><td>{count:,}</td>"
            f"<td>{count:,}/{mix.total:,} = {fixed(mix.shares[place])}</td>"
            f"<td>{fixed(mix.surprises[place])}</td><td>{fixed(mix.terms[place])}</td></tr>"
        )
    aside = "" if sum_sign(*mix.terms) == "=" else "<small>added before rounding:</small> "
    lines.append(f'<tr class="sum"><td colspan="4">{aside}Entropy</td><td>{fixed(mix.entropy)}</td></tr>')
    return f'<table class="terms">{"".join(lines)}</table>'


def entropy_latex(mix: Mix, most: int = 3) -> str:
    """The formula with the counts filled in."""
    fractions = [rf"\tfrac{{{count}}}{{{mix.total}}}" for count in mix.counts if count]
    terms = [rf"-{fraction}\log_2{fraction}" for fraction in fractions]
    if len(terms) > most:
        terms[most - 1 :] = [r"-\cdots"]
    return rf"H = {' '.join(terms)} = \mathbf{{{fixed(mix.entropy)}}}"


def rules_html(rules: Iterable[Rule], fired: int) -> str:
    """Rules as a list, with the one for the leaf `fired` marked."""
    items = []
    for rule in rules:
        premise = (
            f"<em>if</em> {escape.html(rule.premise)} <em>then</em>" if rule.conditions else "<em>always</em>"
        )
        answer = f"{glyph(int(rule.leaf.prediction[0]))}&nbsp;<b>{escape.html(rule.leaf.answer)}</b>"
        state = ' aria-current="true"' if rule.leaf.id == fired else ""
        items.append(
            f"<li{state}><span>{premise} {answer}</span><small>{counted(rule.leaf.rows, 'row')}</small></li>"
        )
    return f'<ul class="rules">{"".join(items)}</ul>'


def _short(text: object) -> str:
    return escape.html(shorten(str(text), 18))
