"""A multivariate series, and reading one from a CSV file as people save them."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anima_engine.errors import AnimaError
from anima_engine.log.layout import Values

SHORTEST_OPENING = 300
"""From fewer rows the forecaster learns the noise, and much of a healthy series alarms."""
AMPLE_OPENING = 500
OPENING_SHARE = 0.2
MOST_COLUMNS = 500
MOST_CELLS = 10_000_000
LARGEST_VALUE = 1e150

_TOP_LINES = 50
_TITLE_LINES = 5
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?"}
_FOOTERS = {"total", "totals", "grand total", "sum", "average", "mean"}
_TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_TIME_NAME = re.compile(r"|unnamed: 0|index|id|row|step|t|epoch|(date|time|datetime|timestamp)([ _(].*)?", re.I)
_OPENING_IN_NAME = re.compile(r"_tr_(\d+)_")
_NOTATIONS = {
    decimal: re.compile(rf"[-+]?(\d*|[1-9]\d{{0,2}}([{group}\s']\d{{3}})+)([{decimal}]\d+)?(e[-+]?\d+)?")
    for decimal, group in (".,", ",.")
}
_QUANTITY = re.compile(r"[-+(]?[$€£]?\s?\d[\d,. '\xa0\u202f]*\s?[%$€£)]?")
_ISO_DATE = re.compile(r"\d{4}-\d\d")
_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2,4}")


class Series(NamedTuple):
    name: str
    columns: tuple[str, ...]
    values: Values
    labels: NDArray[np.bool_] | None
    opening: int
    """How many rows at the start are free of anomalies."""
    times: Sequence[str] = ()
    """What the file calls each row, if it has a column for that."""
    left_out: tuple[str, ...] = ()
    """Columns that are not watched: text and times."""


def read_series(path: Path, opening: int | None = None) -> Series:
    """Without `opening`, it is the number after `_tr_` in the name, or else a first part with no labelled row."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(
            path, "rt", encoding="utf-8-sig", errors="replace", newline=""
        ) as lines:
            return _series(path.name, *_table(lines), opening)
    except (OSError, EOFError, zlib.error, csv.Error, AnimaError) as error:
        raise AnimaError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def _table(lines: Iterable[str]) -> tuple[list[str], list[list[str]], list[int]]:
    """The header, the rows, and the line of each. Titles above the header, comments and empty rows are passed over."""
    top = list(islice(lines, _TOP_LINES))
    if "\0" in "".join(top):
        raise AnimaError("this is not UTF-8 text: save it as CSV UTF-8")
    delimiter = max("\t;|,", key=lambda mark: sum(mark in line for line in top) > len(top) / 3 or mark == ",")
    reader = csv.reader(chain(top, lines), delimiter=delimiter, skipinitialspace=True)
    rows, places, cells = [], [], 0
    for row in reader:
        cells += len(row)
        if len(row) > MOST_COLUMNS or cells > MOST_CELLS:
            raise AnimaError(f"the limit is {MOST_COLUMNS} columns and {MOST_CELLS:,} cells")
        if any(map(str.strip, row)) and not row[0].startswith("# "):
            rows.append(row)
            places.append(reader.line_num)
    if rows and rows[-1][0].strip().lower() in _FOOTERS:
        del rows[-1], places[-1]
    return _headed(rows, places)


def _headed(rows: list[list[str]], places: list[int]) -> tuple[list[str], list[list[str]], list[int]]:
    counts = [sum(_is_meant_as_number(_cleaned(cell)) for cell in row if cell) for row in rows[:_TOP_LINES]]
    if not any(counts):
        raise AnimaError("it holds no rows of numbers")
    width = mode(len(row) for row, count in zip(rows, counts, strict=False) if count)
    first = next(place for place, count in enumerate(counts) if count and len(rows[place]) >= width)
    later = zip(*(row for row in rows[first + 1 : first + _TOP_LINES] if len(row) >= width), strict=False)
    numeric = [mode(_is_meant_as_number(_cleaned(cell)) for cell in cells) for cells in later]
    headers = [place for place, row in enumerate(rows[: first + _TITLE_LINES]) if _is_header(row, numeric)]
    first = max(first, headers[-1] + 1 if headers else 0)
    header = max(rows[:first], key=lambda row: sum(map(bool, row)), default=[])
    if not first and rows[0] == [str(place) for place in range(max(2, width))]:  # as pandas names columns
        header, first = rows[0], 1
    if first == len(rows):
        raise AnimaError("it holds no rows of numbers")
    if len(header) < width - 1:
        header = [str(place + 1) for place in range(width)]
    for row, place in zip(rows[first:], places[first:], strict=True):
        if len(row) < width or any(row[width:]):
            raise AnimaError(f"line {place} has {len(row)} cells, and the other rows have {width}")
    names = [name.strip() for name in header] + [""] * (width - len(header))
    return names[:width], [row[:width] for row in rows[first:]], places[first:]


