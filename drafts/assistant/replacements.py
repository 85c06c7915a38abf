"""Replacing words and amounts. Where it is unclear what is meant, it asks rather than guesses."""

import re

from django.utils.translation import gettext as _

from drafts.assistant.selection import heading_of, in_use, left_alone, mentions, spelled, subject_in
from drafts.assistant.workbench import Workbench
from knowledge.models import Fact
from knowledge.tenants.exceptions import UserError

_NUMBER = r"\d+(?:\.\d+)?"
_AMOUNT = re.compile(rf"({_NUMBER}) ?(元|块|公里|分钟|)钱?")
_CLAUSE = re.compile(r"[^，。；！？、,;!?\n]+")
_QUOTED_FACT = r"[{｛]{2}[^{}｛｝]*[}｝]{2}"
_PRICED = re.compile("费|价|满|每|押金")


def replace(bench: Workbench, old: str, new: str, subject: str = "") -> list[str]:
    subject, facts = subject_in(subject), list(Fact.objects.filter(bench.by.writable))
    amount = _AMOUNT.fullmatch(new)
    if not subject and not re.search(r"\d", old):
        own = [fact for fact in facts if fact.shop_id == bench.by.own_shop_id()]
        name = spelled(subject_in(old))
        named = [f for f in own if spelled(f.name) == name] or [
            f for f in own if len(name) > 1 and spelled(f.name).endswith(name)
        ]
        if len(named) == 1:
            bench.set_fact(named[0], _new_value(named[0], new))
            return []
        if re.search(r"\d", new):
            # 小龙虾涨到98元 names the dish, not the text to replace.
            if not amount or named:
                raise _unclear(old)
            return _rewrite(
                bench,
                facts,
                subject_in(old),
                _NUMBER + _unit(amount[2] or "元"),
                _with_unit(amount, "元"),
                sole=True,
            )
    before = _AMOUNT.fullmatch(old)
    # 3元 is not in 13元 or 0.3元, and is also written 3块 or 3 元.
    pattern = (
        re.escape(before[1]) + _unit(before[2])
        if before
        else re.escape(old) + r"(?!\.?\d)" * old[-1].isdigit()
    )
    return _rewrite(
        bench, facts, subject, pattern, _with_unit(amount, before[2]) if amount and before else new
    )


def _unit(unit: str) -> str:
    return " ?[元块]" if unit in ("元", "块") else f" ?{unit}" if unit else r"(?!\.?\d)"


def _with_unit(amount: re.Match[str], unit: str) -> str:
    return amount[1] + ((amount[2] or unit) if unit else "")


def _unclear(subject: str) -> UserError:
    return UserError(
        _("It is unclear what in “%s” should change. Say the old and the new, as in 从3元改成4元.") % subject
    )


def _new_value(fact: Fact, new: str) -> str:
    """3元起 keeps its 起. 营业时间改到2点 does not say which of its two times is meant."""
    numbers, given = (re.findall(r"\d+(?:[:.]\d+)?", text) for text in (fact.value, new))
    if (
        (amount := _AMOUNT.fullmatch(new))
        and len(numbers) == 1
        and (old := _AMOUNT.search(fact.value))
        and old[2]
    ):
        return fact.value.replace(old[0], _with_unit(amount, old[2]))
    if len(given) == 1 < len(numbers) and ((amount and len(new) < 7) or re.search("[点:]", new)):
        raise _unclear(f"{fact.name}：{fact.value}")
    return new


def _rewrite(
    bench: Workbench, facts: list[Fact], subject: str, pattern: str, new: str, *, sole: bool = False
) -> list[str]:
    """With a subject, only where the text is about it: 配送费从3元改成4元 leaves 打包费3元 alone."""
    exact = re.compile(rf"({_QUOTED_FACT})|" + r"(?<![\d.])" * (pattern[0].isdigit() or sole) + pattern)

    def count(text: str) -> int:
        return sum(not quoted for quoted in exact.findall(text))

    def swapped(text: str) -> str:
        return exact.sub(lambda found: found[1] or new, text)

    def rewritten(text: str, heading: str) -> str:
        if not (subject and count(text)):
            return swapped(text)
        clauses = [clause for clause in _CLAUSE.findall(text) if count(clause)]
        meant = [clause for clause in clauses if mentions(re.sub(_QUOTED_FACT, "", clause), subject)]
        if not meant and mentions(heading, subject):
            meant = [clause for clause in clauses if not _PRICED.search(clause)]
        if sole and sum(map(count, meant)) > 1:
            raise _unclear(subject)
        return _CLAUSE.sub(lambda clause: swapped(clause[0]) if clause[0] in meant else clause[0], text)

    others, staged = [], dict(bench.edits)
    for fact in facts:
        if (value := rewritten(fact.value, fact.name)) != fact.value:
            bench.set_fact(fact, value)
    for article in in_use():
        now, heading = bench.staged(article), heading_of(article)
        texts = {name: rewritten(getattr(now, name), heading) for name in ("title", "content", "boundary")}
        if changed := {name: text for name, text in texts.items() if text != getattr(now, name)}:
            bench.edit(article, changed)
        elif count(now.content) and not sole:
            others.append(article)
    if bench.edits == staged:
        if bench.by.merchant.limited_to:
            raise UserError(
                _(
                    "None of the shop's own answers or details has such a text. To reword one of head office's, open it."
                )
            )
        raise UserError(_("No answer or shop detail has such a text to replace."))
    return left_alone(others)
