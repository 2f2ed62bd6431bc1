import subprocess
import sys


def test_plain_words_wait_for_no_other_features_imports():
    command = [sys.executable, "-X", "importtime", "-m", "crfseg", "segment"]
    done = subprocess.run(command, input="我们", capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "crfseg.pipeline" in imported
    assert not imported & {"msgspec", "csv", "crfseg.search", "crfseg.tagging.tagger"}
