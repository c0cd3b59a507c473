"""What the base model made of the examples, on disk: it is the same in every epoch, and too large for memory."""

import math
import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from numpy.typing import DTypeLike
from torch import Tensor


class Shelf:
    """A file of numbered rows of one shape. It is not mapped, so a full disk is an error and not a crash."""

    def __init__(self, path: Path, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        path.touch()
        self._path, self._shape, self._dtype = path, shape, np.dtype(dtype)
        self._row_bytes = math.prod(shape) * self._dtype.itemsize

    def put(self, rows: Sequence[int], values: Tensor) -> None:
        stored = values.cpu().numpy().astype(self._dtype, order="C", copy=False)
        with self._path.open("r+b") as file:
            for row, places in _runs(rows):
                file.seek(row * self._row_bytes)
                file.write(stored[places].data)
            file.flush()
            os.fsync(file.fileno())

    def get(self, rows: Sequence[int]) -> Tensor:
        values = np.empty((len(rows), *self._shape), self._dtype)
        with self._path.open("rb") as file:
            for row, places in _runs(rows):
                file.seek(row * self._row_bytes)
                if file.readinto(values[places].data) < values[places].nbytes:
                    raise EOFError(f"{self._path.name} has been cut short")
        return torch.from_numpy(values)


def _runs(rows: Sequence[int]) -> Iterator[tuple[int, slice]]:
    """Each stretch of consecutive rows: its first, and its places among `rows`."""
    for _, run in groupby(range(len(rows)), key=lambda place: rows[place] - place):
        places = list(run)
        yield rows[places[0]], slice(places[0], places[-1] + 1)
