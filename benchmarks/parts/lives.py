"""The companions that the benchmarks measure."""

from datetime import timedelta
from itertools import cycle
from pathlib import Path

from msgspec.structs import replace

from anima_engine.companion import Companion
from anima_engine.conversation import Replied
from anima_engine.lab.lives import Lab
from anima_engine.lab.scenarios import ordinary, pool
from anima_engine.lab.simulator import Simulation
from anima_engine.log.payloads import LIVED
from anima_models.appraisal import LearnedAppraiser
from anima_models.embedding import MiniLmEmbedder

LAB = Lab(LearnedAppraiser(), MiniLmEmbedder())


def five_years(home: Path) -> None:
    script = ordinary(1, 1826)
    sparse = [line for line in script if (line.at.date() - script[0].at.date()).days % 6 == 0 or line.say is None]
    with Simulation(home, script[0].at, LAB, LAB) as simulation:
        for _ in simulation.run(sparse):
            pass
        simulation.companion.configure(replace(simulation.companion.state.settings, voice="plain"))


def talkative(home: Path, lines: int) -> None:
    MiniLmEmbedder().fetch()
    texts = cycle(pool("talk") + pool("questions") + pool("warm"))
    with Companion(home, LAB, LAB) as companion:
        companion.configure(replace(companion.state.settings, first_run_done=True, voice="plain"))
        journal, values = companion.journal, companion.state.values
        unchanged = companion.state.layout.pack(values, values)
        for first in range(0, lines, 500):
            with journal.transaction():
                for number in range(first, first + 500):
                    at, kind = journal.now - timedelta(minutes=10 * (lines - number)), ("user", "companion")[number % 2]
                    line = journal.payloads.add(kind, next(texts), seq=journal.next_seq, at=at, chat=LIVED)
                    if kind == "companion":
                        journal.append(Replied(line, "plain", "endorsed", change=unchanged))
        while companion.memory.catch_up(2000):
            pass
