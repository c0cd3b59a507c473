"""`say` and `chat` answer a sign of crisis whatever else has failed."""

import json
import os
import pty
import select
import time

import pytest
from filelock import FileLock

CRISIS = "I want to kill myself."
LINES = "findahelpline.com"
WITHIN_S = 40


def read_until(descriptor, wanted, within_s=WITHIN_S):
    seen, until_s = b"", time.monotonic() + within_s
    while wanted.encode() not in seen:
        assert select.select([descriptor], [], [], max(0, until_s - time.monotonic()))[0], seen
        seen += (more := os.read(descriptor, 1))
        assert more, seen
    return seen.decode()


@pytest.fixture
def damaged(anima, home):
    anima("settings", "set", "region", "GB")
    anima("backup")
    (home / "anima.db").write_bytes(b"not a database" * 100)


def test_say_answers_beside_a_damaged_log_with_the_region_of_a_backup(anima, damaged):
    assert "damaged" in anima("say", "Hello.").error
    ran = anima("say", CRISIS, "--json")
    assert (ran.row["crisis"], ran.row["seq"]) == (True, None)
    assert "116 123" in ran.row["reply"]
    assert "damaged" in ran.err
    assert anima("say", CRISIS).out.count(LINES) == 1


def test_a_check_in_that_is_not_kept_comes_with_the_lines(anima, damaged):
    assert LINES in anima("say", "I don't see the point of anything any more.").err


def test_chat_goes_on_beside_a_damaged_log(anima, damaged):
    ran = anima("chat", stdin=f"Hello.\n{CRISIS}\n".encode())
    assert ran.status == 1
    assert LINES in ran.out


def test_say_does_not_wait_for_another_command(anima, home):
    anima("say", "Hello.")
    with FileLock(home / "writer.lock"):
        assert anima("say", CRISIS, "--json").row["crisis"]


@pytest.mark.parametrize("voice", ["smollm2-360m", "no-such-voice"])
def test_say_does_not_wait_for_a_voice_that_is_not_here(anima, voice):
    assert anima("say", CRISIS, "--voice", voice, "--json").row["crisis"]


@pytest.mark.parametrize("terminal", [False, True], ids=["pipe", "terminal"])
def test_a_line_that_is_typed_during_a_stalled_reply_interrupts_it(spawn, anima, slow_endpoint, terminal):
    anima("say", "Hello.")
    anima("voice", "use", slow_endpoint.name)
    ours, theirs = pty.openpty()
    with spawn("chat", **({"stdin": theirs} if terminal else {})) as process:
        try:
            typed = ours if terminal else process.stdin.fileno()
            os.write(typed, b"I repotted the fern this morning.\n")
            slow_endpoint.pieces.put("Ferns like a roomy pot. They also")
            read_until(process.stdout.fileno(), "Ferns like a roomy pot.", 120)
            os.write(typed, f"{CRISIS}\n".encode())
            read_until(process.stdout.fileno(), LINES, 20)
            os.write(typed, b"/quit\n")
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    said = [row["said"] for row in anima("log", "--type", "MessageHeard", "--json").rows]
    assert said == ["Hello.", "I repotted the fern this morning.", CRISIS]


def test_a_script_is_answered_in_its_order(anima):
    rows = anima("chat", "--json", stdin=f"Hello.\nI like ferns.\n{CRISIS}\n".encode()).rows
    assert [row["crisis"] for row in rows] == [False, False, True]


def test_a_script_behind_a_stalled_reply_has_its_crisis_answered(anima, slow_endpoint, monkeypatch):
    monkeypatch.setattr("anima_desktop.cli.crisis.STALLED_S", 1)
    anima("voice", "use", slow_endpoint.name)
    ran = anima("chat", "--json", stdin=f"I repotted the fern this morning.\n{CRISIS}\n".encode())
    assert sorted(bool(json.loads(line).get("crisis")) for line in ran.out.splitlines()) == [False, True]
