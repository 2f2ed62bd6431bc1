import random

import pytest

from crfseg.training.tagger.train import train_tagger

SURNAMES = "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨"


def sentences(seed, count):
    """Only the context tells the tag of 研究, and only its last character that of a new word."""
    rng = random.Random(seed)
    for _ in range(count):
        doer = "".join(rng.sample(SURNAMES, 2))
        yield rng.choice(
            [
                "我们/PN 研究/VV 语言/NN 。/PU",
                "他们/PN 的/DEG 研究/NN 有/VE 3/CD 个/M 问题/NN ，/PU",
                f"{doer}者/NN 来/VV 了/AS 。/PU",
                f"{doer}化/VV 来/VV 了/AS 。/PU",
            ]
        )


@pytest.fixture(scope="session")
def tagged_lines():
    return list(sentences(0, 400))


@pytest.fixture(scope="session")
def own_tagger(tagged_lines, tmp_path_factory):
    path = tmp_path_factory.mktemp("taggers") / "own.model"
    train_tagger(tagged_lines, path)
    return path
