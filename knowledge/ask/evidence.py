"""A piece of evidence: an article, a passage, or neighbouring passages as one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from django.urls import reverse
from scipy.special import expit

from knowledge.models import Article, Passage
from knowledge.models.documents import passage_address
from knowledge.search import ANSWER_FROM, Keywords
from knowledge.text import markup
from knowledge.text.grams import terms
from knowledge.text.normalise import normalise

# The confidence is a logistic function of how much of the question the text covers, and of how much more than any
# other file does. Chosen on CMRC 2018 and tests/handbook.
SLOPE, MIDPOINT = 10, 0.75
LEAD_BONUS, USUAL_RIVAL = 0.75, 0.3
SENTENCE_SHARE = 0.5
MEANING_BONUS = 0.3
MENTION = 0.65  # The most for an article that has the words, but that the search does not match.
SNIPPET = 200
VARIETY = 0.3


@dataclass
class Evidence:
    title: str
    text: str
    file_path: str
    collection: str = ""
    context: str = ""  # What the text is filed under, normalised: headings, aliases, tags or synonyms.
    passages: list[Passage] = field(default_factory=list)
    article: Article | None = None
    confidence: float = 0
    coverage: float = 0
    matched: float = 0  # An article's confidence in the customers' search.
    closeness: float = 0  # By meaning: 1 is the question itself, 0 an average passage.
    best: int = 0  # Which sentence covers most.
    link_label: str = ""  # The words of the link that led here from the best evidence.

    @property
    def key(self) -> int:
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

    def grade(self, wording: Keywords) -> None:
        """The confidence only ever rises: any wording of the question may find the answer."""
        shares = [wording.coverage(f"{self.context} {sentence}") for sentence in self.normalised]
        whole = wording.coverage(" ".join([self.context, *self.normalised]))
        coverage = SENTENCE_SHARE * max(shares) + (1 - SENTENCE_SHARE) * whole
        if coverage > self.coverage:
            self.coverage, self.best = coverage, shares.index(max(shares))
        self.weigh()

    def weigh(self, lead: float = 0) -> None:
        support = self.coverage + LEAD_BONUS * max(lead, 0) + MEANING_BONUS * max(self.closeness, 0)
        ceiling = MENTION if self.article else 0.98
        self.confidence = max(
            self.confidence, self.matched, min(float(expit(SLOPE * (support - MIDPOINT))), ceiling)
        )

    @property
    def snippet(self) -> str:
        return " ".join(self.sentences[self.best :])[:SNIPPET]

    @property
    def location(self) -> str:
        if self.article:
            return f"v{self.article.version}"
        first, last = self.passages[0], self.passages[-1]
        return Passage(page=first.page, first_line=first.first_line, last_line=last.last_line).location

    @property
    def address(self) -> str:
        if self.article:
            return reverse("admin:article", args=[self.article.pk])
        return passage_address(
            self.passages[0].document_id, self.passages[0].number, self.passages[-1].number
        )

    def __str__(self) -> str:
        return f"{self.file_path} {self.location}"


def credit_leader(found: Sequence[Evidence]) -> None:
    for leader in found[:1]:
        rivals = (other.coverage for other in found if other.file_path != leader.file_path)
        leader.weigh(leader.coverage - max([USUAL_RIVAL, *rivals]))


def diversified(ranked: Sequence[tuple[Evidence, float]], count: int) -> list[Evidence]:
    """Maximal marginal relevance: each next one is relevant, and unlike those before it."""
    left, best = list(ranked), max((score for _evidence, score in ranked), default=1) or 1
    chosen: list[Evidence] = []

    def worth(item: tuple[Evidence, float]) -> float:
        own = item[0].terms
        likeness = max(
            (len(own & other.terms) / (len(own | other.terms) or 1) for other in chosen), default=0
        )
        return (1 - VARIETY) * item[1] / best - VARIETY * likeness

    while left and len(chosen) < count:
        chosen.append(left.pop(max(range(len(left)), key=lambda i: worth(left[i])))[0])
    return chosen


def merged(found: Iterable[Evidence], longest: int) -> list[Evidence]:
    """Neighbours under one heading become one piece, in the place of the better."""
    pieces = list(found)
    for i, better in enumerate(pieces):
        for j, other in enumerate(pieces[i + 1 :], i + 1):
            first, second = sorted(
                (better, other), key=lambda piece: piece.passages[0].number if piece.passages else 0
            )
            if _is_beside(first, second) and len(first.text + second.text) <= longest:
                pieces[i] = replace(
                    better,
                    text=f"{first.text}\n{second.text}",
                    passages=first.passages + second.passages,
                    best=better.best + len(first.sentences) * (better is second),
                    confidence=max(better.confidence, other.confidence),
                )
                return merged(pieces[:j] + pieces[j + 1 :], longest)
    return pieces


def _is_beside(first: Evidence, second: Evidence) -> bool:
    if not (first.passages and second.passages):
        return False
    end, start = first.passages[-1], second.passages[0]
    return (end.document_id, end.breadcrumb, end.number + 1) == (
        start.document_id,
        start.breadcrumb,
        start.number,
    )
