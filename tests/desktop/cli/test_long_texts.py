"""Very long texts that are stored already hold nothing up."""

import json

import pytest

from anima_desktop.cli import terminal
from anima_engine.companion import Companion
from anima_models.appraisal import LearnedAppraiser

resource = pytest.importorskip("resource")

CAP_BYTES = 3_000_000_000


@pytest.mark.timeout(60)
def test_a_long_run_of_spaces_is_put_on_one_line():
    spaces = " " * 1_000_000
    assert terminal.one_line(f"a{spaces}b{spaces}\n\u2028{spaces}c\td") == f"a{spaces}b c\td"


def test_a_huge_line_that_an_earlier_release_imported_does_not_end_say(spawn, home):
    with Companion(home, LearnedAppraiser()) as companion, (journal := companion.journal).transaction():
        huge = "my cat sleeps on the lighthouse stairs, and ferns grow by the harbour " * 227_000
        journal.payloads.add("user", huge, seq=companion.state.seq, at=journal.now, chat=1)
    for _ in range(2):
        with spawn(
            "say",
            "Do you remember my cat on the lighthouse stairs?",
            "--json",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES)),
        ) as process:
            out, err = process.communicate()
        assert process.returncode == 0, err
        assert len(json.loads(out)["reply"]) < 1000
