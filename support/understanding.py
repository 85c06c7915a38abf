"""Finds what a message asks: one question, two of them, or a follow-up to the last."""

import re
from dataclasses import dataclass, field

from knowledge.presets.topic_bank import topics
from knowledge.search import Found, Knowledge, Questions, Result, search
from knowledge.search.wording import essence
from knowledge.tenants.models import Shop
from knowledge.text.normalise import bare, normalise

MAX_CLAUSES = 3
_BREAK = re.compile(
    r"[,!?;。\n]+|(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff\d])|(?<=吗)|另外|顺便(?:问一?下|问问)?|对了|以及|还有就是|还有(?=.{4})(?<=.{6})"
)
_ASKS = re.compile(
    r"[吗么嘛呢不没咩伐啵]$|[几啥咋哪]|多[少久长大远]|什么|怎么|怎样|如何|(.)[不没唔]\1|有冇|还是|是否|能否|可否"
    r"|^(?:how|what|when|where|why|can|do|is)\b"
)
_FOLLOW_UP = re.compile("(?:那么?|还有)?(?:如果|要是)?(?:是|换成)?(.{1,6}?)(?:的话|的)?(?:呢|咋样|怎么样)")


@dataclass(frozen=True)
class Reading:
    found: Found  # For the main question.
    answers: list[Result] = field(default_factory=list)
    unanswered: str = ""  # A second question that got no answer.
    follows_up: bool = False


def questions_in(text: str) -> list[str]:
    """The clauses that ask something, when the message has several clauses."""
    clauses = [clause.strip() for clause in _BREAK.split(normalise(text)) if len(bare(clause)) > 1]
    asking = [clause for clause in clauses if _ASKS.search(clause) and len(bare(essence(clause))) > 2]
    return asking[-MAX_CLAUSES:] if len(clauses) > 1 else []


def read(text: str, previous: str, shop: Shop, knowledge: Knowledge, questions: Questions) -> Reading:
    if previous and (found := _as_follow_up(text, previous, shop, knowledge, questions)):
        return Reading(found, found.results[:1], follows_up=True)
    whole = search(questions[text], shop, knowledge)
    single = Reading(whole, [whole.answer] if whole.answer else [])
    clauses = questions_in(text)
    if len(clauses) < 2 or whole.is_verbatim:
        return single
    parts = {clause: search(questions[clause], shop, knowledge) for clause in clauses}
    answers = {found.answer.article.pk: found.answer for found in parts.values() if found.answer}
    if not answers and whole.answer:
        answers = {whole.answer.article.pk: whole.answer}
    if not answers:
        return single
    # A clause that leans towards an article already sent only rephrases the same question.
    left = [c for c, found in parts.items() if not (found.results and found.results[0].article.pk in answers)]
    return Reading(whole, list(answers.values()), left[0] if left else "")


def _as_follow_up(
    text: str, previous: str, shop: Shop, knowledge: Knowledge, questions: Questions
) -> Found | None:
    """那大杯呢 asks the last question about 大杯, so only an article that speaks of 大杯 may answer it."""
    matched = _FOLLOW_UP.fullmatch(bare(normalise(text)))
    if not matched or _ASKS.search(matched[1]):
        return None
    subject = bare(essence(matched[1]))
    entries = knowledge.index.entries
    own = {e.article.pk for e in entries if any(subject in phrasing for phrasing in e.analysis.essences)}
    borrowed = {
        entry.article.pk
        for entry in entries
        for topic, weight in entry.analysis.links.items()
        if weight == 1 and any(subject in phrasing for phrasing in topics()[topic].phrasings)
    }
    question = questions[f"{subject} {previous}"]
    for among in (own, borrowed):
        if among and (found := search(question, shop, knowledge, among=among)).answer:
            return found
    return None
