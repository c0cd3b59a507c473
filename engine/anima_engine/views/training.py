"""Training in words that need no knowledge of it."""

from anima_engine.history import History
from anima_engine.learning.events import (
    FAULTS,
    RETIREMENTS,
    AdapterAdopted,
    AdapterLost,
    AdapterRejected,
    Check,
    CheckName,
    TrainingStopped,
)
from anima_engine.learning.ledger import Adapter
from anima_engine.learning.lessons import Stock
from anima_engine.learning.opinions import Flaw, Merit

CHECKS: dict[CheckName, str] = {
    "loss": "Distance from unseen replies (lower is closer)",
    "variety": "Variety of wording",
    "clarity": "Replies fit to show",
    "fidelity": "Words follow its mood",
    "goodbyes": "Lets you go at a goodbye",
    "past": "Makes up no past",
    "agreement": "Does not agree just to please",
}
MERITS: dict[Merit, str] = {
    "corrected": "You corrected it",
    "liked": "You liked it",
    "endorsed": "It felt like its own",
    "ordinary": "An ordinary reply",
}
FLAWS: dict[Flaw, str] = {
    "struck": "struck by you",
    "disliked": "disliked",
    "plain": "in the plain voice",
    "not_mine": "that did not feel like its own",
    "stopped": "stopped halfway",
    "crisis": "from a crisis",
    "long": "too long",
    "uncaring": "against its rules of care",
    "duplicate": "too like another",
    "damaged": "partly lost with a damaged file",
}
RETRAIN = "It can be trained again without them."


def figures(check: Check) -> str:
    shown = "{:.2f}" if check.name in ("loss", "fidelity") else "{:.0%}"
    return f"{shown.format(check.before)} → {shown.format(check.after)}"


def outcome(adapter: Adapter) -> str:
    if adapter.fault:
        return f"Version {adapter.number} was not adopted: {FAULTS[adapter.fault.name]}."
    if adapter.retired:
        return f"Version {adapter.number} was deleted: {RETIREMENTS[adapter.retired]}."
    return f"Version {adapter.number} learned from {len(adapter.run.begun.taught)} replies, and passed every check."


def left_out(stock: Stock) -> str:
    counts = [f"{stock.left_out[flaw]} {words}" for flaw, words in FLAWS.items() if flaw in stock.left_out]
    return f"Left out: {', '.join(counts)}." if counts else ""


def news(history: History, since: int) -> str:
    """What the user should be told of the events after `since`, if anything."""
    kinds = [AdapterAdopted, AdapterRejected, AdapterLost, TrainingStopped]
    for entry in history.events.read(since, types=kinds, newest_first=True):
        match entry.event:
            case AdapterAdopted(number):
                return f"The training is done, and version {number} of its voice is now in use."
            case AdapterRejected(_, fault):
                return f"The training is done, but the voice stays as it was. The new one was worse: {FAULTS[fault]}."
            case AdapterLost(number, "forgetting"):
                return f"Version {number} of its voice had learned from those words, so it was deleted. {RETRAIN}"
            case TrainingStopped("forgetting"):
                return f"The training held those words, so it was stopped and erased. {RETRAIN}"
    return ""
