"""What it knows about the user, each fact with the words it came from."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QWidget

from anima_desktop.ui.link import Link
from anima_desktop.ui.look import dates
from anima_desktop.ui.look.entries import Entry, EntryList
from anima_desktop.ui.look.widgets import Button, Segments, column, label, row
from anima_desktop.ui.memory.forgetting import ForgetDialog
from anima_engine.memory.facts import Fact
from anima_engine.memory.memory import Memory

NO_FACTS = "Nothing here. It learns only from your own words."
NONE_REPLACED = "When you tell it that something has changed, the old fact moves here."


class Facts(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._replaced = link, False
        self.list = EntryList("Facts about you", NO_FACTS)
        self.edit = Button("Edit", self._on_chosen(self._edit), glyph="edit")
        self.pin = Button("Pin", self._on_chosen(self._pin), glyph="pin")
        self.pin.setToolTip("A pinned fact is at hand in every reply")
        self.forget = Button("Forget", self._on_chosen(self._forget), glyph="forget")
        self.ages = Segments(["Current", "Replaced"])
        head = row(label("About you", "heading", wrap=False), None, self.ages, margins=(10, 0, 8, 0))
        self.setLayout(column(head, self.list, row(self.edit, self.pin, self.forget, None, margins=(10, 0, 0, 0))))
        self.ages.select(0)
        self.ages.chosen.connect(self._choose_age)
        self.list.selectionModel().selectionChanged.connect(self._follow)
        self._follow()

    def refresh(self) -> None:
        self._link.read(lambda history: Memory(history.database, None).facts(include_replaced=True), self._fill)

    def _choose_age(self, place: int) -> None:
        self._replaced = bool(place)
        self.list.when_empty = NONE_REPLACED if place else NO_FACTS
        self.list.viewport().update()
        self.refresh()

    def _fill(self, facts: list[Fact]) -> None:
        chosen = self.list.current
        shown = [fact for fact in facts if bool(fact.replaced_at) == self._replaced]
        self.list.fill([Entry(fact, fact.text, note=_source(fact)) for fact in shown])
        self.list.select(next((fact for fact in shown if chosen and fact.id == chosen.id), None))
        self._follow()

    def _follow(self) -> None:
        fact = self.list.current
        self.forget.setEnabled(fact is not None)
        for button in (self.edit, self.pin):
            button.setEnabled(fact is not None and not fact.replaced_at)
        self.pin.show_as("Unpin" if fact and fact.pinned else "Pin", "pin")

    def _on_chosen(self, act: Callable[[Fact], None]) -> Callable[[], None]:
        return lambda: act(self.list.current)

    def _edit(self, fact: Fact) -> None:
        def correct(text: str) -> None:
            if text != fact.text:
                self._link.command(lambda companion: companion.edit_fact(fact.id, text))

        dialog = QInputDialog(self)
        dialog.setWindowTitle("Correct a fact")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setLabelText("What it should know instead:")
        dialog.setTextValue(fact.text)
        dialog.resize(480, dialog.sizeHint().height())
        dialog.textValueSelected.connect(correct)
        self._link.forgot.connect(dialog.close)
        dialog.open()

    def _pin(self, fact: Fact) -> None:
        self._link.command(lambda companion: companion.pin_fact(fact.id, not fact.pinned))

    def _forget(self, fact: Fact) -> None:
        ForgetDialog(self._link, self.window(), fact.id).open()


def _source(fact: Fact) -> str:
    parts = (
        fact.pinned and "Pinned",
        "Corrected by you" if fact.edited else f"You said “{fact.source}”",
        dates.day(fact.at),
        fact.replaced_at and f"Replaced on {dates.day(fact.replaced_at)}",
    )
    return "  ·  ".join(part for part in parts if part)
