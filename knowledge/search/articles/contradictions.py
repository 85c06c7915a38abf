"""Rules out an article that is about another code, amount or bound than the question, or about its opposite."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from knowledge.search.articles.rows import Entry
from knowledge.search.question import Question
from knowledge.text.qualifiers import Qualifiers, Quantity

TWINS_FROM = 0.7


def contradicts(question: Question, entry: Entry) -> bool:
    asked = question.qualifiers
    if not asked:
        return False
    return (
        _has_other_code(asked, entry)
        or any(_has_other_amount(quantity, entry) for quantity in asked.quantities)
        or any(_has_opposite(thing, entry, wanted=True) for thing in asked.wanted - asked.unwanted)
        or any(_has_opposite(thing, entry, wanted=False) for thing in asked.unwanted - asked.wanted)
    )


def agrees(question: Question, entry: Entry) -> bool:
    """Say whether a phrasing of the article has one of the question's qualifiers."""
    asked = question.qualifiers
    return any(
        asked.codes & stated.codes
        or asked.wanted & stated.wanted
        or asked.unwanted & stated.unwanted
        or any(_overlaps(quantity, stated.quantities) for quantity in asked.quantities)
        for stated in entry.qualifiers
    )


def are_twins(one: Entry, other: Entry) -> bool:
    """Say whether two articles have much the same title, but for a qualifier in which they disagree."""
    likeness = SequenceMatcher(None, one.analysis.verbatim[0], other.analysis.verbatim[0]).ratio()
    return likeness >= TWINS_FROM and contradicts(Question(one.article.title), other)


def _headings(entry: Entry) -> list[Qualifiers]:
    """Return the qualifiers of the title and the synonyms. The answer may name another product in passing."""
    return entry.qualifiers[:-1] or entry.qualifiers


def _has_other_code(asked: Qualifiers, entry: Entry) -> bool:
    named = {code for stated in _headings(entry) for code in stated.codes}
    if not (asked.codes and named):
        return False
    if not entry.qualifiers[0].codes:  # A general title, such as 套餐价格, covers all that its answer lists.
        named |= entry.qualifiers[-1].codes
    return asked.codes.isdisjoint(named)


def _has_other_amount(asked: Quantity, entry: Entry) -> bool:
    in_title = [stated for stated in entry.qualifiers[0].quantities if stated.unit == asked.unit]
    in_headings = [quantity for stated in _headings(entry) for quantity in stated.quantities]
    if in_title:
        return not _overlaps(asked, in_headings)
    is_specific = any(stated.is_defining and stated.unit == asked.unit for stated in in_headings)
    # An answer that states a limit, such as "we deliver within 3 km", also answers those beyond it.
    in_answer = [stated for stated in entry.qualifiers[-1].quantities if stated.unit == asked.unit]
    states_a_limit = any(stated.low == 0 for stated in in_answer)
    return (
        asked.is_defining
        and is_specific
        and not states_a_limit
        and not _overlaps(asked, in_headings + in_answer)
    )


def _overlaps(asked: Quantity, stated: Iterable[Quantity]) -> bool:
    return any(map(asked.overlaps, stated))


def _has_opposite(thing: str, entry: Entry, *, wanted: bool) -> bool:
    """Say whether the article is only about having the thing where the question is about not, or the reverse."""
    headings = _headings(entry)
    same = [thing in (stated.wanted if wanted else stated.unwanted) for stated in headings]
    opposite = [thing in (stated.unwanted if wanted else stated.wanted) for stated in headings]
    if any(same):
        return False
    # 辣度选择 covers both ways, whichever its synonyms happen to show.
    is_neutral = thing in entry.analysis.verbatim[0] and not opposite[0]
    return opposite[0] or (
        any(opposite) and not is_neutral and _mentions_only_as_opposite(thing, entry, wanted)
    )


def _mentions_only_as_opposite(thing: str, entry: Entry, wanted: bool) -> bool:
    answer = entry.qualifiers[-1]
    return thing not in (answer.wanted if wanted else answer.unwanted)
