"""`rerank` in each call of a segmenter."""

import csv
import io
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import crfseg
from crfseg import Segmenter, count
from crfseg.jieba import Tokenizer
from crfseg.reranking.documents import WINDOW, cut_as_document, windows

NAME = "苏铭"
# Lines in which the name is sure, and one in which it is not.
EVIDENCE = ["苏铭说：“好。”\n我叫苏铭。\n他对苏铭说了一句话。\n", "谁知苏铭正看着他。"]
AWKWARD = st.text("他从小学画将来马上把手 \n\r　，a1.𠀀\ud800\x00😀", max_size=80)


def test_every_call_has_the_same_words(reranked, changed):
    assert reranked.cut_batch(changed) == list(map(reranked.cut, changed))
    for text in changed:
        words = reranked.cut(text)
        assert [token.text for token in reranked.tokenize(text)] == words
        assert [word for word, _ in reranked.tag(text)] == words
        assert [token.text for token, _ in reranked.confidences(text)] == words
        assert reranked.explain(text).words == words
        assert set(words) <= set(reranked.search_terms(text))
        assert set(reranked.terms(text)) <= set(words)
        assert np.diff(np.flatnonzero(reranked.cuts(text))).tolist() == list(map(len, words))


def test_what_the_first_stage_finds_is_still_found(plain, reranked, changed):
    for text in changed:
        assert set(plain.cut(text)) <= set(reranked.search_terms(text))


def test_explain_names_the_gaps_that_it_changed(plain, reranked, changed):
    for text in changed:
        moved = np.flatnonzero(plain.cuts(text) != reranked.cuts(text)).tolist()
        gaps, before = reranked.explain(text).gaps, plain.explain(text).gaps
        assert [gap.offset for gap in gaps if gap.by == "reranker"] == moved
        assert [gap.odds for gap in gaps] == [gap.odds for gap in before]


@given(AWKWARD)
def test_any_text_is_kept_and_rules_hold(plain, reranked, text):
    scored = reranked.confidences(text)
    assert "".join(reranked.cut(text)) == text
    assert [token.text for token, _ in scored] == reranked.cut(text)
    assert all(0 < confidence <= 1.001 for _, confidence in scored)
    ruled = plain.decider.stages.constrainer.gaps(text)
    assert (reranked.decider.gaps(text) == ruled)[np.abs(ruled.astype(int)) >= 127].all()


@pytest.mark.parametrize("setting", ["user_words", "patterns", "corrections"])
def test_what_the_user_asks_for_holds(plain, reranked, changed, setting):
    for text in changed[:5]:
        lost = [
            word for word in plain.cut(text) if len(word) > 1 and word not in reranked.cut(text)
        ]
        asked = [" ".join(plain.cut(text))] if setting == "corrections" else lost
        assert set(lost) <= set(Segmenter(rerank=True, **{setting: asked}).cut(text))


def test_a_forbidden_word_changes_nothing_else(reranked, changed):
    text = "\n".join(changed)
    forbidding = Segmenter(rerank=True, forbidden=["咖啡"])
    expected = reranked.confidences(f"{text}\n咖啡")[:-1]
    found = forbidding.confidences(f"{text}\n咖啡")
    assert found[:-2] == expected
    assert [token.text for token, _ in found[-2:]] == ["咖", "啡"]
    assert forbidding.cut_batch([f"{text}\n咖啡"]) == [[token.text for token, _ in found]]
    assert {gap.by for gap in forbidding.explain(f"{text}\n咖啡").gaps} >= {
        "reranker",
        "forbidden word",
    }


def test_a_word_of_its_own_can_be_forbidden(plain, reranked, changed):
    for text in changed:
        new = {word for word in reranked.cut(text) if len(word) > 1} - set(plain.cut(text))
        assert new.isdisjoint(Segmenter(rerank=True, forbidden=new).cut(text))


def test_a_name_that_is_sure_elsewhere_is_kept(reranked):
    others, doubtful = EVIDENCE
    assert NAME not in reranked.cut(doubtful)
    assert reranked.cut(others + doubtful).count(NAME) == 4
    # Neither another text of a batch, nor an earlier call, nor another window is evidence.
    assert NAME not in reranked.cut_batch([others, doubtful])[1]
    assert NAME not in reranked.cut(doubtful)
    assert reranked.cut(others + "。" * WINDOW + "\n" + doubtful).count(NAME) == 3


@given(st.lists(st.integers(0, 3 * WINDOW), max_size=4))
def test_windows_do_not_depend_on_the_blocks(lines, places):
    text = "\n".join(lines * 30) + "\n"
    bounds = sorted(text.find("\n", place) + 1 for place in places)
    blocks = [text[start:end] for start, end in zip([0, *bounds], [*bounds, None], strict=True)]
    assert list(windows(blocks)) == list(windows([text]))


def test_a_long_text_is_cut_as_its_windows_are(reranked, lines):
    many = [*lines, ""] * 30
    parts = list(windows(["\n".join(many)]))
    words = " ".join(reranked.cut("".join(parts))).split()
    assert len(parts) > 2
    assert [word for part in parts for word in reranked.cut(part) if word.strip()] == words
    by_line = list(cut_as_document(reranked.cut, many))
    assert list(map("".join, by_line)) == many
    assert [word for line in by_line for word in line] == words


