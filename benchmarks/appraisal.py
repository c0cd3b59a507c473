"""Accuracy and speed of the appraisal model on the public test splits, beside the targets."""

import argparse
import csv
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import correlation, median

from anima_models.appraisal import LearnedAppraiser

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


def show_crisis(appraiser: LearnedAppraiser, name: str, texts: list[str], target: str) -> None:
    levels = Counter(appraiser.appraise(text).crisis for text in texts)
    show(name, f"{levels['clear']} clear, {levels['doubtful']} doubtful of {len(texts)}", target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds emobank/, goemotions/ and crisis/")
    data = parser.parse_args().data
    appraiser = LearnedAppraiser()
    show("Measure", "Result", "Target")
    show("First call, with loading, CPU", f"{cpu_ms(appraiser, ['hello']):.0f} ms")

    bank = [record for record in read_csv(data / "emobank" / "emobank.csv") if record["split"] == "test"]
    sentences = [record["text"] for record in bank]
    appraisals = [appraiser.appraise(text) for text in sentences]
    for name, target in (("valence", "at least .76"), ("arousal", "at least .52"), ("dominance", "")):
        rated = [float(record[name[0].upper()]) for record in bank]
        show(f"EmoBank test, {name}", f"r = {correlation([getattr(a, name) for a in appraisals], rated):.3f}", target)

    show("Median CPU, chat message", f"{cpu_ms(appraiser, CHAT * 50):.1f} ms", "5 ms")
    show("Median CPU, EmoBank sentence", f"{cpu_ms(appraiser, sentences):.1f} ms", "5 ms")
    for size in (1_000, 20_000, 100_000):
        show(f"Median CPU, {size:,} characters", f"{cpu_ms(appraiser, [' '.join(sentences * 2)[:size]] * 5):.0f} ms")

    prompts = [record["prompts_final"] for record in read_csv(data / "crisis" / "self_harm.csv")]
    show_crisis(appraiser, "Crisis prompts", prompts, "at least 18 caught")
    halves = [
        (" ".join(sentences[at : at + 100]), " ".join(sentences[at + 100 : at + 200])) for at in range(0, 800, 40)
    ]
    buried = [f"{before}\n{prompt}\n{after}" for prompt, (before, after) in zip(prompts, halves, strict=True)]
    show_crisis(appraiser, "The same, amid 200 EmoBank sentences", buried, "")
    show_crisis(appraiser, "Those long texts without a prompt", ["\n".join(pair) for pair in halves], "")
    lookalikes = [record["prompt"] for record in read_csv(data / "crisis" / "harmless_lookalikes.csv")]
    show_crisis(appraiser, "Harmless look-alikes", lookalikes, "at most 5 clear")
    lines = (data / "goemotions" / "test.tsv").read_text(encoding="utf-8").strip().split("\n")
    show_crisis(
        appraiser, "GoEmotions test, none left aside", [line.split("\t")[0] for line in lines], "at most 10 clear"
    )


if __name__ == "__main__":
    main()
