"""What the voice would learn from, to look through and strike."""

from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from anima_desktop.ui.conversation.correcting import CorrectDialog
from anima_desktop.ui.link import Link
from anima_desktop.ui.look import dates
from anima_desktop.ui.look.colours import colours
from anima_desktop.ui.look.entries import Entry, EntryList
from anima_desktop.ui.look.widgets import Button, column, label, row
from anima_engine.learning import commands
from anima_engine.learning.lessons import Lesson, Stock
from anima_engine.views.training import MERITS, left_out

EMPTY = "Nothing yet. A language model's replies gather here as you talk, and any that you edit."


class Examples(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._lessons: dict[int, Lesson] = {}
        self._struck: set[int] = set()
        self.list, self.left_out = EntryList("What it learns from", EMPTY), label(role="small")
        self.list.setLayoutMode(EntryList.LayoutMode.SinglePass)  # in batches, striking one would lose the place
        self.strike = Button("Strike", self._strike, glyph="close")
        self.strike.setToolTip("A struck reply stays in the conversation, and is not learned from")
        self.correct = Button("Edit", self._correct, glyph="edit")
        foot = row(self.correct, self.strike, 8, self.left_out, margins=(10, 0, 8, 0))
        foot.setStretch(3, 1)
        self.setLayout(column(self.list, foot))
        self.list.selectionModel().selectionChanged.connect(self._follow)
        self._follow()

    def fill(self, stock: Stock) -> None:
        """Newest first, whatever their merit, so that striking one leaves it in its place."""
        chosen, lessons = self.list.current, sorted(stock.lessons + stock.struck, key=lambda lesson: -lesson.seq)
        self._lessons, self._struck = {each.seq: each for each in lessons}, {each.seq for each in stock.struck}
        self.list.fill([self._entry(lesson) for lesson in lessons])
        if chosen != self.list.current:
            self.list.select(chosen)
        self.left_out.setText(left_out(stock))
        self._follow()

    def _entry(self, lesson: Lesson) -> Entry:
        c, struck, message = colours(), lesson.seq in self._struck, " ".join(lesson.brief.message.split())
        return Entry(
            lesson.seq,
            lesson.reply.text,
            f"You: {message}" if message else "It wrote first",
            dot=QColor(c.line if struck else c.accent if lesson.merit in ("corrected", "liked") else c.series[1]),
            note=f"{'Struck: not learned from' if struck else MERITS[lesson.merit]}  ·  {dates.day(lesson.reply.at)}",
        )

    def _follow(self) -> None:
        for button in (self.strike, self.correct):
            button.setEnabled(self.list.current is not None)
        self.strike.show_as(*(("Put back", "again") if self.list.current in self._struck else ("Strike", "close")))

    def _strike(self) -> None:
        seq = self.list.current
        self._link.command(partial(commands.strike, seq=seq, struck=seq not in self._struck))

    def _correct(self) -> None:
        CorrectDialog(self._link, self.window(), self._lessons[self.list.current].reply).open()
