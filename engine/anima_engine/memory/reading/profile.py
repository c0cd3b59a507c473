"""What a predicate says of its subject, as statements."""

import re
from collections.abc import Iterator
from dataclasses import replace

from anima_engine.memory.reading import objects
from anima_engine.memory.reading.beings import age_in
from anima_engine.memory.reading.claims import Claim, claims, listed_objects
from anima_engine.memory.reading.lexicon import listed
from anima_engine.memory.reading.phrases import phrase_end, starts_time, turned
from anima_engine.memory.reading.predicates import Predicate, Subject
from anima_engine.memory.reading.statement import HOLDS, OVER, Kind, Statement
from anima_engine.memory.reading.words import Words, at

_AGE = re.compile(
    r"(?:be|turned|be turning|turn) (\d{1,3}|[a-z]+(?:[- ][a-z]+)??)((?: (?:years?|months|weeks) old| yo)?)"
)
_DECADE = re.compile(r"be in (?:my|her|his) (?:early |mid |late |mid-)?(?:[2-9]0s|\w+ties)\b")
_LENGTH = re.compile(r"\b(?:for (?:\w+ ){0,2}(?:years?|months|ages)|since \w+|all my life|my whole life)")
_ON_THE_SIDE = re.compile(r"\b(?:also|on the side|weekends|second job|too)\b")
# What hangs on a job or a home is a fact of its own: "a nurse at St Mary's", "a student from Lagos".
_TAILS = (
    (("at", "for", "with", "in"), objects.employer, Kind.WORK, "work:place", "work"),
    (("as",), objects.any_job, Kind.WORK, "work:role", "work"),
    (("from",), objects.place, Kind.ORIGIN, "origin:from", "be"),
    (("with",), objects.company, Kind.HOME, "home:with", "live"),
)


def about(
    subject: Subject, kind: Kind, slot: str, text: str, value: str = HOLDS, ends: tuple[str, ...] = ()
) -> Statement:
    """A statement under its subject's slots. The quote is filled in later, from the clause."""
    text = text[0].upper() + text[1:]
    being = subject.being
    if being is None:
        return Statement(kind, slot, value, text, "", ends)
    ended = (*(f"{being.slot}:{pattern}" for pattern in ends), f"{being.group}::exists")
    return Statement(being.kind, f"{being.slot}:{slot}", value, text, "", ended)


def described(said: Predicate) -> Iterator[Statement]:
    yield from _age(said)
    core = " ".join(said.core)
    # "I have been running for years" is a pastime, where "I am running" is not.
    if said.perfect and said.core[0] == "be" and (_LENGTH.search(core) or "a lot" in core):
        core = re.sub(r"^be(?= \w+ing\b)(?! (?:work|liv|learn|study|train|sav|plan|teach|go)\w*ing)", "do", core)
    for pattern, claim in claims():
        match = pattern.match(core)
        if not match or not _applies(claim, said):
            continue
        start = said.places[match[0].count(" ")] + 1
        while at(said.words, start).text in listed("adverbs") and claim.reader is not objects.nothing:
            start += 1
        found = list(listed_objects(claim, said.words, start))
        if found:
            yield from _statements(claim, said, start, found)
            return


def _applies(claim: Claim, said: Predicate) -> bool:
    if claim.lasting and said.passing and not (claim.kind in (Kind.STUDY, Kind.WORK) and "rn" in _texts(said.words)):
        return False
    if said.subject.joint and claim.kind in (Kind.LIKE, Kind.DISLIKE) and "both" not in _texts(said.words):
        return False  # "we love a queen"
    if claim.negated:
        return said.negated
    return not said.negated or (said.over and claim.slot != "taste")


def _texts(words: Words) -> set[str]:
    return {each.text for each in words}


def _statements(
    claim: Claim, said: Predicate, start: int, found: list[tuple[int, objects.Object]]
) -> Iterator[Statement]:
    over = claim.over or (said.over and not claim.negated)
    value = OVER if over else claim.kind.value if claim.slot == "taste" else HOLDS
    being = said.subject.being
    replacing = not over and (being is None or being.identified or said.changed)
    if _ON_THE_SIDE.search(" ".join(_texts(said.words))) and claim.kind == Kind.WORK:
        replacing = False
    for item, each in found:
        if claim.slot in ("taste", "fear") and said.open_ended and each.end == len(said.words):
            continue
        text = said.sentence(start, each.end, item)
        yield about(said.subject, claim.kind, f"{claim.slot}:{each.key}", text, value, claim.ends if replacing else ())
    if not over and claim.kind in (Kind.WORK, Kind.HOME, Kind.IDENTITY, Kind.STUDY) and claim.slot != "work:status":
        yield from _tails(claim, said, found[-1][1].end, replacing=replacing)


def _tails(claim: Claim, said: Predicate, end: int, *, replacing: bool) -> Iterator[Statement]:
    words = said.words
    for _ in range(2):
        link = at(words, end).text
        for links, reader, kind, slot, verb in _TAILS:
            fits = link in links and slot != claim.slot and (kind == claim.kind or kind == Kind.ORIGIN)
            found = reader(words, end + 1) if fits and not (kind == Kind.ORIGIN and claim.kind == Kind.HOME) else None
            if found and not (link == "with" and kind == Kind.WORK):
                text = f"{said.subject.doing(verb)} {turned(words[end : found.end])}"
                ends = (f"{slot}:*",) if replacing and link != "in" else ()
                yield about(said.subject, kind, f"{slot}:{found.key}", text, ends=ends)
                end = found.end
                break


def _age(said: Predicate) -> Iterator[Statement]:
    if said.negated or said.over or said.perfect and said.core[0] == "be":
        return
    core, being = " ".join(said.core), said.subject.being
    single = being is None or being.identified or said.changed

    def aged(years: str, text: str) -> Statement:
        return about(said.subject, Kind.AGE, f"age:{years}", text, ends=("age:*",) if single else ())

    if match := _DECADE.match(core):
        end = said.places[match[0].count(" ")] + 1
        yield aged(said.words[end - 1].text, said.sentence(said.places[0] + 1, end))
        return
    if said.core[0] not in ("be", "turned", "turn") or len(said.core) < 2:
        return
    turning = said.core[0] == "turn" or said.core[1] == "turning"
    start = said.places[min(1 + (said.core[1] == "turning"), len(said.core) - 1)]
    if said.words[start].text in ("a", "an"):
        if years := age_in(said.words[start : phrase_end(said.words, start) + 2]):
            yield aged(years, f"{said.subject.doing('be')} {years}")
        return
    end = start
    while at(said.words, end).text.split("-")[0] in listed("numbers") or (
        end == start and at(said.words, end).text.isdigit()
    ):
        end += 1
    number, following = turned(said.words[start:end]), at(said.words, end)
    if not number or (number.isdigit() and not (0 if being else 9) < int(number) < 100):
        return
    unit = (
        following.base if following.base in ("year", "month", "week") and at(said.words, end + 1).text == "old" else ""
    )
    stands = following.text in {".", ",", "and", "yo", "with", "from", "but"} | listed("adverbs", "fillers") - {"away"}
    dated = starts_time(said.words, end + (following.text in ("in", "on"))) and following.form != "s"
    if unit or (
        (stands or (dated and following.base not in ("hour", "minute", "day", "week", "year")))
        and (number != "one" or being)
    ):
        shown = f"{number} {following.text} old" if unit else number
        statement = aged(number, f"{said.subject.doing('be')} {'turning ' if turning else ''}{shown}")
        yield replace(statement, value="soon") if turning else statement
