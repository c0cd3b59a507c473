"""Make a voice's control vectors, with llama.cpp alone.

    python recipes/steering/calibrate.py smollm2-1.7b resources/anima_resources/steering/smollm2-1.7b.npz

An axis is the mean difference between the hidden states of the high and the low replies in `pairs.toml`, for each of
the middle layers. Arousal's part along valence is taken out, so that a stirred voice is not also a happier one.
"""

import argparse
import tomllib
from pathlib import Path

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from anima_models import hub
from anima_models.voice.model import Model
from anima_models.voice.prompt import Message
from anima_models.voice.template import Template

STEERED_DEPTHS = (0.35, 0.65)
SYSTEM = Message("system", "You are chatting with a friend.")


def reply_state(model: Model, template: Template, layers: range, message: str, reply: str) -> NDArray[np.float32]:
    """Each layer's output, averaged over the reply's tokens."""
    messages = [SYSTEM, Message("user", message)]
    tokens = template.tokens(messages, reply)
    reply_tokens = len(tokens) - len(template.tokens(messages, ""))
    list(model.read(tokens[:-reply_tokens]))
    states = []
    for size in model.read(tokens):
        inputs = [llama_cpp.llama_get_embeddings_layer_inp(model.context, layer + 1) for layer in layers]
        states.append(np.stack([np.ctypeslib.as_array(rows, (size, model.width)) for rows in inputs]))
    return np.concatenate(states, axis=1).mean(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make a voice's control vectors.")
    parser.add_argument("voice")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    model = Model(hub.fetch(arguments.voice), 256)
    template = Template(model, model.chat_template)
    layers = range(*(round(depth * model.layers) for depth in STEERED_DEPTHS))
    for layer in layers:
        llama_cpp.llama_set_embeddings_layer_inp(model.context, layer + 1, True)
    axes = {}
    for axis, pairs in tomllib.loads(Path(__file__).with_name("pairs.toml").read_text("utf-8")).items():
        states = np.array(
            [[reply_state(model, template, layers, said, reply) for reply in two] for said, *two in pairs]
        )
        axes[axis] = (states[:, 0] - states[:, 1]).mean(axis=0)
    valence, arousal = axes["valence"], axes["arousal"]
    arousal -= valence * ((arousal * valence).sum(axis=1) / (valence**2).sum(axis=1))[:, None]
    np.savez(arguments.output, layers=np.array(layers), valence=valence.astype("f2"), arousal=arousal.astype("f2"))


if __name__ == "__main__":
    main()
