"""The memory page: facts, all that was said, importing and forgetting."""

from collections.abc import Callable

from PySide6.QtGui import QAction

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.entries import EntryList
from anima_desktop.ui.look.widgets import PAGE_MARGINS, Button, SearchField, card, column, label, row
from anima_desktop.ui.memory.facts import Facts
from anima_desktop.ui.memory.forgetting import ForgetDialog
from anima_desktop.ui.memory.lines import line_entry
from anima_desktop.ui.page import Page
from anima_engine.companion import Companion
from anima_engine.log.payloads import LIVED, Payload
from anima_engine.memory.memory import Memory

PAGE_LINES = 60
HITS = 30
CARD_MARGINS = (10, 14, 6, 14)


class MemoryPage(Page):
    def __init__(self, link: Link, open_talk: Callable[[int], None], import_: QAction) -> None:
        super().__init__(link)
        self.facts, self.search = Facts(link), SearchField("Search by meaning", 190)
        self.lines = EntryList("All that was said", "Nothing here.")
        self.open = Button("Open", lambda: open_talk(self.lines.current.id), glyph="conversation")
        self.forget = Button(
            "Forget", lambda: ForgetDialog(link, self.window(), self.lines.current.id).open(), glyph="forget"
        )
        self.import_ = Button("Import…", import_.trigger)
        self.import_.setEnabled(import_.isEnabled())
        self.forget_many = Button("Forget or erase…", lambda: ForgetDialog(link, self.window()).open())
        said = card(
            row(label("All that was said", "heading", wrap=False), None, self.search, margins=(10, 0, 8, 0)),
            self.lines,
            row(self.open, self.forget, None, margins=(10, 0, 0, 0)),
            margins=CARD_MARGINS,
        )
        both = row(gap=12)
        both.addWidget(card(self.facts, margins=CARD_MARGINS), 1)
        both.addWidget(said, 1)
        head = row(label("Memory", "title", wrap=False), None, self.import_, self.forget_many)
        self.setLayout(column(head, both, gap=12, margins=PAGE_MARGINS))
        self.search.searched.connect(lambda: self._look(PAGE_LINES))
        self.lines.ran_out.connect(self._browse_on)
        self.lines.selectionModel().selectionChanged.connect(self._follow)
        self._follow()

    def refresh(self) -> None:
        self.facts.refresh()
        self._look(max(PAGE_LINES, len(self.lines.entries)))

    def _look(self, count: int) -> None:
        if query := self.search.text().strip():
            self.link.command(lambda companion: _recall(companion, query), self._fill)
        else:
            self.link.read(lambda history: Memory(history.database, None).browse(count=count), self._fill)

    def _fill(self, lines: list[Payload]) -> None:
        self.lines.fill([line_entry(line, self.link.name) for line in lines])
        self._follow()

    def _browse_on(self) -> None:
        if not self.search.text().strip():
            last = self.lines.entries[-1].key.id
            self.link.read(lambda history: Memory(history.database, None).browse(last, PAGE_LINES), self._extend)

    def _extend(self, lines: list[Payload]) -> None:
        last = self.lines.entries[-1].key.id if self.lines.entries else 0
        self.lines.extend([line_entry(line, self.link.name) for line in lines if line.id < last])

    def _follow(self) -> None:
        line = self.lines.current
        self.forget.setEnabled(line is not None)
        self.open.setEnabled(line is not None and line.chat == LIVED)


def _recall(companion: Companion, query: str) -> list[Payload]:
    """On the engine's thread, which already holds the index and the embedder."""
    found = (companion.history.payloads.get(hit.id) for hit in companion.memory.recall(query, HITS))
    return [line for line in found if line]
