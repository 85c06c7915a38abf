"""Fits linear models. It runs as a child process, and reads and writes pickles on its pipes."""

import pickle
import sys

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

TRANSLATION_ROUNDS = 4
TRANSLATION_SMOOTHING = 2  # It keeps a rare term from claiming all that stood beside it.
SAME_TERM_PREFERENCE = 5
SMALLEST_TRANSLATION = 0.002
SMALLEST_WEIGHT = 0.02  # Dropping smaller ones saves most of the memory, and changes no figure.


def fit_logistic(
    rows: sparse.csr_array, labels: np.ndarray, regularisation: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights and biases of a logistic regression."""
    fitted = LogisticRegression(C=1 / regularisation, tol=1e-5, max_iter=1000).fit(rows, labels)
    return fitted.coef_, fitted.intercept_


def fit_one_against_rest(
    rows: sparse.csr_array, regularisation: float, targets: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray]:
    """Fit a support vector machine for each column of `targets`, whose values are 1, -1, or 0 for unknown."""
    rows = rows.astype(np.float64)
    weights = []
    biases = []
    for target in targets.T:
        known = target != 0
        if len(set(target[known])) < 2:  # A small sample may hold no example of a rare label.
            weights.append(sparse.csr_array((1, rows.shape[1]), dtype=np.float32))
            biases.append(-1.0)
            continue
        machine = LinearSVC(C=1 / regularisation, dual=True, tol=0.1, random_state=0)
        machine.fit(rows if known.all() else rows[known], target[known])
        kept = machine.coef_ * (abs(machine.coef_) >= SMALLEST_WEIGHT)
        weights.append(sparse.csr_array(kept, dtype=np.float32))
        biases.append(machine.intercept_[0])
    return sparse.vstack(weights).T.tocsr(), np.array(biases)


def fit_translations(pairs: list[tuple[list[int], list[int]]], size: int) -> sparse.csr_array:
    """Learn, by expectation-maximisation, the probability of each term of a first text given one of the second."""
    firsts = np.concatenate([np.repeat(first, len(second)) for first, second in pairs]).astype(np.int64)
    seconds = np.concatenate([np.tile(second, len(first)) for first, second in pairs]).astype(np.int64)
    choices = [len(second) for first, second in pairs for _term in first]
    occurrence = np.repeat(np.arange(len(choices)), choices)
    keys, key_of = np.unique(firsts * size + seconds, return_inverse=True)
    first_of, second_of = np.divmod(keys, size)
    preference = np.where(firsts == seconds, SAME_TERM_PREFERENCE, 1)
    probabilities = np.ones(len(keys))
    for _round in range(TRANSLATION_ROUNDS):
        shares = probabilities[key_of] * preference
        counts = np.bincount(key_of, shares / np.bincount(occurrence, shares)[occurrence])
        probabilities = counts / (np.bincount(second_of, counts)[second_of] + TRANSLATION_SMOOTHING)
    kept = probabilities > SMALLEST_TRANSLATION
    places = (first_of[kept].astype(np.int32), second_of[kept].astype(np.int32))
    return sparse.csr_array((probabilities[kept].astype(np.float32), places), (size, size))


if __name__ == "__main__":
    name, arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(globals()[name](*arguments), sys.stdout.buffer)
