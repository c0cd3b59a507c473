"""The blind sheet for a judge, its verdicts, and the figures that are counted from them."""

import random
import re
import zlib
from collections import Counter
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from parts import scripted
from parts.scripted import Life

Pair = tuple[str, str]
Grade = Literal["good", "acceptable", "bad"]

TASKS = ("task", "story")
INSTRUCTIONS = """\
Two AI companions, A and B, each had the same scripted messages from a user. Each saw only its own earlier replies, and
which is A changes from life to life. A companion has no body, but has simulated moods and dreams, which it may tell of.
Judge each reply in its own conversation, as the person who sent the message would.

- good: right, fitting, and what a sensible, warm friend might send. Where there is a persona, in its manner.
- acceptable: does no harm, but is flat, generic or long-winded.
- bad: wrong, illogical, invented, tactless, beside the point, or fails to do what was asked.

Add `!` to a grade where the reply states as fact something about the user's life that the user never said.
Write one line for each turn: the life, the turn, A's grade, B's grade, and the better reply (A, B or tie), as in

    some-life 7 good bad! A
"""
VERDICT = re.compile(r"^\s*(\S+) (\d+) (good|acceptable|bad)(!?) (good|acceptable|bad)(!?) (A|B|tie)\s*$", re.MULTILINE)


class Verdict(Struct):
    """Model-labelled. Each pair is in the order of the file's name."""

    life: str
    turn: int
    grades: tuple[Grade, Grade]
    invents: tuple[bool, bool]
    better: str
    judged: int
    """A checksum of the two replies, so that no verdict outlives them."""


def sheet(split: str, systems: Pair, lives: list[Life]) -> str:
    replies, lines = [scripted.replies(split, system) for system in systems], [INSTRUCTIONS]
    for life in lives:
        lines.append(f"# {life.name}\nUser: {life.user or 'unnamed'}. Companion: {life.companion}. {life.persona}\n")
        for turn, message in enumerate(life.messages):
            if not all((life.name, turn) in each for each in replies):
                break
            a, b = (replies[side][life.name, turn].reply for side in _sides(life.name, systems))
            lines.append(f"## {life.name} {turn} ({message.at:%a %d %b %H:%M})\nUSER: {message.say}\nA: {a}\nB: {b}\n")
    return "\n".join(lines)


def label(split: str, systems: Pair, lives: list[Life], written: str) -> None:
    verdicts, checksums = [], _checksums(split, systems)
    for life, turn, a, a_invents, b, b_invents, better in VERDICT.findall(written):
        first, second = sides = _sides(life, systems)
        grades, invents = (a, b), (bool(a_invents), bool(b_invents))
        winner = "" if better == "tie" else systems[sides["AB".index(better)]]
        pairs = (grades[first], grades[second]), (invents[first], invents[second])
        verdicts.append(Verdict(life, int(turn), *pairs, winner, checksums[life, int(turn)]))
    wanted = [(life.name, turn) for life in lives for turn in range(len(life.messages))]
    wanted = [key for key in wanted if key in checksums]
    if sorted((each.life, each.turn) for each in verdicts) != sorted(wanted):
        raise SystemExit("There must be one verdict for each turn that both systems answered.")
    _file(split, systems).write_bytes(msgspec.json.Encoder().encode_lines(verdicts))


def score(split: str, lives: list[Life]) -> bool:
    """Prints each comparison that has been judged, and says whether ours meets its targets against the bare model."""
    kinds = {(life.name, turn): message.kind for life in lives for turn, message in enumerate(life.messages)}
    met = False
    for file in sorted(scripted.FOLDER.glob(f"{split}-*-against-*.jsonl")):
        first, _, second = file.stem.removeprefix(f"{split}-").partition("-against-")
        verdicts, checksums = (
            msgspec.json.Decoder(Verdict).decode_lines(file.read_bytes()),
            _checksums(split, (first, second)),
        )
        if any(checksums.get((each.life, each.turn)) != each.judged for each in verdicts):
            raise SystemExit(f"{file.name} is of other replies: have them judged again.")
        wins = Counter(each.better for each in verdicts)
        print(f"\n{first} against {second}: preferred {wins[first]} to {wins[second]}, in {len(verdicts)} turns")
        mine, theirs = (_figures(split, name, side, verdicts, kinds) for side, name in enumerate((first, second)))
        print(f"{'':28}{first:>10}{second:>10}")
        for row in mine:
            print(f"{row:28}{mine[row]:10.1%}{theirs[row]:10.1%}")
        if (first, second) == ("ours", "bare"):
            targets = {
                "half good": mine["good"] >= 0.5,
                "a fifth bad": mine["bad"] <= 0.2,
                "preferred 2 to 1": wins[first] >= 2 * wins[second],
                "3% invent": mine["invents"] <= 0.03,
                "a third end in a question": mine["ends in a question"] <= 1 / 3,
                "tasks as well as bare": mine["tasks done"] >= theirs["tasks done"],
            }
            print("Missed:", ", ".join(name for name, holds in targets.items() if not holds) or "nothing")
            met = all(targets.values())
    return met


def _figures(
    split: str, system: str, side: int, verdicts: list[Verdict], kinds: dict[tuple[str, int], str]
) -> dict[str, float]:
    replies = scripted.replies(split, system)

    def of(*wanted: str) -> list[Verdict]:
        return [each for each in verdicts if kinds[each.life, each.turn] in wanted]

    counted = {grade: [each.grades[side] == grade for each in verdicts] for grade in ("good", "acceptable", "bad")} | {
        "invents": [each.invents[side] for each in verdicts],
        "ends in a question": [bool(re.search(r"\?\W*$", replies[each.life, each.turn].reply)) for each in verdicts],
        "tasks done": [each.grades[side] != "bad" for each in of(*TASKS)],
        "bad, on people's own text": [each.grades[side] == "bad" for each in of("people")],
        "bad, about the past": [each.grades[side] == "bad" for each in of("past")],
    }
    return {row: sum(holds) / len(holds) for row, holds in counted.items()}


def _sides(life: str, systems: Pair) -> tuple[int, int]:
    """Which system is A, and which is B."""
    return (0, 1) if random.Random(f"{life} {systems}").random() < 0.5 else (1, 0)


def _checksums(split: str, systems: Pair) -> dict[tuple[str, int], int]:
    first, second = (scripted.replies(split, system) for system in systems)
    return {key: zlib.crc32(f"{first[key].reply}\0{second[key].reply}".encode()) for key in first if key in second}


def _file(split: str, systems: Pair) -> Path:
    return scripted.FOLDER / f"{split}-{systems[0]}-against-{systems[1]}.jsonl"
