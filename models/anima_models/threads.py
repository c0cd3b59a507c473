"""How many threads a voice gets, to speak or to be trained."""

import os

import psutil

from anima_engine.ports import VoiceError

MOST_THREADS = 8
"""Writing is bound by memory bandwidth, which this many cores use up."""


def thread_count() -> int:
    if chosen := os.environ.get("ANIMA_VOICE_THREADS", "").strip():
        if not chosen.isdecimal() or not int(chosen):
            raise VoiceError(f"ANIMA_VOICE_THREADS must be a positive number, not {chosen!r}")
        return int(chosen)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, max(2, psutil.cpu_count(logical=False) or allowed), MOST_THREADS)
