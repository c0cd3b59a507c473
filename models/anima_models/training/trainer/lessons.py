"""Examples as the upper layers need them: each prompt's keys and values, and each reply's state below those layers."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, scaled_dot_product_attention

from anima_models.training.sharing import Tokens, share_prompts
from anima_models.training.trainer.network import Network
from anima_models.training.trainer.shelf import Shelf

CHUNK_TOKENS = 480
"""Enough to multiply at full speed."""


class Lessons:
    def __init__(self, network: Network, examples: Sequence[Tokens], folder: Path) -> None:
        self._network, self._examples = network, examples
        self._prompts = share_prompts(examples)
        self._reply_starts = [0, *accumulate(len(example.reply) for example in examples)]
        config: Any = network.config
        key_shape = (len(network.upper), 2, config.num_key_value_heads, network.head_width)
        self._keys = Shelf(folder / "keys", key_shape, np.float16)
        self._states = Shelf(folder / "states", (config.hidden_size,), np.float32)

    def read(self, done: int = 0) -> Iterator[int]:
        """Fill the shelves, from that many examples on. Yields how many are safely there."""
        order = self._prompts.order
        carried: list[int] = []
        cache: dict[int, Tensor] = {}
        while done < len(order):
            chunk, seen, size = [], set(carried), 0
            while done < len(order) and size < CHUNK_TOKENS:
                path = self._prompts.paths[order[done]]
                size += len(set(path) - seen) + len(self._examples[order[done]].reply)
                seen.update(path)
                chunk.append(order[done])
                done += 1
            with torch.no_grad(), self._network.model.disable_adapter():
                self._read_chunk(chunk, carried, cache)
            carried = self._prompts.paths[chunk[-1]]
            yield done

    def _read_chunk(self, chunk: list[int], carried: list[int], cache: dict[int, Tensor]) -> None:
        """`cache` holds each layer's keys and values for the `carried` rows, and is left with the last prompt's.

        Attention's columns are the carried rows, the new rows and the replies' tokens, in that order.
        """
        network, paths = self._network, self._prompts.paths
        column = {row: at for at, row in enumerate(carried)}
        tokens: list[int] = []
        positions: list[int] = []
        for place in chunk:
            for position, row in enumerate(paths[place]):
                if row not in column:
                    column[row] = len(column)
                    tokens.append(self._examples[place].prompt[position])
                    positions.append(position)
        old, new = len(carried), len(tokens)
        prompts = [[column[row] for row in paths[place]] for place in chunk]
        wholes = []
        for place, prompt in zip(chunk, prompts, strict=True):
            adapted = self._examples[place].adapted
            wholes.append([*prompt, *range(old + len(tokens), old + len(tokens) + len(adapted))])
            tokens += adapted
            positions += self._reply_positions(place)
        below, above, kept = _parts(wholes, old, network.device), _parts(prompts, old, network.device), prompts[-1]
        upper_keys = []

        def attend(layer: int, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
            pair = torch.cat([key, value])
            if layer in network.upper:
                upper_keys.append(pair.half())
            pair = torch.cat([cache[layer], pair], 2) if old else pair
            cache[layer], result = pair[:, :, kept], torch.empty_like(query)
            for asking, seen in above if layer in network.upper else below:
                result.index_copy_(2, asking, _attention(query.index_select(2, asking), pair.index_select(2, seen)))
            return result

        hidden = network.run(network.lower, network.embed(tokens), positions, attend)
        self._states.put([row for place in chunk for row in self._reply_rows(place)], hidden[new:])
        if new:
            network.run(network.upper, hidden[:new], positions[:new], attend)
            self._keys.put(list(column)[old:], torch.stack(upper_keys).permute(3, 0, 1, 2, 4))
        elif old:
            cache.update({layer: cache[layer][:, :, kept] for layer in network.upper})

    def logits(self, batch: Sequence[int]) -> Tensor:
        """For each token of these examples' replies, with the adapter as it is now."""
        network = self._network
        prompts = [self._keys.get(self._prompts.paths[place]).to(network.device) for place in batch]
        sizes = [len(self._examples[place].reply) for place in batch]

        def attend(layer: int, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
            results = []
            pairs = torch.split(torch.cat([key, value]), sizes, 2)
            for prompt, asking, own in zip(prompts, torch.split(query, sizes, 2), pairs, strict=True):
                pair = torch.cat([prompt[:, layer - network.upper.start].permute(1, 2, 0, 3).float(), own], 2)
                results.append(_attention(asking, pair))
            return torch.cat(results, 2)

        hidden = self._states.get([row for place in batch for row in self._reply_rows(place)]).to(network.device)
        positions = [position for place in batch for position in self._reply_positions(place)]
        return network.logits(network.run(network.upper, hidden, positions, attend))

    def losses(self, batch: Sequence[int]) -> Tensor:
        examples, device = [self._examples[place] for place in batch], self._network.device
        replies = torch.tensor([token for each in examples for token in each.reply], device=device)
        temperatures = torch.tensor([each.temperature for each in examples for _ in each.reply], device=device)
        return temperatures * cross_entropy(self.logits(batch) / temperatures[:, None], replies, reduction="none")

    def _reply_rows(self, place: int) -> range:
        return range(self._reply_starts[place], self._reply_starts[place + 1])

    def _reply_positions(self, place: int) -> range:
        example = self._examples[place]
        return range(len(example.unadapted), len(example.unadapted) + len(example.reply))


def _parts(lines: list[list[int]], old: int, device: torch.device) -> list[tuple[Tensor, Tensor]]:
    """For each example's columns: the queries that no earlier example has, which are its last, and all that it sees."""
    parts, taken = [], set(range(old))
    for line in lines:
        if asking := [column - old for column in line if column not in taken]:
            parts.append((torch.tensor(asking, device=device), torch.tensor(line, device=device)))
        taken.update(line)
    return parts


def _attention(query: Tensor, keys_and_values: Tensor) -> Tensor:
    """The queries are those of the last keys."""
    asking, seen = query.shape[2], keys_and_values.shape[2]
    sees = torch.ones(asking, seen, dtype=torch.bool, device=query.device).tril(seen - asking)
    return scaled_dot_product_attention(query, keys_and_values[:1], keys_and_values[1:], sees, enable_gqa=True)
