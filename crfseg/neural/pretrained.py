"""Reads a pretrained encoder, by its Hugging Face name or from a folder, into an `Encoder`."""

from pathlib import Path
from typing import Any

import msgspec
import torch
from torch import Tensor

from crfseg.errors import CrfsegError
from crfseg.neural.settings import EncoderShape
from crfseg.neural.stream import EDGE
from crfseg.neural.vocabulary import EmbeddingVocabulary, repeated, table
from crfseg.support.extras import require
from crfseg.text.folding import Folding

FAMILIES = ("bert", "roberta", "xlm-roberta")
WINDOW = 256
# Folding narrows punctuation, but Chinese encoders have mostly read the wide forms, and the
# Chinese BERT has no curved quotation marks, dash or ellipsis at all.
LIKELIER_FORMS = dict(zip(",;:!?()“”‘’—…", "，；：！？（）「」『』─⋯", strict=True))
LAYER_PARTS = {
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


def read_encoder(
    source: str, layers: int | None, codes: Tensor, folding: Folding
) -> tuple[EncoderShape, EmbeddingVocabulary, dict[str, Tensor]]:
    """The lowest `layers` layers, with embeddings for single characters and those of `codes`."""
    model, tokenizer = _load(source)
    config = model.config
    if layers is not None and layers > config.num_hidden_layers:
        raise CrfsegError(f"{source} has only {config.num_hidden_layers} layers")
    stored = model.state_dict()
    first_position = 0 if config.model_type == "bert" else config.pad_token_id + 1
    positions = stored["embeddings.position_embeddings.weight"][first_position:][:WINDOW]
    sizes = {
        "layers": layers or config.num_hidden_layers,
        "width": config.hidden_size,
        "inner": config.intermediate_size,
        "attention_heads": config.num_attention_heads,
        "window": len(positions),
        "epsilon": config.layer_norm_eps,
    }
    try:
        shape = msgspec.convert(sizes, EncoderShape)
    except msgspec.ValidationError as error:
        raise CrfsegError(f"{source}: an encoder of this size is not supported: {error}") from error

    ids = tokenizer.get_vocab()
    known = [ord(token) for token in ids if len(token) == 1 and folding.fold(token) == token]
    keys = table(torch.cat([torch.tensor(known).long(), repeated(codes[codes != EDGE]).cpu()]))
    rows = [
        ids.get(LIKELIER_FORMS.get(char), ids.get(char, tokenizer.unk_token_id))
        for char in map(chr, keys[1:].tolist())
    ]
    rows = [tokenizer.unk_token_id, *rows, tokenizer.cls_token_id, tokenizer.sep_token_id]
    weights = {
        "characters": stored["embeddings.word_embeddings.weight"][rows],
        "positions": positions + stored["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = stored[f"embeddings.LayerNorm.{kind}"]
        for index in range(shape.layers):
            ours, theirs = f"layers.{index}", f"encoder.layer.{index}"
            projections = (f"{theirs}.attention.self.{p}.{kind}" for p in ("query", "key", "value"))
            weights[f"{ours}.projections.{kind}"] = torch.cat([stored[p] for p in projections])
            for part, name in LAYER_PARTS.items():
                weights[f"{ours}.{part}.{kind}"] = stored[f"{theirs}.{name}.{kind}"]
    return shape, EmbeddingVocabulary(keys, keys[:1]), weights


def _load(source: str) -> tuple[Any, Any]:
    if source.startswith((".", "/", "~")) and not Path(source).is_dir():
        raise CrfsegError(f"{source}: no such folder")
    transformers = require("transformers", "pretrained")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        if (
            config.model_type not in FAMILIES
            or config.hidden_act != "gelu"
            or getattr(config, "position_embedding_type", "absolute") != "absolute"
        ):
            raise CrfsegError(f"{source}: not a plain encoder of the {', '.join(FAMILIES)} kind")
        model, report = transformers.AutoModel.from_pretrained(
            source, dtype=torch.float32, add_pooling_layer=False, output_loading_info=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    except CrfsegError:
        raise
    except Exception as error:  # the hub, the weights and the tokenizer each raise their own
        reason = str(error).strip().partition("\n")[0]
        raise CrfsegError(f"{source}: cannot load the encoder: {reason}") from error
    if report["missing_keys"]:
        raise CrfsegError(f"{source}: the weights lack {min(report['missing_keys'])}")
    if "的" not in tokenizer.get_vocab():
        raise CrfsegError(f"{source}: its tokenizer is missing or knows no Chinese")
    return model, tokenizer
