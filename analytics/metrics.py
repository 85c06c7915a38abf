"""Each rate, defined once as a query over recorded facts. docs/metrics.md gives the definitions in words."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Self

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.models import Article
from knowledge.models.articles import expired, overdue, started
from knowledge.search import NO_MATCH
from knowledge.search.index import EXPIRED, MISSING_FACT
from knowledge.tenants.models import BusinessClock, Shop
from knowledge.tenants.refusals import Refusal
from support.models import RISK_REASONS, Channel, Conversation, Ending, Outcome, Reason, Ticket, Turn, ongoing

SMALL_SAMPLE = 20


@dataclass(frozen=True)
class Rate:
    numerator: int
    denominator: int

    @property
    def rate(self) -> float | None:
        return self.numerator / self.denominator if self.denominator else None

    @property
    def small_sample(self) -> bool:
        return self.denominator < SMALL_SAMPLE


@dataclass(frozen=True)
class Period:
    """Business dates, both included."""

    first: date
    last: date
    shop: Shop | None = None

    @classmethod
    def of(
        cls,
        clock: BusinessClock,
        first: date | None = None,
        last: date | None = None,
        shop: Shop | None = None,
    ) -> Self:
        last = last or clock.today()
        first = first or last - min(timedelta(days=6), last - date.min)
        if first > last:
            raise Refusal(_("The end must come after the start."))
        return cls(first, last, shop)

    def conversations(self, *, lookups: bool = False) -> QuerySet[Conversation]:
        """Other bots' lookups are counted apart: what their customers were told is unknown."""
        found = Conversation.objects.filter(is_test=False, business_date__range=(self.first, self.last))
        found = (
            found.filter(channel=Channel.RETRIEVAL) if lookups else found.exclude(channel=Channel.RETRIEVAL)
        )
        return found.filter(shop=self.shop) if self.shop else found

    def questions(self) -> QuerySet[Turn]:
        return Turn.objects.filter(conversation__in=self.conversations()).exclude(outcome="")


def figures(period: Period) -> dict[str, Any]:
    return (
        _question_figures(period)
        | _conversation_figures(period)
        | {"stale": stale(period.shop), "retrieval": _lookups(period)}
    )


def _lookups(period: Period) -> Rate:
    turns = Turn.objects.filter(conversation__in=period.conversations(lookups=True)).exclude(outcome="")
    counts = turns.aggregate(all=Count("pk"), found=Count("pk", Q(outcome=Outcome.ANSWERED)))
    return Rate(counts["found"], counts["all"])


def _question_figures(period: Period) -> dict[str, Any]:
    answered, causes = Q(outcome=Outcome.ANSWERED), (NO_MATCH, EXPIRED, MISSING_FACT)
    counts = period.questions().aggregate(
        questions=Count("pk"),
        answered=Count("pk", answered),
        voted=Count("feedback", answered),
        useful=Count("pk", answered & Q(feedback__useful=True)),
        unclarified=Count("pk", Q(outcome=Outcome.UNCLARIFIED)),
        **{cause: Count("pk", Q(outcome=Outcome.FALLBACK, cause=cause)) for cause in causes},
    )
    return {
        "hit": Rate(counts["answered"], counts["questions"]),
        "fallback": Rate(sum(counts[cause] for cause in causes), counts["questions"]),
        "unclarified": Rate(counts["unclarified"], counts["questions"]),
        "useful": Rate(counts["useful"], counts["voted"]),
        "voted": Rate(counts["voted"], counts["answered"]),
        "fallback_causes": {cause: counts[cause] for cause in causes},
    }


def _conversation_figures(period: Period) -> dict[str, Any]:
    def turn(*conditions: Q, **equal: Any) -> Q:
        return Q(Exists(Turn.objects.filter(*conditions, conversation=OuterRef("pk"), **equal)))

    tickets = Ticket.objects.filter(conversation=OuterRef("pk"))
    risky = tickets.filter(reason__in=RISK_REASONS)
    apart = Q(Exists(risky.exclude(ending=Ending.FALSE_ALARM)))
    asked = turn(~Q(outcome="") | Q(reason=Reason.REQUESTED)) | Q(Exists(risky))
    eligible = ~ongoing(timezone.now()) & asked & ~apart
    failed = turn(Q(outcome__in=[Outcome.FALLBACK, Outcome.UNCLARIFIED]) | Q(feedback__useful=False))
    resolved = eligible & turn(outcome=Outcome.ANSWERED) & ~failed & ~Q(Exists(tickets)) & Q(repeated=False)
    counts = period.conversations().aggregate(
        eligible=Count("pk", eligible),
        resolved=Count("pk", resolved),
        confirmed=Count("pk", resolved & turn(outcome=Outcome.ANSWERED, feedback__useful=True)),
        apart=Count("pk", apart),
    )
    return {
        "resolution": Rate(counts["resolved"], counts["eligible"]),
        "confirmed": Rate(counts["confirmed"], counts["eligible"]),
        "safety_cases": counts["apart"],
    }


def stale(shop: Shop | None = None) -> Rate:
    now = timezone.now()
    articles = Article.objects.filter(started(now))
    if shop:
        articles = articles.filter(Q(shop=None) | Q(shop=shop), Q(shops=[]) | Q(shops__contains=[shop.code]))
    counts = articles.aggregate(all=Count("pk"), stale=Count("pk", expired(now) | overdue(now)))
    return Rate(counts["stale"], counts["all"])
