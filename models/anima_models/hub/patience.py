"""Waiting out the hub's limit on requests, which it counts in windows of five minutes."""

import math
import time

import httpx

from anima_engine.errors import AnimaError
from anima_models.hub.progress import Watcher
from anima_models.network import seconds_to_wait, wait_in_words

UNNAMED_WAITS_S = (5.0, 15.0, 60.0, 300.0, 300.0, 300.0)
"""Where the answer names no time. Their count is also the most waits for one request."""
LONGEST_WAIT_S = 900.0
SHORTEST_WAIT_S = 1.0
TELL_EVERY_S = 0.25


class PatientTransport(httpx.BaseTransport):
    """Repeats any request that was answered with 429. With no watcher to show the wait or end it, it does not wait."""

    def __init__(self, transport: httpx.BaseTransport, watcher: Watcher | None) -> None:
        self._transport, self._watcher = transport, watcher

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        unnamed = list(UNNAMED_WAITS_S)
        while (response := self._transport.handle_request(request)).status_code == httpx.codes.TOO_MANY_REQUESTS:
            response.close()
            named_s = seconds_to_wait(response)
            if self._watcher is None or not unnamed or (named_s or 0) > LONGEST_WAIT_S:
                when = f"in {wait_in_words(named_s)}" if named_s else "later"
                raise AnimaError(f"The model hub has had too many requests from this network. Try again {when}.")
            default_s = unnamed.pop(0)
            _wait(default_s if named_s is None else max(named_s, SHORTEST_WAIT_S), self._watcher)
        return response

    def close(self) -> None:
        self._transport.close()


def _wait(seconds: float, watcher: Watcher) -> None:
    begun_s = time.monotonic()
    while (waited_s := time.monotonic() - begun_s) < seconds:
        watcher.tell("limited", int(waited_s), math.ceil(seconds))
        time.sleep(min(TELL_EVERY_S, seconds - waited_s))
