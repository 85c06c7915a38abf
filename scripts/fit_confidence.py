"""Fits the confidence constants in knowledge/search/articles/confidence.json.

    .venv/bin/python scripts/fit_confidence.py tests/labelled/*/ MORE_SETS...

Give it only sets whose licence allows it. With SHOPKB_EMBEDDING_MODEL set, it fits the constants for vectors.
"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from config import environment
from config.cli import started

QUERIES_A_SHOP = 1000
QUERIES_A_SMALL_SHOP = 200
# New shops have few articles, and most questions to them have no answer: fit on such shops too.
# Each number of articles has the weight of its samples. None is the whole set.
SHOP_SIZES = {None: 1.0, 12: 0.15, 3: 0.05, 1: 0.05}
LOWER_RANK_WEIGHT = 0.01  # Of every result after the first.

# The takeaway sets are model-written like the topic bank, which flatters it: their mistakes count for more.
TOPIC_CAUTION = 1.2


class Sample(NamedTuple):
    evidence: dict[str, float]
    is_correct: bool
    weight: float


def samples_of(folder: Path, chance: random.Random) -> dict[str, list[Sample]]:
    """Search a labelled set at each shop size, and return a sample for every result, by regime."""
    from knowledge.catalog import search  # noqa: PLC0415 (Django must be set up first)
    from support.evaluation.labelled import LabelledSet, read_set, scratch_shop  # noqa: PLC0415

    labelled = read_set(folder)
    samples = defaultdict(list)
    for size, size_weight in SHOP_SIZES.items():
        articles = chance.sample(labelled.articles, size) if size else labelled.articles
        # A risk goes to a person whatever the confidence is.
        harmless = [query for query in labelled.queries if not query.handoff]
        queries = chance.sample(
            harmless, min(QUERIES_A_SHOP if size is None else QUERIES_A_SMALL_SHOP, len(harmless))
        )
        with scratch_shop(LabelledSet(articles, queries)) as (shop, questions):
            for query in queries:
                for rank, result in enumerate(search(questions[query.text], shop).results):
                    is_correct = result.article.key in query.expect
                    weight = size_weight * LOWER_RANK_WEIGHT if rank else size_weight
                    samples[result.regime].append(Sample(result.evidence, is_correct, weight))
    return samples


def fit(samples: list[Sample], caution: float) -> dict[str, float]:
    """Return a coefficient for each kind of evidence. A wrong result counts `caution` times."""
    names = list(samples[0].evidence)
    features = np.array([[sample.evidence[name] for name in names] for sample in samples])
    labels = np.array([sample.is_correct for sample in samples], float)
    weights = np.array([sample.weight for sample in samples], float)
    weights *= np.where(labels, 1, caution)

    # The bias is one of the features.
    regression = LogisticRegression(C=10, fit_intercept=False, max_iter=5000)
    fitted = regression.fit(features, labels, sample_weight=weights).coef_[0]
    return {name: round(float(value), 2) for name, value in zip(names, fitted, strict=True)}


def main(folders: list[str]) -> None:
    path = Path(__file__).parent.parent / "knowledge" / "search" / "articles" / "confidence.json"
    uses_vectors = bool(environment.text("SHOPKB_EMBEDDING_MODEL"))
    chance = random.Random(1)
    samples: dict[str, list[Sample]] = defaultdict(list)
    for folder in folders:
        for regime, found in samples_of(Path(folder), chance).items():
            if ("vectors" in regime) == uses_vectors:
                samples[regime] += found
    for regime in [name for name in samples if name.startswith("unlinked")]:
        samples[regime] += samples[regime.replace("unlinked", "own")]  # Too few are unlinked to fit alone.
    constants = json.loads(path.read_text())
    for regime, found in samples.items():
        constants[regime] = fit(found, TOPIC_CAUTION if "topics" in regime else 1)
    path.write_text(json.dumps(constants, indent=2) + "\n")
    print({regime: len(found) for regime, found in samples.items()})


if __name__ == "__main__":
    with started():
        main(sys.argv[1:])
