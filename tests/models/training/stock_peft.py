"""The reference: transformers and peft as they come, on the publisher's weights, with an adapter file's matrices.

Arguments: the weights' folder, the voice, the adapter, the output, how many last tokens are adapted, and the tokens.
"""

import sys
from pathlib import Path

import numpy as np
import peft
import torch
from transformers import AutoModelForCausalLM

from anima_models.training.trainer.weights import VoiceFile

folder, voice, adapter_file, output, adapted, *tokens = sys.argv[1:]
tokens, adapted = list(map(int, tokens)), int(adapted)
matrices = VoiceFile(Path(voice)).read_adapter(Path(adapter_file))
adapter = {f"model.layers.{layer}.{part}": pair for (layer, part), pair in matrices.items()}
rank = len(next(iter(adapter.values()))[0])
lora = peft.LoraConfig(
    task_type="CAUSAL_LM",
    r=rank,
    lora_alpha=rank,
    target_modules=list(adapter),
    alora_invocation_tokens=tokens[-adapted:],
)
torch.set_num_threads(1)
model = peft.get_peft_model(AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32), lora)
with torch.no_grad():
    for name, (first, second) in adapter.items():
        model.base_model.model.get_submodule(name).lora_A["default"].weight.copy_(first)
        model.base_model.model.get_submodule(name).lora_B["default"].weight.copy_(second)
    np.save(output, model(input_ids=torch.tensor([tokens])).logits[0, -adapted:].numpy())
