"""The run of a recipe that makes a part-of-speech tagger."""

from collections.abc import Mapping
from pathlib import Path

from crfseg.recipes.kinds import JobKind
from crfseg.training.tagger.train import TaggerSettings, train_tagger


class TaggerKind(JobKind):
    """A trained tagger. With `dev`, its figure is the accuracy on those words, in percent."""

    settings, job = TaggerSettings, train_tagger
    figures = ("tag_accuracy",)
    segments = False

    def build(self, output: Path) -> Mapping[str, float] | None:
        accuracy = train_tagger(output=output, **self.options).dev_accuracy
        return None if accuracy is None else {"tag_accuracy": round(100 * accuracy, 2)}
