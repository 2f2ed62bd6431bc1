"""Reading and writing text files and corpora."""

from typing import Literal

# Apart from `formats`, so that a command can offer the names without loading the parsers.
FormatName = Literal["words", "tagged", "bies", "partial", "conllu", "conllu-upos", "jsonl"]
