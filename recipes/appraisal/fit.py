"""Fits the appraisal model and writes its files. See docs/appraisal.md."""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from batching import DEVICE, Texts
from course import Course
from export import export, export_skimmer
from network import Epoch, Network, train
from public import emobank
from rewriting import Rewriter, roughened
from rows import COLUMNS
from skimmer import fit_skimmer

from anima_models.appraisal.appraiser import SHIPPED
from anima_models.appraisal.outputs import AFFECT

TEACHER = "FacebookAI/roberta-large"
STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
REWRITINGS = 12
RETYPINGS = 8
STUDENT_EPOCHS = 4
STUDENT_WEIGHTS = {"crisis_sign": 3.0, "crisis_clear": 3.0, "goodbye": 2.0}
"""Of the outputs that are rare and matter most. The others have 1."""


def report(network: Network, data: Path) -> None:
    rows = emobank(data, "dev")
    outputs = network.predict([row.text for row in rows]).cpu()
    found = {name: np.corrcoef(outputs[:, at], [row.targets[name] for row in rows]) for at, name in enumerate(AFFECT)}
    print("EmoBank dev:", ", ".join(f"{name} r = {r[0, 1]:.3f}" for name, r in found.items()), flush=True)


def fitted_teacher(course: Course, data: Path) -> Network:
    teacher = Network(TEACHER, dropout=0.1)
    epochs = [Epoch.of(teacher, rows) for rows in course.teachers_epochs()]
    train(teacher, epochs, 2e-5, 2048, lambda: report(teacher, data))
    return teacher


def practice_texts(course: Course, student: Network) -> list[str]:
    seeds, vocabulary = course.seeds(), sorted(filter(str.isalpha, student.tokenizer.get_vocab()))
    rewritten = [roughened(text, vocabulary) for text in Rewriter(TEACHER, DEVICE).rewritten(seeds, REWRITINGS)]
    return seeds + vocabulary + rewritten + [text for _ in range(RETYPINGS) for text in course.messages()]


def distil(student: Network, texts: list[str], targets: torch.Tensor, data: Path) -> None:
    weights = torch.tensor([STUDENT_WEIGHTS.get(name, 1.0) for name in COLUMNS], device=DEVICE).expand_as(targets)
    epoch = Epoch(Texts(student.tokenizer, texts), targets, weights)
    train(student, [epoch] * STUDENT_EPOCHS, 3e-4, 16_384, lambda: report(student, data))


def write(student: Network, course: Course, folder: Path) -> None:
    student.cpu()
    export_skimmer(fit_skimmer(student, course.written, course.bank + course.comments[:20_000]), folder)
    export(student, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds emobank/ and goemotions/")
    parser.add_argument(
        "--out", type=Path, default=SHIPPED, help="where to write (default: the shipped model's folder)"
    )
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    random.seed(0)
    torch.manual_seed(0)
    course, student = Course(arguments.data), Network(STUDENT, dropout=0.0)
    texts = practice_texts(course, student)
    distil(student, texts, fitted_teacher(course, arguments.data).predict(texts), arguments.data)
    write(student, course, arguments.out)


if __name__ == "__main__":
    main()
