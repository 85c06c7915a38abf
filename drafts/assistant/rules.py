"""The requests that need no model: replace, retag, move, extend and archive."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from django.utils.translation import gettext as _

from drafts.assistant.selecting import QUOTES, heading_of, in_use, mentions, select, spelled, subject_in
from drafts.assistant.workbench import Workbench
from knowledge.models import Article, Category, Fact, Status
from knowledge.tenants.refusals import Refusal
from knowledge.text.normalise import normalise

_TO = "(?:修改|更改|替换|调整|改|换|变|涨|降|调|提高|降低)[成为到至]"
_DOWN = "下线|下架|停用|撤下|撤掉|删除|删掉|归档"
_LONGER = "延长|延期|续期|顺延|延"
_CLAUSE = re.compile(r"[^，。；！？,;!?\n]+")
_PRICED = re.compile("费|价|满|每|押金")
_DAYS = {"天": 1, "周": 7, "星期": 7, "月": 30}
_DIGITS = "零一二三四五六七八九十"


def carry_out(request: str, bench: Workbench) -> list[str]:
    """Stages the edits, and returns remarks on what was left alone."""
    remarks = []
    for wish in filter(
        None, re.split(r"\s*(?:[；;。\n]|[，,]\s*(?:然后|另外|并且|再|(?=把)))\s*", request.strip())
    ):
        wish = re.sub("^(?:请|麻烦|帮我|帮忙)*[把将]?|[吧了！!]+$", "", wish)
        for pattern, handle in _WISHES:
            if found := re.fullmatch(pattern, wish):
                remarks += handle(
                    bench, **{name: (text or "").strip(QUOTES) for name, text in found.groupdict().items()}
                )
                break
        else:
            raise Refusal(
                _("“%s” was not understood. Say what to replace, tag, move, extend or take down.") % wish
            )
    return remarks


def _left_alone(articles: list[Article]) -> list[str]:
    titles = "、".join(article.title for article in articles[:10])
    return [_("These mention it too, and were left alone: %s") % titles] if articles else []


def _each(bench: Workbench, subject: str, change: Callable[[Article], dict[str, object]]) -> list[str]:
    chosen, others = select(subject)
    if not chosen:
        raise Refusal(_("No answer is about “%s”.") % subject)
    for article in chosen:
        bench.edit(article, change(bench.staged(article)))
    return _left_alone(others)


def _archive(bench: Workbench, subject: str) -> list[str]:
    return _each(bench, subject, lambda _article: {"status": Status.ARCHIVED})


def _move(bench: Workbench, subject: str, category: str) -> list[str]:
    names = list(Category.objects.values_list("name", flat=True))
    alike = [name for name in names if name == category] or [name for name in names if category in name]
    return _each(bench, subject, lambda _article: {"category": alike[0] if len(alike) == 1 else category})


def _retag(bench: Workbench, subject: str = "", old: str = "", new: str = "") -> list[str]:
    def tags(article: Article) -> dict[str, object]:
        return {"tags": [tag for tag in article.tags if tag != old] + re.split("[、，,]", new)}

    if subject:
        return _each(bench, subject, tags)
    for article in in_use():
        if old in article.tags:
            bench.edit(article, tags(bench.staged(article)))
    return []


def _extend(bench: Workbench, subject: str, until: str = "", count: str = "", unit: str = "") -> list[str]:
    clock, endless = bench.by.merchant.clock, []

    def later(article: Article) -> dict[str, object]:
        if until:
            return {"valid_until": _date(normalise(until), clock.today())}
        if not article.valid_until:
            endless.append(article)
            return {}
        last = max(clock.date_of(article.valid_until - timedelta(seconds=1)), clock.today())
        days = _DAYS[unit] * (
            int(count) if count.isdecimal() else 2 if count == "两" else _DIGITS.index(count)
        )
        return {"valid_until": str(last + timedelta(days))}

    return _each(bench, subject, later) + [_("“%s” has no end date.") % article for article in endless]


def _date(text: str, today: date) -> str:
    """A date with no year is its next occurrence."""
    if text in ("月底", "本月底", "这个月底"):
        return str((today.replace(day=28) + timedelta(4)).replace(day=1) - timedelta(1))
    if short := re.fullmatch(r"(\d\d?) ?[月/.-] ?(\d\d?) ?[日号]?", text):
        month, day = map(int, short.groups())
        return f"{today.year + ((month, day) < (today.month, today.day))}-{month}-{day}"
    return text


def _replace(bench: Workbench, old: str, new: str, subject: str = "") -> list[str]:
    """With a subject, only where the text is about it: 配送费从3元改成4元 leaves 打包费3元 alone."""
    subject, facts = subject_in(subject), list(Fact.objects.all())
    if not subject and (
        named := [f for f in facts if not f.shop_id and spelled(f.name) == spelled(subject_in(old))]
    ):
        bench.set_fact(named[0], new)
        return []
    # 3元 is not in 13元 or 0.3元, and is also written 3块 or 3 元.
    pattern = re.sub("(?<=[0-9])[元块]$", " ?[元块]", re.escape(old))
    exact = re.compile(r"(?<![\d.])" * old[0].isdigit() + pattern + r"(?!\.?\d)" * old[-1].isdigit())

    def rewritten(text: str, heading: str) -> str:
        def in_clause(clause: re.Match[str]) -> str:
            is_meant = not subject or mentions(clause[0], subject)
            is_meant = is_meant or (mentions(heading, subject) and not _PRICED.search(clause[0]))
            return exact.sub(lambda _found: new, clause[0]) if is_meant else clause[0]

        return _CLAUSE.sub(in_clause, text) if subject else exact.sub(lambda _found: new, text)

    others, found = [], False
    for fact in facts:
        if (value := rewritten(fact.value, fact.name)) != fact.value:
            bench.set_fact(fact, value)
            found = True
    for article in in_use():
        now, heading = bench.staged(article), heading_of(article)
        texts = {name: rewritten(getattr(now, name), heading) for name in ("title", "content", "boundary")}
        if changed := {name: text for name, text in texts.items() if text != getattr(now, name)}:
            bench.edit(article, changed)
            found = True
        if exact.search(texts["content"]) and old not in new:
            others.append(article)
    if not found:
        raise Refusal(_("No answer or shop detail says “%s”.") % f"{subject} {old}".strip())
    return _left_alone(others)


_WISHES: list[tuple[str, Callable[..., list[str]]]] = [
    (f"标签(?P<old>.+?){_TO}(?P<new>.+)", _retag),
    (f"(?P<old>.+?)标签{_TO}(?P<new>.+)", _retag),
    ("给?(?P<subject>.+?)(?:加上?|打上?|添加)个?标签[:：]?(?P<new>.+)", _retag),
    ("给?(?P<subject>.+?)(?:加上|打上|添加|加个?)(?P<new>.+?)的?标签", _retag),
    ("(?:去掉|删掉|删除|移除)(?:(?P<subject>.+)的)?标签[:：]?(?P<old>.+)", _retag),
    ("(?:去掉|删掉|删除|移除)(?:(?P<subject>.+)的)?(?P<old>.+?)标签", _retag),
    ("(?P<subject>.+?)(?:移动?|挪|归类?|放)[到入进至](?P<category>.+?)(?:分类|类目)?[下里中]?", _move),
    (f"(?P<subject>.+?)(?:的?有效期)?(?:{_LONGER})[到至](?P<until>.+)", _extend),
    (f"(?:{_LONGER})(?P<subject>.+?)[到至](?P<until>.+)", _extend),
    (
        rf"(?P<subject>.+?)(?:的?有效期)?再?(?:{_LONGER})(?P<count>\d{{1,3}}|[{_DIGITS}两])个?(?P<unit>天|周|星期|月)",
        _extend,
    ),
    (rf"(?P<subject>.*?)(?:从|由)(?P<old>\S.*?){_TO}(?P<new>.+)", _replace),
    (rf"(?P<subject>.+?)[里中]的(?P<old>\S.*?){_TO}(?P<new>.+)", _replace),
    (rf"(?P<subject>\D{{2,}}?)(?P<old>\d\S*?(?:元|块|公里|分钟))都?{_TO}(?P<new>.+)", _replace),
    (rf"(?:所有的?)?(?P<old>\S.*?)(?:都|全部)?{_TO}(?P<new>.+)", _replace),
    (f"(?:{_DOWN})(?P<subject>.+)", _archive),
    (f"(?P<subject>.+?)(?:{_DOWN})", _archive),
]
