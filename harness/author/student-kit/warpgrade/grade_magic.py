"""The cell magic %%grade, for Jupyter and Colab. %run loads it, and installs Warpgrade.

%%grade LAB [NAME.cu] [OPTION...]    grades the cell
%%grade run [NAME.cu] [OPTION...]    checks it with no lab
"""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from IPython.core.getipython import get_ipython

HERE = Path(__file__).resolve().parent
SOURCE_SUFFIXES = {".cu", ".cpp", ".c"}


def show(command: list[str]) -> int:
    """Runs a command. A notebook shows only what Python itself prints."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or []:
            print(line, end="", flush=True)
    return process.returncode


def grade(line: str, cell: str) -> None:
    """%%grade LAB [NAME.cu] [OPTION...] grades the cell. LAB may be `run`."""
    lab, *options = shlex.split(line) or ["run"]
    named = bool(options) and Path(options[0]).suffix in SOURCE_SUFFIXES
    source = HERE / "cell" / Path(options.pop(0) if named else "cell.cu").name
    source.parent.mkdir(exist_ok=True)
    # The magic's own line stays empty, so that findings have the line numbers that the cell shows.
    source.write_text("\n" + cell, encoding="utf-8")
    show(["grade", lab, os.path.relpath(source), *options])


os.environ["PATH"] += os.pathsep + str(Path.home() / ".local/bin")
if not shutil.which("grade") and show(["bash", str(HERE / "install")]) != 0:
    raise RuntimeError("Warpgrade could not be installed: see above")
get_ipython().register_magic_function(grade, "cell")
