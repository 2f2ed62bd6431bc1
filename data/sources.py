"""Where the scripts in this folder find their data, and how they read it."""

import os
from pathlib import Path

DATA = Path(os.environ.get("CRFSEG_DATA", "corpora"))
WORDS = DATA / "words"