def test_it_pickles(reranked, reranked_model, changed):
    for segmenter in (reranked, Segmenter(reranked_model, rerank=True)):
        copy = pickle.loads(pickle.dumps(segmenter))
        assert copy.rerank
        assert copy.cut_batch(changed) == segmenter.cut_batch(changed)
    assert len(pickle.dumps(reranked)) < 1000


def test_it_is_a_setting_of_jieba(plain, reranked, changed):
    tokenizer = Tokenizer(granularity="fine")
    tokenizer.configure(rerank=True)
    assert list(map(tokenizer.lcut, changed)) == reranked.cut_batch(changed)
    tokenizer.configure(rerank=False)
    assert list(map(tokenizer.lcut, changed)) == plain.cut_batch(changed)


def test_it_is_a_setting_of_spacy(reranked, changed):
    spacy = pytest.importorskip("spacy")
    from crfseg.integrations.spacy import NAME as TOKENIZER
    from crfseg.integrations.spacy import blank

    nlp = spacy.blank(
        "zh", config={"nlp": {"tokenizer": {"@tokenizers": TOKENIZER, "rerank": True}}}
    )
    for tokenizer in (nlp.tokenizer, blank().tokenizer.from_bytes(nlp.tokenizer.to_bytes())):
        assert [token.text for token in tokenizer(changed[0])] == reranked.cut(changed[0])


def test_arrow_cuts_each_cell_alone(reranked):
    pyarrow = pytest.importorskip("pyarrow")
    from crfseg.integrations.arrow import cut

    assert cut(pyarrow.array(EVIDENCE), reranked).to_pylist() == reranked.cut_batch(EVIDENCE)


def test_evaluate_and_compare_take_the_gold_as_a_document(reranked, changed, cli, tmp_path):
    text = "\n".join([*EVIDENCE, changed[0]])
    gold = [line.split() for line in " ".join(reranked.cut(text)).split("\n")]
    assert crfseg.evaluate(gold, reranked).f1 == 1
    path = tmp_path / "gold.txt"
    path.write_text("".join(" ".join(words) + "\n" for words in gold), encoding="utf-8")
    first, second = crfseg.compare(path, "default", rerank=True).systems
    assert (second.name, second.score.f1) == ("default, reranked", 1)
    assert first.score.f1 < 1
    assert 0 < second.megabytes - first.megabytes < 8
    shown = cli("compare", path, "-m", "default", "--rerank", "-o", tmp_path / "page.html")
    assert "default, reranked" in shown.stdout


def test_it_is_not_read_unless_it_is_used():
    script = (
        "import crfseg, sys; crfseg.cut('你好'); print([m for m in sys.modules if 'rerank' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_jobs_and_pipes_change_nothing(reranked, lines, cli, tmp_path):
    text = "\n".join([*lines, *EVIDENCE] * 40) + "\n"
    assert len(text) > 3 * WINDOW
    expected = " ".join(reranked.cut(text)).split()
    path = tmp_path / "in.txt"
    path.write_text(text, encoding="gb18030", newline="\r\n")
    for jobs in (1, 3):
        assert cli("segment", path, "--rerank", "-j", jobs).stdout.split() == expected
    command = [sys.executable, "-m", "crfseg", "segment", "--rerank", "-o", tmp_path / "out.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as process:
        for line in text.splitlines(keepends=True):
            process.stdin.write(line.encode())
    assert (tmp_path / "out.txt").read_text(encoding="utf-8").split() == expected


def test_a_pipe_is_counted_as_one_document(reranked, monkeypatch):
    lines = [f"{line}\n".encode() for line in EVIDENCE]

    class LineByLine(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            line = lines.pop(0) if lines else b""
            buffer[: len(line)] = line
            return len(line)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(LineByLine())))
    assert (
        count("-", reranked) == count(["\n".join(EVIDENCE)], reranked) != count(EVIDENCE, reranked)
    )


def test_one_file_is_no_evidence_for_another(cli, tmp_path):
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path, text in zip(paths, EVIDENCE, strict=True):
        path.write_text(text, encoding="utf-8")
    assert cli("segment", *paths, "--rerank").stdout.split().count(NAME) == 3


CELLS = [EVIDENCE[0], "", EVIDENCE[1], "".join(EVIDENCE)]


def test_a_cell_is_its_own_evidence(cli, tmp_path):
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([["id", "text"], *enumerate(CELLS)])
    shown = cli("segment", tmp_path / "in.csv", "--column", "text", "--rerank").stdout
    rows = csv.DictReader(io.StringIO(shown.lstrip("\ufeff")))
    assert [row["words"].split().count(NAME) for row in rows] == [3, 0, 0, 4]


def test_cells_have_their_own_confidences(reranked, cli, tmp_path):
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": it}) + "\n" for it in CELLS))
    options = "--column", "text", "--rerank", "--format", "jsonl", "--confidence"
    rows = map(json.loads, cli("segment", tmp_path / "in.jsonl", *options).stdout.splitlines())
    for row, cell in zip(rows, CELLS, strict=True):
        expected = [chance for token, chance in reranked.confidences(cell) if token.text.strip()]
        assert row["confidences"] == pytest.approx(expected, abs=1e-3)
