"""Fits an `Mlp` by Adam, to any loss whose gradient the caller knows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from crfseg.mlp import Floats, Mlp

# A feature that hardly varies is not blown up to the size of the others.
_LEAST_DEVIATION = 0.25
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.999


class MlpFitter:
    """A network in training on the rows of `inputs`, which it sees standardised.

    Each step is a call of `score` for some rows, and then of `update`. `decay` is the L2 penalty.
    """

    def __init__(
        self,
        features: Sequence[str],
        inputs: Floats,
        units: int,
        rng: np.random.Generator,
        rate: float = 0.003,
        decay: float = 6e-5,
    ) -> None:
        self.rate, self._decay = rate, decay
        self._mean = inputs.mean(axis=0, dtype=np.float64).astype(np.float32)
        self._deviation = np.maximum(inputs.std(axis=0), _LEAST_DEVIATION)
        self._inputs = (inputs - self._mean) / self._deviation
        shapes = [(len(features), units), (units,), (units,), (1,)]
        self._weights = [rng.normal(0, 1 / 8, shape).astype(np.float32) for shape in shapes]
        self._network = Mlp(features, *self._weights)
        self._moments = [np.zeros((2, *shape), np.float32) for shape in shapes]
        self._steps = 0

    def score(self, rows: NDArray[np.intp]) -> Floats:
        """The output for these rows of the inputs."""
        return self._network.score(self._inputs[rows])

    def update(self, rows: NDArray[np.intp], gradients: Floats) -> None:
        """Take a step, given the gradient of the batch's mean loss by the score of each row."""
        inputs = self._inputs[rows]
        hidden = self._network.hidden(inputs)
        by_unit = np.outer(gradients, self._network.output_weights) * (hidden > 0)
        slopes = inputs.T @ by_unit, by_unit.sum(axis=0), gradients @ hidden, gradients.sum()
        self._steps += 1
        unbiasing = (1 - _SQUARES_MOMENTUM**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        for weights, slope, (mean, squares) in zip(
            self._weights, slopes, self._moments, strict=True
        ):
            slope = slope + self._decay * weights
            mean += (1 - _MOMENTUM) * (slope - mean)
            squares += (1 - _SQUARES_MOMENTUM) * (slope**2 - squares)
            weights -= self.rate * unbiasing * mean / (np.sqrt(squares) + 1e-8)

    def fitted(self) -> Mlp:
        """The network so far, for inputs that are not standardised."""
        hidden_weights, hidden_biases, *output = map(np.copy, self._weights)
        hidden_weights /= self._deviation[:, None]
        hidden_biases -= self._mean @ hidden_weights
        return Mlp(self._network.features, hidden_weights, hidden_biases, *output)


def fit_classifier(
    fitter: MlpFitter, targets: Floats, draws: NDArray[np.intp], batch_size: int = 512
) -> Mlp:
    """A network whose score is the log-odds of each row's target, a probability.

    `draws` are the rows to learn from, in order and with any repeats.
    """
    for start in range(0, len(draws), batch_size):
        rows = draws[start : start + batch_size]
        probabilities = (1 + np.tanh(fitter.score(rows) / 2)) / 2
        fitter.update(rows, (probabilities - targets[rows]) / len(rows))
    return fitter.fitted()
