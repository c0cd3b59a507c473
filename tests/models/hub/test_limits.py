"""The hub's limit on requests."""

import hashlib
import threading
import time
from types import SimpleNamespace

import pytest

from anima_engine.errors import AnimaError
from anima_models import hub
from anima_models.hub.download import fetch_file

VOICE, MODEL = "smollm2-360m", b"GGUF and the rest"


@pytest.fixture
def busy_hub(serving, tmp_path, monkeypatch):
    """Refuses the first request of `method` with `headers`, and all others for `closed_s` after it."""
    busy = SimpleNamespace(method="HEAD", headers={}, closed_s=1.0, opens_s=None, refused=0)

    def answer(request):
        if busy.opens_s is None and request.command == busy.method:
            busy.opens_s = time.monotonic() + busy.closed_s
        closed = busy.opens_s is not None and time.monotonic() < busy.opens_s
        busy.refused += closed
        request.send_response(429 if closed else 200)
        served = {"ETag": hashlib.sha256(MODEL).hexdigest(), "Content-Length": str(len(MODEL))}
        for name, value in (busy.headers if closed else served).items():
            request.send_header(name, value)
        request.end_headers()
        if request.command == "GET" and not closed:
            request.wfile.write(MODEL)

    monkeypatch.setenv("HF_ENDPOINT", serving(answer))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setenv("ANIMA_MODELS", str(tmp_path))
    return busy


@pytest.mark.parametrize("method", ["HEAD", "GET"])
@pytest.mark.parametrize("headers", [{"RateLimit": '"resolvers";r=0;t=1'}, {"Retry-After": "1"}])
def test_a_download_waits_in_view_for_the_reset_that_the_hub_names(busy_hub, method, headers):
    busy_hub.method, busy_hub.headers, reports = method, headers, []
    assert hub.fetch(VOICE, reports.append).read_bytes() == MODEL
    assert busy_hub.refused == 1
    assert hub.Progress("limited", 0, 1) in reports


def test_a_single_file_waits_too(busy_hub):
    busy_hub.headers = {"Retry-After": "1"}
    assert fetch_file("some/model", "model.onnx").read_bytes() == MODEL


def test_the_wait_can_be_cancelled(busy_hub):
    busy_hub.headers, cancel = {"RateLimit": '"resolvers";r=0;t=290'}, threading.Event()
    with pytest.raises(hub.Cancelled):
        hub.fetch(VOICE, lambda progress: progress.total == 290 and cancel.set(), cancel)


def test_a_wait_of_hours_is_named_and_not_sat_out(busy_hub):
    busy_hub.headers = {"Retry-After": "7200"}
    with pytest.raises(AnimaError, match="Try again in 120 minutes"):
        hub.fetch(VOICE)
