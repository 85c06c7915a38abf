"""One question, the ways to look for it that both modes share, and the trace of what was tried."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.ai import chat
from knowledge.ask.evidence import Evidence
from knowledge.catalog import get_catalog, search
from knowledge.documents import links
from knowledge.models import Article, Layout, Link, Passage
from knowledge.search import ANSWER_FROM, DOUBTFUL_CONFIDENCE, Keywords, Questions, get_passage_index
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import merchant_scope
from knowledge.tenants.shops import shop_or_head_office
from knowledge.text import markup
from knowledge.text.matrix import nearest
from knowledge.text.normalise import normalise

CANDIDATES = 12
LINKED = 4
BETTER_COVERED = 0.15
LONGEST_SECTION = 1500


@dataclass(frozen=True)
class Asked:
    query: str
    mode: str = "auto"
    max_rounds: int = 5
    folder: str = ""
    shop: str = ""
    graph: bool = True
    # These need a language model.
    multi_query: bool = True
    hyde: bool = False
    rerank: bool = True
    write: bool = True


class Inquiry:
    def __init__(self, asked: Asked, merchant: Merchant, questions: Questions | None) -> None:
        self.asked, self.merchant = asked, merchant
        self.trace: list[dict[str, Any]] = []
        self.questions = Questions.prepared(merchant, [asked.query]) if questions is None else questions
        self.seen: dict[int, Evidence] = {}
        with merchant_scope(merchant):
            self.shop = shop_or_head_office(merchant, asked.shop)
            self.knowledge, self.library = get_catalog(merchant), get_passage_index(merchant)
        self.wording = Keywords.of(asked.query, self.library.postings)
        withheld = self.knowledge.withheld(self.shop, timezone.now())
        self.articles = {
            entry.article.pk: entry.article
            for i, entry in enumerate(self.knowledge.index.entries)
            if i not in withheld
        }
        own = [self.shop.pk] if self.shop.pk else merchant.limited_to
        self.documents = np.isin(self.library.shops, [0, *own]) | (not own)
        if asked.folder:
            self._keep_to(asked.folder)

    def _keep_to(self, folder: str) -> None:
        categories = {
            c.pk for c in self.knowledge.categories.values() if folder in (c.name, str(c.parent or ""))
        }
        self.articles = {
            pk: article for pk, article in self.articles.items() if article.category_id in categories
        }
        self.documents &= self.library.within(folder)
        if not (categories or self.documents.any()):
            raise UserError(_("There is no folder or category called “%s”.") % folder)

    def note(self, step: str, found: Iterable[Evidence] | None = None, **details: Any) -> None:
        self.trace.append(
            {"step": step, **details} | ({} if found is None else {"found": [str(e) for e in found][:5]})
        )

    def consult(self, step: str, instructions: str, data: object) -> dict[str, Any] | None:
        """The language model's answer. Its absence or failure goes into the trace."""
        if not chat.is_available(self.merchant):
            return self.note(step, unavailable="no language model")  # type: ignore[func-returns-value]
        if (answer := chat.ask_object(instructions, data, self.merchant, "ask")) is None:
            self.note(step, unavailable="the language model gave nothing usable")
        return answer

    # The methods below are called inside the merchant, and give evidence best first.

    def scores(self, wording: Keywords) -> np.ndarray:
        return self.library.postings.bm25(wording.terms) * self.documents[self.library.nodes]

    def by_scores(self, scores: np.ndarray, count: int = CANDIDATES) -> list[Evidence]:
        rows = nearest(scores, count)
        return self.passages(
            self.library.passage_ids[rows[np.argsort(-scores[rows], kind="stable")]].tolist()
        )

    def passages(self, ids: Sequence[int]) -> list[Evidence]:
        self._load(Q(pk__in=[pk for pk in ids if pk not in self.seen]))
        return [self.seen[pk] for pk in ids if pk in self.seen]

    def _load(self, condition: Q, limit: int | None = None) -> list[Evidence]:
        rows = Passage.objects.filter(condition).defer("terms")
        names = {name: F(f"document__{name}") for name in ("layout", "aliases", "tags")}
        found = []
        for passage in rows.annotate(**names)[:limit]:
            node, about = self.library.node_of.get(passage.document_id), vars(passage)
            if node is not None and self.documents[node]:
                collection, path = self.library.paths[node]
                text = markup.plain(passage.text) if about["layout"] == Layout.MARKDOWN else passage.text
                context = normalise(" ".join([*passage.breadcrumb, *about["aliases"], *about["tags"]]))
                evidence = Evidence(
                    " › ".join(passage.breadcrumb), text, path, collection, context, [passage]
                )
                found.append(self._graded(evidence))
        return found

    def _graded(self, evidence: Evidence) -> Evidence:
        if evidence.key not in self.seen:
            evidence.grade(self.wording)
        return self.seen.setdefault(evidence.key, evidence)

    def reword(self, wording: Keywords) -> None:
        self.wording = wording
        for evidence in self.seen.values():
            evidence.grade(wording)

    def containing(self, text: str) -> list[Evidence]:
        """A scan, for what the index cannot find, such as one character."""
        return self._load(Q(text__icontains=text), CANDIDATES) if text else []

    def by_meaning(self) -> list[Evidence]:
        meaning = self.questions[self.asked.query].meaning
        closeness = meaning.passages() if meaning and self.library.postings.size else {}
        found = self.passages(list(closeness))[:CANDIDATES]
        for evidence in found:
            evidence.closeness = closeness[evidence.key]
            evidence.grade(self.wording)
        if meaning and (found or not self.library.postings.size):
            self.note("vector", found)
        else:
            is_failing = meaning or self.questions.degraded
            self.note("vector", unavailable="no vectors yet" if is_failing else "no embedding model")
        return found

    def among_articles(self, text: str) -> list[Evidence]:
        results = search(self.questions[text], self.shop, self.knowledge, among=self.articles.keys()).results
        found = [self._article(result.article) for result in results]
        for evidence, result in zip(found, results, strict=True):
            evidence.matched = max(evidence.matched, result.confidence)
            evidence.weigh()
        return sorted(found, key=lambda evidence: -evidence.confidence)

    def _article(self, article: Article) -> Evidence:
        text = self.knowledge.served_text(article, self.shop)
        if article.boundary:
            text += f"\n{_('What must not be promised')}：{article.boundary}"
        context = normalise(" ".join([article.title, *article.synonyms]))
        return self._graded(
            Evidence(article.title, text, f"articles/{article.key}", context=context, article=article)
        )

    def around(self, evidence: Evidence) -> list[Evidence]:
        if not evidence.passages:
            return []
        first, last = evidence.passages[0], evidence.passages[-1]
        return self._load(Q(document=first.document_id, number__in=[first.number - 1, last.number + 1]))

    def linked_from(self, evidence: Evidence) -> list[Evidence]:
        """What the evidence itself links to, at the heading or block that each link names."""
        if not (evidence.passages and self.library.walk.nnz):
            return []
        numbers, found = [passage.number for passage in evidence.passages], []
        outgoing = Link.objects.filter(source=evidence.passages[0].document_id, passage_number__in=numbers)
        for link in sorted(outgoing, key=lambda link: link.label not in evidence.snippet)[:LINKED]:
            if link.target_id and (number := links.anchored(link.target_id, link.anchor)):
                reached = self._load(Q(document=link.target_id, number=number))
            else:
                reached = self._at(
                    [self.library.node_of.get(link.target_id or 0, self.library.named.get(link.name, -1))]
                )
            for target in reached:
                target.link_label = link.label
            found += reached
        return found

    def by_graph(self, seeds: Sequence[Evidence]) -> list[Evidence]:
        library, weights = self.library, {}
        for rank, seed in reversed(list(enumerate(seeds, 1))):
            names = links.articles_by_name([seed.article]) if seed.article else {}
            nodes = [library.named[name] for name in names if name in library.named]
            for node in nodes if seed.article else [library.node_of[seed.passages[0].document_id]]:
                weights[node] = 1 / rank**2
        if not (weights and library.walk.nnz):
            return []
        mass = library.pagerank(weights)
        return self._at(sorted(nearest(mass, 2 * LINKED).tolist(), key=lambda node: -mass[node]))

    def _at(self, nodes: list[int]) -> list[Evidence]:
        """Each node's article, or its document's best passage."""
        library, found = self.library, {}
        if any(node >= len(library.paths) for node in nodes):
            named = links.articles_by_name(self.articles.values())
            found = {
                library.named[n]: self._article(a) for n, a in named.items() if library.named.get(n) in nodes
            }
        scores, ids = self.scores(self.wording), {}
        for node in (node for node in nodes if 0 <= node < len(library.paths)):
            start, end = library.first_row[node : node + 2]
            if start < end:
                ids[node] = int(library.passage_ids[start + scores[start:end].argmax()])
        self.passages(list(ids.values()))
        found |= {node: self.seen[pk] for node, pk in ids.items() if pk in self.seen}
        return [found[node] for node in nodes if node in found]


def distinct(*lists: Iterable[Evidence]) -> list[Evidence]:
    return list({evidence.key: evidence for found in lists for evidence in found}.values())


def with_articles(passages: list[Evidence], articles: list[Evidence]) -> list[Evidence]:
    """An article goes before the first passage that is less sure: it has been reviewed, so it wins a near tie."""
    found, covered = list(passages), max((passage.coverage for passage in passages), default=0)
    for article in articles:
        if covered > article.coverage + BETTER_COVERED:
            # Customers' topics know nothing of the kitchen: 炸炉不加热 is not about reheating leftovers.
            article.confidence = min(article.confidence, DOUBTFUL_CONFIDENCE)
        places = (
            i
            for i, other in enumerate(found)
            if not other.article
            and other.confidence
            <= article.confidence + 0.1 * (article.matched >= ANSWER_FROM and article.suffices)
        )
        found.insert(next(places, len(found)), article)
    return distinct(found)
