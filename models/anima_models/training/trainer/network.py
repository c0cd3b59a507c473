"""The voice as a transformers model with a peft adapter on its upper layers, run a range of layers at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import peft
import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AutoModel

from anima_models.training.job import Recipe, has_fast_int8
from anima_models.training.trainer import device
from anima_models.training.trainer.frozen import Dense, Head, Int8
from anima_models.training.trainer.weights import PARTS, Adapter, VoiceFile

ADAPTED = ("self_attn.q_proj", "self_attn.o_proj", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj")
"""Keys and values are left alone: nearly all that a reply attends to is the prompt, which is not adapted."""
NAME = "default"

Attend = Callable[[int, Tensor, Tensor, Tensor], Tensor]
"""From a layer's number and its queries, keys and values, each [1, head, token, width], to its attention's result."""


def _attention(module: Any, query: Tensor, key: Tensor, value: Tensor, *_: Any, attend: Attend, **__: Any) -> Any:
    return attend(module.layer_idx, query, key, value).transpose(1, 2), None


AttentionInterface.register("anima", _attention)


class Network:
    def __init__(self, file: VoiceFile, start: Adapter, recipe: Recipe) -> None:
        self.config = config = file.config
        self.head_width = file.head_width
        self.device = device.with_room_for(file.bytes_on_gpu)
        self._file, self._start = file, start
        self._int8 = recipe.int8 and self.device.type == "cpu" and has_fast_int8()
        layers = config.num_hidden_layers
        first = min(start)[0] if start else layers - round(layers * recipe.layer_share)
        self.lower, self.upper = range(first), range(first, layers)
        rank = len(start[min(start)][0]) if start else recipe.rank
        targets = [f"layers.{layer}.{part}" for layer in self.upper for part in ADAPTED]
        config._attn_implementation = "anima"
        with torch.device("meta"):
            lora = peft.LoraConfig(r=rank, lora_alpha=rank, target_modules=targets)
            self.model: Any = peft.get_peft_model(AutoModel.from_config(config), lora)  # type: ignore[no-untyped-call]
        self._rotary = type(self.model.rotary_emb)(config).to(self.device)

    def load(self) -> Iterator[float]:
        """Yields the share of the weights that is in place."""
        self._words = self._file.weight("token_embd").to(self.device)
        self._head = Head(self._words) if self._int8 else partial(nn.functional.linear, weight=self._words)
        self.model.norm.weight = self._constant(self._file.weight("output_norm"))
        for number, layer in enumerate(self.model.layers):
            for part in PARTS:
                self._load_part(layer, number, part)
            yield (number + 1) / len(self.model.layers)

    def _load_part(self, layer: nn.Module, number: int, part: str) -> None:
        module: Any = layer.get_submodule(part)
        weight = self._file.part(number, part)
        if weight.ndim == 1:
            module.weight = self._constant(weight)
            return
        frozen = Int8(weight, number in self.upper) if self._int8 else Dense(weight, self.device)
        if number not in self.upper or part not in ADAPTED:
            layer.set_submodule(part, frozen)
            return
        module.base_layer = frozen
        module.to_empty(device=self.device)
        module.reset_lora_parameters(NAME, True)
        for matrix, given in zip(_matrices(module), self._start.get((number, part), ()), strict=False):
            matrix.data.copy_(given)

    def _constant(self, values: Tensor) -> nn.Parameter:
        return nn.Parameter(values.to(self.device), requires_grad=False)

    def adapter(self) -> Adapter:
        """The live parameters."""
        layers = self.model.layers
        return {(at, part): _matrices(layers[at].get_submodule(part)) for at in self.upper for part in ADAPTED}

    def embed(self, tokens: list[int]) -> Tensor:
        return self._words[tokens]

    def run(self, layers: range, hidden: Tensor, positions: list[int], attend: Attend) -> Tensor:
        """`hidden` has a row for each token, of whichever examples: `attend` decides what each may see."""
        hidden = hidden[None]
        turns = self._rotary(hidden, torch.tensor([positions], device=self.device))
        for number in layers:
            hidden = self.model.layers[number](hidden, position_embeddings=turns, attend=attend)
        return hidden[0]

    def logits(self, hidden: Tensor) -> Tensor:
        logits: Tensor = self._head(self.model.norm(hidden))
        return logits


def _matrices(module: Any) -> tuple[Tensor, Tensor]:
    return module.lora_A[NAME].weight, module.lora_B[NAME].weight
