"""How soon the first checked sentence comes, through the real voice process, beside bare llama-cpp-python.

    python benchmarks/voice_speed.py [--voice V]

On a busy machine, set ANIMA_VOICE_THREADS=1 and read the CPU column: it is what one free core would take.
"""

import argparse
import re
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from itertools import islice

import psutil
from llama_cpp import Llama
from msgspec.structs import replace

from anima_engine.speech.plan import Brief, Intent, Line, Plan
from anima_engine.speech.speak import speak
from anima_models import hub
from anima_models.threads import thread_count
from anima_models.voice import LocalVoice
from anima_models.voice.prompt import CONTEXT_TOKENS, Prompter

NOW = datetime(2027, 3, 4, 19, 0, tzinfo=UTC)
THINGS = ("garden", "commute", "kitchen", "choir", "bicycle", "essay", "attic")
WRITTEN_TOKENS = 20
DRAFTS = 7

Times = tuple[float, float]


def turn(number: int) -> Brief:
    def said(at: int) -> str:
        return f"I spent about an hour on the {THINGS[at % len(THINGS)]} today and it went better than I expected"

    replies = "That sounds like an hour well spent. What made the difference this time?"
    texts = [text for at in range(number) for text in (said(at), replies)]
    lines = tuple(Line(at, "companion" if at % 2 else "user", text, NOW) for at, text in enumerate(texts))
    return Brief(
        plan=Plan(Intent.RESPOND, valence=0.3), now=NOW, seed=number, message=said(number), history=lines[-40:]
    )


def clocks(voice: LocalVoice | None = None) -> Times:
    """Wall and CPU seconds, the voice process's included."""
    child = sum(psutil.Process(voice.pid).cpu_times()[:2]) if voice and voice.pid else 0.0
    return time.perf_counter(), time.process_time() + child


def since(start: Times, voice: LocalVoice | None = None) -> Times:
    wall, cpu = clocks(voice)
    return wall - start[0], cpu - start[1]


def settle(voice: LocalVoice) -> None:
    """Wait until the voice has read all it was given."""
    process, before = psutil.Process(voice.pid), None
    while before != (before := process.cpu_times()[:2]):
        time.sleep(0.4)


def first_sentence(voice: LocalVoice, brief: Brief) -> Times:
    start, shown = clocks(voice), []
    said = speak(brief, voice, on_sentence=lambda _: shown.append(since(start, voice)))
    assert said.voice == voice.name, said.trouble
    return shown[0]


def per_token(pieces: Iterator[str], now: Callable[[], Times]) -> Times:
    stamps = [now() for _ in islice(filter(None, pieces), WRITTEN_TOKENS)]
    return (stamps[-1][0] - stamps[0][0]) / (len(stamps) - 1), (stamps[-1][1] - stamps[0][1]) / (len(stamps) - 1)


def median(times: list[Times]) -> Times:
    return statistics.median(wall for wall, _ in times), statistics.median(cpu for _, cpu in times)


def ours(name: str) -> dict[str, Times]:
    rows: dict[str, list[Times]] = {"typed": [], "pasted": [], "token": []}
    with closing(LocalVoice(name)) as voice:
        for number in range(0, 29, 4):
            voice.warm(turn(number))
            settle(voice)
        for number in range(29, 35):
            brief, kind = turn(number), ("pasted", "typed")[number % 2]
            voice.warm(replace(brief, message=brief.message[:-8] if kind == "typed" else ""))
            settle(voice)
            rows[kind].append(first_sentence(voice, brief))
        for attempt in range(DRAFTS):
            with closing(
                voice.write(turn(34), "Three things come to mind about that, and the first", attempt)
            ) as pieces:
                rows["token"].append(per_token(pieces, lambda: clocks(voice)))
        voice.unload()
        rows["cold"] = [first_sentence(voice, turn(30))]
    return {row: median(times) for row, times in rows.items()}


def bare(name: str) -> dict[str, Times]:
    """The same prompt with the state at its top, where a change makes the model read everything again."""
    threads = thread_count()
    model = Llama(str(hub.fetch(name)), n_ctx=CONTEXT_TOKENS, n_threads=threads, n_threads_batch=threads, verbose=False)
    prompter = Prompter(lambda text: len(model.tokenize(text.encode(), add_bos=False)))
    prompts = [prompter.messages(turn(number)) for number in (*range(0, 29, 4), 29)]
    messages = [{"role": message.role, "content": message.text} for message in prompts[-1]]
    messages[0]["content"] = f"You feel content. {messages[0]['content']}"

    def draft(seed: int) -> Iterator[str]:
        chunks = model.create_chat_completion(messages, stream=True, seed=seed, logit_bias={model.token_eos(): -100})
        return (chunk["choices"][0]["delta"].get("content", "") for chunk in chunks)

    start, text, pieces = clocks(), "", draft(0)
    while not re.search(r"[.!?]\s", text):
        text += next(pieces)
    return {"reread": since(start), "token": median([per_token(draft(seed), clocks) for seed in range(DRAFTS)])}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the voice.")
    parser.add_argument("--voice", default="smollm2-1.7b")
    name = parser.parse_args().voice
    hub.fetch(name)
    mine, theirs = ours(name), bare(name)
    rows = {
        "turn 30, typed (median of 3), s": (mine["typed"], "3.5 on two cores"),
        "turn 30, pasted (median of 3), s": (mine["pasted"], "3.5 on two cores"),
        "from unloaded, s": (mine["cold"], "10 on two cores"),
        "state at the top, s": (theirs["reread"], ""),
        "  times later than typed": ([a / b for a, b in zip(theirs["reread"], mine["typed"], strict=True)], ">= 4"),
        f"writing (median of {DRAFTS}), tokens/s": ([1 / each for each in mine["token"]], ""),
        "  share of bare speed": ([a / b for a, b in zip(theirs["token"], mine["token"], strict=True)], ">= 0.85"),
    }
    print(f"{f'{name}, {thread_count()} thread(s)':34} {'wall':>6} {'CPU':>6}  target")
    for row, ((wall, cpu), target) in rows.items():
        print(f"{row:34} {wall:6.2f} {cpu:6.2f}  {target}")


if __name__ == "__main__":
    main()
