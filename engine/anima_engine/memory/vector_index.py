"""The lines nearest in meaning, by an exhaustive faiss search over one byte a dimension."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

RANGE_DEVIATIONS = 6.0
"""A byte spans this many standard deviations of a unit vector's components, either way."""
_ZERO = 128


def pack(vectors: NDArray[np.float32]) -> NDArray[np.uint8]:
    """As faiss's QT_8bit_direct_signed reads them."""
    scaled: NDArray[np.float32] = np.rint(vectors * _scale(vectors.shape[-1])).clip(1 - _ZERO, _ZERO - 1)
    return (scaled + _ZERO).astype(np.uint8)


def _scale(dimensions: int) -> float:
    return float(_ZERO * dimensions**0.5 / RANGE_DEVIATIONS)


class Nearest(NamedTuple):
    """Nearest first."""

    ids: NDArray[np.int64]
    cosines: NDArray[np.float32]
    commonness: NDArray[np.float32]
    """Each line's mean cosine to all lines. Small talk lies near everything, and so near any query."""


class VectorIndex:
    def __init__(self) -> None:
        self.ids: NDArray[np.int64] = np.empty(0, np.int64)
        self._index: Any = None
        self._sum: Any = 0

    def add(self, ids: NDArray[np.int64], packed: NDArray[np.uint8]) -> None:
        if self._index is None:
            import faiss

            kind = faiss.ScalarQuantizer.QT_8bit_direct_signed
            self._index = faiss.IndexScalarQuantizer(packed.shape[1], kind, faiss.METRIC_INNER_PRODUCT)
        self._index.add_sa_codes(packed)
        self._sum += packed.sum(axis=0, dtype=np.uint32).astype(np.int64) - _ZERO * len(packed)
        self.ids = np.concatenate([self.ids, ids])

    def nearest(self, vector: Vector, count: int) -> Nearest:
        if self._index is None:
            return Nearest(self.ids, np.empty(0, np.float32), np.empty(0, np.float32))
        import faiss

        faiss.omp_set_num_threads(1)  # it holds for the calling thread only; a pool would spin after each search
        query = pack(vector[None]).astype(np.float32) - _ZERO
        products, rows = self._index.search(query, min(count, len(self.ids)))
        found, square = self._stored(rows[0]), _scale(len(vector)) ** 2
        commonness = np.einsum("ij,j->i", found, (self._sum / len(self.ids)).astype(np.float32))
        return Nearest(self.ids[rows[0]], products[0] / square, commonness / square)

    def cosines(self, vector: Vector, ids: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Those of the lines that have a vector, and how near each is."""
        if not len(rows := np.flatnonzero(np.isin(self.ids, ids))):
            return self.ids[rows], np.empty(0, np.float32)
        return self.ids[rows], np.einsum("ij,j->i", self._stored(rows), vector) / _scale(len(vector))

    def _stored(self, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        import faiss

        codes = faiss.rev_swig_ptr(self._index.codes.data(), self._index.codes.size()).reshape(len(self.ids), -1)
        found: NDArray[np.float32] = codes[rows].astype(np.float32) - _ZERO
        return found
