"""Puts articles and passages on one scale: the probability that a piece of evidence answers the question.

It is a logistic regression over `features`. `scripts/fit_ask.py` fits its weights.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from scipy.special import expit

from knowledge.ask.evidence import Evidence
from knowledge.search import ANSWER_FROM

WEIGHTS_FILE = Path(__file__).with_suffix(".json")
USUAL_RIVAL = 0.3  # The coverage of unrelated text.
VERBATIM = 0.98  # The customers' search is this sure only of an article's own wording.
MAX_CONFIDENCE = 0.98
MEANING_WEIGHT = 1.5
OTHER_CASE = 4.0  # Too rare in the training sets for its weight to be fitted.
# The share of a question's terms that the wording model has never met.
FOREIGN_FROM = 0.35
WHOLLY_FOREIGN = 0.65


@cache
def _weights() -> dict[str, float]:
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))


def features(evidence: Evidence, found: Sequence[Evidence]) -> dict[str, float]:
    """Describe the evidence by itself, and against its rivals. A copy of it is no rival."""
    sentence = evidence.normalised[evidence.best]
    rivals = [other for other in found if other.normalised[other.best] != sentence]
    other_files = [other for other in rivals if other.file_path != evidence.file_path]
    lead = evidence.coverage - max([USUAL_RIVAL, *(other.coverage for other in other_files)])
    fit_lead = evidence.fit.total - max((other.fit.total for other in rivals), default=0)
    is_article = float(bool(evidence.article))
    foreign = 1 - evidence.fit.familiarity
    values = {
        "bias": 1,
        "coverage": evidence.coverage,
        "coverage_squared": evidence.coverage**2,
        "lead": max(lead, 0),
        "lag": max(-lead, 0),
        "fit_lead": min(max(fit_lead, 0), 6),
        "fit_lag": min(max(-fit_lead, 0), 12),
        "named": min(evidence.named, 4) / 4,
        "only_named": float(evidence.named > max((other.named for other in other_files), default=0)),
        "article": is_article,
        "article_fit": is_article * evidence.fit.mean,
        "matched": evidence.matched,
        "alone": is_article * all(other.article for other in found) * evidence.matched,
        "foreign": foreign,
        **evidence.fit.features(),
    }
    # The wording model knows shops and nothing else, so other subjects have weights of their own.
    share = min(max((foreign - FOREIGN_FROM) / (WHOLLY_FOREIGN - FOREIGN_FROM), 0), 1)
    return {
        **{f"shop: {name}": (1 - share) * value for name, value in values.items()},
        **{f"other: {name}": share * value for name, value in values.items()},
    }


def ranked(found: Sequence[Evidence]) -> list[Evidence]:
    """Set each piece's confidence, and return the pieces with the most confident first."""
    for evidence in found:
        evidence.features = features(evidence, found)
        odds = sum(_weights().get(name, 0) * value for name, value in evidence.features.items())
        odds -= OTHER_CASE * evidence.fit.is_other_case
        estimate = float(expit(odds + MEANING_WEIGHT * max(evidence.closeness, 0)))
        evidence.confidence = evidence.matched if evidence.matched >= VERBATIM else MAX_CONFIDENCE * estimate
        if (
            evidence.fit.is_verbatim and not evidence.article
        ):  # Someone is looking up a term, such as 油锅起火.
            evidence.confidence = ANSWER_FROM + (MAX_CONFIDENCE - ANSWER_FROM) * estimate
    return sorted(found, key=lambda evidence: -evidence.confidence)
