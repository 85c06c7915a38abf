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
SLOPE = 10
MIDPOINT = 0.75
LEAD_BONUS = 0.75
USUAL_RIVAL = 0.3
SENTENCE_SHARE = 0.5
MEANING_BONUS = 0.3
MENTION = 0.65  # The most for an article that has the words, but that the search does not match.
MAX_CONFIDENCE = 0.98  # The most for a passage.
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
    confidence: float = 0
    coverage: float = 0
    matched: float = 0  # An article's confidence in the customers' search.
    closeness: float = 0  # By meaning: 1 is the question itself, 0 an average passage.
    best: int = 0  # Which sentence covers most.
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

    def grade(self, keywords: Keywords) -> None:
        """Measure how much of the question the text covers, and update the confidence.

        The confidence only ever rises, since any wording of the question may find the answer.
        """
        shares = [keywords.coverage(f"{self.context} {sentence}") for sentence in self.normalised]
        whole = keywords.coverage(" ".join([self.context, *self.normalised]))
        coverage = SENTENCE_SHARE * max(shares) + (1 - SENTENCE_SHARE) * whole
        if coverage > self.coverage:
            self.coverage = coverage
            self.best = shares.index(max(shares))
        self.weigh()

    def weigh(self, lead: float = 0) -> None:
        """Raise the confidence to what the evidence supports. `lead` is its coverage beyond any other file's."""
        support = self.coverage + LEAD_BONUS * max(lead, 0) + MEANING_BONUS * max(self.closeness, 0)
        ceiling = MENTION if self.article else MAX_CONFIDENCE
        estimate = min(float(expit(SLOPE * (support - MIDPOINT))), ceiling)
        self.confidence = max(self.confidence, self.matched, estimate)

    @property
    def snippet(self) -> str:
        return " ".join(self.sentences[self.best :])[:SNIPPET]

    @property
    def location(self) -> str:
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
        if self.article:
            return reverse("admin:article", args=[self.article.pk])
        first = self.passages[0]
        last = self.passages[-1]
        return passage_address(first.document_id, first.number, last.number)

    def __str__(self) -> str:
        return f"{self.file_path} {self.location}"


def credit_leader(found: Sequence[Evidence]) -> None:
    """Raise the first evidence's confidence by its lead in coverage over every other file."""
    if not found:
        return
    leader = found[0]
    rivals = (other.coverage for other in found if other.file_path != leader.file_path)
    leader.weigh(leader.coverage - max([USUAL_RIVAL, *rivals]))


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
