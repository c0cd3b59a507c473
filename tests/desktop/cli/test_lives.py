"""Simulating a life, and reading it back."""

import json

import pytest

from anima_engine.log.database import LOG_NAME

SCRIPT = [
    {"at": "2026-03-02T18:05:00+01:00", "say": "I have a job interview on Thursday at ten."},
    {"at": "2026-03-07T00:00:00+01:00"},
]


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "script.jsonl"
    path.write_text("\n".join(map(json.dumps, SCRIPT)))
    return path


def test_the_same_script_and_seed_give_the_same_bytes(anima, script, home):
    first, again, other = (anima("simulate", script, "--seed", n, "--sample-minutes", 360, "--json") for n in (1, 1, 2))
    assert first.out == again.out != other.out
    by_kind = {row["kind"]: row for row in first.rows}
    assert {"seq", "reason", "text"} <= by_kind["outreach"].keys()
    assert by_kind["reply"]["voice"] == "plain"
    assert all(0 <= value <= 1 for value in by_kind["sample"]["values"].values())
    assert all(row["at"].endswith("+01:00") for row in first.rows)
    assert not home.exists()


def test_a_simulated_life_can_be_read_back(anima, script, home):
    rows = anima("--home", home, "simulate", script, "--json").rows
    outreach = next(row for row in rows if row["kind"] == "outreach")
    events = anima("log", "--json").rows
    assert [event["seq"] for event in events] == list(range(1, anima("verify", "--json").row["events"] + 1))
    assert events[outreach["seq"] - 1]["said"] == outreach["text"]
    assert (
        anima("log", "-n", 2, "--json").rows == anima("log", "--after", len(events) - 2, "--json").rows == events[-2:]
    )
    assert outreach["seq"] in [mark["seq"] for mark in anima("timeline", "--json").rows if mark["kind"] == "outreach"]
    assert "interview" in json.dumps(anima("why", outreach["seq"], "--json").row["causes"])
    assert anima("status", "--at", "2026-03-04T12:00+01:00", "--json").row["at"].startswith("2026-03-04T1")
    assert "not yet born" in anima("status", "--at", "2020-01-01").error
    assert "future" in anima("status", "--at", "2999-01-01").error


def test_a_simulation_never_writes_into_a_companion(anima, script, home):
    anima("say", "Hello.")
    before = (home / LOG_NAME).read_bytes()
    assert anima("--home", home, "simulate", script, "--json").rows
    assert (home / LOG_NAME).read_bytes() == before


def test_a_bad_script_is_refused_before_it_is_lived(anima, script):
    script.write_text(json.dumps(SCRIPT[1]) + "\n" + json.dumps(SCRIPT[0]))
    assert "line 2" in anima("simulate", script).error
    assert "ordinary" in anima("simulate", "--scenario", "odd").error
    assert "either" in anima("simulate").error
    assert "number" in anima("simulate", script, "--sample-minutes", "nan").error


def test_verify_and_doctor_fail_on_a_damaged_log(anima, home):
    anima("say", "Hello.")
    whole = (home / LOG_NAME).read_bytes()
    (home / LOG_NAME).write_bytes(whole[: len(whole) // 4].ljust(len(whole), b"\0"))
    assert "damaged" in anima("verify").error
    assert anima("doctor").status == 1
