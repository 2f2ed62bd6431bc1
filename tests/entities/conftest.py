from itertools import product

import pytest

import crfseg


def order(brand, product_name, frame):
    text = frame.format(brand + product_name)
    start = text.index(brand)
    middle, end = start + len(brand), start + len(brand + product_name)
    return {"text": text, "entities": [[start, middle, "BRAND"], [middle, end, "ITEM"]]}


@pytest.fixture(scope="session")
def orders():
    """Made-up orders. 鞋 ends inside the segmenter's words."""
    frames = ["{}包邮", "新款{}两件", "想买{}。", "{}带盒"]
    parts = product(["青禾", "远山牌", "Nova"], ["水杯", "双肩包", "鞋"], frames)
    return [order(*each) for each in parts]


@pytest.fixture(scope="session")
def shop_model(orders, tmp_path_factory):
    path = tmp_path_factory.mktemp("entities") / "shop.model"
    crfseg.train_entities(orders, path)
    return path
