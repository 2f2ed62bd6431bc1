import gzip
import json
import os
import random
import signal
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PureWindowsPath

import pytest

from crfseg import CrfsegError, Segmenter
from crfseg.corpus import files
from crfseg.corpus.formats import read_corpus, read_tagged_corpus
from crfseg.pipeline import OutputFormat, segment_files
from crfseg.pipeline.outputs import OUTPUT_FORMATS
from crfseg.pipeline.plan import below_shared_folder
from crfseg.tagging.universal import universal_class

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")

TEXT = "我们喜欢学习。\n\n 今天天气很好 \n"
WORDS = "我们 喜欢 学习 。\n\n今天 天气 很 好\n"


@pytest.fixture(scope="module")
def segmenter(tiny_model):
    return Segmenter(tiny_model)


@pytest.fixture(scope="module")
def raw(sample_corpus):
    return sample_corpus.read_text("utf-8").replace(" ", "")


@pytest.fixture
def segment(cli, tiny_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text(TEXT, "utf-8")
    return lambda *args, **options: cli("segment", "-m", tiny_model, *args, **options)


@pytest.fixture
def start(tiny_model):
    processes = []

    def start(*args, **options):
        command = [sys.executable, "-m", "crfseg", "segment", "-m", tiny_model, *args]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        processes.append(subprocess.Popen(command, **pipes | options))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


def test_files_and_standard_input_line_for_line(segment):
    assert segment(input=TEXT).stdout == WORDS
    assert segment(input="").stdout == ""
    assert segment("in.txt", "-", "in.txt", input="我们").stdout == f"{WORDS}我们\n{WORDS}"


def test_encoding_of_a_pipe(segment):
    assert segment("--encoding", "gbk", input=TEXT.encode("gbk")).stdout == WORDS


def test_the_text_and_a_dictionary_have_their_own_encodings(segment, tmp_path):
    dictionary = tmp_path / "dict.txt"
    dictionary.write_text("喜欢学习\n", "utf-8")
    result = segment("--encoding", "gbk", "-u", dictionary, input=TEXT.encode("gbk"))
    assert "喜欢学习" in result.stdout
    dictionary.write_text("喜欢学习\n", "utf-16-be")
    assert (
        "喜欢学习" in segment("--dict-encoding", "utf-16-be", "-u", dictionary, input=TEXT).stdout
    )
    dictionary.write_bytes(b"word\n\xff\n")
    assert "name it with --dict-encoding" in segment("-u", dictionary, input=TEXT).stderr


def test_dictionaries_and_rules(segment, tmp_path):
    (tmp_path / "dict.txt").write_text("喜欢学习\n", "utf-8")
    assert segment("-u", "dict.txt", "-s", "/", input=TEXT).stdout.startswith("我们/喜欢学习/。\n")
    assert "学习" not in segment("--forbid", "学习", input=TEXT).stdout
    (tmp_path / "soft.txt").write_text("青禾 100 n\n", "utf-8")
    small = "-m", Path(__file__).parents[1] / "fixtures/crf-format-1.model"
    assert "青禾" not in segment(*small, input="在青禾农场").stdout
    assert "青禾" in segment(*small, "--soft-dict", "soft.txt", input="在青禾农场").stdout
    address = "http://example.com/a,b?c=1"
    assert segment(input=address).stdout.split() == [address]
    assert len(segment("--no-rules", input=address).stdout.split()) > 1


def test_confidences_are_the_librarys(segment, segmenter):
    lines = ["乒乓球拍卖完了 吗", "", "研究生命"]
    output = segment("-f", "jsonl", "--confidence", input="\n".join(lines)).stdout
    for line, record in zip(lines, map(json.loads, output.splitlines()), strict=True):
        expected = [(t.text, p) for t, p in segmenter.confidences(line) if not t.text.isspace()]
        assert record["words"] == [word for word, _ in expected]
        assert record["confidences"] == pytest.approx([p for _, p in expected], abs=1e-4)


@pytest.mark.parametrize("rules", [True, False])
def test_a_block_is_cut_as_its_lines_are(tiny_model, tmp_path, rules):
    segmenter = Segmenter(
        tiny_model, ["New York", "我 们"], soft_words=["欢学"], forbidden=["学习"], rules=rules
    )
    pieces = [*"我们喜欢学习。·1.:@a \t\u0301\u200d\ufe0f👍🇨\0\u2028", "New", "York", "www.", "cn"]
    generator = random.Random(0)
    lines = ["".join(generator.choices(pieces, k=generator.randrange(7))) for _ in range(5000)]
    (tmp_path / "in").write_bytes("".join(f"{line}\n" for line in lines).encode())
    segment_files(segmenter, tmp_path / "in", tmp_path / "out", OutputFormat("jsonl"))
    for line, record in zip(lines, files.read_lines(tmp_path / "out"), strict=True):
        assert json.loads(record)["words"] == [w for w in segmenter.cut(line) if not w.isspace()]


@pytest.mark.parametrize("name", OUTPUT_FORMATS)
def test_jobs_and_block_size_change_nothing(segmenter, raw, tmp_path, monkeypatch, name):
    source, one, many = (tmp_path / name for name in ("in", "one", "many"))
    source.write_text(raw, "utf-8")
    segment_files(segmenter, source, one, OutputFormat(name))
    monkeypatch.setattr(files, "BLOCK_BYTES", 200)
    segment_files(segmenter, source, many, OutputFormat(name), jobs=3)
    assert many.read_bytes() == one.read_bytes()
    assert list(read_corpus(one)) == list(map(segmenter.cut, raw.splitlines()))


@pytest.mark.parametrize("jobs", [1, 2])
def test_memory_does_not_follow_the_input(segmenter, raw, tmp_path, monkeypatch, jobs):
    source = tmp_path / "in"
    source.write_text(raw * 400, "utf-8")
    monkeypatch.setattr(files, "BLOCK_BYTES", 10_000)
    tracemalloc.start()
    segment_files(segmenter, source, tmp_path / "out", encoding="utf-8", jobs=jobs)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < source.stat().st_size / 4


def test_writing_over_the_input(segment, tmp_path):
    (tmp_path / "in.gz").write_bytes(gzip.compress(TEXT.encode("utf-16")))
    assert segment("in.txt", "-o", "in.txt").exit_code == 0
    assert segment("in.gz", "-o", "in.gz").exit_code == 0
    assert (tmp_path / "in.txt").read_text("utf-8") == WORDS
    assert gzip.decompress((tmp_path / "in.gz").read_bytes()).decode() == WORDS


def test_one_output_for_each_input(segment, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/in.txt.gz").write_bytes(gzip.compress("我们".encode()))
    assert segment("in.txt", "more/in.txt.gz", "-o", "out/").exit_code == 0
    assert segment("in.txt", "more/in.txt.gz", "-o", "out", "-f", "bies").exit_code == 0
    assert (tmp_path / "out/in.txt").read_text("utf-8") == WORDS
    assert list(files.read_lines(tmp_path / "out/more/in.txt.gz")) == ["我们"]
    assert list(files.read_lines(tmp_path / "out/more/in.bies.gz")) == ["我\tB", "们\tE", ""]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("in.txt missing -o out", "cannot read missing: no such file"),
        ("in.txt bad -o out", "bad, line 2: not valid UTF-8"),
        ("in.txt bad -o out --jobs 2", "bad, line 2: not valid UTF-8"),
        ("in.txt -o out --encoding klingon", "unknown encoding"),
        ("in.txt -o nowhere/out", "cannot write nowhere/out"),
        ("in.txt -o out/", "cannot make the folder"),
        ("in.txt -o .", "would replace the input"),
        ("in.txt in -o new/ -f bies", "would replace the output of"),
        ("-o new/", "needs files"),
        ("in.txt out -o out", "would replace one of several inputs"),
        ("in.txt --terms -o in.txt", "lose text"),
        ("bad --encoding-errors replace -o bad", "lose text"),
        ("in.txt --stop-words out -o out", "would replace another file"),
        ("in.txt --stop-words bad", "name it with --dict-encoding"),
        ("bad -o out", "or set --encoding-errors to replace"),
        ("in.txt --tags -f bies", "--tags needs --format"),
        ("in.txt --terms -f conllu", "--terms needs --format"),
        ("in.txt --column text -f conllu", "keeps its format"),
        ("in.txt --confidence", "need --format jsonl"),
        ("in.txt --scheduler tcp://127.0.0.1:0", "name a folder with -o"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(segment, tmp_path, args, message):
    (tmp_path / "bad").write_bytes(("我们喜欢学习。" * 20 + "\n").encode() + b"\xff\n")
    (tmp_path / "out").write_text("earlier")
    (tmp_path / "in").touch()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = segment(*args.split())
    assert result.exit_code == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@posix
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_no_other_name_lets_an_output_replace_what_is_read(segment, tmp_path, link):
    (tmp_path / "dict.txt").write_text("喜欢学习\n", "utf-8")
    (tmp_path / "out").mkdir()
    link(tmp_path / "dict.txt", tmp_path / "out/in.txt")
    for args in ("-u dict.txt -o out/", "-u dict.txt -o out/in.txt", "dict.txt -o out/in.txt"):
        assert "would replace" in segment("in.txt", *args.split()).stderr
    assert (tmp_path / "out/in.txt").read_text("utf-8") == "喜欢学习\n"


def test_inputs_on_two_drives():
    paths = list(map(PureWindowsPath, [r"C:\a\x.txt", r"D:\x.txt", r"\\host\share\x.txt"]))
    assert list(map(str, below_shared_folder(paths))) == [
        r"C\a\x.txt",
        r"D\x.txt",
        r"host\share\x.txt",
    ]


def test_no_standard_error_is_needed(segmenter, sample_corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    segment_files(segmenter, sample_corpus, tmp_path / "out")
    assert (tmp_path / "out").stat().st_size


def test_stray_bytes_are_replaced_and_reported(segment, tmp_path):
    (tmp_path / "gbk.txt").write_bytes((TEXT * 9).encode("gbk") + b"\xff\n")
    result = segment("gbk.txt", "--encoding-errors", "replace")
    assert result.stdout == WORDS * 9 + "\ufffd\n"
    assert result.stderr == "Warning: gbk.txt: replaced bytes that are not GB18030 in 1 place\n"


def test_terms_are_the_librarys(segment, segmenter, raw, tmp_path):
    text = raw + "ＴＨＥ The theory，👍 …\n。\n"
    (tmp_path / "a.txt").write_text("我们\n", "utf-8")
    (tmp_path / "b.csv").write_text("word,count\nthe,0\n", "utf-8")
    lists = "--stop-words", "a.txt", "--stop-words", "b.csv"
    for args, stop_words in [(["--terms"], None), (lists, ["我们", "the"])]:
        expected = [segmenter.terms(line, stop_words) for line in text.splitlines()]
        assert segment(*args, input=text).stdout.splitlines() == list(map(" ".join, expected))
    record = json.loads(segment(*lists, "-f", "jsonl", input="我们，学习").stdout)
    assert (record["words"], record["offsets"]) == (["学习"], [[3, 5]])


@pytest.mark.parametrize("name", ["words", "jsonl", "conllu"])
def test_tags_are_the_librarys(segment, tiny_model, raw, tmp_path, name):
    (tmp_path / "dict.txt").write_text("喜欢学习 5 hobby\n", "utf-8")
    segmenter = Segmenter(tiny_model, user_dict=tmp_path / "dict.txt", strict=True)
    text = f"我们 喜欢学习\n{raw}"
    segment("-u", "dict.txt", "--strict", "--tags", "-f", name, "-o", "out", input=text)
    expected = [[p for p in segmenter.tag(line) if p[0] != " "] for line in text.splitlines()]
    assert read_tagged_corpus(tmp_path / "out") == expected
    assert expected[0][1] == ("喜欢学习", "hobby")
    if name == "conllu":
        classes = [
            [(word, universal_class(tag, word)) for word, tag in pairs] for pairs in expected
        ]
        assert read_tagged_corpus(tmp_path / "out", format="conllu-upos") == classes


def test_jobs_must_be_positive(segmenter, sample_corpus):
    with pytest.raises(CrfsegError, match="jobs"):
        segment_files(segmenter, sample_corpus, jobs=0)


def test_appending_to_the_input_is_refused(start, tmp_path):
    source = tmp_path / "in.txt"
    source.write_text(TEXT, "utf-8")
    with source.open("ab") as appending:
        assert b"is also the output" in start(source, stdout=appending).communicate(timeout=60)[1]
    assert source.read_text("utf-8") == TEXT


@posix
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_pipe_is_answered_line_by_line_and_ctrl_c_is_quiet(start, jobs):
    process = start("--jobs", jobs, env={**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"})
    reader = ThreadPoolExecutor(1)
    for end in ("\n", "\r\n", "\r"):
        process.stdin.write(f"我们喜欢学习。{end}".encode())
        process.stdin.flush()
        assert reader.submit(process.stdout.readline).result(60).decode() == "我们 喜欢 学习 。\n"
    time.sleep(0.5)  # Python misses a signal that comes in the instant before a blocking read
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert process.stderr.read() == b""


@posix
def test_ctrl_c_stops_a_pattern_that_backtracks_for_ever(start):
    process = start("--jobs", "2", "--pattern", r"(\w+\s?)+号")
    process.stdin.write(b"started\n")
    process.stdin.flush()
    process.stdout.readline()
    process.stdin.write(("我们喜欢学习" * 10 + "\n").encode())
    process.stdin.flush()
    time.sleep(0.5)
    process.send_signal(signal.SIGINT)
    assert process.wait(20) == 130


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_quietly(start, raw, tmp_path, jobs):
    (tmp_path / "in.txt").write_text(raw * 100, "utf-8")
    process = start(tmp_path / "in.txt", "--jobs", jobs)
    process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == b""


@posix
def test_progress_is_shown_on_a_terminal(start, raw, tmp_path):
    import select
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    process = start("-o", tmp_path / "out", stderr=terminal)
    for _ in range(600):
        process.stdin.write(raw.encode())
        process.stdin.flush()
        if select.select([screen], [], [], 0.1)[0]:
            break
    process.stdin.close()
    process.wait(60)
    os.close(terminal)
    assert b"segmenting" in os.read(screen, 1000)
    os.close(screen)
