"""A voice behind an OpenAI-compatible endpoint: Ollama, LM Studio, llama-server or a hosted service."""

import ipaddress
import re
import threading
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Self
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from anima_engine.errors import AnimaError
from anima_engine.ports import VoiceError
from anima_engine.speech.plan import Brief, Intent
from anima_models.voice import keys
from anima_models.voice.cue import opening
from anima_models.voice.prompt import Message, Prompter
from anima_models.voice.sampling import temperature

if TYPE_CHECKING:
    import httpx

CONNECT_TIMEOUT_S = 5.0
READ_TIMEOUT_S = 120.0
"""A server may load its model on the first request."""
POLL_S = 0.1
MOST_TOKENS = 1024
"""Room for a reasoning model to think. The guard hangs up after the plan's last sentence."""
BAD_REQUEST = 400
WANTS_A_KEY = (401, 403)
LOOKS_SPECIAL = re.compile(r"<(?=[|｜]|[</]*\w+>)|\[(?=/?[A-Z_]+\])")
BYTES_PER_TOKEN = 3
"""The endpoint's tokeniser is unknown. English takes about four, so this errs toward a short prompt."""


class _Delta(Struct):
    content: str | None = None


class _Choice(Struct):
    delta: _Delta | None = None


class _Chunk(Struct):
    choices: tuple[_Choice, ...] = ()
    error: object = None


