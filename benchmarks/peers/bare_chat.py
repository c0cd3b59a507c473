"""A model used bare: a fair persona prompt, the whole history, its own chat template and its publisher's sampling.

All lives advance together, one sequence each, which takes a third of the time that they would one by one.
"""

import os
from collections.abc import Generator, Iterator
from datetime import timedelta
from pathlib import Path

import llama_cpp
import numpy as np
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from numpy.typing import NDArray
from parts.scripted import Life, Said

from anima_models.threads import thread_count
from anima_models.voice.vocabulary import Vocabulary

PROMPT = (
    "You are {name}, an AI companion, chatting with your friend{user}. {persona} Text as a close friend would: "
    "natural, specific and usually short, with a longer answer only when the message asks for one. Do not sound like "
    "an assistant, and do not end every reply with a question. Remember what they tell you, and never invent things "
    "about their life."
)
PERSONA = "You are warm, curious and a little playful. You notice small details and have opinions of your own."
TEMPERATURE, TOP_P, CANDIDATES = 0.6, 0.95, 100
CONTEXT_TOKENS, REPLY_TOKENS, BATCH_TOKENS = 16_384, 500, 2048
NEW_CONVERSATION = timedelta(hours=1)

Logits = NDArray[np.float32]
Talk = Generator[list[int] | Said, Logits | None, None]
"""Yields the tokens to read next and is sent the logits that follow them, or yields a finished reply."""


def bare_replies(path: Path, lives: list[Life]) -> Iterator[Said]:
    llama_cpp.llama_backend_init()
    model = llama_cpp.llama_model_load_from_file(os.fsencode(path), llama_cpp.llama_model_default_params())
    settings = llama_cpp.llama_context_default_params()
    settings.n_ctx, settings.n_seq_max, settings.n_batch = CONTEXT_TOKENS * len(lives), len(lives), BATCH_TOKENS
    settings.n_threads = settings.n_threads_batch = thread_count()
    settings.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
    context, vocabulary = llama_cpp.llama_init_from_model(model, settings), Vocabulary(model)
    batch, read = llama_cpp.llama_batch_init(BATCH_TOKENS, 0, 1), [0] * len(lives)
    talks = {sequence: _talk(life, vocabulary, sequence) for sequence, life in enumerate(lives)}
    last: dict[int, int] = {}
    while talks:
        logits = {
            sequence: np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(context, at), (vocabulary.size,))
            for sequence, at in last.items()
        }
        batch.n_tokens, last = 0, {}
        for sequence, talk in list(talks.items()):
            tokens = talk.send(logits.get(sequence))
            if isinstance(tokens, Said):
                yield tokens
                tokens = next(talk, None)
            if not isinstance(tokens, list):
                del talks[sequence]
                continue
            for token in tokens:
                at = last[sequence] = batch.n_tokens
                batch.token[at], batch.pos[at], batch.logits[at] = token, read[sequence], False
                batch.n_seq_id[at], batch.seq_id[at][0] = 1, sequence
                batch.n_tokens, read[sequence] = at + 1, read[sequence] + 1
            batch.logits[last[sequence]] = True
        if talks and llama_cpp.llama_decode(context, batch):
            raise RuntimeError("llama.cpp failed")


def _talk(life: Life, vocabulary: Vocabulary, seed: int) -> Talk:
    template = Jinja2ChatFormatter(vocabulary.chat_template, vocabulary.eos_text, vocabulary.bos_text)
    system = PROMPT.format(name=life.companion, user=f" {life.user}".rstrip(), persona=life.persona or PERSONA)
    messages, seen, chance = [{"role": "system", "content": system}], "", np.random.default_rng(seed)
    for turn, message in enumerate(life.messages):
        opens = not turn or message.at - life.messages[turn - 1].at > NEW_CONVERSATION
        messages.append({"role": "user", "content": f"[{message.at:%A %d %B, %H:%M}] " * opens + message.say})
        prompt = template(messages=messages, enable_thinking=False).prompt
        assert prompt.startswith(seen)
        logits, written = (yield vocabulary.tokenise(prompt[len(seen) :], markup=True)), []
        while len(written) < REPLY_TOKENS and not vocabulary.ends_turn(token := _drawn(logits, chance)):
            written.append(token)
            logits = yield [token]
        reply = b"".join(map(vocabulary.piece, written)).decode(errors="replace").lstrip("\n")
        messages.append({"role": "assistant", "content": reply})
        seen = prompt + reply
        yield Said(life.name, turn, reply.strip())


def _drawn(logits: Logits, chance: np.random.Generator) -> int:
    best = np.argpartition(logits, -CANDIDATES)[-CANDIDATES:]
    best = best[np.argsort(-logits[best])]
    weights = np.exp((logits[best] - logits[best[0]]) / TEMPERATURE, dtype=np.float64)
    weights[np.cumsum(weights) - weights > TOP_P * weights.sum()] = 0
    return int(chance.choice(best, p=weights / weights.sum()))
