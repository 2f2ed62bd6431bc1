"""The job of `crfseg segment`, as a user of rjieba would write it: INPUT OUTPUT FORMAT."""

import json
import sys
from itertools import filterfalse
from pathlib import Path

import rjieba

encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def words(number: int, line: str) -> str:
    return " ".join(filterfalse(str.isspace, rjieba.cut(line))) + "\n"


def jsonl(number: int, line: str) -> str:
    tokens = [token for token in rjieba.tokenize(line) if not token[0].isspace()]
    record = {"text": line, "words": [t[0] for t in tokens], "offsets": [t[1:] for t in tokens]}
    return encode(record) + "\n"


def conllu(number: int, line: str) -> str:
    tokens = [token for token in rjieba.tokenize(line) if not token[0].isspace()]
    rows = [
        f"{i}\t{word}\t_\t_\t_\t_\t_\t_\t_\t"
        f"{'SpaceAfter=No' if line[end : end + 1].strip() else '_'}\n"
        for i, (word, _, end) in enumerate(tokens, 1)
    ]
    return f"# sent_id = {number}\n# text = {line}\n{''.join(rows)}\n" if rows else ""


def bies(number: int, line: str) -> str:
    rows = [
        f"{word}\tS\n" if len(word) == 1 else f"{word[0]}\tB\n" + "\tI\n".join(word[1:]) + "\tE\n"
        for word in filterfalse(str.isspace, rjieba.cut(line))
    ]
    return "".join(rows) + "\n"


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:3])
    render = {"words": words, "jsonl": jsonl, "conllu": conllu, "bies": bies}[sys.argv[3]]
    with source.open(encoding="utf-8") as lines, target.open("w", encoding="utf-8") as output:
        output.writelines(render(number, line.rstrip("\n")) for number, line in enumerate(lines, 1))
