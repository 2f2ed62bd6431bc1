import pytest
import torch

from crfseg.modelfile import read_model
from crfseg.neural.model import NeuralModel
from crfseg.neural.stream import Stream
from crfseg.neural.training import word_f1

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


def scores(model, runs):
    return model.scores(Stream.of(runs, model.folding, model.device)).cpu()


@pytest.mark.parametrize("variant", ["densenet", "resnet", "crf", "encoder"])
def test_a_model_trained_on_a_gpu_gives_the_same_on_a_cpu(variant, train_tiny, sentences, request):
    changes = {"head": variant} if variant == "crf" else {"arch": variant}
    if variant == "encoder":
        changes["encoder"] = request.getfixturevalue("make_encoder")()
    model, path = train_tiny(options={"device": None}, **changes)
    on_cpu = NeuralModel.from_file(read_model(path), "cpu")
    texts = list(map("".join, sentences))
    assert model.device.type == "cuda"
    assert word_f1(on_cpu, sentences) > 0.6
    expected = scores(model, texts)
    assert (scores(on_cpu, texts) - expected).std() < 0.03 * expected.std()


def test_batch_mates_change_nothing_on_a_gpu(densenet, sentences):
    model = NeuralModel.from_file(read_model(densenet[1]), "cuda")
    texts = list(map("".join, sentences))
    alone = scores(model, texts[-1:])
    assert torch.equal(scores(model, texts * 30)[-len(alone) :], alone)


def test_training_resumes_on_a_gpu(train_tiny, sentences, tmp_path):
    def stop(epoch):
        if epoch.number == 2:
            raise KeyboardInterrupt

    options = {"device": "cuda", "checkpoint_seconds": 0}
    with pytest.raises(KeyboardInterrupt):
        train_tiny(output=tmp_path / "m", options=options | {"report": stop})
    epochs = []
    model, _ = train_tiny(output=tmp_path / "m", options=options | {"report": epochs.append})
    assert [epoch.number for epoch in epochs] == [2, 3, 4]
    assert epochs[-1].loss < epochs[0].loss
    assert word_f1(model, sentences) > 0.6
