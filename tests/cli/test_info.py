import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from crfseg import bundled
from crfseg.features.description import describe_representations
from crfseg.features.folder import RepresentationsFolder
from crfseg.models import load_model

FOLDER = Path(__file__).parents[1] / "fixtures/representations-v1"


@pytest.mark.parametrize("kind", ["kmeans", "brown"])
def test_each_cluster_shows_its_commonest_members(kind):
    folder = RepresentationsFolder.open(FOLDER)
    table, counted = getattr(folder, kind)(2), folder.vocabulary(2)
    clusters = describe_representations(FOLDER, members=3)["tables"][f"{kind}-2"]["clusters"]
    assert sum(cluster["chunks"] for cluster in clusters) == len(table)
    for cluster in clusters:
        label = table.paths.index(cluster["name"]) if kind == "brown" else int(cluster["name"])
        counts = {
            chunk: counted.counts[counted.row(chunk)]
            for chunk, its_label in zip(table.tokens(), table.labels, strict=True)
            if its_label == label
        }
        assert [counts[it] for it in cluster["members"]] == sorted(counts.values())[::-1][:3]


def test_the_command_describes_a_folder(cli):
    facts = json.loads(cli("info", FOLDER, "--json").stdout)
    assert facts == describe_representations(FOLDER)
    members = " ".join(facts["tables"]["brown-1"]["clusters"][0]["members"])
    assert members in cli("info", FOLDER).stdout
    assert "each cluster" not in cli("info", FOLDER, "--members", 0).stdout
    assert "--members cannot be -1" in cli("info", FOLDER, "--members", -1).stderr


def test_a_damaged_or_foreign_folder_gets_one_line(cli, tmp_path):
    assert "not a folder of representations" in cli("info", tmp_path).stderr
    shutil.copytree(FOLDER, tmp_path / "copy")
    (tmp_path / "copy/brown-2.npz").write_bytes(b"")
    assert "brown-2.npz is missing or damaged" in cli("info", tmp_path / "copy").stderr


def test_each_model_of_a_chain_has_a_section(cli, tiny_model, tmp_path):
    first = {"file": "first.model", "corpora": ["news\x1b[2J.txt"]}
    second = {"file": "second.model", "base": first, "teacher": {"file": "big.model"}}
    model = replace(load_model(tiny_model), provenance={"characters": 12345, "base": second})
    model.save(tmp_path / "third.model")
    own, *sections = cli("info", tmp_path / "third.model").stdout.split("\n\n")
    assert own.split()[-4:] == ["characters", "12,345", "base", "second.model"]
    assert [section.splitlines()[0] for section in sections] == [
        "The base of third.model",
        "The base of second.model",
        "The teacher of second.model",
    ]
    assert "news\\x1b[2J.txt" in sections[1]


@pytest.mark.parametrize("path", sorted(bundled.FOLDER.glob("[a-z]*.*")), ids=lambda it: it.name)
def test_every_bundled_file_is_described(cli, path):
    facts = json.loads(cli("info", path, "--json").stdout)
    assert facts["bytes"] == path.stat().st_size
    assert facts["kind"] in cli("info", path).stdout