class RemoteVoice:
    """It connects only inside `write`: a draft that the user has not sent never leaves the machine."""

    ready = True
    loaded = False

    def __init__(self, url: str, model: str) -> None:
        try:
            parts = urlsplit(url.strip())
            valid = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0 and model.strip()
        except ValueError:
            valid = False
        if not valid:
            raise AnimaError("Name an endpoint as remote:MODEL@URL, such as remote:llama3.2@http://localhost:11434/v1.")
        if parts.username or parts.password or parts.query:
            raise AnimaError(
                "Leave the key out of the endpoint's address, which is not secret. It goes in the keyring."
            )
        self._host, self._encrypted = parts.hostname or "", parts.scheme == "https"
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.url, self.model = f"{parts.scheme}://{parts.netloc}{path}", model.strip()
        self._prompter = Prompter(lambda text: -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN))

    @classmethod
    def named(cls, name: str) -> Self:
        """From "remote:MODEL@URL". A model's name may itself hold an @."""
        model, _, rest = name.removeprefix("remote:").partition("@http")
        return cls(f"http{rest}", model)

    @property
    def name(self) -> str:
        return f"remote:{self.model}@{self.url}"

    @property
    def notice(self) -> str:
        """What leaves the app, and where it goes."""
        where = "a program on this machine" if self._on_this_machine else "which is outside this machine"
        return (
            f"For each reply, and each time it writes first, Anima sends to {self._host}, {where}: both names, the "
            "persona, the recent conversation, the memories and facts that it recalled, its mood and your local time. "
            + ("" if self._encrypted or self._on_this_machine else "They travel unencrypted. ")
            + "Forgetting cannot reach what has been sent. Its mood reaches this voice through words alone."
        )

    def set_key(self, key: str) -> None:
        """Keep this endpoint's key in the keyring. An empty key deletes it."""
        if key.strip() and not (self._encrypted or self._on_this_machine):
            raise AnimaError(f"A key would travel to {self._host} unencrypted. Use an https:// address.")
        keys.store_key(self.url, key)

    def write(self, brief: Brief, begun: str, attempt: int) -> Generator[str, None, None]:
        """As LocalVoice.write. Endpoints differ on continuing a begun reply, so one that has begun is left as it is."""
        if begun.strip():
            return
        pieces: SimpleQueue[str | Exception | None] = SimpleQueue()
        unwanted = threading.Event()

        def pump() -> None:
            try:
                with closing(self._stream(brief, attempt)) as stream:
                    for piece in stream:
                        if unwanted.is_set():
                            return
                        pieces.put(piece)
                pieces.put(None)
            except Exception as error:
                pieces.put(error)

        threading.Thread(target=pump, daemon=True, name="remote voice").start()
        try:
            yield from _drain(pieces)
        finally:
            unwanted.set()

    def warm(self, brief: Brief) -> None:
        """Nothing is sent ahead."""

    def unload(self) -> None:
        """Nothing is held between replies."""

    def unload_if_idle(self, seconds: float) -> bool:
        return False

    forget = close = unload

    @property
    def _on_this_machine(self) -> bool:
        try:
            return ipaddress.ip_address(self._host).is_loopback
        except ValueError:
            return self._host == "localhost"

    def _stream(self, brief: Brief, attempt: int) -> Generator[str, None, None]:
        import httpx

        from anima_models.network import transport_to

        messages = self._prompter.messages(brief)
        if brief.plan.intent is Intent.SHARE:  # the expression level is in the first words, which cannot be put in here
            start = opening(brief, self._prompter.clip, attempt)
            messages.append(Message("user", f'{messages.pop().text} (Begin with "{start}".)'))
        request = {
            "model": self.model,
            "messages": [{"role": message.role, "content": _without_markup(message.text)} for message in messages],
            "stream": True,
        }
        tuning = {"max_tokens": MOST_TOKENS, "temperature": temperature(attempt)}
        if self._on_this_machine:  # some hosted services refuse a request that has a seed
            tuning["seed"] = (brief.seed * 16 + attempt) % 2**31
        try:
            with (
                httpx.Client(
                    headers={"User-Agent": "anima-desktop"},
                    timeout=httpx.Timeout(READ_TIMEOUT_S, connect=CONNECT_TIMEOUT_S),
                    # A proxy would take a conversation with a program on this machine off it.
                    transport=transport_to(self.url, direct=self._on_this_machine),
                ) as client,
                closing(self._ask(client, request, tuning)) as response,
            ):
                if not response.is_success:
                    raise VoiceError(self._refusal(response.status_code))
                if "text/event-stream" not in response.headers.get("Content-Type", ""):
                    raise VoiceError(f"{self.url} did not answer as an OpenAI-compatible endpoint does.")
                yield from self._pieces(response.iter_bytes())
        except (httpx.HTTPError, httpx.InvalidURL, msgspec.DecodeError) as error:
            raise VoiceError(f"The endpoint {self.url} failed: {str(error) or type(error).__name__}.") from error

    def _ask(
        self, client: "httpx.Client", request: Mapping[str, object], tuning: Mapping[str, float]
    ) -> "httpx.Response":
        def post(body: Mapping[str, object], key: str | None) -> "httpx.Response":
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            built = client.build_request("POST", f"{self.url}/chat/completions", json=body, headers=headers)
            if not (response := client.send(built, stream=True)).is_success:
                response.close()
            return response

        # A locked keyring prompts for its password, so it is left alone until a server on this machine wants a key.
        key = keys.stored_key(self.url) if self._encrypted and not self._on_this_machine else None
        response = post({**request, **tuning}, key)
        if response.status_code in WANTS_A_KEY and self._on_this_machine and (key := keys.stored_key(self.url)):
            response = post({**request, **tuning}, key)
        # OpenAI's reasoning models refuse `max_tokens`, and any temperature but their own.
        return post(request, key) if response.status_code == BAD_REQUEST else response

    def _pieces(self, received: Iterator[bytes]) -> Iterator[str]:
        """The text in a stream of server-sent events. httpx's own line splitting also splits inside JSON, at U+2028."""
        unfinished = b""
        for data in received:
            *lines, unfinished = (unfinished + data).split(b"\n")
            for line in lines:
                event = line.removeprefix(b"data:").strip() if line.startswith(b"data:") else b"{}"
                if event == b"[DONE]":
                    return
                chunk = msgspec.json.decode(event, type=_Chunk)
                if chunk.error:
                    raise VoiceError(f"The endpoint {self.url} reported an error in the middle of a reply.")
                yield "".join(choice.delta.content or "" for choice in chunk.choices if choice.delta)

    def _refusal(self, status: int) -> str:
        """The answer's body is left out, since servers quote the key or the prompt in it."""
        causes = {
            **dict.fromkeys(WANTS_A_KEY, "its key is missing or wrong"),
            404: f"the address is wrong, or it has no model called {self.model}",
            429: "its limit of requests or credit is used up",
        }
        return f"The endpoint {self.url} refused the request: {causes.get(status, 'it gave an error')} ({status})."


def _drain(pieces: SimpleQueue[str | Exception | None]) -> Iterator[str]:
    while True:
        try:
            piece = pieces.get(timeout=POLL_S)
        except Empty:
            piece = ""
        if piece is None:
            return
        if isinstance(piece, AnimaError):
            raise VoiceError(str(piece)) from piece
        if isinstance(piece, Exception):
            raise piece
        yield piece


def _without_markup(text: str) -> str:
    """Servers tokenise messages with special tokens on. A zero-width space keeps what looks like one as text."""
    return LOOKS_SPECIAL.sub("\\g<0>\u200b", text)
