"""On a real cluster: a scheduler and two worker processes on the loopback interface."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

distributed = pytest.importorskip("distributed")

import dask.bag  # noqa: E402
import dask.dataframe  # noqa: E402
import pandas as pd  # noqa: E402
import psutil  # noqa: E402
import pyarrow.parquet as pq  # noqa: E402

from crfseg import CrfsegError, Segmenter  # noqa: E402
from crfseg.integrations import dask as crfseg_dask  # noqa: E402


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def lines(sample_corpus):
    return ["", *sample_corpus.read_text("utf-8").replace(" ", "").splitlines(), " "]


@pytest.fixture
def inputs(lines, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the workers are elsewhere, so relative paths must be resolved
    paths = [Path(f"part-{part}.txt") for part in range(6)]
    for part, path in enumerate(paths):
        path.write_text("\n".join(lines[part::3]), "gbk" if part % 2 else "utf-8")
    return paths


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_a_bag_needs_no_model_file_on_the_workers(client, tiny_model, lines, tmp_path):
    model = Path(shutil.copy(tiny_model, tmp_path))
    segmenter = Segmenter(model, user_words=["喜欢学习"])
    words = crfseg_dask.cut(dask.bag.from_sequence(lines, npartitions=5), segmenter)
    model.unlink()
    assert words.compute() == list(map(segmenter.cut, lines))


def test_a_column_keeps_its_index_and_missing_values(client, tiny_model):
    table = pd.DataFrame({"text": ["我们喜欢学习。", None, "", "今天"]}, index=[2, 3, 5, 7])
    frame = dask.dataframe.from_pandas(table, npartitions=2)
    result = frame.assign(words=crfseg_dask.cut(frame["text"], Segmenter(tiny_model))).compute()
    assert result["words"].to_dict() == {
        2: ["我们", "喜欢", "学习", "。"],
        3: None,
        5: [],
        7: ["今天"],
    }
    with pytest.raises(CrfsegError, match="one column"):
        crfseg_dask.cut(frame, Segmenter(tiny_model))


def test_a_column_saves_to_parquet(client, tmp_path):
    frame = dask.dataframe.from_dict({"text": ["我们喜欢", "", None, None]}, npartitions=2)
    frame["words"] = crfseg_dask.cut(frame["text"])
    frame.to_parquet(tmp_path)
    words = pq.read_table(tmp_path)["words"]
    assert words.to_pylist() == [["我们", "喜欢"], [], None, None]


@pytest.mark.parametrize(
    "step",
    [
        lambda frame: frame.shuffle("key"),
        lambda frame: frame.merge(frame[["id"]], on="id"),
        lambda frame: frame.sort_values("id", ascending=False),
        lambda frame: dask.dataframe.concat([frame[frame["id"] < 1], frame[frame["id"] > 0]]),
    ],
)
def test_a_column_is_shuffled_and_saved_for_pandas(client, tmp_path, step):
    table = {"id": range(4), "key": [1] * 4, "text": ["我们喜欢", "", None, "喜欢"]}
    frame = dask.dataframe.from_dict(table, npartitions=4)  # a shuffle leaves three of them empty
    frame = step(frame.assign(words=crfseg_dask.cut(frame["text"])))
    frame.to_parquet(tmp_path)
    saved = pd.read_parquet(tmp_path), dask.dataframe.read_parquet(tmp_path).compute()
    for result in (frame.compute(), *saved):
        rows = [row if row is None else list(row) for row in result.sort_values("id")["words"]]
        assert rows == [["我们", "喜欢"], [], None, ["喜欢"]]
    assert frame["words"].explode().value_counts().compute().to_dict() == {"我们": 1, "喜欢": 2}


def test_the_segmenter_travels_once_to_each_worker(client, tiny_model, lines, tmp_path):
    class Traveller(Segmenter):
        """Notes each process in which it is unpickled."""

        def __init__(self, log):
            super().__init__(tiny_model)
            self.log = log

        def __getstate__(self):
            return super().__getstate__(), self.log

        def __setstate__(self, state):
            super().__setstate__(state[0])
            self.log = state[1]
            with self.log.open("a") as stream:
                print(os.getpid(), file=stream)

    bag = dask.bag.from_sequence(lines, npartitions=40)
    column = dask.dataframe.from_pandas(pd.Series(lines, name="text"), npartitions=40)
    workers = client.run(os.getpid).values()
    for name, texts in {"bag": bag, "column": column}.items():
        crfseg_dask.cut(texts, Traveller(tmp_path / name)).compute()
        arrivals = list(map(int, (tmp_path / name).read_text().split()))
        assert max(map(arrivals.count, workers)) == 1


def test_learning_equals_the_local_run(client, cli, inputs):
    options = [*inputs, "--kinds", "pmi", "--min-count", "2"]
    assert cli("learn", *options, "-o", "local").exit_code == 0
    with distributed.get_task_stream(client) as stream:
        result = cli("learn", *options, "-o", "remote", "--scheduler", client.scheduler.address)
    assert result.exit_code == 0
    assert any("count_file" in str(task["key"]) for task in stream.data)
    local, remote = (
        {name: data for name, data in contents(folder).items() if not name.endswith(".json")}
        for folder in ("local", "remote")
    )
    assert local
    assert remote == local


def test_a_workers_error_comes_back_as_one_line(client, cli, tiny_model, inputs):
    inputs[0].write_bytes("\ufeffgood\n".encode() + b"\xff\n")
    address = client.scheduler.address
    result = cli("segment", inputs[0], "-m", tiny_model, "-o", "out", "--scheduler", address)
    assert result.exit_code == 1
    assert "part-0.txt, line 2: not valid UTF-8" in result.stderr
    assert contents("out") == {}


def test_a_bad_address_is_one_line(cli, tiny_model, inputs):
    result = cli("segment", *inputs, "-m", tiny_model, "-o", "out", "--scheduler", "nonsense://x")
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: cannot reach a Dask scheduler at nonsense://x")


def test_killing_a_worker_midway_changes_nothing(client, cli, tiny_model, inputs):
    inputs[0].write_bytes((inputs[0].read_bytes() + b"\n") * 3000)
    command = ["segment", *inputs, "-m", tiny_model, "--format", "bies", "-o"]
    workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]

    def kill_the_writer():
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            for worker in workers:
                if any(".part-0.bies." in file.path for file in worker.open_files()):
                    worker.kill()
                    return True
            time.sleep(0.005)
        return False

    with ThreadPoolExecutor(1) as pool:
        killed = pool.submit(kill_the_writer)
        assert cli(*command, "remote", "--scheduler", client.scheduler.address).exit_code == 0
        assert killed.result()
    assert cli(*command, "local/").exit_code == 0
    assert len(contents("local")) == len(inputs)
    assert contents("remote") == contents("local")
