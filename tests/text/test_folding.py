from crfseg.text.folding import variant_folding


def test_variants_fold_alike_while_digits_and_letters_stay_distinct():
    assert variant_folding().fold("台灣 臺灣 台湾 ｉＰhone１5") == "台湾 台湾 台湾 iphone15"
