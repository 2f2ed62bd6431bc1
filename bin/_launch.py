"""Runs a Bakeoff script, in the checkout's .venv if this Python has no crfseg."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

VENV = Path(__file__).resolve().parents[1] / ".venv"


def launch(name: str) -> None:
    if not find_spec("crfseg"):
        python = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        if not python.exists() or Path(sys.prefix).resolve() == VENV.resolve():
            sys.exit("Error: crfseg is not installed: follow the set-up in README.md")
        sys.exit(subprocess.call([python, *sys.argv]))  # on Windows, os.execv would not wait

    from crfseg.cli.bakeoff import scripts

    scripts([name, *sys.argv[1:]], prog_name="")
