"""The columns of a frame as features, read as the `dpl` command reads the cells of a file."""

import re
import warnings
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np

from ._arrays import Array, Floats
from ._report import DPLWarning

_GAPS = {"", "?", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "\\n"}
_GAPS_IN_NUMBERS = _GAPS | {"-", ".", "none"}  # in a category, these three are often values
_TRUTHS = {"true": 1.0, "false": 0.0}


def numbers(cells: Array, name: str) -> Floats:
    """A column of numbers, (n, 1). pandas leaves one as text if it has a gap such as "?"."""
    if cells.dtype.kind in "biuf":
        return cells.astype(float)[:, None]
    return np.array([_number(cell, name) for cell in _texts(cells)], float).reshape(-1, 1)


def vectors(cells: Array, name: str, length: int) -> Floats:
    """A column whose every cell holds `length` numbers, or the text of such a list."""
    out = np.full((len(cells), length), np.nan)
    for row, cell in enumerate(cells):
        if not np.ndim(cell):
            if (text := str(cell).strip()).lower() in _GAPS_IN_NUMBERS:
                continue
            cell = [_number(part, name) for part in re.findall(r"[^][(){},\s]+", text)]
        if len(cell) != length:
            raise ValueError(f"column {name!r}, row {row}: it has {len(cell)} values, not {length}")
        out[row] = cell
    return out


def one_hot(cells: Array, name: str, values: list[str]) -> Floats:
    """A category, with a feature for each of its values. A gap is NaN, and a new value is zeros."""
    places: dict[object, int] = {_meaning(value): at for at, value in enumerate(values)}
    places |= {value: at for at, value in enumerate(values)}
    # pandas reads these words as missing, even where the command took them for values.
    places[None] = next((places[word] for word in ("NA", "None") if word in places), -1)
    texts, unseen = _texts(cells), len(values)
    found = {
        text: places.get(text, -1 if _is_gap(text) else places.get(_meaning(text), unseen))
        for text in set(texts)
    }
    if new := sorted(str(text) for text, at in found.items() if at == unseen):
        warnings.warn(
            f"column {name!r}: training did not see {new[:10]}, which count as none of its values",
            DPLWarning,
            stacklevel=2,
        )
    at = np.array([found[text] for text in texts], int)[:, None]
    return np.where(at < 0, np.nan, at == np.arange(len(values)))


def _texts(cells: Array) -> list[str | None]:
    """Each cell as trimmed text, or None if the frame marks it as missing."""

    def text(cell: Any) -> str | None:
        if isinstance(cell, str):
            return cell.strip()
        return None if str(cell) in ("None", "nan", "<NA>", "NaT") else str(cell)

    return [text(cell) for cell in cells]


def _is_gap(text: str | None) -> bool:
    return text is None or text.lower() in _GAPS


def _meaning(text: str | None) -> object:
    """What spellings of one value share. A frame has lost the file's own: 3.0 was 3, or 003."""
    with suppress(InvalidOperation):
        if (number := Decimal(text or "")).is_finite():
            return number
    return ("truth", text.lower()) if text and text.lower() in _TRUTHS else text


def _number(text: str | None, name: str) -> float:
    if text is None or text.lower() in _GAPS_IN_NUMBERS:
        return np.nan
    try:
        return _TRUTHS[text.lower()] if text.lower() in _TRUTHS else float(text)
    except ValueError:
        raise ValueError(f"column {name!r} holds {text!r}, which is not a number") from None
