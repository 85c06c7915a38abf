"""Measures how well the best sentence of a text explains a question."""

import re
from dataclasses import dataclass, field

import numpy as np

from knowledge.ask.answer_kinds import is_about_another_case
from knowledge.search import Keywords, Wording

EXPLAINED = 0.7  # The gain from which a term of the question counts as explained.
STRICTER = 2.5
WRONG_KIND = 2.0  # What a sentence loses when it lacks the kind of thing that is asked for.


@dataclass(frozen=True)
class Fit:
    by_sentence: list[float] = field(default_factory=list)
    total: float = 0
    mean: float = 0  # For each term of the question.
    explained: float = 0  # The share of the question's terms.
    # Of the question's keywords that the text neither holds nor explains: their share, and the weightiest.
    missing: float = 0
    most_missing: float = 0
    missing_from_sentence: float = 0
    weakly_explained: float = 0  # Like `missing_from_sentence`, by a stricter standard.
    most_weakly_explained: float = 0
    last_missing: float = 0  # The last keyword is mostly the very thing that is asked about.
    familiarity: float = 0
    has_kind: bool | None = None  # None when no particular kind of thing is asked for.
    is_other_case: bool = False
    is_verbatim: bool = False  # The sentence holds the whole question, as it was typed.

    def features(self) -> dict[str, float]:
        return {
            "fit": min(self.total, 30) / 10,
            "fit_mean": self.mean,
            "explained": self.explained,
            "missing": self.missing,
            "most_missing": self.most_missing,
            "missing_from_sentence": self.missing_from_sentence,
            "weakly_explained": self.weakly_explained,
            "most_weakly_explained": self.most_weakly_explained,
            "last_missing": self.last_missing,
            "has_kind": float(self.has_kind is True),
            "lacks_kind": float(self.has_kind is False),
        }


def fit_of(
    heading: str, sentences: list[str], wording: Wording, keywords: Keywords, wanted: re.Pattern[str] | None
) -> Fit:
    if not wording.terms:
        return Fit([0] * len(sentences))
    gains = wording.gains(heading, sentences)
    has_kind = [not wanted or bool(wanted.search(sentence)) for sentence in sentences]
    is_other_case = [
        is_about_another_case(wording.question, f"{heading} {sentence}") for sentence in sentences
    ]
    scores = gains.sum(axis=1) - WRONG_KIND * (np.logical_not(has_kind) | is_other_case)
    best = int(scores.argmax())
    in_text = _unexplained(gains.max(axis=0), " ".join([heading, *sentences]), wording, keywords)
    in_sentence = _unexplained(gains[best], f"{heading} {sentences[best]}", wording, keywords)
    weakly = _unexplained(gains[best] / STRICTER, f"{heading} {sentences[best]}", wording, keywords)
    weight = sum(word.weight for word in keywords.words) or 1
    return Fit(
        by_sentence=scores.tolist(),
        total=float(scores[best]),
        mean=float(gains[best].mean()),
        explained=float((gains[best] >= EXPLAINED).mean()),
        missing=sum(in_text) / weight,
        most_missing=max(in_sentence, default=0),
        missing_from_sentence=sum(in_sentence) / weight,
        weakly_explained=sum(weakly) / weight,
        most_weakly_explained=max(weakly, default=0),
        last_missing=sum(weakly[-1:]),
        familiarity=wording.familiarity,
        has_kind=any(has_kind[best : best + 2]) if wanted else None,
        is_other_case=is_other_case[best],
        is_verbatim=wording.question in f"{heading} {sentences[best]}" and not wanted,
    )


def _unexplained(gains: np.ndarray, text: str, wording: Wording, keywords: Keywords) -> list[float]:
    """Return the weight of each keyword, less the part that the text holds or explains."""
    by_term = dict(zip(wording.terms, gains.tolist(), strict=True))
    left = []
    for word in keywords.words:
        own = [gain for term, gain in by_term.items() if term in word.text] or [0]
        explained = min(sum(own) / len(own) / EXPLAINED, 1)
        left.append(word.weight * (1 - max(explained, word.share_in(text) ** 2)))
    return left
