"""Keeps the look-alikes out of a list of conflicts. In a whole knowledge base, they far outnumber the real ones."""

import re
from collections.abc import Iterable

from knowledge.conflicts.judge import YES_OR_NO, denied_in, difference
from knowledge.conflicts.measures import MONEY, Measure, split_measures
from knowledge.conflicts.statements import COMMON_SUBJECTS, Statement
from knowledge.text.normalise import normalise

# The likelihood from which a pair is listed, by how sure it is that both speak of one thing.
SAME_DISH_FROM = 0.05
SAME_SUBJECT_FROM = 0.5
ALIKE_FROM = 0.85
ALIKE_WORDS = 0.5  # The share of their words that two statements with no known subject must have in common.
_SIZE = "[大中小](?=[份碗杯盒锅])|[整半](?=[份只])"
_SET_MEAL = re.compile("套餐|人餐|桶|[+＋]")
_NEGATIVE = re.compile("[不没无只仅]|禁|谢绝")
_FOR_A_PART = re.compile(r"^加(?!大)|加料|便宜|优惠\d|各\d|每种|加要|多要|额外|[加补多少减贵省]收?\d")


class Sieve:
    def __init__(self, dish_names: Iterable[str]) -> None:
        longest_first = "|".join(map(re.escape, sorted(set(dish_names), key=len, reverse=True))) or "(?!)"
        self.name = re.compile(longest_first)
        # What stands right before a name makes another dish of it, as in 优质肉夹馍.
        self.dish = re.compile(rf"(?:(?![的是有和加份点])[\u4e00-\u9fff]){{0,4}}?(?:{longest_first})")

    def least_likelihood(
        self, one: Statement, other: Statement, beside_one: list[Statement], beside_other: list[Statement]
    ) -> float | None:
        """Return the likelihood from which a pair is listed, or None if it never is."""
        kind = difference(one, other)
        if not kind or _are_for_different_cases(one, other, kind):
            return None
        dish = self._priced_in(one)
        if dish != self._priced_in(other) or not (dish or self._name_the_same_dishes(one, other)):
            return None
        if kind == YES_OR_NO:
            return (
                SAME_SUBJECT_FROM if _is_flatly_denied(one, other) or _is_flatly_denied(other, one) else None
            )
        if _is_agreed_with(one, beside_other, kind) or _is_agreed_with(other, beside_one, kind):
            return None  # Then the differing value is for a special case, or a second shift.
        if dish and one.conditions == other.conditions:
            return SAME_DISH_FROM
        if _has_own_subject(one, other) or _has_own_subject(other, one):
            return None
        shared = one.words & other.words
        if dish or shared & COMMON_SUBJECTS.keys() or (shared and one.title == other.title):
            return SAME_SUBJECT_FROM
        return ALIKE_FROM if len(shared) >= ALIKE_WORDS * len(one.words | other.words) > 0 else None

    def _name_the_same_dishes(self, one: Statement, other: Statement) -> bool:
        """What holds for one dish need not hold for another, or for the whole shop."""
        ours, theirs = (set(self.name.findall(f"{side.title} {side.sentence}")) for side in (one, other))
        return bool(ours & theirs) or not (ours or theirs)

    def _priced_in(self, statement: Statement) -> tuple[str, list[str]] | None:
        """Return the dish and its size: the last that the clause names, or else the one that heads the sentence."""
        if not any(measure.kind == MONEY and measure.low for measure in statement.measures):
            return None
        before = re.split(r"[+＋]", statement.sentence.partition(statement.clause)[0])[0]
        if _SET_MEAL.search(f"{statement.title} {statement.sentence}") and "单点" not in statement.clause:
            # The price is the whole meal's, whichever of its parts stands nearest.
            meals = filter(_SET_MEAL.search, self.dish.findall(f"{statement.sentence} {statement.title}"))
            return next(meals, statement.title), re.findall("(?<=[(（])[大中小]", statement.clause)
        names = self.dish.findall(statement.clause)[-1:] or self.dish.findall(f"{before} {statement.title}")
        sizes = re.findall(_SIZE, statement.clause) or re.findall(_SIZE, before)
        return (re.sub(f"^{_SIZE}.", "", names[0]), sizes[-1:]) if names else None


def _are_for_different_cases(one: Statement, other: Statement, kind: str) -> bool:
    words = [{case for case in side.conditions if not isinstance(case, Measure)} for side in (one, other)]
    if words[0] - words[1] and words[1] - words[0]:
        return True
    if kind == YES_OR_NO:
        return False
    is_for_a_part = [bool(_FOR_A_PART.search(side.clause)) or "加料" in side.title for side in (one, other)]
    return is_for_a_part[0] != is_for_a_part[1] or _is_waived(one) != _is_waived(other)


def _is_waived(statement: Statement) -> bool:
    """A fee that is dropped is nearly always an offer or an exception, as in 大单免配送费."""
    return any(measure.kind == MONEY and measure.high == 0 for measure in statement.measures)


def _has_terms(statement: Statement) -> bool:
    """Say whether an amount or a time leads up to the clause, and so limits it."""
    before = statement.sentence.partition(statement.clause)[0]
    return bool(statement.bounds or split_measures(normalise(before))[0])


def _is_flatly_denied(affirming: Statement, denying: Statement) -> bool:
    denied = denied_in(denying)
    is_said = 2 * len(denied & set(affirming.clause)) >= len(denied) > 0
    # 买的时候开，用的时候不开 says both, each for its own case.
    is_partial = _has_terms(denying) or bool(denied & set(denying.sentence.replace(denying.clause, "")))
    has_amount = affirming.measures or denying.measures
    return is_said and not (is_partial or has_amount or _NEGATIVE.search(affirming.sentence))


def _has_own_subject(statement: Statement, other: Statement) -> bool:
    return any(subject not in other.context for subject in statement.words & COMMON_SUBJECTS.keys())


def _is_agreed_with(statement: Statement, others: list[Statement], kind: str) -> bool:
    values = {measure for measure in statement.measures if measure.kind == kind}
    return any(values & set(other.measures) and other.words & statement.words for other in others)
