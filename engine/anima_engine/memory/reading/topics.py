"""The subject of a message, if it has one. A dull or wrong topic is worse than none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from anima_engine.memory.reading.beings import mention_at
from anima_engine.memory.reading.clauses import Clause, clauses
from anima_engine.memory.reading.kin import role
from anima_engine.memory.reading.lexicon import is_known_place, listed, stem, wordset
from anima_engine.memory.reading.phrases import head, is_proper, key, phrase_end, starts_time, turned
from anima_engine.memory.reading.words import Word, Words, at, joined, word


@dataclass(frozen=True, slots=True)
class Topic:
    key: str  # the same when the subject returns in other words
    phrase: str  # reads naturally in "I've been thinking about ___"


MAX_CLAUSES = 60
WORTH_A_TOPIC = 3
_CONCRETE_FIELDS = wordset("artifact food animal plant object event phenomenon")
_ABSTRACT_FIELDS = wordset("act cognition communication group location possession state process substance")
_DWELT_ON = re.compile(
    r"(?:about|(?<!fall )into|(?:love|like|enjoy|hate|miss|adore|stud|learn|start|build|writ|read|watch|plant|grow|bak|paint"
    r"|fix|renovat|restor|adopt|collect|practi[sc]|finish)\w*|bought|built|wrote|(?:working|hooked) on|took up|obsessed with"
    r"|interested in|fascinated by|saving (?:up )?for|(?:afraid|scared) of|explain|can not stand)$"
)
_SAME_TOPIC = {
    "job": "work", "career": "work", "office": "work", "workplace": "work", "college": "university", "final": "exam",
    "midterm": "exam", "insomnia": "sleep", "jog": "run", "draw": "sketch", "dissertation": "thesis", "novel": "book",
    "finance": "money", "workout": "gym", "exercise": "gym", "bike": "cycle", "sketchbook": "sketch",
}  # fmt: skip
_BROAD = wordset("food music game film class lesson project club test hole change system show book story series trip")
_PADDING = wordset(
    "stupid damn fucking bloody whole entire little own other same good great nice bad big huge really very"
)


def topic_of(text: str) -> Topic | None:
    """The main subject of a message. Small talk and talk about the companion have none."""
    best: dict[str, tuple[float, Topic]] = {}
    for clause in clauses(text)[:MAX_CLAUSES]:
        for weight, topic in _candidates(clause):
            earlier = best.get(topic.key)
            best[topic.key] = (max(earlier[0], weight) + 0.5, earlier[1]) if earlier else (weight, topic)
    weight, topic = max(best.values(), key=lambda each: each[0], default=(0, None))
    return topic if weight >= WORTH_A_TOPIC else None


def _candidates(clause: Clause) -> Iterator[tuple[float, Topic]]:
    words = clause.words
    to_companion = any(each.text in ("you", "your", "yourself") for each in words[:5])
    index = 0
    while index < len(words):
        each, previous = words[index], at(words, index - 1)
        is_verb = previous.text in ("i", "we", "you", "he", "she", "they", "not", "will", "can", "just", "really")
        is_verb = is_verb or (each.parts[0] == "v" and not each.capital and each.text not in listed("subjects"))
        is_verb = is_verb or (previous.text == "to" and "v" in each.parts and not _goes_to(words, index))
        if pastime := _pastime(words, index, is_verb=is_verb):
            if not to_companion:
                yield 4.5, pastime
            index += 1
            continue
        end = index if is_verb or each.form == "ing" and each.parts[0] != "n" else phrase_end(words, index)
        if end > index and previous.text not in ("your", "no", "any", "every"):
            dwelt_on = bool(_DWELT_ON.search(joined(words[max(0, index - 3) : index])))
            if not to_companion or each.text in ("my", "our") or previous.text in ("about", "explain"):
                yield from _weighed(words, index, end, dwelt_on=dwelt_on)
        index = max(end, index + 1)


def _goes_to(words: Words, index: int) -> bool:
    moving = at(words, index - 2).text in ("go", "went", "back", "drive", "drove", "late", "off", "get", "got")
    return moving and words[index].text in ("work", "school")


def _pastime(words: Words, index: int, *, is_verb: bool) -> Topic | None:
    """ "Sketching", also from "I sketched" and "went for a run"."""
    each, previous, following = words[index], at(words, index - 1), at(words, index + 1)
    if each.base not in listed("pastime verbs") or each.capital:
        return None
    stands = following.parts == "f" and following.text not in (
        "out",
        "up",
        "off",
        "over",
        "into",
        "a",
        "the",
        "my",
        "you",
        "it",
    )
    stands = stands or starts_time(words, index + 1)
    plain = each.base not in wordset(
        "run row lift box code game read write fence bowl collect draw camp fish bike dive"
    )
    if each.form == "ing":
        fits = (stands or following.finite or (plain and following.text in ("a", "the"))) and following.text != "on"
        fits = fits and previous.text not in ("my", "a", "the", "for") and (plain or previous.text not in ("is", "are"))
    elif joined(words[max(0, index - 2) : index]) == "for a":
        fits = each.base in ("run", "swim", "hike", "jog")
    else:
        fits = (
            is_verb and plain and stands and previous.text in ("i", "we", "to") and each.base not in ("cook", "travel")
        )
    if not fits:
        return None
    doubled = each.base + each.base[-1] * (each.base in ("run", "jog", "swim", "knit"))
    gerund = each.text if each.form == "ing" else f"{doubled.removesuffix('e')}ing"
    return Topic(_SAME_TOPIC.get(each.base, each.base), gerund)


def _weighed(words: Words, start: int, end: int, *, dwelt_on: bool) -> Iterator[tuple[float, Topic]]:
    phrase, opener, previous = words[start:end], words[start].text, at(words, start - 1)
    if starts_time(words, start) or phrase[-1].text == "'s":
        return
    mention = mention_at(words, start)
    if mention and mention[1] >= end:
        being = mention[0]
        if being.noun not in ("bro", "boy", "girl", "friend", "mate", "buddy") or being.name or at(words, end).finite:
            yield 3.2 + dwelt_on, Topic(f"{being.of}{being.role.key}", being.called if being.role.pet else being.phrase)
        return
    noun, mine = head(phrase), opener in ("my", "our")
    named = [
        each
        for each in phrase
        if each.parts != "#" and each.text not in _PADDING and (each.parts != "f" or each.text == "'s")
    ]
    if not named or named[-1] is not noun or noun.base in listed("vague", "times", "everyday") and not noun.capital:
        return
    if at(words, end).text == "of" and not noun.capital and noun.base not in listed("occasions"):
        return
    weight = _weight(noun, named, determined=phrase[0].parts == "f", mine=mine, previous=previous)
    if weight <= 0:
        return
    if noun.capital and at(words, end).text == "of":
        named += words[end : phrase_end(words, end + 1)]
    owned_by_name = is_proper(named[0]) and at(named, 1).text == "'s"
    article = "your" if mine else "the" if phrase[0].parts == "f" and opener != "some" and not owned_by_name else ""
    counted = noun.base in listed("occasions", "possessions") and noun.base not in listed("subjects", "pastimes")
    if (
        not article
        and not owned_by_name
        and not noun.capital
        and (counted or previous.text in ("this", "that", "his", "her"))
    ):
        article = "the"
    yield weight + dwelt_on * 1.5, Topic(_key(named, noun), f"{article} {turned(named)}".strip())


def _weight(noun: Word, named: Words, *, determined: bool, mine: bool, previous: Word) -> float:
    compound = len(named) > 1 and named[-2].parts[0] in "n?f"
    if noun.base in listed("occasions") or noun.text in listed("occasions"):
        if noun.base in wordset("play show move call visit talk review game match date class session doctor final"):
            return 4 if compound or mine else 2 * determined
        return 5 if determined or compound or noun.parts[0] == "n" else 0
    if noun.text in listed("subjects") or noun.base in listed("pastimes", "conditions") - {"add", "pool", "bridge"}:
        if noun.text in ("work", "sleep", "space", "money", "nature", "history") and determined and not mine:
            return 0
        return (
            3.5
            if previous.text not in ("at", "from", "after", "before", "to", "some")
            else 3 - (noun.text == "sleep") * 3
        )
    if noun.text in listed("languages") and not determined:
        return 2
    if is_proper(noun):
        placed = is_known_place(noun.text) or previous.text in ("to", "in")
        return 3 if placed or (noun.capital and previous.text not in (",", ".", "am", "is", "me")) else 0
    if noun.parts[0] != "n" or role(noun.text) and not role(noun.text).pet:  # type: ignore[union-attr]
        return 0
    if noun.base in listed("possessions", "projects"):
        return 3.5 if mine else 2 + compound
    if noun.field in _CONCRETE_FIELDS:
        return 1.5 + 1.5 * (mine or compound)
    if noun.field in _ABSTRACT_FIELDS:
        return 1.5 + 1.5 * (mine and compound) if compound or not determined or mine else 0
    return 0


def _key(named: Words, noun: Word) -> str:
    """The noun alone, so that "the wedding" finds "your sister's wedding", unless it says too little alone."""
    if noun.capital or (stem(noun.text) in _BROAD and len(named) > 1 and named[-2].text not in ("new", "'s")):
        return key(named if noun.capital else named[-2:])
    alone = key([word(noun.text)])
    return _SAME_TOPIC.get(alone, alone)
