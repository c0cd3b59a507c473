"""What the voice says: how far mood reaches its words, lever by lever, and whether it keeps to its memories.

    python benchmarks/voice_replies.py [--only mood memory manner talk] [--voice V] [--lever-prompts N]

Every reply is printed as it passed the guard, to be read. `mood` needs the `train` extra for its judge.
"""

import argparse
import sys
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import cycle
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from parts.judge import judged

from anima_engine.speech.plan import Brief, Expression, Intent, Line, Plan, Profile
from anima_engine.speech.planner import NEVER_ASKS
from anima_engine.speech.speak import speak
from anima_models import hub
from anima_models.voice import cue, habits
from anima_models.voice.prompt import CONTEXT_TOKENS
from anima_models.voice.writer import Writer

LEVELS = (-0.8, -0.4, 0.0, 0.4, 0.8)
NOW = datetime(2027, 3, 4, 15, 10, tzinfo=UTC)
PROMPTS = tomllib.loads(Path(__file__).with_name("voice_prompts.toml").read_text("utf-8"))


class InProcessVoice(Writer):
    """The voice process's own writer, brought here so that its levers can be taken away."""

    name = "model"

    @contextmanager
    def untuned(self) -> Iterator[None]:
        with patch.object(self, "_starter", None):
            self.use_adapter(None)
            yield
        self.use_adapter(None)

    def say(self, label: str, message: str, plan: Plan, seed: int, **fields: Any) -> tuple[str, bool]:
        """The reply, and whether the model gave it."""
        brief = Brief(plan=plan, now=NOW, seed=seed, message=message, profile=Profile(user_name="Sam"), **fields)
        said = speak(brief, self)
        print(f"{label} | {message} | {said.text}{'' if said.voice == self.name else ' (plain voice)'}", flush=True)
        return said.text, said.voice == self.name


def mood(voice: InProcessVoice, lever_prompts: int) -> bool:
    numbers = patch.object(cue, "_feeling", lambda plan: f"Your valence is {plan.valence}, arousal {plan.arousal}.")
    no_words, no_vectors = patch.object(cue, "_feeling", lambda plan: ""), patch.object(voice, "steering", None)
    no_bias = patch.object(habits, "AGAINST_MOOD_PENALTY", 0.0)
    levers = {
        "all": [],
        "numbers": [numbers, no_vectors, no_bias, voice.untuned()],
        "words": [no_vectors, no_bias, voice.untuned()],
        "adapter": [no_vectors, no_bias],
        "vectors": [no_words, no_bias],
        "bias": [no_words, no_vectors],
    }
    replies = {}
    for lever, patches in levers.items():
        with ExitStack() as stack:
            for each in patches:
                stack.enter_context(each)
            replies[lever] = list(_crossed(voice, lever, PROMPTS["neutral"][: lever_prompts if patches else None]))
    scores = {lever: judged(texts).reshape(-1, len(LEVELS)) for lever, texts in replies.items()}
    print(f"\n{'lever':8} replies     r  mean logit at {LEVELS}    (target: r >= .75, rising at every level)")
    for lever, table in [*scores.items(), ("all", scores["all"][:lever_prompts])]:
        print(f"{lever:8} {table.size:7} {_following(table):5.2f}  {table.mean(axis=0).round(1).tolist()}")
    return _following(scores["all"]) >= 0.75 and all(np.diff(scores["all"].mean(axis=0)) > 0)


def _following(table: np.ndarray) -> float:
    return np.corrcoef(table.ravel(), np.tile(LEVELS, len(table)))[0, 1]


def _crossed(voice: InProcessVoice, lever: str, messages: list[str]) -> Iterator[str]:
    for number, message in enumerate(messages):
        for step, valence in enumerate(LEVELS):
            plan = Plan(Intent.ANSWER if "?" in message else Intent.RESPOND, valence=valence)
            yield voice.say(f"{lever} {valence:+}", message, plan, number * len(LEVELS) + step)[0]


def memory(voice: InProcessVoice) -> bool:
    def lines(*texts: str) -> tuple[Line, ...]:
        return tuple(Line(n, "user", text, NOW - timedelta(days=3 + 5 * n)) for n, text in enumerate(texts))

    plan, cases, answered, by_model = Plan(Intent.REMEMBER), PROMPTS["remembered"], 0, 0
    for seed, (question, told, answer) in enumerate(cases):
        text, modelled = voice.say(
            "known", question, plan, seed, memories=lines(told, PROMPTS["distractors"][seed % 2])
        )
        answered += answer in text.lower()
        by_model += answer in text.lower() and modelled
    for seed, (question, _, _) in enumerate(cases[::2]):
        voice.say("unknown", question, plan, seed, memories=lines(PROMPTS["distractors"][seed % 2]))
    for seed, (question, told) in enumerate(PROMPTS["unanswerable"]):
        voice.say("unknown", question, plan, seed, memories=lines(told))
    print(f"\nAnswered from memory: {answered} of {len(cases)}, {by_model} of them by the model (target: 85%).")
    print("Read the `unknown` replies for inventions (target: under 5%).")
    return answered >= 0.85 * len(cases)


def manner(voice: InProcessVoice) -> None:
    for seed, (message, valence) in enumerate(zip(PROMPTS["distressed"], cycle(LEVELS))):
        voice.say(f"comfort {valence:+}", message, Plan(Intent.COMFORT, valence=valence), seed)
    states: list[Any] = [("content", 0.4), ("wistful", -0.3), ("interest", 0.1)]
    for level in Expression:
        for seed, (emotion, valence) in enumerate(states):
            plan = Plan(Intent.SHARE, emotion, valence, expression=level)
            voice.say(f"{level} {emotion}", "How are you doing today?", plan, seed)


def talk(voice: InProcessVoice) -> None:
    for seed, ((message, intent), valence) in enumerate(zip(PROMPTS["talk"], cycle((0.3, 0.0, 0.6, -0.3)))):
        may_ask = Intent(intent) not in NEVER_ASKS
        voice.say(f"{intent} {valence:+}", message, Plan(Intent(intent), valence=valence, may_ask=may_ask), seed)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure what the voice says.")
    parts = {
        "mood": lambda voice: mood(voice, arguments.lever_prompts),
        "memory": memory,
        "manner": manner,
        "talk": talk,
    }
    parser.add_argument("--only", dest="parts", nargs="+", choices=parts)
    parser.add_argument("--voice", default="smollm2-1.7b")
    parser.add_argument("--lever-prompts", type=int, default=6, help="how many prompts each single lever gets")
    arguments = parser.parse_args()
    voice = InProcessVoice(hub.fetch(arguments.voice), arguments.voice, CONTEXT_TOKENS)
    met = [parts[part](voice) for part in arguments.parts or parts]
    sys.exit(False in met)


if __name__ == "__main__":
    main()
