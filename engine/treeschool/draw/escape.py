"""A user's text stays text: one function for each kind of place that would interpret it."""

import html as _html
import re

_WORD_JOINER = "\u2060"
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes, arrows and dashes after it has removed the backslashes.
_STILL_LIVE = re.compile(r"[:@]|(?<=www)(?=\.)|[<>](?=[=-])|-(?=[->])", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+")


def line(text: object) -> str:
    """For a terminal or any single line: no line breaks and no control codes."""
    return _UNPRINTABLE.sub(" ", str(text))


def markdown(text: object) -> str:
    """For Streamlit's Markdown: prose, alerts, widget labels, metrics. It adds invisible joiners."""
    broken = _STILL_LIVE.sub(lambda found: found[0] + _WORD_JOINER, line(text))
    return _PUNCTUATION.sub(r"\\\g<0>", broken)


def html(text: object) -> str:
    """For HTML and SVG, as content or as a quoted attribute."""
    return _html.escape(line(text))


def plotly(text: object) -> str:
    """For Plotly's titles, ticks, legends and hover text."""
    return _html.escape(line(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def graphviz(text: object) -> str:
    """For text inside a Graphviz table label, where a backslash starts a code such as the node's id."""
    return html(text).replace("\\", "\\\\").replace("]", "&#93;")


def spreadsheet(text: str) -> str:
    """For a text cell of a CSV file, which a spreadsheet would run if it began like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
