"""The inner life, in words first. The numbers are one click further."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QGridLayout, QStackedWidget

from anima_desktop.ui.inner.belief_graph import BeliefGraph
from anima_desktop.ui.inner.cube import Cube
from anima_desktop.ui.link import Link
from anima_desktop.ui.look import dates
from anima_desktop.ui.look.colours import mood_colour
from anima_desktop.ui.look.entries import Entry, EntryList
from anima_desktop.ui.look.gauges import Gauges, Reading
from anima_desktop.ui.look.widgets import Part, Segments, card, column, holding, label, row, scrolling
from anima_desktop.ui.page import Page
from anima_engine.views.inner import Gauge, InnerLife, inner_life


class InnerPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.summary, self._focus, self._pulse = label(role="strong"), label(), label(role="muted", wrap=False)
        self._questions, self._dreams, self._wishes = label(), label(), label(role="muted")
        self._cube, self.beliefs = Cube(), BeliefGraph()
        self._chemistry, self._body, self.needs, self._reasons = Gauges(0), Gauges(4), Gauges(2), Gauges(5, 84)
        self.numbers = EntryList("Every level")
        self.views, self._stack = Segments(["In words", "The numbers"]), QStackedWidget()
        self._stack.addWidget(scrolling(holding(column(self._cards(), None, margins=(28, 0, 24, 20)))))
        legend = label("Every level from 0 to 1, under the name that the command line gives it.", "small")
        every = card(row(10, legend, gap=0), self.numbers, margins=(10, 16, 6, 8))
        self._stack.addWidget(holding(column(every, margins=(28, 0, 28, 20))))
        head = row(label("Inner life", "title", wrap=False), None, self.views, margins=(28, 20, 28, 0))
        self.setLayout(column(head, self._stack, gap=12))
        self.views.select(0)
        self.views.chosen.connect(self._stack.setCurrentIndex)
        self.views.chosen.connect(self.refresh)
        link.changed.connect(self.refresh_soon)

    def refresh(self) -> None:
        if status := self.link.status:
            self._colour = mood_colour(status.valence, status.arousal)
            self.link.read(lambda history: inner_life(history, status), self._fill)

    def _cards(self) -> QGridLayout:
        feeling = row(self._cube, column(None, self.summary, 4, self._chemistry, None), gap=16)
        graph = "Those it was born with, and those it learned. A fuller circle is a surer belief."
        grid = QGridLayout()
        grid.setSpacing(12)
        for place, content in {
            (0, 0, 1, 3): _card("Feeling", "Three simulated chemicals place it between eight basic emotions.", feeling),
            (0, 3, 1, 2): _card("Body", "Stress shows here, and makes its replies shorter.", self._body, self._pulse),
            (1, 0, 1, 3): _card(
                "Reasons to write",
                "Each builds up by itself. A full one may become a message.",
                self._reasons,
                self._wishes,
            ),
            (1, 3, 1, 2): _card("Needs", "The longer the bar, the more it lacks this.", self.needs),
            (2, 0, 1, 5): _card("Beliefs", graph, self.beliefs),
            (3, 0, 1, 3): _card(
                "Dreams", "At night it replays what stayed with it, tangled with older things.", self._dreams
            ),
            (3, 3, 1, 2): _card("On its mind", "Its focus, and its open questions.", self._focus, self._questions),
        }.items():
            grid.addWidget(content, *place)
        for fifth in range(5):
            grid.setColumnStretch(fifth, 1)
        return grid

    def _fill(self, life: InnerLife) -> None:
        if self._stack.currentIndex():
            self.numbers.fill([Entry(g.label, f"{g.share:.2f}    {g.label}", note=g.meaning) for g in life.numbers])
            return
        self.summary.setText(life.summary)
        ease, drive, alarm = (gauge.share for gauge in life.chemistry)
        self._cube.place(ease, drive, alarm, self._colour)
        for gauges, values in ((self._chemistry, life.chemistry), (self._body, life.body), (self.needs, life.needs)):
            gauges.fill(_readings(values))
        live = [reason for reason in life.reasons if reason.meaning]
        self._reasons.fill(_readings(live))
        self._wishes.setText("\n".join(reason.meaning for reason in live) or "It has no reason to write just now.")
        self._pulse.setText(f"Its heart beats {life.pulse_bpm:.0f} times a minute.")
        self._focus.setText(life.focus)
        topics = "".join(f"\n·  {topic}" for topic in life.questions)
        self._questions.setText(f"It wonders about:{topics}" if topics else "It has no open questions.")
        dreams = [f"{dates.day(dream.at)}  ·  {dream.text}" for dream in life.dreams]
        self._dreams.setText("\n\n".join(dreams) or "It has not dreamt yet.")
        self.beliefs.fill(life.beliefs)


def _card(title: str, explanation: str, *parts: Part) -> QFrame:
    return card(column(label(title, "heading"), label(explanation, "small"), gap=1), *parts, None, gap=10)


def _readings(gauges: Sequence[Gauge]) -> list[Reading]:
    return [Reading(gauge.label, gauge.share, gauge.words, gauge.meaning) for gauge in gauges]
