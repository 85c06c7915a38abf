"""Finds what a message asks: one question, two of them, or a follow-up to the last."""

import re
from dataclasses import dataclass, field

from knowledge.catalog import Catalog, Found, search
from knowledge.presets.topic_bank import topics
from knowledge.search import Questions, Result, canonical_text
from knowledge.tenants.models import Shop
from knowledge.text.normalise import alphanumeric, normalise

MAX_PARTS = 3
TERSE, STORY = 18, 40  # Characters.
# A clause has lost its context, so it needs more evidence than a whole message.
PART_FROM = 0.75
_BREAK = re.compile(
    r"[,!?;。\n]+|(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff\d])|(?<=吗)|另外|顺便(?:问一?下|问问)?|对了|以及|还有就是|还有(?=.{4})(?<=.{6})"
)
_ASKS = re.compile(
    r"[吗么嘛呢不没咩伐啵]$|(?<![好不])[几啥咋哪](?![都也事])|多[少久长大远]|什么|怎么|怎样|如何|(.)[不没唔]\1|有冇|还是|是否|能否|可否"
    r"|^(?:how|what|when|where|why|can|do|is)\b"
)
_FOLLOW_UP = re.compile("(?:那么?|还有)?(?:如果|要是)?(?:是|换成)?(.{1,6}?)(?:的话|的)?(?:呢|咋样|怎么样)")


@dataclass(frozen=True)
class Reading:
    found: Found  # For the main question.
    answers: list[Result] = field(default_factory=list)
    unanswered: str = ""  # A second question that got no answer.
    follows_up: bool = False


def parts_of(text: str) -> list[str]:
    """The clauses that may each ask something: none, unless there are at least two."""
    clauses = [clause.strip() for clause in _BREAK.split(normalise(text))]
    clauses = [
        clause
        for clause in clauses
        if len(alphanumeric(clause)) > 2 and len(alphanumeric(canonical_text(clause))) > 2
    ]
    if len(clauses) > MAX_PARTS:
        # In a long story, only outright questions count.
        clauses = [clause for clause in clauses if _ASKS.search(clause)][-MAX_PARTS:]
    return clauses if len(clauses) > 1 else []


def read(text: str, previous: str, shop: Shop, knowledge: Catalog, questions: Questions) -> Reading:
    if previous and (found := _as_follow_up(text, previous, shop, knowledge, questions)):
        return Reading(found, found.results[:1], follows_up=True)
    whole = search(questions[text], shop, knowledge)
    parts = (
        {}
        if whole.is_verbatim
        else {part: search(questions[part], shop, knowledge) for part in parts_of(text)}
    )
    asking = [part for part in parts if _ASKS.search(part)]
    # A clause that asks nothing may be mere background, unless the message is as terse as 汤洒了 饭也没给.
    is_terse = len(parts) == 2 and len(text) <= TERSE
    answers = {
        found.answer.article.pk: found.answer
        for part, found in parts.items()
        if found.answer and found.answer.confidence >= PART_FROM and (part in asking or is_terse)
    }
    if len(answers) < 2 and (whole.answer or len(asking) < 2):
        answers = {whole.answer.article.pk: whole.answer} if whole.answer else {}
    sent_topics = {topic for pk in answers for topic in knowledge.index.topics[knowledge.index.position[pk]]}

    def rephrases(part: str) -> bool:
        """It leans towards an article already sent, and is not clearly about something else."""
        topic = questions[part].placement.topic if sent_topics else None
        leans = any(result.article.pk in answers for result in parts[part].results[:1])
        return leans and (topic is None or topic.id in sent_topics)

    left = [part for part in asking if not rephrases(part)]
    return Reading(
        whole,
        list(answers.values()),
        left[0] if answers and left and len(asking) > 1 and len(text) < STORY else "",
    )


def _as_follow_up(
    text: str, previous: str, shop: Shop, knowledge: Catalog, questions: Questions
) -> Found | None:
    """那大杯呢 asks the last question about 大杯, so only an article that speaks of 大杯 may answer it."""
    matched = _FOLLOW_UP.fullmatch(alphanumeric(normalise(text)))
    if not matched or _ASKS.search(matched[1]):
        return None
    subject = alphanumeric(canonical_text(matched[1]))
    entries = knowledge.index.entries
    own = {e.article.pk for e in entries if any(subject in phrasing for phrasing in e.analysis.essences)}
    borrowed = {
        entry.article.pk
        for entry, links in zip(entries, knowledge.index.topics, strict=True)
        for topic, weight in links.items()
        if weight == 1 and any(subject in phrasing for phrasing in topics()[topic].phrasings)
    }
    # It must also stay on the subject: an article that merely mentions 周末 is not about the hours.
    last = {result.article.pk for result in search(questions[previous], shop, knowledge, top_k=1).results}
    links = dict(zip((entry.article.pk for entry in entries), knowledge.index.topics, strict=True))
    related = last | {
        pk for pk in links if all(not links[other] or links[other].keys() & links[pk] for other in last)
    }
    question = questions[f"{subject} {previous}"]
    for among in (own & related, borrowed & last):
        if among and (found := search(question, shop, knowledge, among=among)).answer:
            return found
    alone = search(questions[subject], shop, knowledge)
    return alone if alone.answer else None
