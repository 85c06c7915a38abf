"""Groups the questions that the knowledge could not answer."""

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
from knowledge.catalog import Catalog, get_catalog, search
from knowledge.models import Article
from knowledge.search import Question
from knowledge.tenants.models import Shop
from knowledge.tenants.scope import all_shops
from knowledge.text.matrix import GramMatrix
from knowledge.text.normalise import alphanumeric
from knowledge.text.privacy import mask
from support.models import Gap, StaffMessage, Turn

WINDOW = timedelta(days=28)
LATEST = 1000
SHOPS_TRIED = 5
ALIKE = 0.2
SAME_TOPIC = 0.4
# Below this confidence no article is proposed: one careless tap would teach nonsense.
NEAR = 0.05


@dataclass
class GapQuestion:
    question: Question  # Masked.
    turns: list[Turn] = field(default_factory=list)
    ignored_in: int | None = None  # Of one without turns: the shop, or None for all.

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
        return _conversations(self.wordings)

    @property
    def shops(self) -> int:
        return len({turn.conversation.shop_id for wording in self.wordings for turn in wording.turns})


def gap_question(turn: Turn) -> str:
    return " ".join(mask(turn.question).split())[:MAX_PHRASING]


def _conversations(wordings: list[GapQuestion]) -> int:
    return len({turn.conversation_id for wording in wordings for turn in wording.turns})


def groups(shop: Shop, at_least: int = 1) -> Iterator[GapGroup]:
    """The largest first. Each is checked against today's articles only when it is asked for."""
    knowledge = get_catalog(shop.merchant)
    turns = (
        Turn.objects.exclude(gap="")
        .exclude(question="")
        .filter(conversation__is_test=False, at__gt=timezone.now() - WINDOW)
    )
    wordings: dict[str, GapQuestion] = {}
    for turn in turns.select_related("conversation__shop").order_by("-pk")[:LATEST]:
        question = Question(gap_question(turn))
        wordings.setdefault(alphanumeric(question.essence), GapQuestion(question)).turns.append(turn)
    with all_shops():  # What head office ignores, its shops do too, but not the other way round.
        unwanted = IgnoredWording.objects.filter(Q(shop=None) | Q(shop__in=shop.merchant.limited_to))
        ignored = [
            GapQuestion(Question(text), ignored_in=shop_id)
            for text, shop_id in unwanted.order_by("-pk").values_list("text", "shop")[:LATEST]
        ]
    clusters = map(_not_ignored, _cluster([*wordings.values(), *ignored], knowledge))
    for cluster in sorted(clusters, key=_conversations, reverse=True):
        if _conversations(cluster) < at_least:
            return
        if (group := _as_group(cluster, shop, knowledge)) and group.conversations >= at_least:
            yield group


def _not_ignored(cluster: list[GapQuestion]) -> list[GapQuestion]:
    shops = {wording.ignored_in for wording in cluster if not wording.turns}
    for wording in cluster:
        wording.turns = [turn for turn in wording.turns if not shops & {None, turn.conversation.shop_id}]
    return [wording for wording in cluster if wording.turns]


def _cluster(wordings: list[GapQuestion], knowledge: Catalog) -> list[list[GapQuestion]]:
    """Average linkage on gram cosine. In a takeaway, sharing a topic counts as likeness too."""
    if len(wordings) < 2:
        return [wordings] if wordings else []
    rows = GramMatrix([[wording.question.grams for wording in wordings]]).rows
    alike = (rows @ rows.T).toarray()
    if knowledge.index.links.nnz:
        placed = [wording.question.placement.topic for wording in wordings]
        topics = np.array([topic.id if topic else str(i) for i, topic in enumerate(placed)])
        alike = np.maximum(alike, SAME_TOPIC * (topics[:, None] == topics))
    distances = (1 - alike[np.triu_indices(len(wordings), 1)]).clip(0)
    clusters = defaultdict(list)
    for label, wording in zip(
        fcluster(linkage(distances, "average"), 1 - ALIKE, "distance"), wordings, strict=True
    ):
        clusters[label].append(wording)
    return list(clusters.values())


def _as_group(cluster: list[GapQuestion], shop: Shop, knowledge: Catalog) -> GapGroup | None:
    left: list[GapQuestion] = []
    votes: Counter[Article] = Counter()
    for wording in sorted(cluster, key=lambda wording: -len(wording.turns)):
        # One shop's own answer closes the gap for that shop alone.
        asked_in = list(dict.fromkeys(turn.conversation.shop for turn in wording.turns))[:SHOPS_TRIED]
        tried = (search(wording.question, place, knowledge, top_k=1) for place in asked_in)
        found = next(tried)
        found = next((other for other in tried if not other.answer), found) if found.answer else found
        # An answer that a person judged wrong is still a gap, however sure the bot is.
        judged = {
            pk for turn in wording.turns if turn.gap == Gap.WRONG for pk in turn.response["cited_article_ids"]
        }
        if not found.answer or found.answer.article.pk in judged:
            left.append(wording)
            has_topic = knowledge.index.links.nnz and wording.question.placement.topic
            votes.update(
                result.article
                for result in found.results
                if result.article.pk not in judged
                and result.confidence >= NEAR
                and (result.topic or not has_topic)
            )
    turns = [turn for wording in left for turn in wording.turns]
    picks = Counter(turn.response["cited_article_ids"][0] for turn in turns if turn.gap == Gap.CHOSEN)
    chosen = knowledge.served(picks.most_common(1)[0][0], shop, timezone.now()) if picks else None
    askers = {turn.conversation.shop for turn in turns}
    for_all = (article for article, _count in votes.most_common() if all(map(article.is_for, askers)))
    nearest = chosen or next(for_all, None)
    return GapGroup(left, nearest, chosen is not None, _staff_reply(turns)) if left else None


def _staff_reply(turns: list[Turn]) -> str:
    replies = StaffMessage.objects.filter(
        ticket__conversation__in={turn.conversation_id for turn in turns}, is_note=False
    )
    for reply in replies.select_related("ticket").order_by("pk"):
        if any(
            turn.conversation_id == reply.ticket.conversation_id and turn.at <= reply.at for turn in turns
        ):
            return mask(reply.text)
    return ""
