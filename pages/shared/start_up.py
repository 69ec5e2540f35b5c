"""What the server does once, before its first visitor."""

import functools
import gc
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from streamlit import net_util

from pages.shared.cache import keep_weighing
from pages.shared.jobs import compiler


@asynccontextmanager
async def start_up(_app: object) -> AsyncIterator[None]:
    # When a page of another site knocks, Streamlit asks outside hosts for this machine's addresses before
    # it refuses, and the whole server waits. No setting stops that.
    for lookup in ("get_internal_ip", "get_external_ip"):
        setattr(net_util, lookup, lambda: None)
    if sys.version_info < (3, 12):
        # There all instances share a cached_property's lock, so one large model would hold up all others.
        functools.cached_property.lock = property(lambda _: nullcontext(), lambda *_: None)  # type: ignore
    compiler()
    threading.Thread(target=_keep_house, name="keep house", daemon=True).start()
    yield


def _keep_house() -> None:
    compiler().join()
    gc.freeze()  # a full collection stops every visitor, and most of its time would go on the libraries
    keep_weighing()
