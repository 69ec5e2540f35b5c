"""The switch between the parts of a chapter."""

from collections.abc import Mapping

from pages.shared import settings


def pick_view(titles: Mapping[str, str], default: str | None = None) -> str:
    """One of the keys of `titles`, which is what a link holds."""
    return settings.choice(
        "View",
        list(titles),
        default,
        key="view",
        show=titles.__getitem__,
        style="buttons",
        label_visibility="collapsed",
    )
