"""Parts of speech, over the words of any segmenter."""
