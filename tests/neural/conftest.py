import pytest

torch = pytest.importorskip("torch")

from crfseg.corpus.formats import read_training_corpus  # noqa: E402
from crfseg.neural.train import train_neural  # noqa: E402


@pytest.fixture(scope="session")
def sentences(sample_corpus):
    return read_training_corpus(sample_corpus)


@pytest.fixture(scope="session")
def train_tiny(sample_corpus, tmp_path_factory):
    """Trains a small network, by default on the CPU, and gives it with the path of its file."""

    def train(*, output=None, options=None, **changes):
        output = output or tmp_path_factory.mktemp("neural") / "tiny.model"
        small = {"layers": 2, "epochs": 4, "learning_rate": 0.01, "batch_size": 256}
        if changes.get("arch") != "encoder":
            small |= {"width": 24, "growth": 8, "embedding_dropout": 0.1, "masking": 0.1}
        options = {"device": "cpu"} | (options or {})
        return train_neural(sample_corpus, output, **small | changes | options), output

    return train


@pytest.fixture(scope="session")
def densenet(train_tiny, sample_corpus):
    return train_tiny(members=2, options={"dev": sample_corpus.with_name("test.txt")})


@pytest.fixture(scope="session")
def make_encoder(sentences, tmp_path_factory):
    """Saves a tiny encoder with random weights, as a pretrained one would lie in a folder."""
    transformers = pytest.importorskip("transformers")

    def make(model_type="bert", **changes):
        folder = tmp_path_factory.mktemp(model_type)
        characters = sorted({"的", *"".join(map("".join, sentences[:200]))})
        tokens = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *characters]
        transformers.BertTokenizer({t: i for i, t in enumerate(tokens)}).save_pretrained(folder)
        sizes = {"hidden_size": 32, "intermediate_size": 48, "max_position_embeddings": 34}
        sizes |= {"num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.1}
        config = transformers.AutoConfig.for_model(
            model_type, vocab_size=len(tokens), pad_token_id=1, **sizes | changes
        )
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def encoder(train_tiny, make_encoder):
    return train_tiny(arch="encoder", encoder=make_encoder())
