import os
import random
import shutil
import socket
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from anima_engine.errors import AnimaError
from anima_models import hub
from anima_models.hub import transfer
from anima_models.hub.download import cached_file, fetch_file
from anima_models.hub.transfer import RETRY_PAUSES_S

VOICE = "smollm2-360m"
FILE = hub.find(VOICE).gguf.filename
MODEL = b"GGUF" + random.Random(0).randbytes(999_996)


def dropped_at_60_percent(content):
    return content[: len(content) * 6 // 10]


def wrong_bytes(content):
    return content[::-1]


@pytest.fixture
def served(mock_hub):
    mock_hub.files[FILE] = MODEL
    return mock_hub


def test_the_size_is_known_before_any_of_it_is_downloaded(served):
    assert hub.download_size(VOICE) == len(MODEL)
    reports = []
    path = hub.fetch(VOICE, lambda progress: reports.append((progress, served.bytes_sent)))
    assert reports[0] == (hub.Progress("downloading", 0, len(MODEL)), 0)
    assert reports[-1][0].done == len(MODEL)
    assert path.read_bytes() == MODEL


def test_nothing_connects_once_the_voice_is_there(served):
    path = hub.fetch(VOICE)
    served.requests.clear()
    assert (hub.fetch(VOICE), hub.voice_path(VOICE), hub.download_size(VOICE)) == (path, path, 0)
    assert served.requests == []


def test_requests_say_nothing_about_the_user(served, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    hub.fetch(VOICE)
    assert {name for request in served.requests for name in request.headers} == {
        "Host", "Accept", "Accept-Encoding", "Connection", "User-Agent",
    }  # fmt: skip
    assert {request.headers["User-Agent"] for request in served.requests} == {"anima-desktop"}


def test_a_dropped_download_resumes(served):
    served.faults = [dropped_at_60_percent]
    assert hub.fetch(VOICE).read_bytes() == MODEL
    assert served.bytes_sent == len(MODEL)


def test_a_download_outlasts_half_a_minute_without_a_network(served, monkeypatch):
    slept = []
    monkeypatch.setattr(transfer, "RETRY_PAUSES_S", RETRY_PAUSES_S)
    monkeypatch.setattr(transfer, "time", SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept)))
    served.faults = [lambda content: content if sum(slept) > 30 else b""] * 100
    assert hub.fetch(VOICE).read_bytes() == MODEL


@pytest.mark.parametrize("socks", ["socks://127.0.0.1:1", "socks5://127.0.0.1:1"])
def test_the_web_proxy_is_used_and_a_socks_one_beside_it_does_no_harm(served, monkeypatch, socks):
    proxy = os.environ["HF_ENDPOINT"]
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("all_proxy", socks)
    with pytest.raises(AnimaError, match="SOCKS"):
        hub.fetch(VOICE)
    monkeypatch.setenv("http_proxy", proxy)
    assert hub.fetch(VOICE).read_bytes() == MODEL
    assert all(request.path.startswith("http://") for request in served.requests)  # as a proxy is asked


def test_it_starts_again_where_the_server_cannot_resume(served):
    served.faults, served.resumes = [dropped_at_60_percent], False
    assert hub.fetch(VOICE).read_bytes() == MODEL


def test_a_partial_model_is_never_offered_and_the_next_try_resumes_it(served):
    served.faults = [dropped_at_60_percent] * 3
    with pytest.raises(AnimaError, match="Cannot reach"):
        hub.fetch(VOICE)
    assert not hub.is_ready(VOICE)
    assert hub.download_size(VOICE) == len(MODEL) * 4 // 10
    assert hub.fetch(VOICE).read_bytes() == MODEL
    assert served.bytes_sent == len(MODEL)


def test_a_part_of_a_file_that_has_since_changed_is_discarded(served):
    served.faults = [dropped_at_60_percent] * 3
    with pytest.raises(AnimaError):
        hub.fetch(VOICE)
    served.files[FILE] = newer = b"GGUF" + MODEL[::-1]
    assert hub.fetch(VOICE).read_bytes() == newer
    assert not list(hub.models_folder().rglob("*.part"))


def test_wrong_bytes_are_downloaded_again(served):
    served.faults = [wrong_bytes]
    assert hub.fetch(VOICE).read_bytes() == MODEL


def test_bytes_that_stay_wrong_are_refused(served):
    served.faults = [wrong_bytes] * 2
    with pytest.raises(AnimaError, match="checksum"):
        hub.fetch(VOICE)
    assert not hub.is_ready(VOICE)


def test_cancelling_keeps_what_has_arrived(served):
    cancel = threading.Event()
    with pytest.raises(hub.Cancelled):
        hub.fetch(VOICE, lambda progress: progress.done and cancel.set(), cancel)
    assert not hub.is_ready(VOICE)
    assert 0 < hub.download_size(VOICE) < len(MODEL)


def test_a_second_process_waits_for_the_first_and_downloads_nothing(served):
    script = f"from anima_models import hub; hub.fetch({VOICE!r}, lambda progress: print(progress.stage, flush=True))"
    others = []

    def start_another(_):
        if not others:
            others.append(subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True))
            assert others[0].stdout.readline() == "waiting\n"

    hub.fetch(VOICE, start_another)
    assert "downloading" not in others[0].communicate()[0]
    assert (others[0].returncode, served.bytes_sent) == (0, len(MODEL))


def test_a_full_disk_is_noticed_first(served, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(AnimaError, match="disk space"):
        hub.fetch(VOICE)
    assert served.bytes_sent == 0


def test_an_unwritable_folder_is_named(served):
    hub.models_folder().touch()
    with pytest.raises(AnimaError, match="Cannot write to the models folder"):
        hub.fetch(VOICE)


def test_no_network_is_a_clear_error(served, monkeypatch):
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{never_listening.getsockname()[1]}")
        with pytest.raises(AnimaError, match="Check the network"):
            hub.fetch(VOICE)


def test_a_voice_that_the_hub_refuses_is_named(mock_hub):
    with pytest.raises(AnimaError, match="does not serve unsloth/Qwen3"):
        hub.fetch("qwen3-4b")


def test_a_removed_voice_is_gone(served):
    hub.fetch(VOICE)
    hub.remove(VOICE)
    assert hub.voice_path(VOICE) is None


def test_a_small_file_is_checked_by_its_git_hash_and_then_cached(mock_hub):
    mock_hub.files["config.json"], mock_hub.faults = b'{"a": 1}', [wrong_bytes]
    assert cached_file("some/model", "onnx/config.json") is None
    path = fetch_file("some/model", "onnx/config.json")
    assert path.read_bytes() == b'{"a": 1}'
    assert cached_file("some/model", "onnx/config.json") == path


@pytest.mark.parametrize(
    ("name", "cause"), [("smollm3", "no voice called"), ("gone.gguf", "Cannot read"), (__file__, "not a GGUF")]
)
def test_a_wrong_name_or_file_is_explained(name, cause):
    with pytest.raises(AnimaError, match=cause):
        hub.voice_path(name)
