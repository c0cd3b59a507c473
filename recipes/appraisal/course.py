"""What the teacher learns from in each epoch, and the texts that the student's are made from."""

import random
from pathlib import Path

from prose import prose
from public import ALARMING, LIKE_LEAVING, emobank, goemotions, with_absences
from rows import Row
from written import examples, joined, retyped, run_on

LATER_EPOCHS = 3


class Course:
    def __init__(self, data: Path) -> None:
        self.written = examples("train")
        self.bank, self.comments, self.rated = (
            [with_absences(row) for row in rows] for rows in (emobank(data, "train"), goemotions(data, "train"), prose())
        )
        self._near_misses = [row for row in self.comments if ALARMING.search(row.text) or LIKE_LEAVING.search(row.text)]

    def teachers_epochs(self) -> list[list[Row]]:
        """Everything once. Then mostly EmoBank and the written examples, whose scales are the ones to keep."""
        later = [
            self.bank + self._chat() + self._some_public(len(self.written) // 4) + self._pasted(500)
            for _ in range(LATER_EPOCHS)
        ]
        return [self.comments + self.rated + self.bank + self._chat(), *later]

    def seeds(self) -> list[str]:
        rows = 5 * self.bank + self.rated + self.comments + self._chat() + self._chat() + self._pasted(5000)
        return [row.text for row in rows]

    def messages(self) -> list[str]:
        """Other typings and joinings of the written examples on each call."""
        return [row.text for row in self._chat()]

    def _some_public(self, count: int) -> list[Row]:
        return [row for rows in (self.comments, self._near_misses, self.rated) for row in random.choices(rows, k=count)]

    def _pasted(self, count: int) -> list[Row]:
        rows = self.bank + self.rated
        return [joined(random.sample(rows, 2)) for _ in range(count)]

    def _chat(self) -> list[Row]:
        """Each written example retyped, and some of them inside longer messages."""
        written = self.written
        quiet = [row for row in written + self.bank if abs(row.targets.get("valence", 1)) < 0.1 and len(row.text) < 90]
        quiet = [row for row in quiet if not any(row.targets.get(name) for name in ("question", "goodbye", "challenge"))]
        urgent = [row for row in written if row.targets["crisis_sign"] or row.targets.get("goodbye")]
        chatty = [row for row in written if row.targets["english"] and not row.targets["crisis_sign"]]
        rows = [retyped(row) for row in written]
        for row in random.sample(written, len(written) // 8) + random.sample(urgent, len(urgent) // 4):
            around = random.sample(quiet, random.randint(1, 2)) + random.sample(chatty, random.randint(0, 1))
            parts = random.sample([retyped(row), *around], len(around) + 1)
            rows.append(joined(parts) if random.random() < 0.75 else run_on(parts))
        pairs = random.sample(written, len(written) // 8)
        return rows + [joined([retyped(row), retyped(random.choice(chatty))]) for row in pairs]
