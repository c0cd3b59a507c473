"""From the bytes of an endpoint's answer to the text of its reply.

The events are read by their shape and not against a schema, because each service adds fields and nulls of its own.
"""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain

from anima_models.voice.remote.refusals import CONTEXT_FULL, FILTERED, Failure, marked_cause, refusal

MOST_BYTES = 8_000_000
"""An event takes about 300 bytes, so this is several times the longest reply that is asked for."""
BROKE_OFF = "its reply broke off"
UNREADABLE = "its answer is not JSON that can be read"
THOUGHT_TOO_LONG = "the model spent its whole length on thinking, so choose one that does not think"

_DONE = b"[DONE]"
_CUT_SHORT = {
    "length": "its reply was cut off at the length limit",
    "model_length": CONTEXT_FULL,
    "content_filter": FILTERED,
    "error": "it reported an error in the middle of a reply",
}


def limited(received: Iterable[bytes]) -> Iterator[bytes]:
    size = 0
    for data in received:
        if (size := size + len(data)) > MOST_BYTES:
            raise Failure("its answer does not end")
        yield data


def reply_text(received: Iterable[bytes], model: str, *, streamed: bool = True) -> Iterator[str]:
    """The reply in pieces, without the thinking that the server has set apart. Raises Failure unless it is whole."""
    finished, spoke = not streamed, False
    for event in _events(limited(received)) if streamed else [_parsed(b"".join(limited(received)))]:
        match event:
            case bytes():
                return
            case {"error": {"code": int(status)} as error} if 300 <= status < 600:
                raise Failure(refusal(status, str(error), model))
            case {"error": error} if error:
                raise Failure(marked_cause(str(error)) or _CUT_SHORT["error"])
            case {"choices": [dict(choice), *_]}:
                text = _text(choice.get("delta") or choice.get("message"))
                spoke = spoke or bool(text.strip())
                yield text
                reason = str(choice.get("finish_reason") or "")
                if reason in _CUT_SHORT:
                    raise Failure(THOUGHT_TOO_LONG if reason == "length" and not spoke else _CUT_SHORT[reason])
                finished = finished or bool(reason)
    if not finished:
        raise Failure(BROKE_OFF)


def _text(delta: object) -> str:
    match delta:
        case {"refusal": str(refused)} if refused:
            raise Failure("the model refused to answer")
        case {"content": str(text)} | {"type": "text", "text": str(text)}:
            return text.encode(errors="ignore").decode()  # half of a surrogate pair could not be stored
        case {"content": list(parts)}:  # Mistral's, where thinking is a part of another type
            return "".join(_text(part) for part in parts if isinstance(part, dict) and part.get("type") == "text")
    return ""


def _events(received: Iterable[bytes]) -> Iterator[object]:
    """The JSON of each server-sent event, and _DONE. Its data may span lines, and not every server ends it."""
    data = bytearray()
    for line in _lines(received):
        field, _, value = line.removeprefix(codecs.BOM_UTF8).partition(b":")
        if field == b"error":  # older llama-servers
            yield {"error": _parsed(value)}
        elif field == b"data" and value.strip() == _DONE and not data:
            yield _DONE
        elif field == b"data":
            data += value.strip()
            try:
                event = _parsed(data)
            except Failure:
                continue
            data.clear()
            yield event
        elif data and not line:
            raise Failure(UNREADABLE)


def _lines(received: Iterable[bytes]) -> Iterator[bytes]:
    """httpx's own line splitting also splits inside JSON, at U+2028."""
    line = bytearray()
    for data in chain(received, [b"\n"]):
        *ends, rest = data.split(b"\n")
        for end in ends:
            yield bytes(line + end).rstrip(b"\r")
            line.clear()
        line += rest


def _parsed(data: bytes | bytearray) -> object:
    try:
        return json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError) as error:
        raise Failure(UNREADABLE) from error
