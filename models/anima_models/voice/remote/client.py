"""Asking an endpoint for one reply, and keeping what its refusals teach about how to ask it."""

import threading
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress

import httpx

from anima_models.network import seconds_to_wait, transport_to, wait_in_words
from anima_models.voice import keys
from anima_models.voice.remote.endpoint import Endpoint
from anima_models.voice.remote.refusals import Failure, marked_cause, refusal
from anima_models.voice.remote.stream import BROKE_OFF, reply_text

CONNECT_TIMEOUT_S = 5.0
READ_TIMEOUT_S = 120.0
"""Ends the thread of a request that the voice has already given up."""
LONGEST_WAIT_S = 24 * 3600.0
ERROR_BYTES = 16_000
WANTS_A_KEY = (401, 403)
REFUSES_A_FIELD = (400, 422)

Fields = Mapping[str, object]


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # A locked keyring prompts for its password, so it is left alone until a server on this machine wants a key.
        self._with_key = endpoint.encrypted and not endpoint.on_this_machine
        self._with_tuning = True
        self._not_before_s = 0.0

    def reply(self, request: Fields, tuning: Fields, unwanted: threading.Event) -> Generator[str, None, None]:
        """The reply's raw text. Nothing more is sent or read once it is `unwanted`. Raises Failure or AnimaError."""
        if 0 < (left_s := self._not_before_s - time.time()) <= LONGEST_WAIT_S:
            raise Failure(f"it asked to be left alone for another {wait_in_words(left_s)}")
        endpoint = self._endpoint
        try:
            with (
                httpx.Client(
                    headers={"User-Agent": "anima-desktop", "Accept-Encoding": "identity"},
                    timeout=httpx.Timeout(READ_TIMEOUT_S, connect=CONNECT_TIMEOUT_S),
                    # A proxy would take a conversation with a program on this machine off it.
                    transport=transport_to(endpoint.url, direct=endpoint.on_this_machine),
                ) as http,
                closing(self._accepted(http, request, tuning, unwanted)) as response,
            ):
                kind = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
                if kind not in ("text/event-stream", "application/json"):
                    raise Failure("it did not answer as an OpenAI-compatible endpoint does")
                yield from reply_text(_body(response, unwanted), endpoint.model, streamed=kind != "application/json")
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise Failure(f"it is not running or cannot be reached ({str(error) or 'no answer'})") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Failure(f"{BROKE_OFF} ({type(error).__name__})") from error

    def _accepted(
        self, http: httpx.Client, request: Fields, tuning: Fields, unwanted: threading.Event
    ) -> httpx.Response:
        """It asks again only when the form of the request was refused, and later replies begin with the new form."""
        endpoint, with_tuning = self._endpoint, self._with_tuning
        key = keys.stored_key(endpoint.url) if self._with_key else None
        while not unwanted.is_set():
            built = http.build_request(
                "POST",
                f"{endpoint.url}/chat/completions",
                json={**request, **(tuning if with_tuning else {})},
                headers={"Authorization": f"Bearer {key}"} if key else {},
            )
            if (response := http.send(built, stream=True)).is_success:
                self._with_tuning = with_tuning
                return response
            status, error = response.status_code, _error_text(response, unwanted)
            of_its_form = not marked_cause(error)
            if of_its_form and status in WANTS_A_KEY and endpoint.on_this_machine and not self._with_key:
                self._with_key = True
                if key := keys.stored_key(endpoint.url):
                    continue
            if of_its_form and status in REFUSES_A_FIELD and with_tuning:
                with_tuning = False  # OpenAI's reasoning models refuse `max_tokens`, and any temperature but their own
                continue
            cause = refusal(status, error, endpoint.model)
            if wait_s := min(seconds_to_wait(response) or 0, LONGEST_WAIT_S):
                self._not_before_s = time.time() + wait_s
                cause += f", and it asked to be left alone for {wait_in_words(wait_s)}"
            raise Failure(cause)
        raise Failure(BROKE_OFF)


def _body(response: httpx.Response, unwanted: threading.Event) -> Iterator[bytes]:
    for data in response.iter_bytes():
        if unwanted.is_set():
            raise Failure(BROKE_OFF)
        yield data


def _error_text(response: httpx.Response, unwanted: threading.Event) -> str:
    error = b""
    with closing(response), suppress(httpx.HTTPError):
        for data in _body(response, unwanted):
            if len(error := error + data) > ERROR_BYTES:
                break
    return error[:ERROR_BYTES].decode(errors="replace")
