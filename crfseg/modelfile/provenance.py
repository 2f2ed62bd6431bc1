"""What a model was made from: one record, which holds those of the models behind it."""

from typing import Any

from crfseg.modelfile import ModelFile
from crfseg.version import __version__


def provenance(job: str, **facts: Any) -> dict[str, Any]:
    """The record of these facts. A model among them brings its own, as its terms carry over."""
    known = {name: _expanded(fact) for name, fact in facts.items() if fact is not None}
    return {"crfseg": __version__, "job": job, **known}


def _expanded(fact: Any) -> Any:
    if not isinstance(fact, ModelFile):
        return fact
    return {"file": fact.path.name, "digest": fact.digest(), **fact.header["provenance"]}
