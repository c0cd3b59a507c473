"""The speech plan as a short cue in words."""

import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from anima_engine.speech.plan import Brief


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(files("anima_resources").joinpath("prompts/cues.toml").read_text("utf-8"))


def cue(brief: Brief, clip: Callable[[str, int], str]) -> str:
    parts = [f'Your friend once said: "{clip(text, 48)}"' for text in [*brief.facts, *(m.text for m in brief.memories)]]
    subject = f'"{clip(brief.subject.text, 48)}"' if brief.subject else ""
    parts += [f"It is {brief.now:%A, %H:%M}. You feel {brief.plan.emotion}."]
    parts += [_words()["intents"][brief.plan.intent].format(subject=subject), brief.topic, brief.note]
    return f"({' '.join(filter(None, parts))})"


def opening(brief: Brief, attempt: int) -> str:
    return ""
