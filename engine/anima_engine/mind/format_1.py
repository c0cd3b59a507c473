"""What the places in format 1's fields stood for. It stored them by their order alone, so these lists never change."""

from typing import Any

from anima_engine.log.layout import by_member, one_of

_INTENTS = (
    "respond", "answer", "remember", "ask", "greet", "celebrate", "appreciate", "comfort", "share", "confide",
    "hold_ground", "set_boundary", "observe", "repair", "forgive", "be_honest", "farewell", "accept", "check_in",
    "refer", "reach_out",
)  # fmt: skip
_EMOTIONS = (
    "calm", "quiet", "wistful", "content", "tender", "joy", "interest", "surprise", "concern", "sadness", "hurt",
    "shame", "distress", "fear", "anger", "disgust",
)  # fmt: skip
_REASONS = ("question", "follow_up", "conflict", "resistance", "novelty", "doubt", "dream", "change")
_BELIEFS = ("exist", "distinct", "effect", "safe", "not_alone", "program")
_FOCUSES = ("threat", "surprise", "feeling", "question", "goal")
_HYPOTHESES = ("expectation, then confirmation", "a mood carries on", "a swing swings back", "anything can happen")

_LISTS = (
    (_INTENTS, ("markers", "satiation"), ("last_intent",)),
    (_EMOTIONS, (), ("emotion",)),
    (_REASONS, ("pressure", "urge_strength", "urge_ripe_s", "weariness"), ("leading_reason",)),
    (_BELIEFS, ("belief", "belief_rest", "belief_shaken"), ()),
    (_FOCUSES, ("waiting",), ("focus",)),
    (_HYPOTHESES, ("description_bits",), ("explanation",)),
)
"""Each with the fields that have a number for every member, and those that hold one member's place."""


def name_members(fields: dict[str, Any]) -> dict[str, Any]:
    """The upcaster of a declared layout."""
    renamed = {name: by_member(name, members) for members, arrays, _ in _LISTS for name in arrays}
    renamed |= {name: one_of(name, members) for members, _, choices in _LISTS for name in choices}
    return fields | {"names": [[renamed.get(name, name), size] for name, size in fields["names"]]}
