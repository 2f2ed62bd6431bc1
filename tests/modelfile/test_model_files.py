import copy
import json
import os
import random
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from crfseg import CrfsegError, Segmenter
from crfseg.modelfile import read_model, write_model
from crfseg.models import describe_model, load_model
from crfseg.training.float_model import FloatModel

# Trained on data/sample with templates of every kind. It must open in every release.
STORED = Path(__file__).parents[1] / "fixtures/crf-format-1.model"
TEXT = "同学们高高兴兴地在图书馆学习１２个小时的人工智能。"


def test_the_first_format_opens_with_the_same_result():
    assert (
        " ".join(Segmenter(STORED).cut(TEXT))
        == "同学 们 高 高兴 兴 地 在 图书馆 学习 １２ 个 小时 的 人工智能 。"
    )
    (lattice,) = load_model(STORED).lattices([TEXT])
    assert int(np.abs(lattice.scores).sum()) == 23376
    assert sum(len(table.grams) for table in FloatModel.of(load_model(STORED)).tables) == 1467


def newer(path):
    description = json.dumps({"version": 2})
    safetensors.numpy.save_file({"a": np.zeros(1)}, path, {"crfseg": description})


def flipped(path):
    content = bytearray(STORED.read_bytes())
    content[-100] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.mkdir(), "cannot read"),
        (lambda path: path.write_bytes(b""), "not a crfseg model"),
        (lambda path: path.write_bytes(STORED.read_bytes()[:-1]), "truncated"),
        (lambda path: path.write_bytes(b"lCRF" + bytes(60)), "plain CRFsuite model"),
        (lambda path: safetensors.numpy.save_file({"a": np.zeros(1)}, path), "not a crfseg model"),
        (lambda path: write_model(path, "hmm", {}, {}), "kind 'hmm', where"),
        (newer, "newer"),
        (flipped, "checksum"),
    ],
)
def test_a_bad_file_gets_one_line(make, cause, cli, tmp_path):
    make(tmp_path / "m")
    result = cli("segment", "-m", tmp_path / "m", input="你好")
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 1
    assert cause in result.stderr


def test_a_replaced_file_is_read_again(tiny_model, tmp_path):
    for source in (STORED, tiny_model):
        (tmp_path / "m").write_bytes(source.read_bytes())
        assert describe_model(tmp_path / "m")["rows"] == describe_model(source)["rows"]


def test_forged_files_are_refused_or_harmless(tmp_path):
    """These have a valid checksum, so they reach the checks that guard the decoder."""
    rng = random.Random(0)
    original = read_model(STORED)
    values = [0, 1, -1, 2, 3, 9, -16, 17, 255, 2**31, -(2**70), 1e400, None, "x", [], [0, 16], [-1]]
    outcomes = set()
    for _ in range(250):
        header, arrays = copy.deepcopy(original.header), dict(original.arrays)
        if rng.random() < 0.5:
            holder = rng.choice([header, *header["tables"]])
            holder[rng.choice(list(holder))] = rng.choice(values)
        else:
            name = rng.choice(list(arrays))
            array = arrays.pop(name)
            noise = np.frombuffer(rng.randbytes(array.nbytes), array.dtype).reshape(array.shape)
            forms = [
                noise,
                array[:0],
                array[:1],
                array[:2],
                array[..., :1],
                array.ravel(),
                array + 0.5,
            ]
            arrays[rng.choice([name, name, name, "other"])] = rng.choice(forms)
        write_model(tmp_path / "m", "crf", header, arrays)
        try:
            segmenter = Segmenter(tmp_path / "m")
            assert "".join(segmenter.cut(TEXT * 30 + "\U0010ffff")) == TEXT * 30 + "\U0010ffff"
            segmenter.confidences(TEXT)
            segmenter.cut_for_search(TEXT)
            FloatModel.of(load_model(tmp_path / "m"))
            outcomes.add("harmless")
        except CrfsegError:
            outcomes.add("refused")
    assert outcomes == {"harmless", "refused"}


def test_default_names_the_same_model_in_every_command(cli):
    assert cli("info", "default").stdout == cli("info").stdout != ""
    assert Segmenter("default").cut(TEXT) == Segmenter().cut(TEXT)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_as_a_model_without_waiting_for_it(tmp_path):
    os.mkfifo(tmp_path / "m")
    with pytest.raises(CrfsegError, match="not a regular file"):
        Segmenter(tmp_path / "m")
