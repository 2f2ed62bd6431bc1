from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click

from crfseg.cli.options import corpus_options
from crfseg.progress import note

if TYPE_CHECKING:
    from crfseg.neural.training import Epoch


@click.command("train-neural")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@click.option("--dev", metavar="CORPUS", help="Keep the epoch with the best word F on this corpus.")
@click.option("-r", "--representations", metavar="DIR", help="Embeddings from `crfseg learn`.")
@click.option("--device", metavar="NAME", help="cpu, cuda or cuda:N.  [CUDA if there is one]")
@click.option("--compile", "compiled", is_flag=True, help="Use torch.compile, for long GPU runs.")
@click.option("--arch", type=click.Choice(["densenet", "resnet", "encoder"]), help="[densenet]")
@click.option("--encoder", metavar="NAME|DIR", help="A pretrained encoder; implies --arch encoder.")
@click.option("--layers", type=int, help="Depth.  [12; all of an encoder's]")
@click.option("--growth", type=int, help="Channels that a dense layer adds.  [128]")
@click.option("--width", type=int, help="Channels of a gap's representation.  [512]")
@click.option("--context", type=click.Choice(["both", "unigram", "bigram"]), help="[both]")
@click.option("--head", type=click.Choice(["gap", "greedy", "crf"]), help="[gap]")
@click.option("--fold-punctuation", is_flag=True, help="Read all punctuation as one symbol.")
@click.option("--members", type=int, help="Train an ensemble of so many networks.  [1]")
@click.option("--epochs", type=int, help="[20; encoder: 4]")
@click.option("--batch-size", type=int, help="In gaps.  [by the size of the corpus]")
@click.option("--learning-rate", type=float, help="[0.004; encoder: 0.0003]")
@click.option("--schedule", type=click.Choice(["linear", "paper"]), help="[linear]")
@click.option("--layer-decay", type=float, help="An encoder layer's rate over the next's.  [0.75]")
@click.option("--dropout", type=float, help="[0.3; encoder: 0.1]")
@click.option("--embedding-dropout", type=float, help="[0.35; with -r or an encoder: 0.1]")
@click.option(
    "--masking",
    type=float,
    help="Hidden share of bigrams, or an encoder's characters.  [0.3; with -r: 0; encoder: 0.05]",
)
@click.option("--smoothing", type=float, help="Label smoothing.  [0.1]")
@click.option("--seed", type=int, help="[0]")
@corpus_options
def command(**options: Any) -> None:
    """Train a neural segmenter.

    After a kill, the same command resumes from MODEL.checkpoint.
    """
    from crfseg.neural.settings import Settings
    from crfseg.neural.training import train_neural

    chosen = {field.name: options.pop(field.name) for field in fields(Settings)}
    given = {name: value for name, value in chosen.items() if value is not None}
    if "encoder" in given:
        given.setdefault("arch", "encoder")
    settings = Settings(**given)

    def report(epoch: "Epoch") -> None:
        member = f"member {epoch.member}, " if settings.members > 1 else ""
        f1 = "" if epoch.dev_f1 is None else f", dev word F {100 * epoch.dev_f1:.2f}"
        note(f"{member}epoch {epoch.number}: loss {epoch.loss:.4f}{f1}, {epoch.seconds:.1f} s")

    provenance = train_neural(settings=settings, report=report, **options).provenance
    note(f"{options['output']}: trained on {provenance['sentences']:,} sentences")
    if provenance["dev_f1"] is not None:
        note(f"dev word F {100 * provenance['dev_f1']:.2f}")
