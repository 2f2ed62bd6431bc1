"""Reading and writing text files and corpora."""

from collections.abc import Sequence
from typing import Literal

# Apart from `formats`, so that a command can offer the names without loading the parsers.
FormatName = Literal["words", "tagged", "bies", "partial", "conllu", "conllu-upos", "jsonl"]
# Sentences that have been read, each as its words.
Corpus = Sequence[Sequence[str]]
