"""A version that was checked on an earlier prompt goes through the gate once more, against the voice as it is shipped.

The result is recorded, and nothing is switched.
"""

import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from anima_engine.errors import AnimaError
from anima_engine.history import History
from anima_engine.learning import commands, files, lessons
from anima_engine.learning.commands import Stopped
from anima_engine.learning.ledger import Adapter
from anima_models import child, hub
from anima_models.training import probes, record
from anima_models.training.asking import ask
from anima_models.training.examiner import EXAMINER, Examine
from anima_models.training.examples import Example
from anima_models.training.gate import Verdict
from anima_models.training.run import Write


def recheck(
    home: Path,
    adapter: Adapter,
    write: Write,
    on_share: Callable[[float], None] = lambda _: None,
    cancel: threading.Event | None = None,
) -> Adapter:
    """Raises Stopped if it is cancelled, a training begins, or the version is deleted. It is then still due."""
    voice, file = adapter.run.begun.voice, files.adapter_file(home, adapter.run)
    model = hub.voice_path(voice)
    if model is None:
        raise AnimaError(f"version {adapter.number} cannot be checked until {voice} is downloaded")
    with History.open(home) as history:
        kept_back = [each for each in lessons.stock(history).lessons if each.seq in adapter.run.begun.held_out]
        rounds = probes.rounds(history.profile(history.state()))

    def check() -> None:
        if (cancel and cancel.is_set()) or not file.exists() or record.is_running(home):
            raise Stopped(f"the check of version {adapter.number} gave way, and the voice is unchanged")

    check()
    request = Examine(model, voice, None, file, None, [Example(it.brief, it.reply.text) for it in kept_back], rounds)
    failure = f"the check of version {adapter.number} broke off ({{cause}}), and the voice is unchanged"
    with closing(ask(child.start(EXAMINER), request, check, failure)) as told:
        while not isinstance(message := next(told), Verdict):
            on_share(message)
    checks = tuple(each for each in message.checks if kept_back or each.name != "loss")
    return write(partial(commands.note_recheck, run=adapter.run, checks=checks))
