# A candidate's features, besides the classes of its first and last words. The model stores their names.
cdef struct Measures:
    # How often and where it is used.
    float log_count, is_once, log_text_words, log_first_use, first_use
    float is_in_title, has_title, spread, opens_text
    # How well it stands alone. Most are shares of its uses.
    float open_left, open_right, same_left, same_right, inside, quoted, well_formed, is_listed
    float share_of_first_word, share_of_last_word
    # Its shape.
    float one_word, two_words, many_words, two_characters, three_characters, four_characters
    float log_size, short_first_word, short_last_word
    # What general text says of it and of its words.
    float is_known, has_page, idf, repeats, first_idf, last_idf, mean_repeats, verbs, tf_idf