def _is_header(row: list[str], numeric: list[bool]) -> bool:
    """Whether it names the labels, or has words above all the columns of numbers."""
    above = [_cleaned(cell) for cell, is_numeric in zip(row, numeric, strict=False) if is_numeric]
    return "label" in above or (len(above) > 1 and not any(map(_is_meant_as_number, above)))


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def _is_meant_as_number(cell: str) -> bool:
    return (cell != "nan" and _is_number(cell)) or bool(_QUANTITY.fullmatch(cell) and not _DATE.fullmatch(cell))


def _series(name: str, header: list[str], rows: list[list[str]], places: list[int], opening: int | None) -> Series:
    watched: list[tuple[str, Values]] = []
    unwatched: list[tuple[str, Sequence[str]]] = []
    labels = None
    for title, cells in zip(header, zip(*rows, strict=True), strict=True):
        numbers = _numbers(title, cells, places)
        if title.lower() == "label":
            if numbers is None or not np.isin(np.nan_to_num(numbers), (0, 1)).all():
                raise AnimaError(f"the column {title} must hold only 0 and 1")
            labels = numbers == 1
        elif numbers is None or (_TIME_NAME.fullmatch(title) and _only_moves_on(numbers)):
            unwatched += [(title, cells)] if any(cells) else []
        else:
            watched.append((title, _filled(numbers)))
    if not watched:
        raise AnimaError("it has no column of measurements")
    columns, values = zip(*watched, strict=True)
    times = max(unwatched, key=lambda column: len(set(column[1])), default=("", ()))[1]
    if times and _ISO_DATE.match(times[-1]) and times[0] > times[-1] and list(times) == sorted(times, reverse=True):
        raise AnimaError("its newest row comes first: sort it with the oldest first")
    opening = _opening(name, len(rows), labels, opening)
    return Series(name, columns, np.column_stack(values), labels, opening, times, tuple(t for t, _ in unwatched))


def _only_moves_on(numbers: Values) -> bool:
    return bool(numbers[-1] > numbers[0] and not (np.diff(numbers) < 0).any())


def _numbers(title: str, cells: Sequence[str], places: list[int]) -> Values | None:
    """NaN where a cell is missing, and None for a column of text."""
    try:
        numbers = np.array(cells, float)
    except ValueError:
        cleaned = _ungrouped([_cleaned(cell) for cell in cells])
        given = [cell for cell in cleaned if cell != "nan"]
        if sum(map(_is_meant_as_number, given)) <= len(given) / 2:
            return None
        for cell, clean, place in zip(cells, cleaned, places, strict=True):
            if not _is_number(clean):
                advice = "write it as a plain number, such as 1234.5"
                raise AnimaError(f"line {place} has {cell[:40]!r} in the column {title}: {advice}") from None
        numbers = np.array(cleaned, float)
    if (wild := np.abs(numbers) > LARGEST_VALUE).any():
        row = int(wild.argmax())
        raise AnimaError(f"line {places[row]} has {cells[row][:40]!r} in the column {title}, which is too large")
    return None if np.isnan(numbers).all() else numbers


def _cleaned(cell: str) -> str:
    plain = cell.strip().lower().replace("−", "-")
    return "nan" if plain in _MISSING else _TRUTHS.get(plain, plain)


def _ungrouped(cells: list[str]) -> list[str]:
    """A column's numbers in plain form, if they fit just one of the two notations: 1,234 alone fits both."""
    numbers = [cell for cell in cells if cell != "nan"]
    fitting = [mark for mark, notation in _NOTATIONS.items() if all(map(notation.fullmatch, numbers))]
    if len(fitting) != 1:
        return cells
    return [re.sub(rf"[^\w+\-{fitting[0]}]", "", cell).replace(",", ".") for cell in cells]


def _filled(numbers: Values) -> Values:
    """A missing reading repeats the last one."""
    known = ~np.isnan(numbers)
    return numbers[np.maximum.accumulate(np.where(known, np.arange(len(numbers)), known.argmax()))]


def _opening(name: str, rows: int, labels: NDArray[np.bool_] | None, given: int | None) -> int:
    clean = int(labels.argmax()) if labels is not None and labels.any() else rows
    if given is None and (named := _OPENING_IN_NAME.search(name)):
        given = int(named[1])
    usual = max(SHORTEST_OPENING, min(AMPLE_OPENING, rows // 2), int(OPENING_SHARE * rows))
    opening = min(clean, usual) if given is None else given
    if rows <= max(opening, SHORTEST_OPENING):
        raise AnimaError(f"it has {rows} rows, and needs more than the {max(opening, SHORTEST_OPENING)} to learn from")
    if opening > clean:
        raise AnimaError(f"row {clean + 1} is labelled as an anomaly, inside the opening of {opening} rows")
    if opening < SHORTEST_OPENING:
        raise AnimaError(f"it opens with {opening} rows free of anomalies, and needs {SHORTEST_OPENING} to learn from")
    return opening
