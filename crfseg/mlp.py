"""The small network that scores candidates, such as keywords or new words, by their features."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.modelfile import ModelFile

Floats = NDArray[np.float32]


class Mlp(NamedTuple):
    """A multi-layer perceptron with one layer of rectified units, and one output.

    `features` names the inputs, each of which has a row of `hidden_weights`.
    """

    features: Sequence[str]
    hidden_weights: Floats
    hidden_biases: Floats
    output_weights: Floats
    output_bias: Floats

    @classmethod
    def from_file(cls, file: ModelFile, name: str, features: Sequence[str]) -> "Mlp":
        """The network that a file stores under `name`, which must read these `features`."""
        arrays = [
            file.array(f"{name}.{field}", np.float32, 2 if field == "hidden_weights" else 1)
            for field in cls._fields[1:]
        ]
        units = len(arrays[1])
        shapes = [(len(features), units), (units,), (units,), (1,)]
        if file.header.get(name) != list(features) or [it.shape for it in arrays] != shapes:
            raise file.damaged(f"the network {name!r} reads other features")
        return cls(features, *arrays)

    def stored_as(self, name: str) -> tuple[dict[str, Any], dict[str, Floats]]:
        """The entries of a model file's header, and its arrays, that `from_file` reads."""
        arrays = {f"{name}.{field}": getattr(self, field) for field in self._fields[1:]}
        return {name: list(self.features)}, arrays

    def hidden(self, inputs: Floats) -> Floats:
        """The hidden units' values for each row of `inputs`."""
        sums: Floats = inputs.dot(self.hidden_weights)
        sums += self.hidden_biases
        return np.maximum(sums, 0, out=sums)

    def score(self, inputs: Floats) -> Floats:
        """The output for each row of `inputs`."""
        scores: Floats = self.hidden(inputs).dot(self.output_weights)
        return scores + self.output_bias
