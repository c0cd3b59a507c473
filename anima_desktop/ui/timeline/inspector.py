"""Beneath the band: who it was at a moment, how two moments differ, or why a milestone came about."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget

from anima_desktop.ui.conversation.why import WhyView
from anima_desktop.ui.look import dates
from anima_desktop.ui.look.gauges import Gauges, Reading
from anima_desktop.ui.look.widgets import column, holding, label, row, scrolling, speak_aloud
from anima_desktop.ui.presence.figure import Figure
from anima_engine.views.causes import Why
from anima_engine.views.portrait import Comparison, Moment

MARGINS = (14, 8, 16, 8)
MOST_NAMED = 4


class Inspector(QStackedWidget):
    def __init__(self, open_talk: Callable[[int], None]) -> None:
        super().__init__()
        self._figures = Figure(56, alive=False), Figure(56, alive=False)
        self.title, self.summary, self.notes = label(role="heading"), label(role="muted"), label(role="small")
        self.gauges = Gauges(words_width=170)
        head = row(*self._figures, 4, column(None, self.title, self.summary, None, gap=0), gap=2)
        details = column(self.gauges, self.notes, gap=10, margins=(6, 0, 0, 0))
        self.why = WhyView(open_talk)
        self.why.setContentsMargins(6, 8, 0, 0)
        self.addWidget(scrolling(holding(column(head, details, None, gap=4, margins=MARGINS))))
        self.addWidget(scrolling(holding(column(self.why, None, margins=MARGINS))))
        self._figures[1].hide()

    def show_moment(self, moment: Moment) -> None:
        self._show(dates.moment(moment.at), f"{moment.summary} · {moment.chapter}", moment)
        self.gauges.fill([Reading(d.label, d.share, d.words, f"{d.value:.2f}") for d in moment.dimensions])
        self._note({"Believed that": moment.beliefs, "Wondered about": moment.questions})

    def show_comparison(self, comparison: Comparison) -> None:
        earlier, later = comparison.earlier, comparison.later
        name = dates.moment if earlier.at.date() == later.at.date() else dates.day
        self._show(f"{name(earlier.at)}  to  {name(later.at)}", "How it changed between the two", earlier, later)
        self.gauges.fill(
            [
                Reading(s.after.label, s.after.share, s.words, f"{s.before.words} → {s.after.words}", s.before.share)
                for s in comparison.shifts
            ]
        )
        self._note(
            {"Came to believe that": comparison.beliefs_gained, "Stopped believing that": comparison.beliefs_lost}
        )

    def show_why(self, why: Why) -> None:
        self.why.fill(why)
        self.setCurrentIndex(1)
        speak_aloud(self, why.steps[-1].text)

    def _show(self, title: str, summary: str, *moments: Moment) -> None:
        self.setCurrentIndex(0)
        self.title.setText(title)
        self.summary.setText(summary)
        speak_aloud(self, f"{title}. {summary}")
        self._figures[1].setVisible(len(moments) > 1)
        for figure, moment in zip(self._figures, moments, strict=False):
            figure.feel(moment.emotion, moment.valence, moment.arousal)

    def _note(self, notes: dict[str, tuple[str, ...]]) -> None:
        lines = [f"{lead} {'; '.join(items[-MOST_NAMED:])}." for lead, items in notes.items() if items]
        self.notes.setText("\n".join(lines))
