import pytest

from anima_engine.companion import Reply
from anima_engine.errors import AnimaError
from anima_engine.lab.scenarios import ordinary
from anima_engine.lab.simulator import Simulation, read_script

BIRTH = '{"at": "2026-03-02T18:05:00+01:00", "say": "Hello"}'


def test_the_same_script_and_seed_repeat_exactly_whether_or_not_it_is_sampled(lab):
    script = ordinary(3, 6)
    once, again, other = lab.live(script, 3), lab.live(script, 3, sample_minutes=7), lab.live(script, 4)
    assert once.outreach
    assert once.entries == again.entries != other.entries
    assert once.replies + once.outreach == again.replies + again.outreach


def test_each_line_sets_the_time_zone_from_then_on(lab, tmp_path):
    path = tmp_path / "script.jsonl"
    path.write_text(f'\ufeff{BIRTH}\r\n\r\n{{"at": "2026-03-04T09:00:00+09:00", "say": "I am in Tokyo"}}', "utf-8")
    script = read_script(path)
    with Simulation(tmp_path / "home", script[0].at, lab) as simulation:
        replies = [said for said in simulation.run(script) if isinstance(said, Reply) and not said.reason]
    assert [reply.at.isoformat() for reply in replies] == ["2026-03-02T18:05:00+01:00", "2026-03-04T09:00:00+09:00"]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('{"at": "2026-03-03T10:00:00"}', "offset"),
        ('{"at": "2026-03-01T10:00:00Z"}', "earlier"),
        ('{"at": "2026-03-03T10:00:00Z", "say": " "}', "characters"),
        ('{"at": "2926-03-03T10:00:00Z"}', "100 years"),
        ('{"say": "hi"}', "at"),
        ('{"at": "2026-03-03T10:00:00Z", "text": "hi"}', 'not "text"'),
        ("hello", "malformed"),
    ],
)
def test_a_bad_script_names_its_line(tmp_path, line, fault):
    path = tmp_path / "script.jsonl"
    path.write_text(f"{BIRTH}\n{line}\n")
    with pytest.raises(AnimaError, match=f"line 2: .*{fault}"):
        read_script(path)


def test_it_never_writes_into_an_existing_companion(house, lab):
    with pytest.raises(AnimaError, match="not empty"):
        Simulation(house.home, house.now, lab)
