"""Fits the confidence constants in knowledge/search/articles/confidence.json.

    .venv/bin/python scripts/fit_confidence.py tests/labelled/*/ MORE_SETS...

Give it only sets whose licence allows it. With SHOPKB_EMBEDDING_MODEL set, it fits the constants for vectors.
"""

import json
import random
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from config import environment
from config.cli import started

QUERIES_A_SHOP = 1000
QUERIES_A_SMALL_SHOP = 200
# New shops have few articles or few synonyms, and most questions to them have no answer: fit on such shops too.
# Each has a number of articles (None is the whole set), a number of synonyms (None is all) and a weight.
SHOPS = [(None, None, 1.0), (None, 1, 0.5), (12, None, 0.15), (3, None, 0.05), (1, None, 0.05)]
LOWER_RANK_WEIGHT = 0.01  # Of every result after the first.

# The tidy takeaway questions are written like the topic bank, which flatters it: their mistakes count for more.
TIDY_CAUTION = 1.5
RIGHT_WEIGHT = 1.3  # It sets the balance between precision and coverage.
REGULARISATION = 0.1
# The sets from other trades are few and in English, so a fit moves their constants only part of the way.
OWN_STEP = 0.45
# Far stronger, because real messages differ from the model-written ones that these weights are fitted on.
TOPIC_REGULARISATION = 20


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
    for size, synonyms, size_weight in SHOPS:
        articles = chance.sample(labelled.articles, size) if size else labelled.articles
        articles = [
            replace(row, fields=row.fields | {"synonyms": row.fields["synonyms"][:synonyms]})
            for row in articles
        ]
        # A risk goes to a person whatever the confidence is.
        harmless = [query for query in labelled.queries if not query.handoff]
        queries = chance.sample(
            harmless, min(QUERIES_A_SHOP if size is None else QUERIES_A_SMALL_SHOP, len(harmless))
        )
        with scratch_shop(LabelledSet(articles, queries)) as (shop, questions):
            for query in queries:
                for rank, result in enumerate(search(questions[query.text], shop).results):
                    if synonyms and "topics" not in result.regime:
                        continue  # Such a shop is there to show how far a topic alone can be trusted.
                    is_correct = result.article.key in query.expect
                    weight = size_weight * LOWER_RANK_WEIGHT if rank else size_weight
                    if not (is_correct or query.act) and "topics" in result.regime:
                        weight *= TIDY_CAUTION
                    samples[result.regime].append(Sample(result.evidence, is_correct, weight))
    return samples


def fit(samples: list[Sample], regime: str) -> dict[str, float]:
    """Return a coefficient for each kind of evidence."""
    names = [name for name in samples[0].evidence if name != "bias"]
    if "topics" in regime:
        names.append("bias")  # Here it is shared between questions and stories, so it is evidence too.
    features = np.array([[sample.evidence[name] for name in names] for sample in samples])
    labels = np.array([sample.is_correct for sample in samples])
    weights = np.array([sample.weight for sample in samples]) * np.where(labels, RIGHT_WEIGHT, 1)
    regularisation = TOPIC_REGULARISATION if "topics" in regime else REGULARISATION
    fitted = LogisticRegression(C=1 / regularisation, max_iter=5000).fit(
        features, labels, sample_weight=weights
    )
    coefficients = dict(zip(names, fitted.coef_[0], strict=True))
    for name in ("bias", "story_bias") if "topics" in regime else ("bias",):
        coefficients[name] = coefficients.get(name, 0) + fitted.intercept_[0]
    return {name: round(float(value), 2) for name, value in coefficients.items()}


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
        fitted = fit(found, regime)
        if regime.startswith("own"):
            fitted = {
                name: round(OWN_STEP * value + (1 - OWN_STEP) * constants[regime].get(name, value), 2)
                for name, value in fitted.items()
            }
        constants[regime] = fitted
    path.write_text(json.dumps(constants, indent=2) + "\n")
    print({regime: len(found) for regime, found in samples.items()})


if __name__ == "__main__":
    with started():
        main(sys.argv[1:])
