"""Parts of speech and entities, over the words of any segmenter."""
