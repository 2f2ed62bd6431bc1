import bz2
import gzip
import lzma
import os
import re
import struct
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import CrfsegError
from crfseg.corpus import files
from crfseg.corpus.files import read_blocks, read_lines

SIMPLIFIED = ["我们喜欢学习中文。", "", "今天天气很好，我们去公园散步。", "Python 3.12 已经发布"]
TRADITIONAL = ["我們喜歡學習中文。", "", "今天天氣很好，我們去公園散步。"]
PACKERS = {".gz": gzip.compress, ".xz": lzma.compress, ".bz2": bz2.compress}


@pytest.fixture
def read(tmp_path):
    def read(content, encoding=None, name="text.txt"):
        (tmp_path / name).write_bytes(content)
        return list(read_lines(tmp_path / name, encoding))

    return read


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "bom", "lines"),
    [
        ("utf-8", "", SIMPLIFIED),
        ("utf-8", "\ufeff", SIMPLIFIED),
        ("utf-16-le", "\ufeff", SIMPLIFIED),
        ("utf-16-be", "\ufeff", SIMPLIFIED),
        ("utf-32-le", "\ufeff", SIMPLIFIED),
        ("utf-32-be", "\ufeff", SIMPLIFIED),
        ("cp950", "", [*TRADITIONAL, "湯姆‧索亞，三點～五點，€5"]),
        ("big5hkscs", "", [*TRADITIONAL, "①我哋去睇嘢"]),
        ("gbk", "", SIMPLIFIED),
        ("gbk", "", TRADITIONAL),
        ("gb18030", "\ufeff", [*SIMPLIFIED, "𠮷野家"]),
        ("big5", "", TRADITIONAL),
    ],
)
def test_every_encoding_and_line_end_reads_alike(read, encoding, bom, lines, end):
    content = (bom + end.join(lines)).encode(encoding)
    assert read(content) == lines
    assert read(content + end.encode(encoding), encoding) == lines


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files(read, suffix):
    packed = PACKERS[suffix]("\r\n".join(SIMPLIFIED).encode("gbk"))
    assert read(packed, name=f"text{suffix}") == SIMPLIFIED
    for damaged in (
        packed[:-9],
        packed[:20] + b"\0\0\0\0" + packed[24:],
        b"plain text, not packed",
    ):
        with pytest.raises(CrfsegError, match=f"text{suffix}"):
            read(damaged, name=f"text{suffix}")


@pytest.mark.parametrize("suffix", PACKERS)
def test_joined_streams_are_read_whole_or_refused(read, suffix):
    part, name = PACKERS[suffix]("\n".join([*SIMPLIFIED, ""]).encode()), f"text{suffix}"
    assert read(part * 3, name=name) == SIMPLIFIED * 3
    if suffix != ".bz2":
        assert read(part + bytes(4) + part + bytes(70_000), name=name) == SIMPLIFIED * 2
    refused = 0
    for at in range(len(part)):
        damaged = part[:at] + bytes([part[at] ^ 1]) + part[at + 1 :]
        try:
            assert read(part + damaged + part, name=name) == SIMPLIFIED * 3
        except CrfsegError:
            refused += 1
    assert refused > len(part) - 10


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("联合国\r\n建议案\r\n", "gbk"), ("青禾农场", "gbk"), ("学习\n", "gbk"), ("軟體", "cp950")],
)
def test_a_file_too_short_to_tell_is_not_guessed(read, text, encoding):
    with pytest.raises(CrfsegError, match=r"cannot tell its encoding.*`encoding`"):
        read(text.encode(encoding))
    assert read(text.encode(encoding), encoding) == text.split()


@pytest.mark.parametrize("text", ["café", "α-GPC", "Привет", "3×4", "学习", "·"])
def test_short_utf8_is_read(read, text):
    assert read(text.encode()) == [text]


@pytest.mark.parametrize(
    ("encoding", "name", "lines"),
    [
        ("gbk", "GB18030", SIMPLIFIED),
        ("cp950", "CP950", TRADITIONAL),
        ("utf-8", "UTF-8", SIMPLIFIED),
    ],
)
def test_stray_bytes_are_named_truly_or_replaced_and_counted(tmp_path, encoding, name, lines):
    good, path = "\n".join([*lines * 300, ""]).encode(encoding), tmp_path / "novel.txt"
    path.write_bytes(good + b"\xff\n" + good + b"\xb5\n")
    with pytest.raises(
        CrfsegError, match=f"line {300 * len(lines) + 1}: not valid {name};.*replace"
    ):
        list(read_lines(path, errors="strict"))
    with pytest.warns(UnicodeWarning, match=f"not {name} in 2 places"):
        assert list(read_lines(path, errors="replace")) == [*lines * 300, "\ufffd"] * 2


@pytest.mark.parametrize("encoding", [None, "gbk", "cp936"])
def test_the_euro_sign_of_windows_gbk(read, encoding):
    assert read("今天的价格是 5".encode("gbk") + b"\x80", encoding) == ["今天的价格是 5€"]


def test_hong_kong_characters_after_the_sample(read):
    lines = [*TRADITIONAL * 5000, "我哋"]
    assert read("\n".join(lines).encode("big5hkscs")) == lines


def test_a_binary_file_is_called_one(read):
    with pytest.raises(CrfsegError, match="binary format"):
        read("1 4\n我 ".encode() + struct.pack("<4f", 1.0, -0.3, 0.7, -1.9))


