"""The options of `train_neural`."""

from dataclasses import KW_ONLY, dataclass, fields
from pathlib import Path
from typing import Annotated

from crfseg.corpus.files import Texts
from crfseg.errors import CrfsegError
from crfseg.features.folder import with_own_files
from crfseg.jobs.options import CorpusFormat, Encoding, ModelOutput, OnProgress, about
from crfseg.neural.settings import NetworkSettings
from crfseg.support.atomic import is_stream
from crfseg.support.paths import StrPath


@dataclass(frozen=True)
class TrainNeuralSettings(NetworkSettings):
    """A network's settings, with the files and the device that train it."""

    corpora: Annotated[Texts, about("Segmented text.", "inputs", metavar="CORPUS")]
    output: ModelOutput
    _: KW_ONLY
    dev: Annotated[Texts | None, about("A corpus that picks the best epoch.", "input")] = None
    representations: Annotated[
        StrPath | None, about("Embeddings from `learn`.", "input", "-r --representations", "DIR")
    ] = None
    device: Annotated[str | None, about("cpu, cuda or cuda:N; CUDA if there is one.")] = None
    compiled: Annotated[bool, about("Use torch.compile, for long GPU runs.", flags="--compile")] = (
        False
    )
    encoding: Encoding = None
    corpus_format: CorpusFormat = None
    checkpoint_seconds: Annotated[float, about("How often to save the state.", "python")] = 60
    on_progress: OnProgress = None

    @property
    def network(self) -> NetworkSettings:
        """The options that shape the network, without the files."""
        names = (field.name for field in fields(NetworkSettings))
        return NetworkSettings(**{name: getattr(self, name) for name in names})

    @property
    def checkpoint(self) -> Path:
        return Path(f"{self.output}.checkpoint")

    def check(self) -> None:
        super().check()
        if self.encoder and self.compiled:
            raise CrfsegError("only the ConvNets can be compiled")
        if is_stream(self.output):
            raise CrfsegError(f"{self.output}: the output must be a file, to keep a checkpoint by")

    def inputs(self) -> list[StrPath]:
        inputs = with_own_files(super().inputs(), self.representations)
        return [*inputs, *filter(None, [self.encoder])]

    def outputs(self) -> list[StrPath | None]:
        return [self.output, self.checkpoint]

    def resumed(self) -> list[StrPath]:
        return [self.checkpoint]
