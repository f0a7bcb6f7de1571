"""A generator makes one case. It is run as PROGRAM INPUTS EXPECTED SEED [NAME=VALUE...]."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from kit.params import Params, case_seed, fail
from kit.seeded import Random
from kit.tables import table_bytes


class Generator(Params):
    def __init__(self) -> None:
        if len(sys.argv) < 4:
            fail("usage: GENERATOR INPUT_FOLDER EXPECTED_FOLDER SEED [NAME=VALUE...]")
        super().__init__(sys.argv[4:])
        self._inputs, self._expected = Path(sys.argv[1]), Path(sys.argv[2])
        self.random = Random(case_seed(sys.argv[3]))
        """Seeded for this case. Use no other source of randomness."""

    def input(
        self,
        name: str,
        contents: Sequence[float] | str | bytes,
        shape: tuple[int, int] | None = None,
    ) -> None:
        """Writes text as it is, and numbers as .raw, .csv or .npy by the name's extension.

        A case with the parameter `format: npy` gets .npy whatever the name. `shape` is the rows and
        columns of a matrix that is given row by row.
        """
        self._save(self._inputs / name, contents, shape)

    def expected(
        self,
        name: str,
        contents: Sequence[float] | str | bytes,
        shape: tuple[int, int] | None = None,
    ) -> None:
        self._save(self._expected / name, contents, shape)

    def _save(
        self, path: Path, contents: Sequence[float] | str | bytes, shape: tuple[int, int] | None
    ) -> None:
        if isinstance(contents, str):
            contents = contents.encode()
        elif not isinstance(contents, bytes):
            path = path.with_suffix(".npy") if self.text("format", "") == "npy" else path
            contents = table_bytes(path.name, contents, shape or (len(contents),))
        try:
            path.write_bytes(contents)
        except OSError as error:
            print(error, file=sys.stderr)
            sys.exit(3)  # the machine's fault, not the lab's
