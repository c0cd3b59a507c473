"""The baseline of `training.py`: peft in float32 on all layers, with padded batches. torch must not meet faiss.

It starts from the same adapter, and stops on reaching our held-out loss or on using up PATIENCE times our time. Its
checks of that loss are not counted as its time. Like ours, its learning rate is the best of three.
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
from anima_models.training.trainer.weights import read_adapter  # noqa: E402

IMPORT_S = time.perf_counter() - began
RATES = (2.5e-4, 5e-4, 1e-3)
TRIAL_STEPS = 4
"""Each rate gets this many, and the best goes on."""
CHECK_EVERY = 4
PATIENCE = 3.5
IGNORED = -100


def padded(examples: list[Tokens]) -> dict[str, torch.Tensor]:
    def rows(lists: list[list[int]], filler: int) -> torch.Tensor:
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, lists)), True, filler)

    return {
        "input_ids": rows([each.prompt + each.reply for each in examples], 0),
        "attention_mask": rows([[1] * len(each.prompt + each.reply) for each in examples], 0),
        "labels": rows([[IGNORED] * len(each.prompt) + each.reply for each in examples], IGNORED),
    }


def training(voice: str, job: Job, rate: float) -> Iterator[tuple[float, int, float]]:
    """The held-out loss, with the steps and seconds that it took."""
    since, weights = time.perf_counter(), hub.find(voice).weights
    base = AutoModelForCausalLM.from_pretrained(weights.repo, revision=weights.revision, dtype=torch.float32)
    torch.manual_seed(job.seed)
    lora = peft.LoraConfig(r=job.recipe.rank, lora_alpha=job.recipe.rank, target_modules="all-linear")
    model = peft.get_peft_model(base, lora)
    for (layer, part), pair in (read_adapter(job.start) if job.start else {}).items():
        module = base.model.layers[layer].get_submodule(part)
        module.lora_A["default"].weight.data, module.lora_B["default"].weight.data = pair
    parameters = [each for each in model.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(parameters, rate, weight_decay=0.0)
    shuffler, waiting, spent_s = random.Random(job.seed), [], IMPORT_S
    for step in count(1):
        waiting = waiting or shuffler.sample(job.train, len(job.train))
        batch, waiting = waiting[: job.recipe.batch], waiting[job.recipe.batch :]
        model(**padded(batch)).loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % CHECK_EVERY == 0:
            spent_s += time.perf_counter() - since
            with torch.no_grad():
                nats = sum(float(model(**padded([each])).loss) * len(each.reply) for each in job.held_out)
            loss = nats / sum(len(each.reply) for each in job.held_out)
            print(f"  rate {rate:.1e}, step {step}: {loss:.3f} after {spent_s:.0f} s", flush=True)
            yield loss, step, spent_s
            since = time.perf_counter()


def main() -> None:
    voice, job, our_loss, our_s = pickle.loads(Path(sys.argv[1]).read_bytes())
    if job.threads:
        torch.set_num_threads(job.threads)
    runs = [training(voice, job, rate) for rate in RATES]
    trials = [next(point for point in run if point[1] >= TRIAL_STEPS) for run in runs]
    (loss, _, spent_s), best = min(trials), runs[trials.index(min(trials))]
    while loss > our_loss and spent_s < PATIENCE * our_s:
        loss, _, spent_s = next(best)
    print(f"Ours reached {our_loss:.3f} in {our_s:.0f} s. The usual recipe was at {loss:.3f} after {spent_s:.0f} s.")
    print(
        f"Ours is {'over ' * (loss > our_loss)}{spent_s / our_s:.1f} times sooner (target: 3). Neither uses bfloat16."
    )


if __name__ == "__main__":
    main()
