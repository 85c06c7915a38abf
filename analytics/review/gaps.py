"""Groups the questions that no article answered."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta

import numpy as np
from django.db.models import Q
from django.utils import timezone
from scipy.cluster.hierarchy import fcluster, linkage

from analytics.models import IgnoredWording
from knowledge.articles.serializers import MAX_PHRASING
from knowledge.catalog import Catalog, Found, get_catalog, search
from knowledge.models import Article
from knowledge.search import Question
from knowledge.tenants.models import Shop
from knowledge.tenants.scope import all_shops
from knowledge.text.matrix import GramMatrix
from knowledge.text.normalise import alphanumeric
from knowledge.text.privacy import mask
from support.models import Gap, StaffMessage, Turn

WINDOW = timedelta(days=28)
LATEST = 1000  # How many turns, and how many ignored wordings, are read.
SHOPS_TRIED = 5
ALIKE = 0.2  # The mean likeness from which wordings form a group.
SAME_TOPIC = 0.4  # The least likeness of two wordings that share a topic.
# Below this confidence no article is proposed: one careless tap would teach nonsense.
NEAR = 0.05


@dataclass
class GapQuestion:
    """One wording and the turns that asked it. A wording that staff chose to ignore has no turns."""

    question: Question  # Masked.
    turns: list[Turn] = field(default_factory=list)
    ignored_in: int | None = None  # For an ignored wording: the shop that ignores it, or None for all.

    @property
    def text(self) -> str:
        return self.question.text

    @property
    def turn_ids(self) -> str:
        return ",".join(str(turn.pk) for turn in self.turns)


@dataclass(frozen=True)
class GapGroup:
    wordings: list[GapQuestion]
    nearest: Article | None
    was_chosen: bool  # Customers picked the nearest article from a clarification.
    staff_reply: str

    @property
    def conversations(self) -> int:
        return _count_conversations(self.wordings)

    @property
    def shops(self) -> int:
        return len({turn.conversation.shop_id for wording in self.wordings for turn in wording.turns})


def gap_question(turn: Turn) -> str:
    """Return the turn's question, masked, on one line, and short enough to be a synonym."""
    return " ".join(mask(turn.question).split())[:MAX_PHRASING]


def _count_conversations(wordings: list[GapQuestion]) -> int:
    return len({turn.conversation_id for wording in wordings for turn in wording.turns})


def groups(shop: Shop, at_least: int = 1) -> Iterator[GapGroup]:
    """Yield the groups of unanswered questions asked in `at_least` conversations, the largest first.

    Each is checked against today's articles only when it is asked for.
    """
    catalog = get_catalog(shop.merchant)
    wordings = [*_recent_wordings(), *_ignored_wordings(shop)]
    clusters = map(_not_ignored, _cluster(wordings, catalog))
    for cluster in sorted(clusters, key=_count_conversations, reverse=True):
        if _count_conversations(cluster) < at_least:
            return
        group = _as_group(cluster, shop, catalog)
        if group and group.conversations >= at_least:
            yield group


def _recent_wordings() -> list[GapQuestion]:
    turns = (
        Turn.objects.exclude(gap="")
        .exclude(question="")
        .filter(conversation__is_test=False, at__gt=timezone.now() - WINDOW)
    )
    wordings: dict[str, GapQuestion] = {}
    for turn in turns.select_related("conversation__shop").order_by("-pk")[:LATEST]:
        question = Question(gap_question(turn))
        wordings.setdefault(alphanumeric(question.essence), GapQuestion(question)).turns.append(turn)
    return list(wordings.values())


def _ignored_wordings(shop: Shop) -> list[GapQuestion]:
    with all_shops():  # What head office ignores, its shops do too, but not the other way round.
        unwanted = IgnoredWording.objects.filter(Q(shop=None) | Q(shop__in=shop.merchant.limited_to))
        return [
            GapQuestion(Question(text), ignored_in=shop_id)
            for text, shop_id in unwanted.order_by("-pk").values_list("text", "shop")[:LATEST]
        ]


