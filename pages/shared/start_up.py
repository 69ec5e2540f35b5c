"""What the server does once, before its first visitor."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import net_util

from pages.shared.jobs import compiler


@asynccontextmanager
async def start_up(_app: object) -> AsyncIterator[None]:
    # When a page of another site knocks, Streamlit asks outside hosts for this machine's addresses before
    # it refuses, and the whole server waits. No setting stops that.
    for lookup in ("get_internal_ip", "get_external_ip"):
        setattr(net_util, lookup, lambda: None)
    compiler()
    yield
