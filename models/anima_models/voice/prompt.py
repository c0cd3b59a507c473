"""The prompt: persona, examples, history, message, cue. All that changes between turns comes last.

From one turn to the next the text before the cue only grows, so llama.cpp reads each line once. When the history
outgrows its share, or a new conversation is under way, it is cut back in one step.
"""

import tomllib
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from msgspec import Struct

from anima_engine.speech.plan import Brief, Line, Profile
from anima_models.voice.cue import cue

CONTEXT_TOKENS = 2048
REPLY_TOKENS = 120
MARKUP_TOKENS = 8
"""What a chat template adds to a message, at most."""
TEMPLATE_TOKENS = 64
"""What one adds to the whole prompt."""

# Each part's limit, as a share of the room that the reply leaves.
PERSONA_SHARE = 0.17
EXAMPLES_SHARE = 0.21
MESSAGE_SHARE = 0.14
CUE_SHARE = 0.15
HISTORY_SHARE = 1 - PERSONA_SHARE - EXAMPLES_SHARE - MESSAGE_SHARE - CUE_SHARE
LINE_SHARE = 0.05
TAIL_SHARE = 0.09
"""The history that a cut keeps, and that a freshly loaded voice starts with."""

LONGEST_TOKEN_CHARACTERS = 12
"""Text past a limit times this is cut without being measured."""
PAUSE = timedelta(hours=5)
UNDER_WAY_MESSAGES = 2

Role = Literal["system", "user", "assistant"]


class Message(Struct, frozen=True):
    role: Role
    text: str


@cache
def _character() -> dict[str, Any]:
    return tomllib.loads(files("anima_resources").joinpath("prompts/character.toml").read_text("utf-8"))


def default_persona() -> str:
    """The character that speaks when the user has written none."""
    return str(_character()["persona"]).strip()


def giveaways() -> list[str]:
    """The words by which the examples would show in a reply."""
    return list(_character()["giveaways"])


class Prompter:
    """Builds prompts for one conversation. `measure` counts a text's tokens.

    An adapted voice has learnt its manner and the cue, so it is shown no examples.
    """

    def __init__(
        self, measure: Callable[[str], int], context_tokens: int = CONTEXT_TOKENS, *, adapted: bool = False
    ) -> None:
        self.adapted = adapted
        self._measure = measure
        self._room = context_tokens - REPLY_TOKENS - TEMPLATE_TOKENS
        self._first_line_id: int | None = None

    def messages(self, brief: Brief, *, cued: bool = True) -> list[Message]:
        """A system message, then user and assistant in strict turns, from a user's to a user's."""
        lines = self._window(brief.history)
        messages = self.preamble(brief.profile)
        for before, line in zip([None, *lines], lines, strict=False):
            pause = _pause(line.at - before.at) if before else ""
            if line.speaker == "user":
                _append(messages, "user", pause + self._shortened(line))
                continue
            if pause or not before:
                _append(messages, "user", pause.strip() or _character()["silence"])
            _append(messages, "assistant", self._shortened(line))
        text = (_pause(brief.now - lines[-1].at) if lines else "") + self._share(brief.message.strip(), MESSAGE_SHARE)
        if cued:
            text = f"{text}\n{self._share(cue(brief, self.clip), CUE_SHARE)}".lstrip()
        _append(messages, "user", text)
        return messages

    def preamble(self, profile: Profile) -> list[Message]:
        """The part that is the same in every prompt. It ends inside the user's first real turn."""
        system, examples = Message("system", self._system(profile)), [] if self.adapted else self._examples()
        return [system, *examples, Message("user", _character()["beginning"] if examples else "")]

    def clip(self, text: str, tokens: int) -> str:
        """The text, with enough of its middle left out to fit."""
        keep = min(len(text), tokens * LONGEST_TOKEN_CHARACTERS)
        while True:
            tail = keep // 3
            clipped = text if keep == len(text) else f"{text[: keep - tail]} … {text[len(text) - tail :]}"
            size = self._measure(clipped)
            if size <= tokens or not keep:
                return clipped
            keep = min(keep - 1, keep * tokens // size)

    def _share(self, text: str, share: float) -> str:
        return self.clip(text, max(1, int(self._room * share) - MARKUP_TOKENS))

    def _shortened(self, line: Line) -> str:
        return self._share(line.text.strip(), LINE_SHARE)

    def _system(self, profile: Profile) -> str:
        character = _character()
        name, user = profile.name.strip() or "Anima", profile.user_name.strip()
        introduction = character["introduction" if user else "introduction_without_name"]
        persona = profile.persona.strip() or default_persona()
        parts = [introduction.format(name=name, user=user), persona, character["nature" if self.adapted else "manner"]]
        return self._share(" ".join(parts), PERSONA_SHARE)

    def _examples(self) -> list[Message]:
        messages: list[Message] = []
        left = self._room * EXAMPLES_SHARE
        for example in _character()["examples"]:
            left -= self._measure(example["user"] + example["reply"]) + 2 * MARKUP_TOKENS
            if left >= 0:
                messages += [Message("user", example["user"]), Message("assistant", example["reply"])]
        return messages

    def _window(self, history: Sequence[Line]) -> Sequence[Line]:
        """The lines since the last cut."""
        lines = _in_play([line for line in history if line.text.strip()])
        sizes = [self._measure(self._shortened(line)) + MARKUP_TOKENS for line in lines]
        start = next((index for index, line in enumerate(lines) if line.id == self._first_line_id), None)
        if start is None or sum(sizes[start:]) > self._room * HISTORY_SHARE:
            start = max(0, len(lines) - 2)
            while start and sum(sizes[start - 1 :]) <= self._room * TAIL_SHARE:
                start -= 1
            self._first_line_id = lines[start].id if lines else None
        return lines[start:]


def _in_play(lines: list[Line]) -> list[Line]:
    """A conversation may open on the last one. Once it is under way, a small model would mix that one into it."""
    openings = [at for at in range(1, len(lines)) if lines[at].at - lines[at - 1].at >= PAUSE]
    under_way = [at for at in openings if sum(line.speaker == "user" for line in lines[at:]) >= UNDER_WAY_MESSAGES]
    return lines[max(under_way, default=0) :]


def _pause(gap: timedelta) -> str:
    if gap < PAUSE:
        return ""
    return "(Hours later) " if gap < timedelta(hours=20) else "(A day later) " if gap.days < 2 else "(Days later) "


def _append(messages: list[Message], role: Role, text: str) -> None:
    if messages[-1].role == role:
        text = f"{messages.pop().text}\n{text}".lstrip()
    messages.append(Message(role, text))