def _not_ignored(cluster: list[GapQuestion]) -> list[GapQuestion]:
    """Drop the turns of the shops that ignore a wording of this cluster, and return the wordings left."""
    shops = {wording.ignored_in for wording in cluster if not wording.turns}
    for wording in cluster:
        wording.turns = [turn for turn in wording.turns if not shops & {None, turn.conversation.shop_id}]
    return [wording for wording in cluster if wording.turns]


def _cluster(wordings: list[GapQuestion], catalog: Catalog) -> list[list[GapQuestion]]:
    """Group wordings by average linkage on the cosine of their grams. In a takeaway, a shared topic counts too."""
    if len(wordings) < 2:
        return [wordings] if wordings else []
    rows = GramMatrix([[wording.question.grams for wording in wordings]]).rows
    alike = (rows @ rows.T).toarray()
    if catalog.index.links.nnz:
        placed = [wording.question.placement.topic for wording in wordings]
        topics = np.array([topic.id if topic else str(i) for i, topic in enumerate(placed)])
        alike = np.maximum(alike, SAME_TOPIC * (topics[:, None] == topics))
    distances = (1 - alike[np.triu_indices(len(wordings), 1)]).clip(0)
    labels = fcluster(linkage(distances, "average"), 1 - ALIKE, "distance")
    clusters = defaultdict(list)
    for label, wording in zip(labels, wordings, strict=True):
        clusters[label].append(wording)
    return list(clusters.values())


def _as_group(cluster: list[GapQuestion], shop: Shop, catalog: Catalog) -> GapGroup | None:
    """Return the cluster's wordings that are still unanswered, with the nearest article, or None if all are answered."""
    unanswered: list[GapQuestion] = []
    votes: Counter[Article] = Counter()
    for wording in sorted(cluster, key=lambda wording: -len(wording.turns)):
        found = _search_where_asked(wording, catalog)
        # An answer that a person judged wrong is still a gap, however sure the bot is.
        judged_wrong = {
            pk for turn in wording.turns if turn.gap == Gap.WRONG for pk in turn.response["cited_article_ids"]
        }
        if not found.answer or found.answer.article.pk in judged_wrong:
            unanswered.append(wording)
            has_topic = catalog.index.links.nnz and wording.question.placement.topic
            votes.update(
                result.article
                for result in found.results
                if result.article.pk not in judged_wrong
                and result.confidence >= NEAR
                and (result.topic or not has_topic)
            )
    if not unanswered:
        return None
    turns = [turn for wording in unanswered for turn in wording.turns]
    chosen = _chosen_by_customers(turns, shop, catalog)
    askers = {turn.conversation.shop for turn in turns}
    for_all = (article for article, _count in votes.most_common() if all(map(article.is_for, askers)))
    nearest = chosen or next(for_all, None)
    return GapGroup(unanswered, nearest, chosen is not None, _staff_reply(turns))


def _search_where_asked(wording: GapQuestion, catalog: Catalog) -> Found:
    """Return the search of the first shop that asked this and has no answer, or else that of the first shop.

    One shop's own answer closes the gap for that shop alone.
    """
    shops = list(dict.fromkeys(turn.conversation.shop for turn in wording.turns))[:SHOPS_TRIED]
    searches = (search(wording.question, shop, catalog, top_k=1) for shop in shops)
    first = next(searches)
    if not first.answer:
        return first
    return next((found for found in searches if not found.answer), first)


def _chosen_by_customers(turns: list[Turn], shop: Shop, catalog: Catalog) -> Article | None:
    """Return the article that customers picked most often from a clarification, if the shop still serves it."""
    picks = Counter(turn.response["cited_article_ids"][0] for turn in turns if turn.gap == Gap.CHOSEN)
    if not picks:
        return None
    article_id, _count = picks.most_common(1)[0]
    return catalog.served(article_id, shop, timezone.now())


def _staff_reply(turns: list[Turn]) -> str:
    """Return the first reply that staff sent after one of these turns, masked."""
    replies = StaffMessage.objects.filter(
        ticket__conversation__in={turn.conversation_id for turn in turns}, is_note=False
    )
    for reply in replies.select_related("ticket").order_by("pk"):
        if any(
            turn.conversation_id == reply.ticket.conversation_id and turn.at <= reply.at for turn in turns
        ):
            return mask(reply.text)
    return ""
