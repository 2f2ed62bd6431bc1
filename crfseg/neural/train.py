"""`train_neural` and its options, which can be imported without PyTorch."""

from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from crfseg.corpus.files import Texts
from crfseg.errors import CrfsegError
from crfseg.features.folder import with_own_files
from crfseg.jobs import job
from crfseg.jobs.options import CorpusFormat, Encoding, ModelOutput, OnProgress, about
from crfseg.neural.settings import Settings
from crfseg.support.atomic import is_stream
from crfseg.support.extras import require
from crfseg.support.paths import StrPath

if TYPE_CHECKING:
    from crfseg.neural.model import NeuralModel


@dataclass(frozen=True)
class TrainNeuralSettings(Settings):
    """The options of `train_neural`."""

    corpora: Annotated[Texts, about("Segmented text.", "inputs", metavar="CORPUS")]
    output: ModelOutput
    settings: Annotated[Settings | None, about("The network's options, as one.", "python")] = None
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
    def network(self) -> Settings:
        """`settings`, with the options that were given by name."""
        named = {name: it for name, it in self.changed().items() if hasattr(Settings, name)}
        return replace(self.settings or Settings(), **named)

    @property
    def checkpoint(self) -> Path:
        return Path(f"{self.output}.checkpoint")

    def check(self) -> None:
        if self.network.encoder and self.compiled:
            raise CrfsegError("only the ConvNets can be compiled")
        if is_stream(self.output):
            raise CrfsegError(f"{self.output}: the output must be a file, to keep a checkpoint by")

    def inputs(self) -> list[StrPath]:
        inputs = with_own_files(super().inputs(), self.representations)
        return [*inputs, *filter(None, [self.network.encoder])]

    def outputs(self) -> list[StrPath | None]:
        return [self.output, self.checkpoint]

    def resumed(self) -> list[StrPath]:
        return [self.checkpoint]


@job(TrainNeuralSettings)
def train_neural(settings: TrainNeuralSettings) -> "NeuralModel":
    """Train a network or an ensemble, write it, and return it.

    After a kill, the same call resumes from OUTPUT.checkpoint.
    """
    require("torch", "neural")
    from crfseg.neural.training import fit

    return fit(settings)
