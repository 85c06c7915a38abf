"""Fits the weights in knowledge/ask/confidence.json.

    .venv/bin/python -m scripts.fit_ask tests/handbooks/tuning/*/ tests/labelled/barbecue tests/labelled/milk-tea MORE_SETS...

Give it only sets whose licence allows it. The weights decide what is found, so run it twice after a large change.
"""

# ruff: noqa: PLC0415 (Django must be set up first)

import json
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from config.cli import started

CANDIDATES = 5  # Of each question.
LOWER_RANK_WEIGHT = 0.3
# How much a whole set counts. Handbooks beside customers' articles are what Ask is for.
SET_WEIGHTS = {"handbook": 1.0, "documents": 3.0, "articles": 0.15}
REGULARISATION = 1.0
CAUTION = 0.4  # Taken off the odds, since a cited wrong answer costs more than none.


class Sample(NamedTuple):
    features: dict[str, float]
    is_right: bool
    weight: float


def samples_of(folder: Path) -> list[Sample]:
    from support.evaluation import ask_scores

    has_documents, has_articles = ((folder / f"{name}.jsonl").exists() for name in ("documents", "articles"))
    kind = "articles" if not has_documents else "handbook" if has_articles else "documents"
    [(_mode, trials)] = ask_scores.trials(folder, lambda done, total: None, modes=["agentic"])
    weight = 100 * SET_WEIGHTS[kind] / (len(trials) if has_articles else max(len(trials), 500))
    return [
        Sample(evidence.features, trial.holds_answer(evidence), weight * (LOWER_RANK_WEIGHT if rank else 1))
        for trial in trials
        for rank, evidence in enumerate(trial.answer.nearest[:CANDIDATES])
        if evidence.features
    ]


def fitted(samples: list[Sample]) -> dict[str, float]:
    names = list(samples[0].features)
    rows = np.array([[sample.features[name] for name in names] for sample in samples])
    model = LogisticRegression(C=1 / REGULARISATION, fit_intercept=False, max_iter=2000)
    model.fit(rows, [sample.is_right for sample in samples], [sample.weight for sample in samples])
    weights = dict(zip(names, model.coef_[0].tolist(), strict=True))
    for subject in ("shop", "other"):
        weights[f"{subject}: bias"] -= CAUTION
    return {name: round(weight, 3) for name, weight in weights.items()}


if __name__ == "__main__":
    with started():
        from knowledge.ask.confidence import WEIGHTS_FILE

        everything = [sample for folder in sys.argv[1:] for sample in samples_of(Path(folder))]
    WEIGHTS_FILE.write_text(json.dumps(fitted(everything), indent=1) + "\n", encoding="utf-8")
