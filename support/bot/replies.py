"""Decides what the bot says to a message. It reads, and records nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from knowledge.catalog import NO_MATCH, Catalog, Found, get_catalog, search
from knowledge.concurrency.transactions import outside_transaction
from knowledge.models import Article, Category, Notice, OnMatch
from knowledge.search import Questions
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Merchant, Shop
from knowledge.text import placeholders
from support import smalltalk, triage
from support.bot import interpretation, orders, phrases
from support.models import Action, Outcome, Reason

# A safety article is added to a hand-off on less evidence than it would take to send it alone.
SAFETY_ADVICE_FROM = 0.3


@dataclass(frozen=True)
class ConversationState:
    """What matters of the conversation so far."""

    fragments: Sequence[str] = ()  # The last few messages, oldest first.
    question: str = ""  # The last question.
    offered: Sequence[int] = ()  # The options of a clarification still open.
    misses: int = 0  # Fallbacks in a row.
    is_paused: bool = False
    is_claimed: bool = False  # A person has the conversation.
    ticket_reason: str = ""  # Of the open ticket.
    order_number: str = ""

    @property
    def awaits_number(self) -> bool:
        return self.ticket_reason == Reason.ORDER and not self.order_number and not self.offered


@dataclass(frozen=True)
class ModelAdvice:
    """A language model's validated contribution. Each part counts only where it still fits."""

    risk: Reason | None = None
    pick: int | None = None  # Among the options of a clarification; 0 declines them all.
    rewording: dict[str, str] = field(default_factory=dict)  # By the stored text that it replaces.


@dataclass
class Reply:
    action: Action
    text: str
    confidence: float = 0
    cited: list[Article] = field(default_factory=list)
    options: list[Article] = field(default_factory=list)
    outcome: Outcome | None = None
    cause: str = ""
    reason: Reason | None = None  # Set when a person is needed.
    trigger: str = ""
    settles_clarification: bool = False
    follows_up: bool = False
    order_number: str = ""
    intent: Category | None = None
    facts: dict[str, str] = field(default_factory=dict)
    fact_versions: dict[str, tuple[int | None, int]] = field(default_factory=dict)
    override_versions: dict[int, int] = field(default_factory=dict)  # By article.
    notices: list[Notice] = field(default_factory=list)
    found: Found = field(default_factory=Found)


def searched_texts(text: str) -> list[str]:
    return [] if smalltalk.kind_of(text) else [text, *interpretation.parts_of(text)]


@outside_transaction()
def prepare(merchant: Merchant, text: str) -> Questions:
    """It may wait for an embedding model."""
    return Questions.prepared(merchant, searched_texts(text))


