"""The voice process. It writes replies in the order asked, and reads ahead while it has none to write.

Its arguments are the GGUF file, the voice's name and the size of the context.
"""

import os
import sys
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue
from typing import IO

from anima_engine.ports import VoiceError
from anima_models import child
from anima_models.voice.protocol import Failed, Finished, Request, Stop, UseAdapter, Warm, Write, Wrote


class Inbox:
    """Filled by the listening thread. A Stop overtakes whatever is waiting."""

    def __init__(self) -> None:
        self.requests: SimpleQueue[Write | Warm | UseAdapter] = SimpleQueue()
        self.wanted: set[int] = set()

    def take(self, request: Request) -> None:
        if isinstance(request, Stop):
            self.wanted.discard(request.id)
            return
        if isinstance(request, Write):
            self.wanted.add(request.id)
        self.requests.put(request)


def serve(path: Path, name: str, context_tokens: int, inbox: Inbox, out: IO[bytes]) -> None:
    from anima_models.voice.writer import Writer

    writer = Writer(path, name, context_tokens)
    while True:
        request = inbox.requests.get()
        if isinstance(request, UseAdapter):
            writer.use_adapter(request.path)
            continue
        if isinstance(request, Warm):
            steps = writer.read_ahead(request.brief)
            while inbox.requests.empty() and next(steps, None) is not None:
                pass
            continue
        with closing(writer.write(request.brief, request.begun, request.attempt)) as pieces:
            while request.id in inbox.wanted and (piece := next(pieces, None)) is not None:
                child.send(out, Wrote(request.id, piece))
        child.send(out, Finished(request.id))


def main() -> None:
    out = child.take_output()
    inbox = Inbox()
    child.listen(inbox.take)
    try:
        serve(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), inbox, out)
    except VoiceError as error:
        child.send(out, Failed(str(error)))
    except Exception as error:
        child.send(out, Failed(" ".join(f"{type(error).__name__}: {error}".split())))
    os._exit(1)


if __name__ == "__main__":
    main()
