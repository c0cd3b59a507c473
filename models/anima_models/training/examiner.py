"""The process in which a run uses llama.cpp: to tokenise its examples, and for the gate. It takes one request."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from anima_models import child
from anima_models.appraisal import LearnedAppraiser
from anima_models.training import gate, tones
from anima_models.training.examples import Example, Tokeniser
from anima_models.training.job import Failed
from anima_models.training.probes import Rounds
from anima_models.training.sharing import Tokens

EXAMINER = "anima_models.training.examiner"
USUAL_SHARE = 0.8


class Tokenise(Struct, frozen=True):
    """Answered with a list of Tokens for each of the two lists, less those that are too long."""

    voice: Path
    train: list[Example]
    held_out: list[Example]


class Examine(Struct, frozen=True):
    """Answered with the share that is done, now and then, and last with a Verdict."""

    voice: Path
    name: str
    current: Path | None
    new: Path
    milder: Path | None
    """Heard only if the new one is overdone."""
    held_out: list[Example]
    rounds: Rounds


def _tokenise(request: Tokenise) -> list[list[Tokens]]:
    tokeniser, train = Tokeniser(request.voice), tones.matched(request.train, LearnedAppraiser())
    return [list(filter(None, map(tokeniser.tokens, examples))) for examples in (train, request.held_out)]


def _examine(request: Examine, tell: Callable[[float], None]) -> gate.Verdict:
    from anima_models.training.hearing import TwoVoices

    usual, steps = 2 * (len(request.held_out) + sum(len(each[0]) for each in request.rounds.values())), count(1)
    adapters = request.current, request.new
    voices = TwoVoices(
        request.voice, request.name, adapters, LearnedAppraiser(), lambda: tell(_share(next(steps) / usual))
    )
    if not (verdict := gate.judge(voices, request.held_out, request.rounds)).is_overdone or not request.milder:
        return verdict
    voices.hear_instead(request.milder)
    second = gate.judge(voices, request.held_out, request.rounds)
    return replace(second, milder=True) if second.checks[-1].passed else verdict


def _share(of_usual: float) -> float:
    """Room is left for further rounds of probes, whose number is not known ahead."""
    return USUAL_SHARE * of_usual if of_usual <= 1 else 1 - (1 - USUAL_SHARE) / of_usual**2


def answer(request: Tokenise | Examine, tell: Callable[[object], None]) -> None:
    tell(_tokenise(request) if isinstance(request, Tokenise) else _examine(request, tell))


if __name__ == "__main__":
    from anima_models.training import examiner  # the requests are of that module's classes, not of `__main__`'s

    child.work_in_background(examiner.answer, Failed)
