"""The two halves of BM25, which the keyword channels for articles and for passages share."""

import numpy as np

LENGTH_WEIGHT = 0.75  # BM25's b.


def idf(texts: int, texts_with_term: np.ndarray | int) -> np.ndarray:
    """Return how rare a term is."""
    return np.log(1 + (texts - texts_with_term + 0.5) / (texts_with_term + 0.5))


def damping(lengths: np.ndarray, k1: float) -> np.ndarray:
    """Return, for each text, the count at which a term earns half of its full score."""
    average = lengths.sum() / (len(lengths) or 1)
    return (k1 * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / (average or 1))).astype(np.float32)
