"""Recognises a risky claim by its likeness to the example files, whatever its words."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from knowledge.learning.cache import trained_once
from knowledge.learning.regression import Regression
from knowledge.risk.features import features
from knowledge.risk.patterns import Claim
from knowledge.text.matrix import GramMatrix
from knowledge.text.normalise import normalise

EXAMPLES = Path(__file__).with_name("examples")
CLAIMS = list(Claim)
REGULARISATION = 0.01


def read_examples() -> dict[str, list[str]]:
    """Return the example lines by label. A file's name up to its first hyphen is its label."""
    examples: dict[str, list[str]] = {}
    for path in sorted(EXAMPLES.glob("*.txt")):
        lines = [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]
        label = path.stem.partition("-")[0]
        examples.setdefault(label, []).extend(lines)
    return examples


class ClaimClassifier:
    def __init__(self, examples: Mapping[str, Sequence[str]]) -> None:
        groups = [[features(normalise(line)) for line in examples[label]] for label in (*CLAIMS, "ordinary")]
        matrix = GramMatrix(groups)
        self.regression = Regression(matrix, matrix.group_of, REGULARISATION)

    def judge(self, normalised: str) -> tuple[Claim, float]:
        """Return the likeliest kind of claim, and the probability that the sentence makes any."""
        by_claim = self.regression.probabilities(features(normalised))[: len(CLAIMS)]
        return CLAIMS[by_claim.argmax()], float(by_claim.sum())


def train() -> ClaimClassifier:
    return ClaimClassifier(read_examples())


get_classifier = trained_once(train, [*EXAMPLES.glob("*.txt"), *EXAMPLES.parent.glob("*.py")])
