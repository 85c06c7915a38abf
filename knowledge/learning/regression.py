"""Logistic regression over the rows of a gram matrix, or over named features."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from knowledge.learning.child import in_child_process
from knowledge.text.matrix import GramMatrix


class Regression:
    """Learns a label for each row of a matrix. The labels are numbers from 0, and each must occur."""

    def __init__(self, matrix: GramMatrix, labels: np.ndarray, regularisation: float) -> None:
        self.gram_weights = matrix.weights
        weights, bias = in_child_process("fit_logistic", matrix.rows, labels, regularisation)
        if len(bias) == 1:
            # With two labels, scikit-learn scores only the second.
            weights = np.vstack([np.zeros_like(weights), weights])
            bias = np.append(0, bias)
        self.weights = np.ascontiguousarray(weights.T, np.float32)
        self.bias = bias

    def probabilities(self, grams: np.ndarray) -> np.ndarray:
        """Return the probability of each label for a text."""
        known, columns, values = self.gram_weights.vector(grams)
        scores = self.bias + values[known] @ self.weights[columns]
        odds = np.exp(
            scores - scores.max()
        )  # scipy's softmax takes longer to check its input than this does.
        return odds / odds.sum()


class FeatureRegression:
    """Learns a yes or a no from named features."""

    def __init__(
        self, examples: Sequence[Mapping[str, float]], answers: Sequence[bool], regularisation: float
    ) -> None:
        names = list(dict.fromkeys(name for example in examples for name in example))
        column_of = {name: column for column, name in enumerate(names)}
        cells = [
            (row, column_of[name], value)
            for row, example in enumerate(examples)
            for name, value in example.items()
        ]
        rows, columns, values = np.array(cells).T
        matrix = sparse.csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))))
        weights, bias = in_child_process("fit_logistic", matrix, np.array(answers), regularisation)
        self.weights = dict(zip(names, weights[0].tolist(), strict=True))
        self.bias = float(bias[0])

    def probability(self, features: Mapping[str, float]) -> float:
        odds = self.bias + sum(self.weights.get(name, 0) * value for name, value in features.items())
        return (1 + math.tanh(odds / 2)) / 2
