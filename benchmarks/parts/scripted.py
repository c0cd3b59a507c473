"""The scripted lives of the conversation benchmark, and the replies that each system gave in them."""

import json
import tomllib
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

FOLDER = Path(__file__).parents[1] / "data" / "conversation"


class Message(Struct):
    at: datetime
    kind: str
    say: str = ""
    row: str = ""
    """People's own text, as FILE:LINE or FILE:LINE:TURN in the public data. It is never copied into the project."""


class Life(Struct):
    name: str
    user: str
    companion: str
    persona: str
    messages: list[Message]


class Said(Struct, omit_defaults=True):
    life: str
    turn: int
    reply: str
    voice: str = ""
    intent: str = ""
    valence: float = 0.0
    """The tone that the plan asked for."""


def lives(split: str, data: Path) -> list[Life]:
    found = msgspec.convert(tomllib.loads((FOLDER / f"{split}.toml").read_text("utf-8"))["lives"], list[Life])
    for message in (message for life in found for message in life.messages if message.row):
        file, line, *turn = message.row.split(":")
        row = json.loads((data / file).read_bytes().splitlines()[int(line) - 1])
        message.say = row["turns"][int(turn[0]) - 1] if turn else row["text"]
    return found


def replies_file(split: str, system: str) -> Path:
    return FOLDER / f"{split}-{system}.jsonl"


def replies(split: str, system: str) -> dict[tuple[str, int], Said]:
    file = replies_file(split, system)
    kept = msgspec.json.Decoder(Said).decode_lines(file.read_bytes()) if file.exists() else []
    return {(said.life, said.turn): said for said in kept}


def keep(split: str, system: str, said: Said) -> None:
    with replies_file(split, system).open("ab") as file:
        file.write(msgspec.json.encode(said) + b"\n")
