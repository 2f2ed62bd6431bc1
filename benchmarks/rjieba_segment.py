"""The job of `crfseg segment` or `count`, as a user of rjieba would write it: INPUT OUTPUT JOB."""

import csv
import json
import sys
from collections import Counter
from itertools import chain, filterfalse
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


def tags(number: int, line: str) -> str:
    return " ".join([f"{word}/{tag}" for word, tag in rjieba.tag(line) if word.strip()]) + "\n"


def terms(number: int, line: str) -> str:
    return " ".join(filter(str.isalnum, rjieba.cut(line))) + "\n"


def add_csv_column(source: Path, target: Path) -> None:
    with (
        source.open(encoding="utf-8", newline="") as table,
        target.open("w", encoding="utf-8-sig", newline="") as output,
    ):
        csv.writer(output).writerows([*row, words(0, row[-1])[:-1]] for row in csv.reader(table))


def add_json_member(source: Path, target: Path) -> None:
    with source.open(encoding="utf-8") as lines, target.open("w", encoding="utf-8") as output:
        for record in map(json.loads, lines):
            record["words"] = list(filterfalse(str.isspace, rjieba.cut(record["text"])))
            output.write(encode(record) + "\n")


def add_parquet_column(source: Path, target: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pq.read_table(source)
    cut = pa.array(map(rjieba.cut, table["text"].to_pylist()), pa.list_(pa.string()))
    pq.write_table(table.append_column("words", cut), target)


def write_counts(source: Path, target: Path) -> None:
    with source.open(encoding="utf-8") as lines, target.open("w", encoding="utf-8") as output:
        counts = Counter(chain.from_iterable(map(rjieba.cut, lines))).most_common()
        output.writelines(f"{word}\t{uses}\n" for word, uses in counts if word.isalnum())


def write_lines(source: Path, target: Path, job: str) -> None:
    render = {each.__name__: each for each in (words, jsonl, conllu, bies, tags, terms)}[job]
    with source.open(encoding="utf-8") as lines, target.open("w", encoding="utf-8") as output:
        output.writelines(render(number, line.rstrip("\n")) for number, line in enumerate(lines, 1))


if __name__ == "__main__":
    source, target, job = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    if job == "column":
        adders = {".csv": add_csv_column, ".jsonl": add_json_member, ".parquet": add_parquet_column}
        adders[source.suffix](source, target)
    elif job == "count":
        write_counts(source, target)
    else:
        write_lines(source, target, job)
