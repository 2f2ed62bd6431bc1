import os
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import crfseg
from crfseg.cli import main

ROOT = Path(__file__).parents[1]

# Tiny networks gain nothing from threads, which spin when another process has their core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# A shell starts background jobs with Ctrl-C ignored, which the tested commands would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    if "CRFSEG_DATA" not in os.environ:
        pytest.skip("no corpora: set CRFSEG_DATA")
    return Path(os.environ["CRFSEG_DATA"])


@pytest.fixture(scope="session")
def sample_corpus():
    return ROOT / "data/sample/train.txt"


@pytest.fixture(scope="session")
def tiny_model(sample_corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "tiny.model"
    crfseg.train([sample_corpus], path)
    return path


@pytest.fixture(scope="session")
def cli():
    def run(*args, input=None):
        return CliRunner().invoke(main, list(map(str, args)), input=input, catch_exceptions=False)

    return run
