"""Scores a text for many labels at once, any number of which may apply."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy import sparse

from knowledge.learning.child import in_child_process
from knowledge.text.matrix import GramMatrix, spans

TRAINERS = 2  # Processes, which share the labels between them.


class Labeller:
    """Holds one linear model for each label. It does not keep the examples."""

    def __init__(self, examples: Sequence[np.ndarray], targets: np.ndarray, regularisation: float) -> None:
        """Learn from each example's grams and its row of `targets`: 1, -1, or 0 where the label is unknown."""
        matrix = GramMatrix([examples])
        self.gram_weights = matrix.weights
        fit = partial(in_child_process, "fit_one_against_rest", matrix.rows, regularisation)
        with ThreadPoolExecutor(TRAINERS) as pool:
            weights, biases = zip(*pool.map(fit, np.array_split(targets, TRAINERS, axis=1)), strict=True)
        self.weights = sparse.hstack(weights, format="csr")
        self.bias = np.concatenate(biases)

    def margins_of_many(self, texts: Sequence[np.ndarray]) -> np.ndarray:
        vectors, _weights = self.gram_weights.vectors(texts)
        return self.bias + (vectors @ self.weights).toarray()

    def margins(self, grams: np.ndarray) -> np.ndarray:
        """Return each label's margin: about 1 where it plainly applies, and about -1 where it does not."""
        known, columns, values = self.gram_weights.vector(grams)
        positions, gram_of = spans(self.weights.indptr, columns)
        products = self.weights.data[positions] * values[known][gram_of]
        return self.bias + np.bincount(self.weights.indices[positions], products, len(self.bias))
