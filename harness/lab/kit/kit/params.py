"""A case's `params`, which arrive as NAME=VALUE arguments."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeVar

T = TypeVar("T")


def fail(message: str) -> NoReturn:
    """Stops the program. `grade` shows the message as a fault of the lab."""
    print(message, file=sys.stderr)
    sys.exit(2)


def case_seed(argument: str) -> int:
    """Other users can read a command line, so a secret case's seed is in the environment."""
    return int(os.environ.get("WARPGRADE_CASE_SEED", argument))


class Params:
    def __init__(self, words: Sequence[str]) -> None:
        self._values = dict(word.split("=", 1) for word in words)

    def has(self, name: str) -> bool:
        return name in self._values

    def text(self, name: str, fallback: str | None = None) -> str:
        return self._read(name, fallback, str, "text")

    def integer(self, name: str, fallback: int | None = None) -> int:
        return self._read(name, fallback, int, "a whole number")

    def number(self, name: str, fallback: float | None = None) -> float:
        return self._read(name, fallback, float, "a number")

    def _read(self, name: str, fallback: T | None, convert: Callable[[str], T], wanted: str) -> T:
        if name not in self._values:
            return fail(f"the case has no parameter '{name}'") if fallback is None else fallback
        try:
            return convert(self._values[name])
        except ValueError:
            fail(f"the parameter '{name}' must be {wanted}")
