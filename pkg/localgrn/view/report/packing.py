"""Packs the page's data into compressed blocks, which `scripts/base/unpacking.js` opens when a view needs them."""

import json
import zlib
from base64 import b64encode
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Array, Floats
from localgrn.core.table import spans

_BLOCK_BYTES = 250_000
_FULL_BITS = 20
"""Of a mantissa: six digits."""
Packed = dict[str, Any]
"""Says how to unpack a value, and from which blocks."""


class Blocks:
    def __init__(self) -> None:
        self.texts: list[str] = []

    @property
    def size(self) -> int:
        return sum(map(len, self.texts))

    def _add(self, content: bytes, strategy: int = zlib.Z_RLE) -> int:
        """Numbers have runs but few repeated phrases, and looking only for runs is several times faster."""
        deflate = zlib.compressobj(strategy=strategy)
        self.texts.append(b64encode(deflate.compress(content) + deflate.flush()).decode())
        return len(self.texts) - 1

    def json(self, value: Any) -> Packed:
        text = json.dumps(value, separators=(",", ":"), allow_nan=False)
        return {"kind": "json", "block": self._add(text.encode(), zlib.Z_DEFAULT_STRATEGY)}

    def _planes(self, words: Array) -> int:
        """All the first bytes, then all the second ones, and so on: alike bytes compress better together."""
        return self._add(words.astype("<u4").view(np.uint8).reshape(-1, 4).T.tobytes())

    def column(self, cells: "pd.Series[Any]") -> Packed:
        if cells.dtype.kind in "iub":
            return {"kind": "whole", "block": self._planes(cells.to_numpy(np.int32))}
        if cells.dtype.kind == "f":
            # A double's upper half keeps q-values far below what single precision holds.
            upper = rounded(cells.to_numpy(float), _FULL_BITS).view(np.uint64) >> np.uint64(32)
            return {"kind": "real", "block": self._planes(upper)}
        codes, labels = pd.factorize(cells)
        texts = self.json([*map(str, labels.tolist()), ""])
        return {"kind": "text", "block": self._planes(codes % (len(labels) + 1)), "labels": texts}

    def table(self, frame: pd.DataFrame | None) -> Packed | None:
        if frame is None:
            return None
        columns = [[str(title), self.column(cells)] for title, cells in frame.items()]
        return {"kind": "table", "length": len(frame), "columns": columns}

    def rows(self, table: Array) -> Packed:
        """Rows of bytes, in blocks that open one at a time."""
        step = _BLOCK_BYTES // max(table.shape[1], 1) + 1
        blocks = [self._add(table[rows].astype(np.uint8).tobytes()) for rows in spans(0, len(table), step)]
        return {"width": table.shape[1], "step": step, "blocks": blocks}


def rounded(values: Floats, bits: int) -> Floats:
    """To so many bits of mantissa. The rest are 0, and take no room."""
    mantissas, exponents = np.frexp(values)
    return np.asarray(np.ldexp(np.rint(np.ldexp(mantissas, bits + 1)), exponents - bits - 1))
