"""Reading and writing text files and corpora."""