class Composer:
    def __init__(
        self,
        shop: Shop,
        questions: Questions,
        knowledge: Catalog | None = None,
        advice: ModelAdvice | None = None,
    ) -> None:
        self.shop, self.questions, self.advice = shop, questions, advice or ModelAdvice()
        self.knowledge = knowledge or get_catalog(shop.merchant)
        self.facts = self.knowledge.facts_of(shop)

    def reply(self, text: str, past: ConversationState | None = None, choice: int | None = None) -> Reply:
        past = past or ConversationState()
        if choice and choice not in past.offered and not self._served(choice):
            raise UserError(_("`choice` must be the id of one of the options."))
        # Customers read the shop's language, whatever the caller's is.
        with translation.override(settings.LANGUAGE_CODE):
            reply = self._to_risk(text, past)
            # Only the advice to call 120 may interrupt a person.
            if reply and past.is_claimed and reply.reason != Reason.EMERGENCY:
                reply = Reply(Action.SILENT, "", reason=reply.reason, trigger=reply.trigger)
            elif reply is None and (past.is_claimed or past.is_paused):
                reply = Reply(Action.SILENT, "")
            reply = (
                reply
                or self._while_waiting(text, past)
                or self._to_our_question(text, past, choice)
                or self._to_question(text, past)
            )
            if reply.outcome:
                self._add_notices(reply, text)
            if reply.reason or past.ticket_reason:
                reply.order_number = orders.number_in(text, asked=past.awaits_number)
            if reply.reason and reply.text:
                self._add_next_steps(reply, past)
        self._note_sources(reply)
        if reply.outcome or reply.reason:
            reply.intent = self._intent(text, reply)
        return reply

    def _note_sources(self, reply: Reply) -> None:
        for article in reply.cited:
            for name in placeholders.names_in(self.knowledge.content_of(article, self.shop)):
                reply.facts[name], reply.fact_versions[name] = (
                    self.facts[name],
                    self.knowledge.origin_of(name, self.shop),
                )
            if own := self.knowledge.override_of(article, self.shop):
                reply.override_versions[article.pk] = own.version

    def _served(self, article_id: int) -> Article | None:
        return self.knowledge.served(article_id, self.shop, timezone.now())

    def _add_notices(self, reply: Reply, text: str) -> None:
        reply.notices = self.knowledge.notices_for(self.shop, reply.cited, self.questions[text])
        lines = [notice.text for notice in reply.notices]
        # With no answer to give, the notice is the news.
        reply.text = "\n".join([reply.text, *lines] if reply.cited else [*lines, reply.text])

    def _add_next_steps(self, reply: Reply, past: ConversationState) -> None:
        needs_number = reply.reason == Reason.ORDER and not (reply.order_number or past.order_number)
        lines = [phrases.ask_order_number()] if needs_number else []
        if reply.reason != Reason.EMERGENCY:
            lines.append(
                phrases.when_staff_return(self.facts, timezone.now().astimezone(self.shop.clock.zone))
            )
        reply.text = "\n".join(filter(None, [reply.text, *lines]))

    def _to_risk(self, text: str, past: ConversationState) -> Reply | None:
        risk = triage.assess(text, self.shop.merchant.risk_words, past.fragments)
        if risk is None and self.advice.risk:
            risk = triage.Risk(self.advice.risk, text[:40])
        if risk is None:
            return None
        found = (
            search(self.questions[text], self.shop, self.knowledge)
            if risk.reason != Reason.REQUESTED
            else Found()
        )
        cited = [
            r.article
            for r in found.results[:1]
            if r.confidence >= SAFETY_ADVICE_FROM and self.knowledge.is_safety_advice(r.article)
        ]
        advice = self.knowledge.text_of(cited[0], self.shop) if cited else ""
        said = phrases.handoff(risk.reason, self.facts, advice)
        return Reply(Action.HANDOFF, said, 1, cited, reason=risk.reason, trigger=risk.trigger, found=found)

    def _while_waiting(self, text: str, past: ConversationState) -> Reply | None:
        """With a ticket open, these are about the ticket, whatever article they resemble."""
        if not (past.ticket_reason and text) or (past.offered and smalltalk.picked_number(text)):
            return None
        if number := orders.number_alone(text, asked=past.awaits_number):
            return Reply(Action.HANDOFF, phrases.order_number_noted(number), 1, reason=Reason.ORDER)
        lacks_number = orders.speaks_of_the_number(text) and not orders.number_in(text, asked=False)
        if lacks_number or smalltalk.is_waiting(text) or (smalltalk.kind_of(text) and not past.offered):
            return Reply(
                Action.SMALLTALK, phrases.other_details() if lacks_number else phrases.person_will_reply(), 1
            )
        return None

    def _to_our_question(self, text: str, past: ConversationState, choice: int | None) -> Reply | None:
        if past.misses >= 2 and not past.offered and smalltalk.says_yes(text):
            return Reply(
                Action.HANDOFF, phrases.handoff(Reason.UNANSWERED, self.facts), 1, reason=Reason.UNANSWERED
            )
        if choice is None and past.offered:
            number = smalltalk.picked_number(text) or (len(past.offered) == 1 and smalltalk.says_yes(text))
            if 0 < number <= len(past.offered):
                choice = past.offered[number - 1]
            elif smalltalk.says_none(text):
                choice = 0
        if choice is None:
            return None
        article = self._served(choice)
        reply = self._answer([article], 1) if article else self._fallback(past)
        reply.settles_clarification = bool(past.offered)
        return reply

    def _to_question(self, text: str, past: ConversationState) -> Reply:
        if self.questions[text].verbatim not in self.knowledge.index.verbatim:
            text = orders.without_denials(text)
        kind = "closing" if not text or smalltalk.says_none(text) else smalltalk.kind_of(text)
        if kind and self.questions[text].verbatim not in self.knowledge.index.verbatim:
            return Reply(Action.SMALLTALK, phrases.smalltalk(kind), 1)
        reading = interpretation.read(text, past.question, self.shop, self.knowledge, self.questions)
        found = reading.found
        if (
            not found.is_verbatim
            and found.results
            and orders.is_overlooked(text, found.results[0].article, self.knowledge)
        ):
            reply = self._order_problem(past)
        elif reading.answers:
            reply = self._answer(
                [r.article for r in reading.answers], min(r.confidence for r in reading.answers)
            )
            reply.follows_up = reading.follows_up
            # Typing an option's title is choosing it.
            reply.settles_clarification = reply.cited[0].pk in past.offered
            if reading.unanswered:
                reply.text += "\n" + phrases.unanswered_part(reading.unanswered)
        elif picked := [result for result in found.options if result.article.pk == self.advice.pick]:
            reply = self._answer([picked[0].article], picked[0].confidence)
        elif self.advice.pick != 0 and (options := [result.article for result in found.options]):
            said = phrases.clarify([placeholders.fill(article.title, self.facts) for article in options])
            reply = Reply(Action.CLARIFY, said, options=options, outcome=Outcome.UNCLARIFIED)
        else:
            is_order = orders.is_problem(self.questions[text], self.knowledge)
            reply = self._order_problem(past) if is_order else self._fallback(past, found.cause)
        if found.results and not reply.cited:
            reply.confidence = found.results[0].confidence
        reply.found = found
        return reply

    def _answer(self, articles: list[Article], confidence: float) -> Reply:
        said = "\n".join(self.knowledge.text_of(article, self.shop) for article in articles)
        reply = Reply(
            Action.ANSWER,
            self.advice.rewording.get(said, said),
            confidence,
            articles,
            outcome=Outcome.ANSWERED,
        )
        for article in articles:
            if article.on_match == OnMatch.HANDOFF:
                reply.action = Action.HANDOFF
                reply.reason = (
                    Reason.FOOD_SAFETY if self.knowledge.is_safety_advice(article) else Reason.REQUESTED
                )
            elif article.on_match == OnMatch.TICKET:
                reply.reason = reply.reason or Reason.ORDER
        if reply.reason and reply.action == Action.HANDOFF:
            reply.text = phrases.handoff(reply.reason, self.facts, said)
        return reply

    def _order_problem(self, past: ConversationState) -> Reply:
        return replace(
            self._fallback(past), text=phrases.handoff(Reason.ORDER, self.facts), reason=Reason.ORDER
        )

    def _fallback(self, past: ConversationState, cause: str = NO_MATCH) -> Reply:
        return Reply(
            Action.FALLBACK, phrases.fallback(again=past.misses > 0), outcome=Outcome.FALLBACK, cause=cause
        )

    def _intent(self, text: str, reply: Reply) -> Category | None:
        """The cited article's category; failing that, the one that the options or the topic agree on."""
        categories = self.knowledge.categories
        articles = reply.cited[:1] or ([reply.found.withheld] if reply.found.withheld else reply.options)
        if len(agreed := {article.category_id for article in articles}) == 1:
            return categories.get(agreed.pop() or 0)
        topic = self.questions[text].placement.topic
        return next((c for c in categories.values() if topic and c.name == topic.category), None)