def test_only_three_things_end_a_line(read):
    line = "一\v二\f三\x1c四\x85五\u2028六\u2029七\0八\x1a九"
    assert read(f"{line}\n".encode()) == [line]


@pytest.mark.parametrize(("content", "lines"), [(b"", []), (b"\xef\xbb\xbf", []), (b"\n", [""])])
def test_empty_files(read, content, lines):
    assert read(content) == lines


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_chinese_after_a_long_stretch_of_ascii(read, encoding):
    lines = ["plain ascii"] * 50_000 + SIMPLIFIED
    assert read("\n".join(lines).encode(encoding)) == lines


@pytest.mark.parametrize("before", [2, 30_000])
@pytest.mark.parametrize("bad", [b"\xff", b"\xe9", b"\x80", b"\xe4\xb8"])
def test_a_bad_byte_names_its_line(read, before, bad):
    good = "我们喜欢学习。\r\n".encode()
    with pytest.raises(CrfsegError, match=rf"line {before + 1}: not valid UTF-8.*`encoding`"):
        read(good * before + "今天".encode() + bad + good * 3)


def test_a_short_gbk_file_is_not_called_damaged_utf8(read):
    assert read("什么\n时候\n".encode("gbk")) == ["什么", "时候"]


@pytest.mark.parametrize("encoding", ["gbk", "big5"])
def test_damage_near_the_start_needs_the_encoding_named(tmp_path, encoding):
    path = tmp_path / "novel.txt"
    path.write_bytes(b"\xff\n" + "\n".join(TRADITIONAL).encode(encoding))
    with pytest.raises(CrfsegError, match=r"cannot tell its encoding.*`encoding`"):
        list(read_lines(path, errors="replace"))
    with pytest.warns(UnicodeWarning):
        assert list(read_lines(path, encoding, "replace")) == ["\ufffd", *TRADITIONAL]


def test_damaged_utf8_is_not_read_as_gibberish(read):
    content = "我们喜欢学".encode() + b"\xe9\n"
    content.decode("gb18030")
    with pytest.raises(CrfsegError, match="cannot tell its encoding"):
        read(content)


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("\ufeff一\n二\n".encode("utf-16-be") + b"\xd8\x00\x00\x41", "utf-16"),
        ("一\n二\n".encode("gbk") + b"\xff\xff\n", "gbk"),
        ("一二三\n四五六\n七".encode()[:-1], None),
        (b"one\ntwo\n\xff\xfe three\n\n", "utf-8"),
    ],
)
def test_bad_bytes_in_other_encodings_and_at_the_end(read, content, encoding):
    with pytest.raises(CrfsegError, match="line 3: not valid"):
        read(content, encoding)


@pytest.mark.parametrize("encoding", ["klingon", "hex", "rot13"])
def test_unknown_encoding(read, encoding):
    with pytest.raises(CrfsegError, match="unknown encoding"):
        read(b"abcd", encoding)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(CrfsegError, match="no such file"):
        list(read_lines(tmp_path / "missing"))
    with pytest.raises(CrfsegError, match="is a directory"):
        list(read_lines(tmp_path))


def test_line_length_limit(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_LENGTH", 600_000)
    assert [len(line) for line in read(b"a\n" + b"b" * 600_000 + b"\nc")] == [1, 600_000, 1]
    with pytest.raises(CrfsegError, match="line 2: longer than the limit of 600,000"):
        read(b"a\n" + b"b" * 600_001 + b"\n")


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/zero")
def test_an_endless_line_is_refused():
    script = "from crfseg.corpus.files import read_lines; next(read_lines('/dev/zero'))"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=20)
    assert b"line 1: longer than the limit" in result.stderr


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_loses_nothing_to_detection(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    content = "\n".join(SIMPLIFIED).encode()
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    assert list(read_lines(pipe)) == SIMPLIFIED


def test_progress_adds_up_to_the_stored_size(tmp_path):
    path = tmp_path / "text.gz"
    path.write_bytes(gzip.compress("\n".join(map(str, range(200_000))).encode(), 1))
    counts = []
    list(read_blocks(path, on_read=counts.append))
    assert len(counts) > 1
    assert sum(counts) == path.stat().st_size


def test_utf8_does_not_load_the_detector(sample_corpus):
    script = (
        "import sys; from crfseg.corpus.files import read_lines;"
        "assert list(read_lines(sys.argv[1])) and 'chardet' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, sample_corpus], check=True)


@given(
    text=st.text("中𠮷a \r\n"),
    encoding=st.sampled_from(["utf-8", "utf-16", "gb18030"]),
    block_bytes=st.integers(1, 9),
)
def test_block_edges_do_not_show(tmp_path_factory, text, encoding, block_bytes):
    path = tmp_path_factory.getbasetemp() / "edges.txt"
    path.write_bytes(text.encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK_BYTES", block_bytes)
        assert list(read_lines(path, encoding)) == text.splitlines()
        kept = "".join(read_blocks(path, encoding, keep_line_ends=True))
        assert kept in (text, f"{text}\n")


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["pku", "msr", "cityu", "as"])
def test_the_bakeoff_originals_read_as_their_utf8_twins(data_dir, name):
    original, twin = (
        re.sub(r"\s", "", "".join(read_lines(data_dir / f"icwb2-data/testing/{name}_test{suffix}")))
        for suffix in (".txt", ".utf8")
    )
    # The twins were made with Windows' table, from which Hong Kong's differs in one symbol.
    differences = sum(a != b for a, b in zip(original, twin, strict=True))
    assert differences == {"cityu": 1}.get(name, 0)
