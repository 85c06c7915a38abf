"""A piece of evidence: an article, a passage, neighbouring passages as one, a dish or a fact."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from django.urls import reverse

from knowledge.ask.fit import Fit, fit_of
from knowledge.models import Article, Passage
from knowledge.models.documents import passage_address
from knowledge.search import ANSWER_FROM, Keywords, Wording
from knowledge.text import markup
from knowledge.text.grams import terms
from knowledge.text.normalise import normalise

SENTENCE_SHARE = 0.5
SNIPPET = 200  # Characters.
VARIETY = 0.3  # How much likeness to evidence already chosen counts against relevance.


@dataclass
class Evidence:
    title: str
    text: str
    file_path: str
    collection: str = ""
    context: str = ""  # What the text is filed under, normalised: headings, aliases, tags or synonyms.
    passages: list[Passage] = field(default_factory=list)
    article: Article | None = None
    page: str = ""  # The address of a dish or a fact, which has neither of those.
    confidence: float = 0
    coverage: float = 0
    matched: float = 0  # An article's confidence in the customers' search.
    closeness: float = 0  # By meaning: 1 is the question itself, 0 an average passage.
    named: int = 0  # The length of the longest part of its title that the question holds whole.
    fit: Fit = field(default_factory=Fit)
    features: dict[str, float] = field(default_factory=dict)  # What the confidence was worked out from.
    best: int = 0  # Which sentence fits best.
    link_label: str = ""  # The words of the link that led here from the best evidence.

    @property
    def key(self) -> int:
        """Return an id that is unique among evidence: a passage's own, or an article's negated."""
        return -self.article.pk if self.article else self.passages[0].pk

    @property
    def suffices(self) -> bool:
        return self.confidence >= ANSWER_FROM

    @cached_property
    def sentences(self) -> list[str]:
        return markup.sentences(self.text) or [self.title]

    @cached_property
    def normalised(self) -> list[str]:
        return [normalise(sentence) for sentence in self.sentences]

    @cached_property
    def terms(self) -> set[str]:
        return set(terms(" ".join(self.normalised)))

    def grade(self, keywords: Keywords, wording: Wording, wanted: re.Pattern[str] | None) -> None:
        """Measure how much of the question the text covers, and which sentence fits it best.

        The coverage only ever rises, since any wording of the question may find the answer.
        """
        shares = [keywords.coverage(f"{self.context} {sentence}") for sentence in self.normalised]
        whole = keywords.coverage(" ".join([self.context, *self.normalised]))
        self.coverage = max(self.coverage, SENTENCE_SHARE * max(shares) + (1 - SENTENCE_SHARE) * whole)
        headings = map(normalise, self.title.split(" › "))
        self.named = max((len(heading) for heading in headings if heading in wording.question), default=0)
        fit = fit_of(self.context, self.normalised, wording, keywords, wanted)
        if fit.total >= self.fit.total or len(fit.by_sentence) != len(self.fit.by_sentence):
            self.fit = fit
            self.best = fit.by_sentence.index(max(fit.by_sentence))

    @property
    def snippet(self) -> str:
        return " ".join(self.sentences[self.best :])[:SNIPPET]

    @property
    def location(self) -> str:
        if self.page:
            return ""
        if self.article:
            return f"v{self.article.version}"
        first = self.passages[0]
        last = self.passages[-1]
        return Passage(
            page=first.page,
            is_scanned=first.is_scanned,
            first_line=first.first_line,
            last_line=last.last_line,
        ).location

    @property
    def address(self) -> str:
        if self.page:
            return self.page
        if self.article:
            return reverse("admin:article", args=[self.article.pk])
        first = self.passages[0]
        last = self.passages[-1]
        return passage_address(first.document_id, first.number, last.number)

    def __str__(self) -> str:
        return f"{self.file_path} {self.location}"


def diversified(ranked: Sequence[tuple[Evidence, float]], count: int) -> list[Evidence]:
    """Choose evidence by maximal marginal relevance: each next one is relevant, and unlike those before it."""
    remaining = list(ranked)
    best_score = max((score for _evidence, score in ranked), default=1) or 1
    chosen: list[Evidence] = []

    def worth(evidence: Evidence, score: float) -> float:
        own = evidence.terms
        likeness = max(
            (len(own & other.terms) / (len(own | other.terms) or 1) for other in chosen), default=0
        )
        return (1 - VARIETY) * score / best_score - VARIETY * likeness

    while remaining and len(chosen) < count:
        position = max(range(len(remaining)), key=lambda i: worth(*remaining[i]))
        evidence, _score = remaining.pop(position)
        chosen.append(evidence)
    return chosen


def merged(found: Iterable[Evidence], longest: int) -> list[Evidence]:
    """Merge neighbours under one heading into one piece, which takes the place of the better."""
    pieces = list(found)
    for i, better in enumerate(pieces):
        for j, other in enumerate(pieces[i + 1 :], i + 1):
            first, second = sorted((better, other), key=_passage_number)
            if _is_beside(first, second) and len(first.text + second.text) <= longest:
                sentences_before = len(first.sentences) if better is second else 0
                pieces[i] = replace(
                    better,
                    text=f"{first.text}\n{second.text}",
                    passages=first.passages + second.passages,
                    best=better.best + sentences_before,
                    fit=replace(better.fit, by_sentence=first.fit.by_sentence + second.fit.by_sentence),
                    confidence=max(better.confidence, other.confidence),
                )
                return merged(pieces[:j] + pieces[j + 1 :], longest)
    return pieces


def _passage_number(evidence: Evidence) -> int:
    return evidence.passages[0].number if evidence.passages else 0


def _is_beside(first: Evidence, second: Evidence) -> bool:
    """Return whether the second follows the first directly, under the same heading."""
    if not (first.passages and second.passages):
        return False
    end = first.passages[-1]
    start = second.passages[0]
    return (
        end.document_id == start.document_id
        and end.breadcrumb == start.breadcrumb
        and end.number + 1 == start.number
    )
