"""Recognises a risky claim by its likeness to the example files, whatever its words."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Condition

from cachetools import cached

from knowledge.risk.features import features
from knowledge.risk.patterns import Claim
from knowledge.text.matrix import GramMatrix
from knowledge.text.normalise import normalise
from knowledge.text.regression import GroupRegression

EXAMPLES = Path(__file__).with_name("examples")
CLAIMS = list(Claim)
REGULARISATION = 0.01


def read_examples() -> dict[str, list[str]]:
    """Return the example lines by label. A file's name up to its first hyphen is its label."""
    examples: dict[str, list[str]] = {}
    for path in sorted(EXAMPLES.glob("*.txt")):
        lines = [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]
        examples.setdefault(path.stem.partition("-")[0], []).extend(lines)
    return examples


class ClaimClassifier:
    def __init__(self, examples: Mapping[str, Sequence[str]]) -> None:
        groups = [[features(normalise(line)) for line in examples[label]] for label in (*CLAIMS, "ordinary")]
        self.regression = GroupRegression(GramMatrix(groups), REGULARISATION)

    def judge(self, normalised: str) -> tuple[Claim, float]:
        """Return the likeliest kind of claim, and the probability that the sentence makes any."""
        by_claim = self.regression.probabilities(features(normalised))[: len(CLAIMS)]
        return CLAIMS[by_claim.argmax()], float(by_claim.sum())


@cached({}, condition=Condition())  # A second caller waits, rather than build another.
def classifier() -> ClaimClassifier:
    return ClaimClassifier(read_examples())
