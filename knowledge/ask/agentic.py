"""Starts from the outline and widens round by round, until the evidence suffices or a round adds nothing."""

import numpy as np

from knowledge.ask import indexed
from knowledge.ask.confidence import ranked
from knowledge.ask.evidence import Evidence, merged
from knowledge.ask.inquiry import LONGEST_SECTION, Inquiry, distinct
from knowledge.tenants.scope import merchant_scope
from knowledge.text.normalise import normalise

IN_NAMED_FOLDER = 1.3  # The boost for evidence in a folder or a category that the question names.


def gather(inquiry: Inquiry) -> list[Evidence]:
    """Return the evidence for the question, best first, and note in the trace why the walk stopped."""
    walk = Walk(inquiry)
    steps = {
        "exact_terms": walk.exact_terms,
        "synonyms": walk.synonyms,
        "context": walk.context,
        "links": walk.links,
        "last_check": walk.last_check,
    }
    rounds = 0
    stop = "nothing more to try"
    for name, try_step in steps.items():
        if rounds == inquiry.asked.max_rounds:
            stop = "max_rounds"
            break
        before = {evidence.key for evidence in walk.found}
        confidence = walk.confidence
        # Evidence that says "see there" is not complete until the link is read.
        if walk.suffices and name != "links":
            continue
        if not try_step():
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
    """The evidence found so far, with a method for each round that returns whether it had anything to try."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry
        self.found: list[Evidence] = []
        index = inquiry.index
        question = normalise(inquiry.asked.query)
        words = [word.text for word in inquiry.keywords.words if len(word.text) > 1]

        def is_named(name: str) -> bool:
            return (len(name) > 1 and normalise(name) in question) or any(word in name for word in words)

        folders = [
            name for name in index.folders if is_named(name) and inquiry.documents[index.folders[name]].any()
        ]
        self.categories = {
            pk for pk, category in inquiry.catalog.categories.items() if is_named(category.name)
        }
        self.boosts = np.ones(len(index.paths), np.float32)
        self.boosts[[node for name in folders for node in index.folders[name]]] = IN_NAMED_FOLDER
        categories = [inquiry.catalog.categories[pk].name for pk in sorted(self.categories)]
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
            scores = inquiry.scores(inquiry.keywords.terms) * self.boosts[inquiry.index.nodes]
            passages = inquiry.by_scores(scores) or inquiry.containing(inquiry.keywords.text)
            by_wording = inquiry.by_wording()
            articles = inquiry.among_articles(query)
            by_meaning = inquiry.by_meaning() if inquiry.questions[inquiry.asked.query].meaning else []
        articles.sort(
            key=lambda evidence: not (evidence.article and evidence.article.category_id in self.categories)
        )
        self.found = ranked(distinct(passages, by_wording, by_meaning, articles, self.found))

    def exact_terms(self) -> bool:
        """Search for the question as it was asked."""
        self._search(self.inquiry.asked.query)
        return True

    def synonyms(self) -> bool:
        """Search for the question in other words."""
        if query := indexed.rewrite(self.inquiry):
            self._search(query)
        return bool(query)

    def context(self) -> bool:
        """Add the passages before and after the best evidence."""
        with merchant_scope(self.inquiry.merchant):
            neighbours = [other for evidence in self.found[:2] for other in self.inquiry.around(evidence)]
        self.found = merged(distinct(self.found, neighbours), LONGEST_SECTION)
        for evidence in self.found:
            self.inquiry.grade(evidence)
        self.found = ranked(self.found)
        return bool(neighbours)

    def links(self) -> bool:
        """Add what the best evidence links to and, if it does not suffice, what is near it in the link graph."""
        if not (self.inquiry.asked.graph and self.found):
            return False
        with merchant_scope(self.inquiry.merchant):
            linked = self.inquiry.linked_from(self.found[0])
            nearby = [] if self.suffices else self.inquiry.by_graph(self.found[:3])
        found = distinct(self.found[:1], linked, self.found, nearby)
        self.found = found if self.suffices else ranked(found)
        return bool(linked or nearby)

    def last_check(self) -> bool:
        """Search by meaning, and have the language model rerank the evidence."""
        with merchant_scope(self.inquiry.merchant):
            self.found = ranked(distinct(self.found, self.inquiry.by_meaning()[:3]))
        if self.found and self.inquiry.asked.rerank:
            self.found = indexed.rerank(self.inquiry, self.found)
        return True
