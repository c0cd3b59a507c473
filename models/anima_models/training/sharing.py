"""Tokenised examples, and the beginnings that their prompts share, which need to be read only once."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct


class Tokens(Struct, frozen=True):
    """An adapter acts from the prompt's last token on, since that is where the reply's first is chosen."""

    prompt: list[int]
    reply: list[int]
    """With the token that ends the turn, where that is to be learnt."""
    temperature: float = 1.0
    """At which the reply is to become likely."""

    @property
    def unadapted(self) -> list[int]:
        return self.prompt[:-1]

    @property
    def adapted(self) -> list[int]:
        """The tokens after which each of the reply's comes."""
        return [self.prompt[-1], *self.reply[:-1]]


class SharedPrompts(Struct, frozen=True):
    """The unadapted tokens as a tree. Each distinct beginning has a number, its row."""

    order: list[int]
    """The examples' places, arranged so that each shares the most with the one before."""
    paths: list[list[int]]
    """For each example in its own place, the row of each of its unadapted tokens."""
    rows: int


def share_prompts(examples: Sequence[Tokens]) -> SharedPrompts:
    order = sorted(range(len(examples)), key=lambda place: examples[place].prompt)
    paths: list[list[int]] = [[] for _ in examples]
    rows, last = 0, None
    for place in order:
        tokens = examples[place].unadapted
        if last is not None:
            pairs = zip(tokens, examples[last].unadapted, strict=False)
            paths[place] = paths[last][: sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))]
        new = len(tokens) - len(paths[place])
        paths[place] += range(rows, rows + new)
        rows, last = rows + new, place
    return SharedPrompts(order, paths, rows)
