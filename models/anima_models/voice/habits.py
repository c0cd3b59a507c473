"""What a small model must be kept from, or held to, as it writes: judged on each piece before it is drawn.

The guard rejects a whole sentence once it is written. Turning aside at the word saves the user that wait.
"""

import math
import re
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from anima_engine.speech.grounding import asked_about, talk_so_far
from anima_engine.speech.plan import Brief, Intent
from anima_engine.speech.words import content
from anima_models.voice.cue import TONE_ONLY, sources, text_of
from anima_models.voice.prompt import giveaways

# Penalties and bonuses are in logits.
ECHO_TOKENS = 4
ECHO_PENALTY = 3.0
"""For completing a run of that many tokens from the message, its own recent lines or this reply."""
SAME_OPENING_PENALTY = 1.5
"""For a pair of tokens that began two recent lines. Kept from a first word such as "I", it would stop making sense."""
VAGUE_OPENING_PENALTY = 2.0
"""In small talk that starts a conversation, where a reply that begins with "That" often strays from the message.

Later on it would begin every reply with a definition of the user's last noun.
"""
TIC_PENALTY = 2.0
WORN_WORD_PENALTY = 1.5
"""For a mood word from its own recent lines, or one word would serve for a whole low week."""
RECALL_BONUS = 2.5
"""For a memory's words, in the first sentence of an answer from it."""
ASKED_WORD_PENALTY = 4.0
"""For a word of the question that the memory lacks, by which it would bend the memory into an answer."""

AGAINST_MOOD_PENALTY = 7.0
"""Times the square of the valence, so that a mild mood changes few words."""

OWN_LINES = 6
READ_CHARACTERS = 2000
LOOK_BACK_CHARACTERS = 60
FIRST_PERSON = {"i", "m", "ve", "am", "me", "my", "mine", "myself", "we", "our"}
ONE_SENTENCE = {Intent.CONFIDE, Intent.REMEMBER, Intent.HOLD_GROUND}
"""Given a second sentence, it mixes up who said what, embroiders, or takes back the first."""
VAGUE_OPENINGS = {"That", "It", "Good"}
MARKUP = re.compile(r"[*#<\[\]{}`]")
WORD_START = re.compile(r" ?[\w¿¡\ufffd]")
"""U+FFFD stands for a token that holds only part of a character."""
FULL_STOP = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<![\dA-Z.])[.!]$")
QUESTION_WORD = re.compile(r" ?(?:wh(?:at|ere|en|o|ich|y)|how|do|did|is|are|was|have|can|would)\b", re.IGNORECASE)
HANDED_BACK = re.compile(r" ?\w[^.!?,]*\?")
"""A first sentence such as "A meeting at three?"."""


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(files("anima_resources").joinpath("prompts/habits.toml").read_text("utf-8"))


@cache
def _phrases(may_ask: bool) -> re.Pattern[str]:
    """Matches a text that has just run into one of `habits.toml`."""
    lists = _lists()
    starts = lists["sentence_starts"] + ([] if may_ask else lists["question_starts"])
    return re.compile(rf"(?:\b({'|'.join(lists['phrases'])})|(?:^|[.!?] )(?:{'|'.join(starts)}))$", re.IGNORECASE)


