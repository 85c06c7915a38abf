"""Starts from the outline and widens round by round, until the evidence suffices or a round adds nothing."""

import numpy as np

from knowledge.ask import indexed
from knowledge.ask.evidence import Evidence, credit_leader, merged
from knowledge.ask.inquiry import LONGEST_SECTION, Inquiry, distinct, with_articles
from knowledge.search import channel_ranks, fuse
from knowledge.tenants.scope import merchant_scope
from knowledge.text.normalise import normalise

IN_NAMED_FOLDER = 1.3
WEIGHTS = {"keyword": 1.0, "coverage": 0.8}


def gather(inquiry: Inquiry) -> list[Evidence]:
    walk, rounds, stop = Walk(inquiry), 0, "nothing more to try"
    for name in ("exact_terms", "synonyms", "context", "links", "last_check"):
        if rounds == inquiry.asked.max_rounds:
            stop = "max_rounds"
            break
        before, confidence = {evidence.key for evidence in walk.found}, walk.confidence
        # Evidence that says "see there" is not complete until the link is read.
        if (walk.suffices and name != "links") or not getattr(walk, name)():
            continue
        rounds += 1
        added = [evidence for evidence in walk.found if evidence.key not in before]
        inquiry.note(name, added, round=rounds, confidence=round(walk.confidence, 3))
        if before and not added and walk.confidence <= confidence:
            stop = "a round added nothing"
            break
    inquiry.note("stop", walk.found[:1], because="the evidence suffices" if walk.suffices else stop)
    return merged(walk.found, LONGEST_SECTION)


class Walk:
    """Each round says whether it had anything to try."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry
        self.found: list[Evidence] = []
        library, question = inquiry.library, normalise(inquiry.asked.query)
        words = [word.text for word in inquiry.wording.words if len(word.text) > 1]

        def is_named(name: str) -> bool:
            return (len(name) > 1 and normalise(name) in question) or any(word in name for word in words)

        folders = [
            name
            for name in library.folders
            if is_named(name) and inquiry.documents[library.folders[name]].any()
        ]
        self.categories = {
            pk for pk, category in inquiry.knowledge.categories.items() if is_named(category.name)
        }
        self.leaning = np.ones(len(library.paths), np.float32)
        self.leaning[[node for name in folders for node in library.folders[name]]] = IN_NAMED_FOLDER
        categories = [inquiry.knowledge.categories[pk].name for pk in sorted(self.categories)]
        inquiry.note("outline", folders=folders[:10], categories=categories[:10])

    @property
    def confidence(self) -> float:
        return self.found[0].confidence if self.found else 0

    @property
    def suffices(self) -> bool:
        return bool(self.found) and self.found[0].suffices

    def _search(self, query: str) -> None:
        inquiry = self.inquiry
        with merchant_scope(inquiry.merchant):
            scores = inquiry.scores(inquiry.wording) * self.leaning[inquiry.library.nodes]
            passages = inquiry.by_scores(scores) or inquiry.containing(inquiry.wording.text)
            articles = inquiry.among_articles(query)
        articles.sort(
            key=lambda e: (
                -e.confidence
                * (IN_NAMED_FOLDER if e.article and e.article.category_id in self.categories else 1)
            )
        )
        covering = channel_ranks(evidence.coverage for evidence in passages)
        order = sorted(
            range(len(passages)),
            key=lambda i: -fuse({"keyword": i + 1, "coverage": covering[i]}, WEIGHTS),
        )
        passages = [passages[i] for i in order]
        credit_leader(passages + articles)
        self.found = distinct(with_articles(passages, articles), self.found)

    def exact_terms(self) -> bool:
        self._search(self.inquiry.asked.query)
        return True

    def synonyms(self) -> bool:
        if query := indexed.rewrite(self.inquiry):
            self._search(query)
        return bool(query)

    def context(self) -> bool:
        with merchant_scope(self.inquiry.merchant):
            neighbours = [other for evidence in self.found[:2] for other in self.inquiry.around(evidence)]
        self.found = merged(distinct(self.found, neighbours), LONGEST_SECTION)
        for evidence in self.found:
            evidence.grade(self.inquiry.wording)
        self.found = _promoted(self.found)
        return bool(neighbours)

    def links(self) -> bool:
        if not (self.inquiry.asked.graph and self.found):
            return False
        with merchant_scope(self.inquiry.merchant):
            linked = self.inquiry.linked_from(self.found[0])
            nearby = [] if self.suffices else self.inquiry.by_graph(self.found[:3])
        self.found = _promoted(distinct(self.found[:1], linked, self.found, nearby))
        return bool(linked or nearby)

    def last_check(self) -> bool:
        """By meaning, and by the language model."""
        with merchant_scope(self.inquiry.merchant):
            self.found = _promoted(distinct(self.inquiry.by_meaning()[:3], self.found))
        if self.found and self.inquiry.asked.rerank:
            self.found = indexed.rerank(self.inquiry, self.found)
        return True


def _promoted(found: list[Evidence]) -> list[Evidence]:
    return sorted(found, key=lambda evidence: not evidence.suffices)
