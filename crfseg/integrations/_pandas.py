"""The names that 0.2.0's pickles of frames hold. Their columns open as pandas' own Arrow lists."""

import pandas as pd  # type: ignore[import-untyped]

WordsArray, WordsDtype = pd.arrays.ArrowExtensionArray, pd.ArrowDtype
