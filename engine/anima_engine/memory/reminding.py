"""What a message brings to mind in a turn: a few earlier lines, or none when none is relevant."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anima_engine.log.payloads import LIVED, Payload, Payloads
from anima_engine.memory.episodes import Episode, Episodes
from anima_engine.memory.facts import Facts
from anima_engine.memory.intake import Recollection
from anima_engine.memory.lines import Lines, Rows
from anima_engine.memory.query import Query
from anima_engine.memory.ranking import Ranking, Scores, best_rows
from anima_engine.memory.words import cues

MAX_RECALLED = 3
CANDIDATES = 16
LINES_IN_PROMPT = 8
"""The voice sees this many of the conversation's latest lines anyway."""

MIN_FIT_UNASKED = 0.55
MIN_FIT_ASKED = 0.35
MAX_FIT_BEHIND_BEST = 0.15
FADED_WEIGHT = 0.1
WEIGHT_NATS = 1.5
SAME_MOOD_NATS = 1.0
REVIEW_STRENGTH = 0.5
"""Of a line that is recalled for when it was said, not for what it says."""

_RECALL_WORDS = cues(
    "discuss discussed discussing conversation chatted spoke speak speaking mention mentioned recall remind earlier "
    "previous previously before memory topic telling yesterday suggest suggested recommend recommended"
)
_ABOUT_TALK = re.compile(r"\b(talk|chat|discuss|convers|sp(o|ea)k|say|said|tell|told|mention|last time)", re.IGNORECASE)
_TELLS = re.compile(r"[^\s.!?…][.!]\s|[^?\s]\s*$")


@dataclass(frozen=True)
class Reminding:
    """One turn's search, over the lines before the message."""

    lines: Lines
    query: Query
    ranking: Ranking
    message: Payload
    payloads: Payloads
    episodes: Episodes
    facts: Facts

    def novelty(self) -> float:
        earlier = self.lines.user & (self.lines.ids < self.message.id)
        likeness = self._coverage() if self.query.vector is None else self.ranking.cosines
        return float(np.clip((1 - likeness[earlier].max(initial=0)) / 0.7, 0, 1))

    def recalled(self, *, asked: bool, mood: tuple[float, float]) -> tuple[Recollection, ...]:
        """`asked`: the user wants it to remember, so faded and very recent lines count too."""
        eligible = (self.lines.ids < self.message.id) & ~self.lines.private
        # Its own lines may be inventions, so it goes by them only when asked what it said.
        eligible &= self.lines.user != (asked and self.query.to_companion)
        subject = cues(" ".join(term.word for term in self.query.terms)) - _RECALL_WORDS
        if not subject:
            wants_review = asked and (self.query.period_s or _ABOUT_TALK.search(self.message.text))
            return self._review(eligible) if wants_review else ()
        if not asked:
            row = self._row()
            opening = self.lines.openings[self.lines.conversation[row]]
            eligible[max(opening, row - LINES_IN_PROMPT) :] = False
        return self._fitting(eligible, asked, mood)

    def _fitting(self, eligible: NDArray[np.bool_], asked: bool, mood: tuple[float, float]) -> tuple[Recollection, ...]:
        coverage = self._coverage()
        fits = 0.8 * coverage if self.query.vector is None else 0.75 * self.ranking.cosines + 0.25 * coverage
        rows = best_rows(
            self.ranking.scores, eligible & (fits >= (MIN_FIT_ASKED if asked else MIN_FIT_UNASKED)), CANDIDATES
        )
        if not len(rows):
            return ()
        ids = self.lines.ids[rows].tolist()
        episodes, outdated = self.episodes.of(ids, self.message.at_s), self.facts.outdated_messages(ids)
        scored = []
        for row, line in zip(rows, ids, strict=True):
            episode = episodes.get(line, Episode())
            if line in outdated or (episode.weight < FADED_WEIGHT and not asked):
                continue
            same_mood = max(0.0, 1 - abs(episode.valence - mood[0]) - abs(episode.arousal - mood[1]))
            score = self.ranking.scores[row] + WEIGHT_NATS * episode.weight + SAME_MOOD_NATS * same_mood
            scored.append((score, Recollection(line, min(1.0, float(fits[row])), episode.valence, episode.arousal)))
        chosen = self._distinct([found for _, found in sorted(scored, key=lambda pair: -pair[0])], telling=asked)
        return tuple(found for found in chosen if found.strength >= chosen[0].strength - MAX_FIT_BEHIND_BEST)

    def _review(self, eligible: NDArray[np.bool_]) -> tuple[Recollection, ...]:
        """The weightiest lines of the period asked about, or else of the last conversation."""
        lines = self.lines
        eligible = eligible & (lines.words > 0)
        if self.query.period_s:
            eligible &= (lines.at_s >= self.query.period_s[0]) & (lines.at_s < self.query.period_s[1])
        else:
            before = eligible & (lines.conversation != lines.conversation[self._row()])
            for chosen in (before & (lines.chat == LIVED), before, eligible):
                if len(rows := np.flatnonzero(chosen)):
                    eligible = chosen & (lines.conversation == lines.conversation[rows[lines.at_s[rows].argmax()]])
                    break
        substance: Scores = np.log1p(lines.words.astype(np.float32)) - lines.asks
        rows = best_rows(substance, eligible, CANDIDATES)
        episodes = self.episodes.of(lines.ids[rows].tolist(), self.message.at_s)
        scored = []
        for row in rows:
            episode = episodes.get(line := int(lines.ids[row]), Episode())
            found = Recollection(line, REVIEW_STRENGTH, episode.valence, episode.arousal)
            scored.append((substance[row] + WEIGHT_NATS * episode.weight, found))
        return self._distinct([found for _, found in sorted(scored, key=lambda pair: -pair[0])], telling=False)

    def _distinct(self, ranked: list[Recollection], *, telling: bool) -> tuple[Recollection, ...]:
        """Without lines that repeat each other or the message, and if `telling`, without those that only ask."""
        seen, kept = [cues(self.message.text)], []
        for found in ranked:
            text = self.payloads.text(found.payload)
            about = cues(text)
            repeats = about in seen[1:] or text == self.message.text
            if about - _RECALL_WORDS and not repeats and (not telling or _TELLS.search(text)):
                seen.append(about)
                kept.append(found)
            if len(kept) == MAX_RECALLED:
                break
        return tuple(kept)

    def _coverage(self) -> Scores:
        """The share of the message's cues that each line holds, weighted by their rarity."""
        terms = [term for term in self.query.terms if term.cue and term.word.removesuffix("s") not in _RECALL_WORDS]
        held = np.zeros(len(self.lines), np.float32)
        for term in terms:
            held[term.rows] += term.rarity
        return held / np.float32(sum(term.rarity for term in terms) or 1)

    def _row(self) -> int:
        rows: Rows = self.lines.rows(np.array([self.message.id]))
        return int(rows[0])
