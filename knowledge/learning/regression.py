"""Logistic regression over the rows of a gram matrix."""

import numpy as np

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
