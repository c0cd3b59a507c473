"""Why an endpoint gave no reply, in words. Its own are never repeated, since servers quote the key or the prompt."""

import re

FILTERED = "its content filter stopped the conversation"
NO_CREDIT = "its credit is used up"
CONTEXT_FULL = "the conversation does not fit the model's context, which is set in the server"

_BY_STATUS = {
    400: "it did not accept the request",
    401: "its key is missing or wrong",
    402: NO_CREDIT,
    403: "it forbids this model or request, to this key or to this country",
    404: "the address is wrong, or it has no model called {model}",
    405: "the address is wrong",
    408: "it ran out of time",
    413: CONTEXT_FULL,
    422: "it did not accept the request",
    429: "it has had too many requests",
    502: "the model behind it is down",
    503: "it is overloaded, or still loading the model",
    504: "it ran out of time",
}
_BY_MARK = {
    # OpenRouter's 403, and the 400 of OpenAI and Azure
    re.compile(r"flagged|moderation|guardrail|content_filter|content_policy"): FILTERED,
    # OpenAI's 429
    re.compile(r"insufficient_quota"): NO_CREDIT,
    # llama-server, OpenAI and LM Studio
    re.compile(r"exceed_context_size|context[ _]length|context window"): CONTEXT_FULL,
}


class Failure(Exception):
    """No reply, or no whole one. The message completes "The endpoint failed: ..."."""


def marked_cause(error: str) -> str:
    """The cause that the text of an error shows, where a status alone would mislead. Empty if there is none."""
    return next((cause for mark, cause in _BY_MARK.items() if mark.search(error.lower())), "")


def refusal(status: int, error: str, model: str) -> str:
    other = "it points to another address" if 300 <= status < 400 else "it reported an error"
    return f"{marked_cause(error) or _BY_STATUS.get(status, other).format(model=model)} ({status})"
