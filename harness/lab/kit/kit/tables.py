"""Numbers as .raw, .csv and .npy files."""

from __future__ import annotations

import ast
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kit.params import fail

_MAGIC = b"\x93NUMPY\x01\x00"
# struct's letter for each of NumPy's types.
_LETTERS = {"i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "u4": "I", "i8": "q", "u8": "Q"}
_LETTERS.update(f4="f", f8="d")


@dataclass
class Table:
    """A vector has one column, and an image one for each sample of a row."""

    rows: int
    cols: int
    values: list[float]  # row by row


def read_table(path: Path) -> Table:
    contents = path.read_bytes()
    if not contents.startswith(_MAGIC):
        fail(f"{path.name} is declared as text, not as numbers")
    body = contents.index(b"\n", 10) + 1
    header = ast.literal_eval(contents[10:body].decode())
    rows, cols = header["shape"][0], math.prod(header["shape"][1:])
    layout = f"<{rows * cols}{_LETTERS[header['descr'][1:]]}"
    return Table(rows, cols, list(struct.unpack_from(layout, contents, body)))


def table_bytes(name: str, values: Sequence[float], shape: tuple[int, ...]) -> bytes:
    if math.prod(shape) != len(values):
        fail(f"{name}: the shape does not match the number of values")
    if name.endswith(".npy"):
        kind = "i8" if all(isinstance(value, int) for value in values) else "f8"
        header = f"{{'descr': '<{kind}', 'fortran_order': False, 'shape': {shape}, }}"
        body = struct.pack(f"<{len(values)}{_LETTERS[kind]}", *values)
        return _MAGIC + b"\x76\x00" + header.ljust(117).encode() + b"\n" + body
    cols = max(1, math.prod(shape[1:]))
    is_csv = name.endswith(".csv")
    rows = [values[start : start + cols] for start in range(0, len(values), cols)]
    lines = [("," if is_csv else " ").join(map(str, row)) for row in rows]
    if is_csv and cols == 2 and not any("." in line for line in lines):
        lines = [line.replace(",", ", ") for line in lines]  # "1,5" could be one decimal number
    if not is_csv:
        lines.insert(0, " ".join(map(str, shape)))
    return "".join(line + "\n" for line in lines).encode()
