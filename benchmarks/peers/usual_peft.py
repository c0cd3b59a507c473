"""The baseline of `training.py`: peft in float32 on all layers, with padded batches. torch must not meet faiss.

It starts from the same adapter, and stops on reaching our held-out loss or on using up PATIENCE times our time, over
which its learning rate falls as ours does. Its checks of that loss are not counted as its time.
"""

import pickle
import random
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

began = time.perf_counter()

import peft  # noqa: E402  (importing is part of the time, as it is of ours)
import torch  # noqa: E402
from transformers import AutoModelForCausalLM  # noqa: E402

from anima_models import hub  # noqa: E402
from anima_models.training.job import Job  # noqa: E402
from anima_models.training.sharing import Tokens  # noqa: E402
from anima_models.training.trainer.weights import VoiceFile  # noqa: E402

IMPORT_S = time.perf_counter() - began
CHECK_EVERY = 6
PATIENCE = 3.0
IGNORED = -100


def padded(examples: list[Tokens]) -> dict[str, torch.Tensor]:
    def rows(lists: list[list[int]], filler: int) -> torch.Tensor:
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, lists)), True, filler)

    return {
        "input_ids": rows([each.prompt + each.reply for each in examples], 0),
        "attention_mask": rows([[1] * len(each.prompt + each.reply) for each in examples], 0),
        "labels": rows([[IGNORED] * len(each.prompt) + each.reply for each in examples], IGNORED),
    }


def training(voice: str, job: Job, rate: float, allowed_s: float) -> Iterator[tuple[float, float]]:
    """The held-out loss, with the seconds that it took."""
    since, weights = time.perf_counter(), hub.find(voice).weights
    base = AutoModelForCausalLM.from_pretrained(weights.repo, revision=weights.revision, dtype=torch.float32)
    torch.manual_seed(job.seed)
    lora = peft.LoraConfig(r=job.recipe.rank, lora_alpha=job.recipe.rank, target_modules="all-linear")
    model = peft.get_peft_model(base, lora)
    for (layer, part), pair in (VoiceFile(job.voice).read_adapter(job.start) if job.start else {}).items():
        module = base.model.layers[layer].get_submodule(part)
        module.lora_A["default"].weight.data, module.lora_B["default"].weight.data = pair
    parameters = [each for each in model.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(parameters, rate, weight_decay=0.0)
    shuffler, waiting, spent_s = random.Random(job.seed), [], IMPORT_S
    for step in count(1):
        waiting = waiting or shuffler.sample(job.train, len(job.train))
        batch, waiting = waiting[: job.recipe.batch], waiting[job.recipe.batch :]
        left = 1 - (spent_s + time.perf_counter() - since) / allowed_s
        optimiser.param_groups[0]["lr"] = rate * max(0.0, min(step / 3, left))
        model(**padded(batch)).loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % CHECK_EVERY == 0 or spent_s + time.perf_counter() - since > allowed_s:
            spent_s += time.perf_counter() - since
            with torch.no_grad():
                nats = sum(float(model(**padded([each])).loss) * len(each.reply) for each in job.held_out)
            loss = nats / sum(len(each.reply) for each in job.held_out)
            print(f"  rate {rate:.1e}, step {step}: {loss:.3f} after {spent_s:.0f} s", flush=True)
            yield loss, spent_s
            since = time.perf_counter()


def main() -> None:
    voice, job, our_loss, our_s = pickle.loads(Path(sys.argv[1]).read_bytes())
    if job.threads:
        torch.set_num_threads(job.threads)
    print(f"Ours reached {our_loss:.3f} in {our_s:.0f} s. Neither uses bfloat16. The target is 3 times sooner.")
    for rate in map(float, sys.argv[2:]):
        points = training(voice, job, rate, PATIENCE * our_s)
        loss, spent_s = next(point for point in points if point[0] <= our_loss or point[1] > PATIENCE * our_s)
        print(f"Rate {rate:.1e}: {loss:.3f} after {spent_s:.0f} s.", end=" ")
        print(f"Ours is {'over ' * (loss > our_loss)}{spent_s / our_s:.1f} times sooner.", flush=True)


if __name__ == "__main__":
    main()
