import os
import pickle
import signal
import threading

import pytest

from crfseg.corpus.wordlists import WordList
from crfseg.editable import EditableSegmenter


def test_strictness_and_granularity_can_change():
    segmenter = EditableSegmenter(user_words=["美的"])
    assert segmenter.cut("完美的") == ["完美", "的"]
    segmenter.configure(strict=True)
    segmenter.configure(granularity="coarse")
    for each in segmenter, pickle.loads(pickle.dumps(segmenter)):
        assert each.cut("完美的招商银行") == ["完", "美的", "招商银行"]


def test_counts_and_tags_come_and_go_with_their_word(tmp_path):
    (tmp_path / "words.txt").write_text("青禾农场 5 ns\n", encoding="utf-8")
    segmenter = EditableSegmenter(user_dict=tmp_path / "words.txt")
    assert segmenter.tag("青禾农场") == [("青禾农场", "ns")]
    segmenter.add(["云栖App"], {"云栖App": 7}, {"云栖App": "brand"})
    copy = pickle.loads(pickle.dumps(segmenter))
    assert copy.user_counts == {"青禾农场": 5, "云栖app": 7}
    assert copy.tag("云栖APP") == segmenter.tag("云栖APP") == [("云栖APP", "brand")]
    assert copy.is_user_word("云栖APP")
    segmenter.forbid(["云栖App"])
    assert not segmenter.is_user_word("云栖App")
    assert (segmenter.user_counts, segmenter.user_tags) == ({"青禾农场": 5}, {"青禾农场": "ns"})
    assert (segmenter.user_words, segmenter.forbidden) == (("青禾农场",), {"云栖App"})


def test_a_soft_dictionary_takes_its_forbidden_words_with_it(tmp_path):
    (tmp_path / "words.txt").write_text("我们 0\n学习 3\n", encoding="utf-8")
    segmenter = EditableSegmenter(soft_dict=tmp_path / "words.txt", forbidden=["喜欢"])
    segmenter = pickle.loads(pickle.dumps(segmenter))
    assert {"我们", "喜欢"}.isdisjoint(segmenter.cut("我们喜欢学习"))
    segmenter.favour(WordList(["学习"]))
    words = segmenter.cut("我们喜欢学习")
    assert "我们" in words
    assert "喜欢" not in words


def test_all_words_leaves_out_a_forbidden_one_but_not_its_characters():
    segmenter = EditableSegmenter()
    assert segmenter.all_words("经济") == ["经济"]
    segmenter.forbid(["经济"])
    assert segmenter.all_words("经济") == ["经", "济"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_that_is_forked_during_an_edit_can_edit(tiny_model):
    segmenter, done = EditableSegmenter(tiny_model), threading.Event()
    words = [f"青禾{number}号农场" for number in range(3000)]

    def edit():
        while not done.is_set():
            segmenter.add(words)

    thread = threading.Thread(target=edit)
    thread.start()
    statuses = []
    while len(statuses) < 10 and not any(statuses):
        if not (child := os.fork()):
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(20)
            segmenter.add(["云栖书屋里"])
            os._exit(segmenter.cut("云栖书屋里") != ["云栖书屋里"])
        statuses.append(os.waitpid(child, 0)[1])
    done.set()
    thread.join()
    assert not any(statuses)


def test_an_edit_leaves_the_other_forbidden_words_in_place():
    segmenter = EditableSegmenter(granularity="coarse", forbidden=["招商银行", "中国科学院"])
    shared = segmenter.decider.forbidden
    segmenter.forbid(["招商銀行"])
    segmenter.add(["招商銀行", "中国科学院"])
    assert segmenter.cut("招商银行，中國科學院") == ["招商", "银行", "，", "中國科學院"]
    assert segmenter.decider.forbidden is shared


def test_tags_are_indexed_only_once_that_pays_and_come_out_the_same():
    tags = {f"青禾{number}号": "ns" for number in range(5000)} | {"云栖App": "brand"}
    segmenter, text = EditableSegmenter(granularity="jieba"), "他在青禾7号用云栖APP订餐"
    segmenter.add(tags, tags=tags)
    results = [(segmenter.tag_after_edit(text), bool(segmenter._tagger)) for _ in range(6)]
    assert results[0] == (segmenter.tag(text), False)
    assert results[-1] == (segmenter.tag(text), True)
    assert {("青禾7号", "ns"), ("云栖APP", "brand")} <= set(results[0][0])