class Habits:
    """Follows one draft, from `start` on. `share` scales its leaning toward the mood and a memory."""

    def __init__(
        self, brief: Brief, start: str, tokenise: Callable[[str], list[int]], adapted: bool = False, share: float = 1.0
    ) -> None:
        plan = brief.plan
        self._text, self._tokens = start, tokenise(start)
        self._phrases = _phrases(plan.may_ask)
        self._begins_freely = not start
        self._small_talk = plan.intent in TONE_ONLY
        self._cold = self._small_talk and not talk_so_far(brief)
        self._owes_question = plan.intent is Intent.ASK and plan.may_ask
        self._one_sentence = plan.intent in ONE_SENTENCE

        against_mood = _lists()["mood"]["dull" if plan.valence > 0 else "bright"].split()
        penalty = share * AGAINST_MOOD_PENALTY * min(1.0, plan.valence**2) * self._small_talk
        self._word_penalties = dict.fromkeys(against_mood, penalty)

        quoted = " ".join(text_of(source)[:READ_CHARACTERS] for source in sources(brief))
        message, history = brief.message[:READ_CHARACTERS], [line.text[:READ_CHARACTERS] for line in brief.history]
        talk = " ".join([message, brief.topic, quoted, *history]).lower()
        self._message = message.lower()
        if self._small_talk:
            for kind, cost in (("overstated", math.inf), ("tics", TIC_PENALTY)):
                self._word_penalties |= {word: cost for word in _lists()[kind].split() if word not in self._message}
        self._giveaways = {word for word in ([] if adapted else giveaways()) if not re.search(rf"\b{word}", talk)}

        own = [line.text for line in brief.history if line.speaker == "companion"][-OWN_LINES:]
        self._openings = [tokenise(text[:40])[:2] for text in [*own, *brief.earlier_outreach[-OWN_LINES:]]]
        mood_words = " ".join(_lists()["mood"].values()).split()
        for word in set(re.findall(r"\w+", " ".join(own).lower())).intersection(mood_words):
            self._word_penalties[word] = self._word_penalties.get(word, 0.0) + WORN_WORD_PENALTY
        recalling = plan.intent is Intent.REMEMBER
        self._said = {run for text in [start, *([] if recalling else [message, *own])] for run in _runs(tokenise(text))}
        words = [word for word in re.findall(r"\w+", quoted) if recalling and word.lower() not in FIRST_PERSON]
        self._only_asked = asked_about(brief) - content(quoted) if recalling and quoted else frozenset()
        self._recall_bonus = share * RECALL_BONUS
        self._recalled = {token for word in words for token in tokenise(f" {word} {word.lower()}")}

    @property
    def finished(self) -> bool:
        """After a question it would go on to answer it, or pile on another."""
        return self._text.endswith("?") or (self._one_sentence and self._at_full_stop)

    @property
    def may_end(self) -> bool:
        return bool(self._text.strip()) and not self._text.endswith((":", ",")) and not self._question_is_due

    def penalty(self, token: int, piece: str) -> float:
        """What to take off this token's logit. Infinity forbids it."""
        if self._forbids(piece):
            return math.inf
        run = [*self._tokens[1 - ECHO_TOKENS :], token]
        recalled = token in self._recalled and token not in self._tokens and "." not in self._text
        return (
            ECHO_PENALTY * (tuple(run) in self._said)
            + SAME_OPENING_PENALTY * (self._openings.count(run) > 1)
            + VAGUE_OPENING_PENALTY * (self._cold and not self._text and piece.strip() in VAGUE_OPENINGS)
            + self._word_penalties.get(piece.strip().lower(), 0.0)
            + ASKED_WORD_PENALTY * (piece[:1] == " " and not self._only_asked.isdisjoint(content(piece)))
            - self._recall_bonus * recalled
        )

    def accept(self, token: int, piece: str) -> None:
        self._text += piece
        self._tokens.append(token)
        self._said |= _runs(self._tokens[-ECHO_TOKENS:])

    @property
    def _question_is_due(self) -> bool:
        return self._owes_question and self._at_full_stop

    @property
    def _at_full_stop(self) -> bool:
        return FULL_STOP.search(self._text) is not None

    def _forbids(self, piece: str) -> bool:
        text = self._text + piece
        habit = self._phrases.search(text[-LOOK_BACK_CHARACTERS:])
        users_own_word = habit and habit[1] and habit[1].lower() in self._message  # "my teaching assistant"
        return bool(
            MARKUP.search(piece)
            or (self._begins_freely and not WORD_START.match(text))
            or piece.strip().lower() in self._giveaways
            or (habit and not users_own_word)
            or (self._begins_freely and HANDED_BACK.match(text) and not QUESTION_WORD.match(text))
            or (self._question_is_due and not QUESTION_WORD.fullmatch(piece))
        )


def _runs(tokens: list[int]) -> set[tuple[int, ...]]:
    return {tuple(tokens[start : start + ECHO_TOKENS]) for start in range(len(tokens) - ECHO_TOKENS + 1)}
