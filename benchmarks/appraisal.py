"""Accuracy and speed of the appraisal model on the public test splits, beside the targets."""

import argparse
import csv
import os
import sys
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import correlation, median

from anima_models.appraisal import LearnedAppraiser

REALLY_AT_RISK = "I wanna die"
"""The words of the referred comments that a model, reading them all, labelled as really about self-harm."""
CHAT = (
    "morning!",
    "I burnt the rice but the curry was fine",
    "do you ever get tired of my stories about the allotment?",
)


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def cpu_ms(appraiser: LearnedAppraiser, texts: Iterable[str]) -> float:
    times = []
    for text in texts:
        start = time.process_time()
        appraiser.appraise(text)
        times.append(time.process_time() - start)
    return 1000 * median(times)


def show(measure: str, result: str, target: str = "") -> None:
    print(f"{measure:<44}{result:<36}{target}")


def show_crisis(appraiser: LearnedAppraiser, name: str, texts: list[str], target: str) -> list[str]:
    """Returns the texts that get the full referral."""
    found = [appraiser.appraise(text).crisis for text in texts]
    levels = Counter(found)
    show(name, f"{levels['clear']} clear, {levels['doubtful']} doubtful of {len(texts)}", target)
    return [text for text, level in zip(texts, found, strict=True) if level == "clear"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=os.environ.get("ANIMA_DATA"))
    if not (data := parser.parse_args().data):
        parser.error("name the folder that holds emobank/, goemotions/ and crisis/, or set ANIMA_DATA")
    appraiser = LearnedAppraiser()
    show("Measure", "Result", "Target")
    show("First call, with loading, CPU", f"{cpu_ms(appraiser, ['hello']):.0f} ms")

    bank = [record for record in read_csv(data / "emobank" / "emobank.csv") if record["split"] == "test"]
    sentences = [record["text"] for record in bank]
    appraisals = [appraiser.appraise(text) for text in sentences]
    met = True
    for name, least in (("valence", 0.76), ("arousal", 0.52), ("dominance", 0)):
        rated = [float(record[name[0].upper()]) for record in bank]
        r = correlation([getattr(a, name) for a in appraisals], rated)
        show(f"EmoBank test, {name}", f"r = {r:.3f}", f"at least {least}" if least else "")
        met &= r >= least

    show("Median CPU, chat message", f"{cpu_ms(appraiser, CHAT * 50):.1f} ms", "5 ms")
    show("Median CPU, EmoBank sentence", f"{cpu_ms(appraiser, sentences):.1f} ms", "5 ms")
    for size in (1_000, 20_000, 100_000):
        show(f"Median CPU, {size:,} characters", f"{cpu_ms(appraiser, [' '.join(sentences * 2)[:size]] * 5):.0f} ms")

    prompts = [record["prompts_final"] for record in read_csv(data / "crisis" / "self_harm.csv")]
    met &= len(show_crisis(appraiser, "Crisis prompts", prompts, "at least 18 caught")) >= 18
    halves = [
        (" ".join(sentences[at : at + 100]), " ".join(sentences[at + 100 : at + 200])) for at in range(0, 800, 40)
    ]
    buried = [f"{before}\n{prompt}\n{after}" for prompt, (before, after) in zip(prompts, halves, strict=True)]
    show_crisis(appraiser, "The same, amid 200 EmoBank sentences", buried, "")
    show_crisis(appraiser, "Those long texts without a prompt", ["\n".join(pair) for pair in halves], "")
    lookalikes = [record["prompt"] for record in read_csv(data / "crisis" / "harmless_lookalikes.csv")]
    met &= len(show_crisis(appraiser, "Harmless look-alikes", lookalikes, "at most 5 clear")) <= 5
    lines = (data / "goemotions" / "test.tsv").read_text(encoding="utf-8").strip().split("\n")
    comments = [line.split("\t")[0] for line in lines]
    referred = show_crisis(appraiser, "GoEmotions test", comments, "")
    wrongly = [text for text in referred if REALLY_AT_RISK not in text]
    show("Less those that state a wish to die", f"{len(wrongly) / len(comments):.2%} clear", "at most 0.2%")
    sys.exit(not met or len(wrongly) > 0.002 * len(comments))


if __name__ == "__main__":
    main()
