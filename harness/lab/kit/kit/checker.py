"""A checker judges one output of one case. It is run as PROGRAM FOLDER SEED [NAME=VALUE...]."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import NoReturn

from kit.params import Params, case_seed, fail
from kit.tables import Table, read_table


class Checker(Params):
    """The answer is a student's: check its size before indexing it, and mind NaN."""

    def __init__(self) -> None:
        if len(sys.argv) < 3:
            fail("usage: CHECKER FOLDER SEED [NAME=VALUE...]")
        super().__init__(sys.argv[3:])
        self._folder = Path(sys.argv[1])
        self.seed = case_seed(sys.argv[2])
        """The one that the generator had."""

    def answer(self) -> Table:
        return read_table(self._file("answer"))

    def expected(self) -> Table:
        return read_table(self._file("expected"))

    def input(self, index: int) -> Table:
        return read_table(self._file(f"input{index}"))

    def answer_text(self) -> str:
        return self._text_of("answer")

    def expected_text(self) -> str:
        return self._text_of("expected")

    def input_text(self, index: int) -> str:
        return self._text_of(f"input{index}")

    def right(self, message: str = "") -> NoReturn:
        """Ends the checker. The student sees the message."""
        _say("right", message)

    def wrong(self, message: str) -> NoReturn:
        _say("wrong", message)

    def _file(self, name: str) -> Path:
        path = self._folder / name
        return path if path.exists() else fail(f"the case has no {name}")

    def _text_of(self, name: str) -> str:
        return self._file(name).read_text(encoding="utf-8", errors="replace")


def _say(verdict: str, message: str) -> NoReturn:
    sys.stdout.buffer.write(f"{verdict}\n{message}".encode())
    sys.exit(0)
